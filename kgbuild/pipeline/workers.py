"""Papers are read in other processes, so that one which crashes or hangs a library costs only itself.

These are plain subprocesses: multiprocessing would run the caller's script again in each.
"""

import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kgbuild.errors import KgbuildError, PaperError
from kgbuild.extractors.formats import is_tei
from kgbuild.pipeline.packed_findings import packed
from kgbuild.pipeline.reading import Job, converted, paper_of

if TYPE_CHECKING:
    from kgbuild.pipeline.analyser import Analyser

SECONDS_PER_PAPER = 120.0

_PROGRAM = "from kgbuild.pipeline.workers import serve; serve()"
_PAPERS_PER_WORKER = 400  # its heap only grows, and a new one starts in about a second
_ATTEMPTS = 2  # a worker may also be killed from outside


class Result(NamedTuple):
    tei: bytes
    findings: bytes | None  # packed; None where only the conversion was asked for


class Reader:
    """What a worker does with each paper. It loads the models once, when they are first needed."""

    def __init__(self, chosen_models: Mapping[str, str]) -> None:
        self._chosen = chosen_models

    @cached_property
    def analyser(self) -> "Analyser":
        from kgbuild.pipeline.analyser import Analyser
        from kgbuild.pipeline.models import open_models

        return Analyser(open_models(self._chosen))

    def __call__(self, job: Job, analyse: bool = True) -> Result:
        try:
            tei = converted(job)
            return Result(tei, packed(self.analyser(paper_of(job.input, tei))) if analyse else None)
        except KgbuildError:
            raise
        except Exception as error:  # even a fault of ours costs only this paper
            raise PaperError(f"internal error ({type(error).__name__}: {error})") from error

    def answer(self, job: Job, analyse: bool, seconds: float) -> Result | KgbuildError:
        """For a process that may be ended. The timer needs nothing of the interpreter, so it also ends a hang in C."""
        with open(os.devnull, "w") as nowhere:
            faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
            try:
                return self(job, analyse)
            except KgbuildError as error:
                return error
            finally:
                faulthandler.cancel_dump_traceback_later()


class Workers:
    """Lends each call a process of its own, and starts one where none is idle."""

    def __init__(self, chosen_models: Mapping[str, str]) -> None:
        self._chosen = dict(chosen_models)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._served: Counter[int] = Counter()  # by process id
        self._lock = threading.Lock()
        self._closed = False

    def __call__(self, job: Job, analyse: bool = True) -> Result:
        for attempt in range(_ATTEMPTS):
            process, started = self._process(fresh=attempt > 0), time.monotonic()
            assert process.stdin
            assert process.stdout
            try:
                pickle.dump((self._chosen, SECONDS_PER_PAPER, job, analyse), process.stdin)
                process.stdin.flush()
                answer: Result | KgbuildError = pickle.load(process.stdout)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                _end(process)
                if time.monotonic() - started >= SECONDS_PER_PAPER:
                    raise PaperError(f"reading it took more than the limit of {SECONDS_PER_PAPER:g} seconds") from None
                continue
            self._take_back(process)
            if isinstance(answer, KgbuildError):
                raise answer
            return answer
        raise PaperError(f"the process that read it crashed or was killed (exit status {process.returncode})")

    def tei(self, job: Job) -> bytes:
        """TEI itself needs no worker."""
        if isinstance(job.content, bytes) and is_tei(job.content):
            return job.content
        return self(job, analyse=False).tei

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes:
                _end(process)

    def _take_back(self, process: subprocess.Popen[bytes]) -> None:
        self._served[process.pid] += 1
        if self._served[process.pid] % _PAPERS_PER_WORKER:
            self._idle.append(process)
        else:
            _end(process)

    def _process(self, fresh: bool) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise PaperError("the run was interrupted")
            if self._idle and not fresh:
                return self._idle.pop()
            single = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | single | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                start_new_session=True,  # or Ctrl-C would reach one that is still starting, and print a traceback
            )
            self._processes = [*(one for one in self._processes if one.returncode is None), process]
            return process


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()


def serve() -> None:
    """A worker's life. It ends when the run does, also a killed one, because its input then closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    gc.set_threshold(50_000)  # a paper makes many small objects and hardly any cycles
    reader = None
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), answers:
        while True:
            chosen, seconds, job, analyse = pickle.load(sys.stdin.buffer)
            reader = reader or Reader(chosen)
            pickle.dump(reader.answer(job, analyse, seconds), answers)
            answers.flush()
