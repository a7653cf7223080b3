"""Oxigraph indexes of an output folder, kept on disk between calls.

An index is named after the content of its files, is renamed into place when complete, and never changes again. So any
number of processes can read it. One with the quotes is a second index, not an addition to the first.
"""

import hashlib
import logging
import os
import shutil
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pyoxigraph

from kgbuild.rdf.turtle import GRAPH_FILE
from kgbuild.stores.files import as_turtle

_STATE_FOLDER = ".kgbuild"
_COARSEST_CLOCK_NS = 2 * 10**9
_BYTES_WORTH_A_NOTICE = 20_000_000
_SECONDS_FOR_ANOTHER_BUILD = 3600
_FAILURES = (OSError, RuntimeError, sqlite3.Error)

_log = logging.getLogger("kgbuild")


class Index(NamedTuple):
    store: pyoxigraph.Store
    lease: sqlite3.Connection  # while it is open, no process removes the index


def open_index(files: Sequence[BinaryIO]) -> Index | None:
    """None where no index can be kept: outside an output folder, or on a read-only or full disk."""
    graph = Path(files[0].name).absolute()
    if graph.name != GRAPH_FILE or not graph.with_name(_STATE_FOLDER).is_dir():
        return None
    home = graph.with_name(_STATE_FOLDER) / "index"
    try:
        home.mkdir(exist_ok=True)
        stamps = list(map(_stamp, files))
        folder = home / "-".join(_digest(file, home) for file in files)
        try:
            index = _lease(folder)
        except _FAILURES:
            index = _build(folder, files, stamps)
    except _FAILURES as error:
        _notice(files, f"Reading {graph} into memory, as no index can be kept beside it: {error}")
        return None
    _remove_outdated(folder)
    return index


def remove_indexes(output: Path) -> None:
    """All that no process is reading."""
    _remove_outdated(output.absolute() / _STATE_FOLDER / "index" / "none")


def _stamp(file: BinaryIO) -> str:
    status = os.fstat(file.fileno())
    return f"{pyoxigraph.__version__} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _digest(file: BinaryIO, home: Path) -> str:
    """Remembered for as long as the file system shows no change to the file."""
    note, stamp = home / f"{Path(file.name).name}.digest", _stamp(file)
    with suppress(OSError, ValueError):
        noted_stamp, noted_digest, _ = note.read_text(encoding="ascii").split("\n")
        if noted_stamp == stamp:
            return noted_digest
    # A second change within one tick of the file system's clock would leave the stamp as it is.
    is_settled = time.time_ns() - os.fstat(file.fileno()).st_ctime_ns > _COARSEST_CLOCK_NS
    content = hashlib.sha256(pyoxigraph.__version__.encode())
    file.seek(0)
    while block := file.read(1 << 20):
        content.update(block)
    digest = content.hexdigest()[:24]
    if is_settled:
        with suppress(OSError):
            draft = note.with_suffix(f".{os.getpid()}")
            draft.write_text(f"{stamp}\n{digest}\n", encoding="ascii")
            draft.replace(note)
    return digest


def _lock(file: Path, *, shared: bool, seconds: float) -> sqlite3.Connection:
    """SQLite's locks work on every system, and end with the process."""
    address = file.as_uri() + ("?mode=ro" if shared else "")
    lock = sqlite3.connect(address, timeout=0.2 if seconds else 0, uri=True, check_same_thread=False)
    deadline = time.monotonic() + seconds
    while True:  # short waits let Ctrl-C through
        try:
            lock.executescript("BEGIN; SELECT 1 FROM sqlite_master" if shared else "BEGIN EXCLUSIVE")
            return lock
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                lock.close()
                raise


def _lease(folder: Path) -> Index:
    lease = _lock(folder / "readers", shared=True, seconds=0)
    try:
        return Index(pyoxigraph.Store.read_only(str(folder / "data")), lease)
    except _FAILURES:
        lease.close()
        raise


def _build(folder: Path, files: Sequence[BinaryIO], stamps: list[str]) -> Index:
    _notice(files, f"Indexing {' and '.join(file.name for file in files)}; later queries start at once.")
    with closing(_lock(folder.with_name("builder"), shared=False, seconds=_SECONDS_FOR_ANOTHER_BUILD)):
        with suppress(*_FAILURES):
            return _lease(folder)  # built by the process that we waited for
        draft = folder.with_name("draft")
        for leftover in (draft, folder):
            shutil.rmtree(leftover, ignore_errors=True)
        try:
            draft.mkdir()
            (draft / "readers").touch()
            _fill(draft / "data", files)
            # Renaming a new file over an open one changes the ctime of that, but not its content.
            if [_stamp(file).split()[:-1] for file in files] != [stamp.split()[:-1] for stamp in stamps]:
                raise OSError("it changed while it was read")
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return _lease(folder)


def _fill(data: Path, files: Sequence[BinaryIO]) -> None:
    store = pyoxigraph.Store(data)
    try:
        for file in files:
            with as_turtle(file) as turtle:
                store.bulk_load(turtle, pyoxigraph.RdfFormat.TURTLE)
        store.flush()
        store.optimize()
    finally:
        del store  # the only way to close it


def _remove_outdated(current: Path) -> None:
    """Spares the other index of the same graph, and any that is still being read."""
    with suppress(*_FAILURES):
        outdated = [
            folder
            for folder in current.parent.iterdir()
            if folder.is_dir() and not (folder.name.startswith(current.name) or current.name.startswith(folder.name))
        ]
        if outdated:
            with closing(_lock(current.with_name("builder"), shared=False, seconds=0)):
                for folder in outdated:
                    with suppress(*_FAILURES):
                        _remove(folder)


def _remove(folder: Path) -> None:
    with closing(_lock(folder / "readers", shared=False, seconds=0)), suppress(FileNotFoundError):
        (folder / "data").rename(folder / "removed")
    shutil.rmtree(folder)


def _notice(files: Sequence[BinaryIO], message: str) -> None:
    if sum(os.fstat(file.fileno()).st_size for file in files) > _BYTES_WORTH_A_NOTICE:
        _log.warning(message)
