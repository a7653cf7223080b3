"""What users stored with a released version must open in every later one. Never edit a format's case; add one."""

import sqlite3
import zlib
from contextlib import closing

from builders import EXAMPLES

import kgbuild

FORMAT_1 = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sources (digest TEXT PRIMARY KEY, tei BLOB NOT NULL);
CREATE TABLE inputs (
    path BLOB PRIMARY KEY, name TEXT NOT NULL, digest TEXT NOT NULL, analysis TEXT NOT NULL, findings BLOB NOT NULL
);
CREATE INDEX inputs_by_name ON inputs (name);
CREATE INDEX inputs_by_digest ON inputs (digest);
INSERT INTO settings VALUES ('base_iri', 'https://example.org/kg/');
INSERT INTO inputs VALUES (CAST('/gone/mothnet.tei.xml' AS BLOB), 'mothnet.tei.xml', 'd1', 'older code', x'00');
PRAGMA user_version = 1;
"""


def test_an_output_folder_of_format_1_opens_whole(tmp_path):
    old = tmp_path / "old"
    (old / ".kgbuild").mkdir(parents=True)
    with closing(sqlite3.connect(old / ".kgbuild" / "state.sqlite")) as database, database:
        database.executescript(FORMAT_1)
        packed = zlib.compress((EXAMPLES / "mothnet.tei.xml").read_bytes())
        database.execute("INSERT INTO sources VALUES ('d1', ?)", (packed,))
    added = EXAMPLES / "deepmoth.tei.xml"
    kgbuild.run(added, old)
    kgbuild.run([EXAMPLES / "mothnet.tei.xml", added], tmp_path / "new", base_iri="https://example.org/kg/")
    assert (old / "graph.ttl").read_bytes() == (tmp_path / "new" / "graph.ttl").read_bytes()
