"""The processes that run users' queries, started when needed and killed at the time limit."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from starlette.exceptions import HTTPException

from kgbuild.explorer.answers import Answer, Failure, QueryLimits, Question

_AT_ONCE = 4
_SECONDS_TO_START = 30
_SECONDS_IN_LINE = 30
_DIED = Failure(500, "the query was given up: it needs too much memory, or is nested too deeply")


class _Worker:
    def __init__(self, source: Path, limits: QueryLimits) -> None:
        # Not multiprocessing, which would run the caller's script again.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "kgbuild.explorer.worker", source, *map(str, limits)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        self._seconds = limits.seconds
        self._is_ready = False
        self._replies: queue.Queue[Answer | Failure | None] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, question: Question) -> Answer | Failure:
        if not self._is_ready:
            try:
                greeting = self._replies.get(timeout=_SECONDS_TO_START)
            except queue.Empty:
                return Failure(503, "the graph is still being read; try again in a minute")
            if greeting is not None:
                self.kill()
                return Failure(503, "no process for queries could be started") if greeting is _DIED else greeting
            self._is_ready = True
        assert self._process.stdin
        with suppress(OSError, ValueError):  # the listener reports its death
            pickle.dump(question, self._process.stdin)
            self._process.stdin.flush()
        try:
            reply = self._replies.get(timeout=self._seconds) or _DIED
        except queue.Empty:
            self.kill()
            return Failure(503, f"the query was stopped at the time limit of {self._seconds:g} s (--time-limit)")
        if reply is _DIED:
            self.kill()
        return reply

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(_DIED)


class Workers:
    def __init__(self, source: Path, limits: QueryLimits) -> None:
        self.limits = limits
        self._source = source
        self._places = threading.Semaphore(_AT_ONCE)
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._is_retired = False

    def ask(self, question: Question) -> Answer:
        if not self._places.acquire(timeout=_SECONDS_IN_LINE):
            raise HTTPException(503, "too many queries are running; try again shortly")
        try:
            worker = self._take()
            try:
                reply = worker.ask(question)
            finally:
                self._put_back(worker)
        finally:
            self._places.release()
        if isinstance(reply, Failure):
            raise HTTPException(*reply)
        return reply

    def retire(self) -> None:
        """Running queries may finish."""
        with self._lock:
            self._is_retired = True
            while self._idle:
                self._idle.pop().kill()

    def close(self) -> None:
        self.retire()
        with self._lock:
            for worker in self._busy:
                worker.kill()

    def _take(self) -> _Worker:
        with self._lock:
            self._idle = [worker for worker in self._idle if worker.is_alive]
            worker = self._idle.pop() if self._idle else _Worker(self._source, self.limits)
            self._busy.add(worker)
            return worker

    def _put_back(self, worker: _Worker) -> None:
        with self._lock:
            self._busy.remove(worker)
            if self._is_retired:
                worker.kill()
            else:
                self._idle.append(worker)
