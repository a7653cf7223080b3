"""Bring the stored findings up to date with the inputs, several papers at a time."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from kgbuild.errors import PaperError
from kgbuild.extractors.formats import is_tei, read_paper
from kgbuild.extractors.grobid import Grobid
from kgbuild.extractors.tei_writer import is_converted
from kgbuild.linking.papers import marks_of_identity
from kgbuild.pipeline.documents import Documents, digest_of
from kgbuild.pipeline.inputs import WITHIN, Input, file_of, shown_key
from kgbuild.pipeline.models import Models
from kgbuild.pipeline.reading import Job
from kgbuild.pipeline.state import Record, State
from kgbuild.pipeline.workers import Reader, Result, Workers

_FEW = 8  # papers that are analysed sooner than workers load the models
_ANALYSING_CODE = (
    *(f"{folder}/**/*.py" for folder in ("extractors", "inference", "ner", "usage", "cantor")),
    *(f"{name}.py" for name in ("paper", "findings", "names", "encodings", "linking/citations", "linking/likeness")),
    *(f"pipeline/{name}.py" for name in ("analyser", "reading", "packed_findings")),
)


class _Task(NamedTuple):
    record: Record
    job: Job


@dataclass
class Taken:
    inputs: dict[bytes, Input] = field(default_factory=dict)  # all that was met, in order
    failures: dict[bytes, str] = field(default_factory=dict)  # also of papers from earlier runs


def _analysis_version(models: Models, device: str) -> str:
    """Covers the code as well, so that no upgrade leaves stale findings."""
    digest = hashlib.sha256("".join((*models.versions.values(), device)).encode())
    for pattern in _ANALYSING_CODE:
        for source in sorted(Path(__file__).parents[1].glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


class Intake:
    def __init__(
        self,
        state: State,
        settings: Mapping[str, str],
        models: Models,
        workers: int,
        progress: Callable[[int, int], None],
    ) -> None:
        self._state = state
        self._here, self._elsewhere = Reader(settings), Workers(settings)
        self._here.analyser  # noqa: B018  # a bad model must stop the run before anything is changed
        self._version = _analysis_version(models, settings.get("device", "cpu"))
        self._grobid = Grobid(settings["grobid"]) if settings.get("grobid") else None
        self._workers = workers
        self._progress = progress
        self._taken = Taken()
        self._done = self._total = 0

    def take(self, files: Sequence[Input]) -> Taken:
        """Papers of earlier runs are brought along."""
        self._expect(len(files))
        self._progress(0, self._total)
        try:
            self._carry_out(self._new_tasks(files))
            self._forget_what_left({one.key for one in files})
            self._carry_out(self._stale_tasks())
        finally:
            self._elsewhere.close()
        self._progress(self._done, self._done)
        self._state.drop_unused_sources()
        return self._taken

    def current_records(self) -> list[Record]:
        return [record for record in self._state.records() if record.analysis == self._version]

    def _expect(self, more: int) -> None:
        self._total += more

    def _finish(self, key: bytes, failure: PaperError | None = None) -> None:
        if failure:
            self._taken.failures.setdefault(key, str(failure))
        self._done += 1
        if self._done < self._total:
            self._progress(self._done, self._total)

    def _new_tasks(self, files: Sequence[Input]) -> Iterator[_Task]:
        known = {record.path: record for record in self._state.records()}
        for one, content in Documents(files, self._expect):
            while one.key in self._taken.inputs:  # an archive can hold one path twice, or fail after its paper
                one = replace(one, key=one.key + WITHIN)
            self._taken.inputs[one.key] = one
            if isinstance(content, PaperError):
                self._finish(one.key, content)
                continue
            record, job = Record(one.key, one.name, digest_of(content), self._version), Job(one, content)
            # GROBID's TEI is dear and is kept. kgbuild's own is made again, by today's extractor.
            stored = self._state.tei(record.digest) if job.is_pdf else None
            by_grobid = stored if stored and not is_converted(stored) else None
            wants_grobid = job.is_pdf and self._grobid and not by_grobid
            if not wants_grobid and known.get(one.key) == record:
                self._finish(one.key)
            elif not wants_grobid and (packed := self._state.packed_like(record)):
                self._keep(record, None, packed)
            else:
                yield _Task(record, Job(one, by_grobid or content))

    def _stale_tasks(self) -> Iterator[_Task]:
        stale = [record for record in self._state.records() if record.analysis != self._version]
        self._expect(len(stale))
        for record in stale:
            one = Input(record.path, shown_key(record.path), record.name, named=True)
            yield _Task(record._replace(analysis=self._version), Job(one, self._state.tei(record.digest) or b""))

    def _forget_what_left(self, files: set[bytes]) -> None:
        """What a file held before and holds no longer. A damaged one keeps it all."""
        for record in self._state.records():
            parts = record.path.split(WITHIN)
            holders = (WITHIN.join(parts[:length]) for length in range(1, len(parts)))
            left = parts[0] in files and record.path not in self._taken.inputs
            if left and not any(holder in self._taken.failures for holder in holders):
                self._state.forget(record.path)

    def _carry_out(self, tasks: Iterator[_Task]) -> None:
        """Workers only compute; the state is written from this thread, paper by paper."""
        running: dict[Future[Result], Record] = {}
        pool = ThreadPoolExecutor(self._workers)
        try:
            for task in tasks:
                running[pool.submit(self._read, task.job)] = task.record
                if len(running) >= 2 * self._workers:
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        self._collect(running.pop(future), future)
            for future in as_completed(running):
                self._collect(running[future], future)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _read(self, job: Job) -> Result:
        job = job.through(self._grobid)
        if self._total > _FEW:
            return self._elsewhere(job, analyse=True)
        if not (isinstance(job.content, bytes) and is_tei(job.content)):
            job = job._replace(content=self._elsewhere(job, analyse=False).tei)
        return self._here(job)

    def _collect(self, record: Record, future: Future[Result]) -> None:
        try:
            tei, findings = future.result()
        except PaperError as error:
            self._finish(record.path, error)
        else:
            assert findings
            self._keep(record, tei, findings)

    def _keep(self, record: Record, tei: bytes | None, packed: bytes) -> None:
        self._state.store(record, tei, packed)
        for old in self._state.lookalikes(record):
            if not os.path.exists(file_of(old.path)) and self._is_same_paper(old, record):
                self._state.forget(old.path)  # the file was moved or renamed
        self._finish(record.path)

    def _is_same_paper(self, old: Record, new: Record) -> bool:
        if old.digest == new.digest:
            return True
        try:
            earlier = read_paper(self._state.tei(old.digest) or b"", old.name).header
        except PaperError:
            return False
        return not set(marks_of_identity(earlier)).isdisjoint(marks_of_identity(self._state.findings(new.path).header))
