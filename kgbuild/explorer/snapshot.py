"""One state of the graph, and the change to the next when a run replaces the files."""

import gc
import threading
import time
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.explorer.answers import QueryLimits
from kgbuild.explorer.catalogue import Catalogue
from kgbuild.explorer.claims import Claims
from kgbuild.explorer.figures import rising
from kgbuild.explorer.roadmaps import Roadmaps
from kgbuild.explorer.search import Search
from kgbuild.explorer.workers import Workers
from kgbuild.stores.embedded import EmbeddedStore
from kgbuild.stores.files import graph_files

_SECONDS_WORTH_WAITING = 3


class Snapshot:
    """All that a request reads, so that no page mixes two graphs."""

    def __init__(self, source: Path, limits: QueryLimits) -> None:
        store = EmbeddedStore(source, evidence=True)
        self.catalogue = Catalogue(store)
        self.search = Search(self.catalogue)
        self.claims = Claims(store, self.catalogue)
        self.roadmaps = Roadmaps(store, self.catalogue)
        self.rising = {kind: rising(self.catalogue, kind) for kind in ("method", "dataset")}
        self.workers = Workers(source, limits)


class LiveGraph:
    """A large graph takes minutes to index, and meanwhile the one before it answers."""

    def __init__(self, source: Path, limits: QueryLimits) -> None:
        self._source, self._limits = source, limits
        self._stamp = _stamp(source)
        self._snapshot = Snapshot(source, limits)
        self._lock = threading.Lock()
        self._reading: threading.Thread | None = None
        self._wait_until = 0.0
        self._notice: str | None = None

    def current(self) -> tuple[Snapshot, str | None]:
        """The newest that is ready and, if the files are newer still, a notice that says so."""
        with self._lock:
            if not (self._reading and self._reading.is_alive()) and (stamp := _stamp(self._source)) != self._stamp:
                self._stamp, self._wait_until = stamp, time.monotonic() + _SECONDS_WORTH_WAITING
                self._notice = "The graph has changed and is being read. Until then, this is the previous one."
                self._reading = threading.Thread(target=self._read_again, daemon=True)
                self._reading.start()
            reading = self._reading
        if reading:
            reading.join(max(0, self._wait_until - time.monotonic()))
        with self._lock:
            return self._snapshot, self._notice

    def close(self) -> None:
        self._snapshot.workers.close()

    def _read_again(self) -> None:
        try:
            fresh = Snapshot(self._source, self._limits)
        except KgbuildError as error:
            self._notice = f"This is the previous graph, as the new one cannot be read: {error}"
            return
        with self._lock:
            self._snapshot.workers.retire()
            self._snapshot, self._notice = fresh, None
        gc.collect()  # so that the old index is let go


def _stamp(source: Path) -> list[tuple[int, int, int]]:
    try:
        states = [file.stat() for file in graph_files(source, evidence=True)]
    except (OSError, KgbuildError):
        return []
    return [(state.st_ino, state.st_size, state.st_mtime_ns) for state in states]
