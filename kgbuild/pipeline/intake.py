"""Bring the stored findings up to date with the inputs, several papers at a time."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, Self

from kgbuild.errors import PaperError
from kgbuild.extractors.grobid import Grobid
from kgbuild.extractors.tei_writer import is_converted
from kgbuild.pipeline.analysis_version import analysis_version
from kgbuild.pipeline.cluster import Cluster
from kgbuild.pipeline.documents import Content, Documents, digest_of
from kgbuild.pipeline.inputs import WITHIN, Input, shown_key
from kgbuild.pipeline.models import Models
from kgbuild.pipeline.moves import Moves
from kgbuild.pipeline.reading import Job
from kgbuild.pipeline.stamps import stamp_of
from kgbuild.pipeline.state import Record, State
from kgbuild.pipeline.workers import Reader, Result, Workers

_FEW = 8  # papers that are analysed sooner than workers load the models
_MOST_WORKERS = 8  # by default; also keeps within GROBID's ten engines
_FROM_OLD_TEI = " of old TEI"  # ends the version of findings whose file an earlier extractor converted

Progress = Callable[[int, int], None]


class _Task(NamedTuple):
    record: Record
    job: Job


@dataclass
class Taken:
    inputs: dict[bytes, Input] = field(default_factory=dict)  # all that was met, in order
    failures: dict[bytes, str] = field(default_factory=dict)  # also of papers from earlier runs
    some_left: bool = False  # a stored paper is no longer in its archive or JSON Lines file


class Intake:
    def __init__(
        self,
        state: State,
        settings: Mapping[str, str],
        models: Models,
        progress: Progress,
        workers: int | None = None,
        ray: str | None = None,
    ) -> None:
        self._state = state
        self._version = analysis_version(models, settings)
        self._known = {record.path: record for record in state.records()}
        self._moves = Moves(state, self._known.values())
        self._here = Reader({**settings, "device": "cpu"} if ray else settings)
        if not any(map(self._is_current, self._known.values())):
            self._here.analyser  # noqa: B018  # a bad model must stop the run before anything is changed
        self._grobid = Grobid(settings["grobid"]) if settings.get("grobid") else None
        self._elsewhere = Cluster(ray, settings, self._version) if ray else Workers(settings)
        self._workers = workers or min(os.cpu_count() or 1, _MOST_WORKERS)
        if isinstance(self._elsewhere, Cluster) and not workers and not self._grobid:
            self._workers = max(self._workers, 2 * self._elsewhere.cores)  # so that no core waits for the network
        self._progress = progress
        self._taken = Taken()
        self._stamps: dict[bytes, str] = {}
        self._done = self._total = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._elsewhere.close()

    def take(self, files: Sequence[Input]) -> Taken:
        """Papers of earlier runs are brought along."""
        self._expect(len(files))
        self._progress(0, self._total)
        self._carry_out(self._new_tasks(files))
        self._forget_what_left({one.key for one in files})
        self._carry_out(self._stale_tasks())
        self._progress(self._done, self._done)
        self._state.note_stamps({key: one for key, one in self._stamps.items() if key not in self._taken.failures})
        self._state.drop_unused_sources()
        return self._taken

    def current_records(self) -> list[Record]:
        return list(filter(self._is_current, self._state.records()))

    def _is_current(self, record: Record) -> bool:
        return record.analysis.removesuffix(_FROM_OLD_TEI) == self._version

    def _expect(self, more: int) -> None:
        self._total += more

    def _finish(self, key: bytes, failure: PaperError | None = None) -> None:
        if failure:
            self._taken.failures.setdefault(key, str(failure))
        self._done += 1
        if self._done < self._total:
            self._progress(self._done, self._total)

    def _new_tasks(self, files: Sequence[Input]) -> Iterator[_Task]:
        documents, noted = Documents(files, self._expect), self._state.stamps()
        for file in files:
            stamp, known = stamp_of(file), self._known.get(file.key)
            if stamp and known and noted.get(file.key) == self._stamped(known, stamp):
                self._taken.inputs[file.key] = file
                self._finish(file.key)
                continue
            for one, content in documents.of(file):
                while one.key in self._taken.inputs:  # an archive can hold one path twice, or fail after its paper
                    one = replace(one, key=one.key + WITHIN)
                self._taken.inputs[one.key] = one
                if isinstance(content, PaperError):
                    self._finish(one.key, content)
                    continue
                record = Record(one.key, one.name, digest_of(content), self._version)
                if stamp and one.key == file.key and isinstance(content, bytes):  # the file is the whole paper
                    self._stamps[one.key] = self._stamped(record, stamp)
                if job := self._job_for(record, one, content):
                    yield _Task(record, job)

    def _stamped(self, record: Record, stamp: str) -> str:
        """With all else that decides whether a file must be read."""
        return f"{stamp} {record.digest} {record.analysis == self._version} {self._grobid is None}"

    def _job_for(self, record: Record, one: Input, content: Content) -> Job | None:
        """None where stored findings serve."""
        # GROBID's TEI is dear and is kept. kgbuild's own is made again, by today's extractor.
        is_pdf = Job(one, content).is_pdf
        stored = self._state.tei(record.digest) if is_pdf else None
        by_grobid = stored if stored and not is_converted(stored) else None
        wants_grobid = is_pdf and self._grobid and not by_grobid
        if not wants_grobid and self._known.get(one.key) == record:
            self._finish(one.key)
        elif not wants_grobid and (packed := self._state.packed_like(record)):
            self._keep(record, None, packed)
        else:
            return Job(one, by_grobid or content)
        return None

    def _stale_tasks(self) -> Iterator[_Task]:
        stale = [record for record in self._state.records() if not self._is_current(record)]
        self._expect(len(stale))
        for record in stale:
            one = Input(record.path, shown_key(record.path), record.name, named=True)
            stored, version = self._state.tei(record.digest) or b"", self._version
            content = self._unchanged_file(record, one) if is_converted(stored) else stored
            if content is None:  # it is converted again when a run next meets its file
                content, version = stored, version + _FROM_OLD_TEI
            yield _Task(record._replace(analysis=version), Job(one, content))

    def _unchanged_file(self, record: Record, one: Input) -> Content | None:
        """To convert it as a fresh run would. An upgrade alone opens no archive and calls no GROBID."""
        if WITHIN in record.path:
            return None
        for _, content in islice(Documents([one]), 1):
            if not isinstance(content, PaperError) and digest_of(content) == record.digest:
                return None if self._grobid and Job(one, content).is_pdf else content
        return None

    def _forget_what_left(self, files: set[bytes]) -> None:
        """What a file held before and holds no longer. A damaged one keeps it all."""
        for record in self._state.records():
            parts = record.path.split(WITHIN)
            holders = (WITHIN.join(parts[:length]) for length in range(1, len(parts)))
            # A line's number says nothing about its paper, so a line that now fails keeps nothing.
            is_bad_line = parts[-1].isdigit() and record.path in self._taken.failures
            left = parts[0] in files and (is_bad_line or record.path not in self._taken.inputs)
            if left and not any(holder in self._taken.failures for holder in holders):
                self._state.forget(record.path)
                self._taken.some_left = True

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
        if isinstance(self._elsewhere, Cluster) or self._total > _FEW:
            return self._elsewhere(job)
        return self._here(job._replace(content=self._elsewhere.tei(job)))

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
        if record.path in self._taken.inputs:
            self._moves.forget_earlier_places(record)
        self._finish(record.path)
