"""Archives, JSON Lines, LaTeX folders, stray files and their limits."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest
from builders import EXAMPLES, dump, statuses, tei
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild.errors import PaperError
from kgbuild.pipeline import packing
from kgbuild.pipeline.documents import Documents
from kgbuild.pipeline.inputs import find_inputs
from kgbuild.pipeline.loose_papers import paper_in
from kgbuild.pipeline.state import open_state

PAPERS = {f"papers/{file.name}": file.read_bytes() for file in sorted(EXAMPLES.iterdir())}
MAIN = rb"\documentclass{article}\title{Moths at Night}\begin{document}\maketitle\input{parts/intro}\end{document}"
LATEX = {
    "figure.pdf": b"%PDF-1.4",
    "main.tex": MAIN,
    "parts/intro.tex": b"We train it using Adam.",
    "plot.png": b"\x89PNG",
}


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def documents(file, content):
    file.write_bytes(content)
    return {one.input.name: one.content for one in Documents(find_inputs([file], None))}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


PACKED = {
    "tar": tarred(PAPERS),
    "tar.gz": gzip.compress(tarred(PAPERS), mtime=0),
    "tar.xz": lzma.compress(tarred(PAPERS)),
    "tar.bz2": bz2.compress(tarred(PAPERS)),
    "zip": zipped(PAPERS | {"__MACOSX/papers/._a.xml": b"\0", "papers/.DS_Store": b"\0"}),
    "zip.gz": gzip.compress(zipped(PAPERS), mtime=0),
    "nested": tarred({"inner.zip": zipped({name: gzip.compress(paper, mtime=0) for name, paper in PAPERS.items()})}),
}


@pytest.mark.parametrize("kind", PACKED)
def test_archives_are_told_by_content(tmp_path, kind):
    assert documents(tmp_path / "download", PACKED[kind]) == {
        file.name: file.read_bytes() for file in EXAMPLES.iterdir()
    }


def test_an_archive_gives_the_graph_of_its_folder_and_follows_its_changes(example_run, tmp_path):
    archive, output = tmp_path / "ALL.ZIP", tmp_path / "out"
    archive.write_bytes(zipped(PAPERS | {"more/other.xml": tei(title="Soon Withdrawn"), "logo.png": b"\x89PNG"}))
    first = kgbuild.run(archive, output)
    assert (first.counts["papers"], statuses(first)["logo.png"]) == (5, "skipped")
    assert first.papers[0].file == f"{archive}/papers/deepmoth.tei.xml"
    archive.write_bytes(PACKED["zip"])
    assert dump(kgbuild.run(archive, output).output) == dump(example_run.output)
    archive.write_bytes(PACKED["zip"][:500])
    (failed,) = kgbuild.run(archive, output).papers
    assert "cut off or damaged" in failed.reason
    assert dump(kgbuild.run([], output).output) == dump(example_run.output)


def test_a_cut_archive_gives_the_papers_before_the_cut(tmp_path):
    found = documents(tmp_path / "cut.tar", PACKED["tar"][: sum(map(len, list(PAPERS.values())[:2])) + 3000])
    assert list(found) == ["deepmoth.tei.xml", "field-study.tei.xml", "cut.tar"]
    assert "cut off" in str(found["cut.tar"])
    assert "cut off" in str(documents(tmp_path / "a.gz", gzip.compress(PACKED["tar"][600:])[:300])["a.gz"])


@given(st.sampled_from(sorted(PACKED)), st.integers(0, 3000), st.binary(max_size=8), st.booleans())
def test_a_damaged_archive_gives_files_or_named_errors(tmp_path_factory, kind, place, noise, from_the_end):
    content = bytearray(PACKED[kind])
    place = max(0, len(content) - place // 8) if from_the_end else place
    content[place : place + 4] = noise
    found = documents(tmp_path_factory.getbasetemp() / "damaged", content)
    assert found
    assert all(isinstance(one, bytes | PaperError) for one in found.values())


def test_limits_are_named(tmp_path, monkeypatch):
    deep = b"x"
    for _ in range(5):
        deep = zipped({"in.zip": deep})
    assert "more than 3 deep" in str(documents(tmp_path / "deep.zip", deep)["in.zip"])
    assert "office document" in str(documents(tmp_path / "a.docx", zipped({"[Content_Types].xml": b""}))["a.docx"])
    monkeypatch.setattr(packing, "LARGEST_FILE", 2**20)
    found = documents(tmp_path / "big.tar", tarred({"big.xml": bytes(2**20 + 1), "small.xml": b"<TEI/>"}))
    assert ("limit of 1 MB" in str(found["big.xml"]), found["small.xml"]) == (True, b"<TEI/>")
    monkeypatch.setattr(packing, "_ALWAYS_ALLOWED", 2**20)
    bomb = {f"{number}.xml": bytes(2**19) for number in range(20)}
    for packed in (zipped(bomb), gzip.compress(tarred(bomb))):
        assert [str(one) for one in documents(tmp_path / "bomb", packed).values()] == [
            "it unpacks to more than the limit of 100 times its size"
        ]


def test_each_line_of_json_lines_is_a_paper_and_fails_alone(tmp_path):
    def record(title):
        return json.dumps({"paper_id": title, "title": title, "year": 2019, "body_text": [{"text": f"{title} flies."}]})

    lines = "\n".join([record("One"), "", '{"paper_id": "cut', record("Two")])
    (tmp_path / "2001-all.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    result = kgbuild.run(tmp_path, tmp_path / "out")
    assert statuses(result) == {
        "2001-all.jsonl.gz:1": "ok",
        "2001-all.jsonl.gz:3": "failed",
        "2001-all.jsonl.gz:4": "ok",
    }
    rows = kgbuild.query(result.output, "SELECT ?t ?y { ?p dcterms:title ?t ; :year ?y } ORDER BY ?t").rows
    assert [(row["t"], row["y"]) for row in rows] == [("One", 2019), ("Two", 2019)]


@pytest.mark.parametrize("packed", [True, False])
def test_a_latex_source_is_one_paper_packed_or_not(tmp_path, packed):
    files = (
        {"2101.00001v2.gz": gzip.compress(tarred(LATEX))}
        if packed
        else {f"2101.00001v2/{n}": c for n, c in LATEX.items()}
    )
    result = kgbuild.run(write(tmp_path / "in", files), tmp_path / "out")
    assert [paper.status for paper in result.papers] == ["skipped", "ok"]  # the figure, then the paper
    sparql = "SELECT * { ?paper fabio:hasArXivId ?id ; dcterms:title ?title ; :mentions/skos:prefLabel ?name }"
    (row,) = kgbuild.query(result.output, sparql).rows
    assert (row["id"], row["title"], row["name"]) == ("2101.00001", "Moths at Night", "Adam")


def test_latex_reads_nothing_outside_its_source(tmp_path):
    write(
        tmp_path,
        {
            "secret.tex": b"The word is hunter2.",
            "paper/main.tex": MAIN.replace(b"\\input", rb" Text.\input{../secret}\input"),
        },
    )
    (tmp_path / "paper/parts").mkdir()
    (tmp_path / "paper/parts/intro.tex").symlink_to(tmp_path / "secret.tex")
    assert "hunter2" not in json.dumps(kgbuild.annotate(tmp_path / "paper/main.tex"))


def test_stray_files_are_skipped_and_a_stray_latex_file_hides_no_paper(tmp_path):
    strays = {"README.md": b"# Papers\n\nRead these by May.", "list.csv": b"a,b\n1,2\n3,4\n", "logo.PNG": b"\x89PNG"}
    write(tmp_path / "in", strays | PAPERS)
    found = statuses(kgbuild.run(tmp_path / "in", tmp_path / "out"))
    assert {name for name, status in found.items() if status != "ok"} == strays.keys()
    assert set(found.values()) == {"ok", "skipped"}
    write(tmp_path / "in", {"main.tex": MAIN, "parts/intro.tex": b"Text.", "papers/empty.xml": b""})
    result = kgbuild.run(tmp_path / "in", tmp_path / "out")
    assert (result.counts["papers"], statuses(result)["empty.xml"]) == (5, "failed")


def test_a_zip_of_an_unknown_version_costs_only_itself(tmp_path):
    content = bytearray(PACKED["zip"])
    content[content.index(b"PK\x01\x02") + 6] = 99
    assert "damaged" in str(documents(tmp_path / "new.zip", content)["new.zip"])


def test_text_beside_latex_in_an_archive_is_not_dropped(tmp_path):
    found = documents(tmp_path / "all.zip", zipped(LATEX | {"other.md": b"# Other", "style.sty": b"%"}))
    assert found.keys() == {"all.zip", "figure.pdf", "other.md"}


def test_an_arxiv_source_with_a_template_below_it_is_one_paper(tmp_path):
    files = tarred({"main.tex": MAIN, "template/sample.tex": MAIN})
    assert list(documents(tmp_path / "2101.00001.tar", files)) == ["2101.00001.tar"]
    assert list(documents(tmp_path / "two.tar", files)) == ["two.tar", "template"]


def test_hidden_files_and_slides_are_read_only_when_named(tmp_path):
    folder = write(tmp_path, {".zotero-ft-cache": b"Text.", "talk.tex": MAIN.replace(b"article", b"beamer")})
    assert [type(one.content) for one in Documents(find_inputs([folder], None))] == [PaperError] * 2
    assert [type(one.content) for one in Documents(find_inputs(sorted(folder.iterdir()), None))] == [bytes, dict]


def test_a_link_to_a_hidden_folder_is_followed(tmp_path):
    write(tmp_path, {".store/a.xml": b""})
    (tmp_path / "papers").symlink_to(tmp_path / ".store")
    assert [one.name for one in find_inputs([tmp_path], None)] == ["a.xml"]


def test_a_line_that_now_fails_keeps_no_paper(tmp_path):
    one, two = (json.dumps({"paper_id": t, "title": t, "body_text": [{"text": f"{t} flies."}]}) for t in ("One", "Two"))
    file = tmp_path / "all.jsonl"
    file.write_text(f"{one}\n{two}\n")
    assert kgbuild.run(file, tmp_path / "out").counts["papers"] == 2
    file.write_text(f"{one}\n{two[:20]}\n")
    assert kgbuild.run(file, tmp_path / "out").counts["papers"] == 1


def test_an_upgrade_reads_unchanged_files_with_the_new_extractor(tmp_path):
    file, output = tmp_path / "paper.md", tmp_path / "out"
    file.write_text("# Moths at Night\n\nWe train it using Adam.\n")
    fresh = dump(kgbuild.run(file, output).output)
    with open_state(output) as state:
        (record,) = state.records()
        state.store(record._replace(analysis="old"), state.tei(record.digest).replace(b"Moths", b"Misread"), b"")
    assert dump(kgbuild.run([], output).output) == fresh


def test_after_an_upgrade_an_archive_is_converted_again_when_it_is_next_named(tmp_path):
    file, output = tmp_path / "papers.tar", tmp_path / "out"
    file.write_bytes(tarred(LATEX))
    fresh = dump(kgbuild.run(file, output).output)
    with open_state(output) as state:
        (record,) = state.records()
        state.store(record._replace(analysis="old"), state.tei(record.digest).replace(b"Moths", b"Misread"), b"")
    assert b"Misread" in (kgbuild.run([], output).output / "graph.ttl").read_bytes()
    assert dump(kgbuild.run(file, output).output) == fresh


def test_a_latex_folder_may_hold_a_large_bibliography_and_a_large_part_is_refused(tmp_path):
    entry = b"@article{k, title={Lamps and Wings}, author={Ada Lee}, year={2001}}\n"
    files = {"main.tex": MAIN, "parts/intro.tex": rb"See \cite{k}.\bibliography{all}", "all.bib": b" " * 2**25 + entry}
    write(tmp_path, files)
    assert [work.year for work in paper_in(tmp_path / "main.tex", None).references] == [2001]
    write(tmp_path, {"parts/intro.tex": b" " * 2**25})
    with pytest.raises(kgbuild.KgbuildError, match=r"intro\.tex is larger than 5 MB"):
        paper_in(tmp_path / "main.tex", None)
