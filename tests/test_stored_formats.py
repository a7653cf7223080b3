"""What users stored with a released version must open in every later one. Never edit a format's case; add one."""

import io
import sqlite3
import subprocess
import sys
import tarfile
import zlib
from contextlib import closing

import pytest
from builders import EXAMPLES, ROOT, dump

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


@pytest.fixture
def first_release(tmp_path):
    """The code and models of 0.1.0."""
    packed = subprocess.run(["git", "-C", ROOT, "archive", "3850924"], capture_output=True, check=False)
    if packed.returncode:
        pytest.skip("needs the project's git history")
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
        archive.extractall(tmp_path / "release", filter="data")
    return tmp_path / "release"


def test_the_first_releases_folder_keeps_its_papers_models_and_corrections(first_release, papers, tmp_path):
    models, fixes, old = first_release / "models", tmp_path / "fixes.txt", tmp_path / "old"
    fixes.write_text("date | MothNet | 1999\n")
    command = [sys.executable, "-m", "kgbuild", "run", papers, "-o", old, "--model", models, "--corrections", fixes]
    subprocess.run(command, cwd=first_release, capture_output=True, check=True)
    assert "kgbuild-0.1.0" in (old / "graph.ttl").read_text()
    assert kgbuild.query(old, "successors", {"name": "MothNet"}).rows
    fresh = kgbuild.run(papers, tmp_path / "new", model=[models], corrections=fixes)
    papers.rename(tmp_path / "gone")
    assert dump(kgbuild.run([], old).output) == dump(fresh.output)
    assert kgbuild.query(old, 'ASK { ?method skos:prefLabel "MothNet" ; :year 1999 }').rows[0]["answer"]
    assert kgbuild.query(old, "ASK { ?newer :extends ?base ; :comparedWith ?rival }").rows[0]["answer"]
