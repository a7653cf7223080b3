"""Metadata and enrichment through whole runs."""

import json
import shutil
from functools import partial

import pyshacl
import pytest
from builders import EXAMPLES, ROOT, tei
from web_services import openalex_answer, serving, work

import kgbuild
from kgbuild.pipeline.analyser import Analyser

TABLE = """file;year;conference;field;MAG id;OpenAlex id;citations
mothnet.pdf;2015;"The ""Moth"" <Meeting>";Ecology | Vision;21;W22;1.234
deepmoth.pdf;;the moth meeting;ecology;;;0
absent.pdf;2001
"""


@pytest.fixture
def out(example_run, tmp_path):
    return shutil.copytree(example_run.output, tmp_path / "out")


def rows(out, pattern):
    found = kgbuild.query(out, f"SELECT ?file ?value {{ ?paper :sourceFile ?file ; {pattern} }}").rows
    return {(row["file"].partition(".")[0], row["value"]) for row in found}


def test_the_examples_cite_each_other(example_run):
    cited = rows(example_run.output, "cito:cites/:sourceFile ?value")
    assert {(file, value.partition(".")[0]) for file, value in cited} == {
        ("deepmoth", "mothnet"),
        *(("mothformer", earlier) for earlier in ("mothnet", "deepmoth")),
        *(("field-study", earlier) for earlier in ("mothnet", "deepmoth", "mothformer")),
    }


def test_metadata_is_written_remembered_and_forgotten_without_analysis(out, example_run, tmp_path, monkeypatch):
    monkeypatch.setattr(Analyser, "__call__", lambda *_: pytest.fail("a paper was analysed again"))
    table = tmp_path / "list.csv"
    table.write_text(TABLE)
    result = kgbuild.run([], out, metadata=table)
    assert result.warnings == ("list.csv, line 4: 'absent.pdf' matches no paper",)
    assert pyshacl.validate(result.graph(), shacl_graph=str(ROOT / "ontology" / "shapes.ttl"))[0]
    assert rows(out, "magp:citationCount ?value") == {("mothnet", 1234), ("deepmoth", 0)}
    assert len({name for _, name in rows(out, "magp:appearsInConferenceSeries/foaf:name ?value")}) == 1
    assert ("mothnet", "Vision") in rows(out, "fabio:hasDiscipline [ a magc:FieldOfStudy ; foaf:name ?value ]")
    links = {link for _, link in rows(out, "owl:sameAs ?value")}
    assert links == {"https://makg.org/entity/21", "https://semopenalex.org/work/W22"}

    table.write_text(TABLE.replace("2015", "2014"))
    kgbuild.run([], out)
    table.unlink()
    assert "is gone" in kgbuild.run([], out).warnings[0]
    assert ("mothnet", 2014) in rows(out, ":year ?value")
    kgbuild.run([], out, metadata="")
    assert (out / "graph.ttl").read_bytes() == (example_run.output / "graph.ttl").read_bytes()


def test_several_files_on_the_command_line_answer_the_warnings(cli, tmp_path):
    (tmp_path / "a.xml").write_bytes(tei(title=""))
    (tmp_path / "one.bib").write_text("@misc{a, title = {Moths}, file = {a.pdf}}")
    (tmp_path / "two.tsv").write_text("file\tarxiv\na.xml\t1905.00010")
    done = cli("run", "a.xml", "-o", "out", "--metadata", "one.bib", "--metadata", "two.tsv", "--no-enrich")
    (paper,) = json.loads((tmp_path / "out" / "report.json").read_text())["papers"]
    assert (done.returncode, [one for one in paper["warnings"] if one.startswith("no ")]) == (0, [])
    assert rows(tmp_path / "out", 'dcterms:title "Moths" ; :year ?value') == {("a", 2019)}


def test_a_missing_file_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(kgbuild.UsageError, match=r"cannot read the metadata .*absent\.bib"):
        kgbuild.run(EXAMPLES, tmp_path / "out", metadata=tmp_path / "absent.bib")
    assert not (tmp_path / "out").exists()


def test_enrichment_is_remembered_cached_and_undone(out, example_run, monkeypatch):
    known = [work(7, "MothFormer: Attending to Wing Patterns", "10.1000/x", "Mirei Castellane", "2020-03-04")]
    with serving(monkeypatch, partial(openalex_answer, known)) as server:
        kgbuild.run([], out, enrich=True)
        server.requests.clear()
        kgbuild.run([], out)
        assert server.requests == []
        assert rows(out, "magp:appearsInJournal [ a magc:Journal ; foaf:name ?value ]") == {
            ("mothformer", "Night Insects")
        }
        iris = "BIND(STR(?paper) AS ?value)"
        assert rows(out, f"a magc:Paper {iris}") == rows(example_run.output, f"a magc:Paper {iris}")
        kgbuild.run([], out, enrich=False)
    assert (out / "graph.ttl").read_bytes() == (example_run.output / "graph.ttl").read_bytes()
