"""Bring the stored findings up to date with the inputs, several papers at a time."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kgbuild.errors import PaperError
from kgbuild.extractors.formats import read_paper
from kgbuild.extractors.grobid import Grobid
from kgbuild.findings import Findings
from kgbuild.linking.papers import marks_of_identity
from kgbuild.pipeline.analyser import Analyser
from kgbuild.pipeline.inputs import Input, as_tei
from kgbuild.pipeline.models import Models
from kgbuild.pipeline.state import Record, State


class _Job(NamedTuple):
    record: Record
    content: bytes


class _Outcome(NamedTuple):
    path: bytes
    failure: str | None


def _analysis_version(models: Models) -> str:
    """Covers the code as well, so that no upgrade leaves stale findings."""
    digest = hashlib.sha256("".join(models.versions.values()).encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


class Intake:
    def __init__(self, state: State, models: Models, grobid: Grobid | None, workers: int) -> None:
        self._state = state
        self._analyse = Analyser(models)
        self._version = _analysis_version(models)
        self._grobid = grobid
        self._workers = workers

    def take(self, inputs: Sequence[Input], progress: Callable[[int, int], None]) -> dict[bytes, str]:
        """Returns the cause of each failure, by the input's key. Papers of earlier runs are brought along."""
        known = {record.path: record for record in self._state.records()}
        given = {one.key for one in inputs}
        total = len(inputs) + sum(one.analysis != self._version and one.path not in given for one in known.values())
        failures: dict[bytes, str] = {}
        progress(0, total)
        outcomes = chain(self._outcomes(self._new_jobs(inputs, known)), self._outcomes(self._stale_jobs()))
        for done, (path, failure) in enumerate(outcomes, 1):
            if failure:
                failures.setdefault(path, failure)
            progress(min(done, total), total)
        self._state.drop_unused_sources()
        return failures

    def current_records(self) -> list[Record]:
        return [record for record in self._state.records() if record.analysis == self._version]

    def _new_jobs(self, inputs: Sequence[Input], known: Mapping[bytes, Record]) -> Iterator[_Job | _Outcome]:
        for one in inputs:
            try:
                content = one.content()
            except PaperError as error:
                yield _Outcome(one.key, str(error))
                continue
            record = Record(one.key, one.name, hashlib.sha256(content).hexdigest(), self._version)
            if known.get(one.key) == record:
                yield _Outcome(one.key, None)
            else:
                yield _Job(record, self._state.tei(record.digest) or content)

    def _stale_jobs(self) -> Iterator[_Job]:
        for record in self._state.records():
            if record.analysis != self._version:
                yield _Job(record._replace(analysis=self._version), self._state.tei(record.digest) or b"")

    def _outcomes(self, jobs: Iterator[_Job | _Outcome]) -> Iterator[_Outcome]:
        """Workers only compute; the state is written from this thread, paper by paper."""
        running: dict[Future[tuple[bytes, Findings]], Record] = {}
        pool = ThreadPoolExecutor(self._workers)
        try:
            for job in jobs:
                if isinstance(job, _Outcome):
                    yield job
                    continue
                running[pool.submit(self._read, job)] = job.record
                if len(running) > self._workers:
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        yield self._keep(running.pop(future), future)
            for future in as_completed(running):
                yield self._keep(running[future], future)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _read(self, job: _Job) -> tuple[bytes, Findings]:
        tei = as_tei(job.content, self._grobid)
        return tei, self._analyse(read_paper(tei, job.record.name))

    def _keep(self, record: Record, future: Future[tuple[bytes, Findings]]) -> _Outcome:
        try:
            tei, findings = future.result()
        except PaperError as error:
            return _Outcome(record.path, str(error))
        except Exception as error:  # even a fault of ours costs only this paper
            return _Outcome(record.path, f"internal error ({type(error).__name__}: {error})")
        self._state.store(record, tei, findings)
        for old in self._state.vanished_lookalikes(record):
            if self._is_same_paper(old, record, findings):
                self._state.forget(old.path)  # the file was moved or renamed
        return _Outcome(record.path, None)

    def _is_same_paper(self, old: Record, new: Record, findings: Findings) -> bool:
        if old.digest == new.digest:
            return True
        try:
            earlier = read_paper(self._state.tei(old.digest) or b"", old.name).header
        except PaperError:
            return False
        return not set(marks_of_identity(earlier)).isdisjoint(marks_of_identity(findings.header))
