"""An output folder's private state: its settings, each paper's TEI, and what was found in it.

Findings are only a cache. Whenever the models or the code change, they are made again from the stored TEI.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from kgbuild.errors import KgbuildError
from kgbuild.findings import Findings, Quotes
from kgbuild.pipeline.packed_findings import only_quotes, without_quotes

FORMAT = 1
STATE_FOLDER = ".kgbuild"

_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sources (digest TEXT PRIMARY KEY, tei BLOB NOT NULL);
CREATE TABLE inputs (
    path BLOB PRIMARY KEY, name TEXT NOT NULL, digest TEXT NOT NULL, analysis TEXT NOT NULL, findings BLOB NOT NULL
);
CREATE INDEX inputs_by_name ON inputs (name);
CREATE INDEX inputs_by_digest ON inputs (digest);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# Only a cache, which earlier releases can leave alone.
_STAMPS = "CREATE TABLE IF NOT EXISTS stamps (path BLOB PRIMARY KEY, stamp TEXT NOT NULL)"


class Record(NamedTuple):
    path: bytes
    name: str
    digest: str  # of the input file's content
    analysis: str  # the version of the code and models


class State:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def settings(self) -> dict[str, str]:
        return dict(self._database.execute("SELECT name, value FROM settings"))

    def remember(self, settings: Mapping[str, str]) -> None:
        with self._database:
            self._database.executemany("REPLACE INTO settings VALUES (?, ?)", settings.items())

    def records(self) -> list[Record]:
        rows = self._database.execute("SELECT path, name, digest, analysis FROM inputs ORDER BY path")
        return [Record(*row) for row in rows]

    def stamps(self) -> dict[bytes, str]:
        return dict(self._database.execute("SELECT path, stamp FROM stamps"))

    def note_stamps(self, stamps: Mapping[bytes, str]) -> None:
        with self._database:
            self._database.executemany("REPLACE INTO stamps VALUES (?, ?)", stamps.items())

    def tei(self, digest: str) -> bytes | None:
        row = self._database.execute("SELECT tei FROM sources WHERE digest = ?", (digest,)).fetchone()
        return zlib.decompress(row[0]) if row else None

    def findings(self, path: bytes) -> Findings:
        """Without their quotes."""
        return without_quotes(self._packed(path))

    def quotes(self, path: bytes) -> Quotes:
        return only_quotes(self._packed(path))

    def _packed(self, path: bytes) -> bytes:
        packed: bytes = self._database.execute("SELECT findings FROM inputs WHERE path = ?", (path,)).fetchone()[0]
        return packed

    def packed_like(self, record: Record) -> bytes | None:
        """The findings from the same content and name at another place."""
        sql = "SELECT findings FROM inputs INDEXED BY inputs_by_digest WHERE name = ? AND digest = ? AND analysis = ?"
        row = self._database.execute(sql, record[1:]).fetchone()
        return row[0] if row else None

    def store(self, record: Record, tei: bytes | None, packed: bytes) -> None:
        """`tei` is None where it is stored already."""
        with self._database:
            if tei is not None:
                self._database.execute("REPLACE INTO sources VALUES (?, ?)", (record.digest, zlib.compress(tei)))
            self._database.execute("REPLACE INTO inputs VALUES (?, ?, ?, ?, ?)", (*record, packed))

    def forget(self, *paths: bytes) -> None:
        with self._database:
            for table in ("inputs", "stamps"):
                self._database.executemany(f"DELETE FROM {table} WHERE path = ?", zip(paths))

    def drop_unused_sources(self) -> None:
        with self._database:
            self._database.execute("DELETE FROM sources WHERE digest NOT IN (SELECT digest FROM inputs)")


@contextmanager
def open_state(output: Path) -> Iterator[State]:
    """Holds the folder's lock, which the system frees if the process dies."""
    file = output / STATE_FOLDER / "state.sqlite"
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(file, timeout=0)) as database:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            (found,) = database.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise KgbuildError(f"{output} has state format {found}, which needs a newer kgbuild")
            if found == 0:
                database.executescript(_SCHEMA)
            database.execute(_STAMPS)
            database.execute("PRAGMA secure_delete = ON")  # a removed paper's text must not linger in the file
            yield State(database)
    except (sqlite3.Error, zlib.error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise KgbuildError(f"another kgbuild run is writing to {output}; wait for it to end") from error
        raise KgbuildError(f"cannot use {file}: {error}") from error
