"""Papers read on a Ray cluster, by the same Reader as in a local run."""

import logging
import socket
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

from kgbuild.errors import KgbuildError, PaperError, UsageError
from kgbuild.pipeline import workers
from kgbuild.pipeline.analysis_version import analysis_version
from kgbuild.pipeline.models import STAGES, open_models
from kgbuild.pipeline.reading import Job
from kgbuild.pipeline.workers import Reader, Result

_SECONDS_TO_CONNECT = 5
_SECONDS_BETWEEN_LOOKS = 0.5
_RETRIES = 2  # a worker may be killed from outside, or its node lost
_WORKERS_PER_GPU = 4

_Settings = tuple[tuple[str, str], ...]


class Cluster:
    """Ray keeps its worker processes from task to task, so each loads the models once."""

    def __init__(self, address: str, settings: Mapping[str, str], version: str) -> None:
        try:
            import ray
        except ImportError as error:
            raise KgbuildError("--ray needs the ray extra: in kgbuild's checkout, pip install '.[ray]'") from error
        self._address, self._version = address, version
        self._settings = tuple((name, settings[name]) for name in (*STAGES, "device") if name in settings)
        self._calls, self._closed, self._changed = 0, False, threading.Condition()
        self._is_ours = not ray.is_initialized()
        if self._is_ours:
            _check_answers(address)
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (OSError, RuntimeError, ValueError) as error:
                raise KgbuildError(f"cannot join the Ray cluster at {address}: {error}") from error
        resources = ray.cluster_resources()
        self.cores = int(resources.get("CPU", 0))
        gpus = 1 / _WORKERS_PER_GPU if settings.get("device") == "cuda" else 0
        if gpus and not resources.get("GPU"):
            self.close()
            raise KgbuildError(f"--device cuda: the Ray cluster at {address} has no GPU")
        self._task = ray.remote(num_cpus=1, num_gpus=gpus, max_calls=0, max_retries=_RETRIES)(_read)

    def __call__(self, job: Job) -> Result:
        import ray

        try:
            answer = self._answer(job)
        except (ray.exceptions.WorkerCrashedError, ray.exceptions.OutOfMemoryError) as error:
            raise PaperError("the process that read it crashed, was killed or ran out of time") from error
        except (ray.exceptions.RayError, ConnectionError) as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise KgbuildError(
                f"the Ray cluster at {self._address} failed; is this kgbuild installed on every node? {cause}"
            ) from error
        if isinstance(answer, KgbuildError):
            raise answer
        return answer

    def _answer(self, job: Job) -> Result | KgbuildError:
        import ray

        with self._changed:
            self._calls += 1
        try:
            task = None
            while not self._closed:
                task = task or self._task.remote(self._settings, self._version, workers.SECONDS_PER_PAPER, job)
                with suppress(ray.exceptions.GetTimeoutError):
                    answer: Result | KgbuildError = ray.get(task, timeout=_SECONDS_BETWEEN_LOOKS)
                    return answer
            return PaperError("the run was interrupted")
        finally:
            with self._changed:
                self._calls -= 1
                self._changed.notify_all()

    def close(self) -> None:
        """Waits for the other threads to let go: a call after the shutdown would make Ray start a cluster."""
        import ray

        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: not self._calls)
        if self._is_ours:
            ray.shutdown()


def _check_answers(address: str) -> None:
    """Ray itself would go on trying for minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise UsageError(f"--ray takes HOST:PORT or 'auto', not '{address}'")
    try:
        socket.create_connection((host, port), _SECONDS_TO_CONNECT).close()
    except OSError as error:
        raise KgbuildError(f"no Ray cluster answers at {address}: {error.strerror or error}") from error


def _read(settings: _Settings, version: str, seconds: float, job: Job) -> Result | KgbuildError:
    try:
        reader = _reader(settings, version)
    except KgbuildError as error:
        return KgbuildError(f"the Ray node {socket.gethostname()} cannot take part: {error}")
    return reader.answer(job, True, seconds)


@lru_cache(maxsize=1)
def _reader(settings: _Settings, version: str) -> Reader:
    chosen = dict(settings)
    if analysis_version(open_models(chosen), chosen) != version:
        raise KgbuildError("it has other models or another version of kgbuild than this machine")
    return Reader(chosen)
