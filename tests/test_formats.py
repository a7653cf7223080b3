"""Telling formats apart, and what holds for all of them."""

import json
from contextlib import suppress

import pytest
from builders import EXAMPLES, tei
from format_samples import ABSTRACT, DOC2JSON, DOCLING, JATS, MARKDOWN, SAMPLES, TITLE, grid, read, texts
from hypothesis import given
from hypothesis import strategies as st

from kgbuild.errors import PaperError
from kgbuild.extractors.formats import as_tei, read_paper
from kgbuild.extractors.resemblance import resembles_a_paper
from kgbuild.linking.papers import marks_of_identity

TEI = (EXAMPLES / "deepmoth.tei.xml").read_text()
ALL = SAMPLES | {"tei": TEI}


@pytest.mark.parametrize("source", SAMPLES)
def test_every_format_gives_the_same_paper(source):
    paper = read(SAMPLES[source], "misnamed.PDF")
    assert (paper.source, paper.header.title, paper.header.authors) == (source, TITLE, ("Rúna Pellworth",))
    assert paper.header.year == (None if source == "markdown" else 2018)
    assert [texts(paper, part) for part in ("abstract", "experiments", "appendix", "figure", "table")] == [
        [ABSTRACT],
        ["It works."],
        ["All is proven."],
        ["A moth."],
        ["Scores."],
    ]
    assert [(work.title, work.surnames, work.year) for work in paper.references] == [
        ("Lamps for moths", ("Lee", "Kim"), 2014),
        ("Deep lamps", ("Wu",), 2016),
    ]
    by_text = {one.text: one for one in paper.passages}
    for text in ("We use LampNet [2] here.", "LampNet [2] 71.0 72.5"):
        (mark,) = by_text[text].citations
        assert (text[mark.start : mark.end], mark.reference, mark.year) == ("[2]", 1, 2016)
    assert by_text["LampNet [2] 71.0 72.5"].section == "Table 1"
    assert not any("Thanks" in text or "Night" in text for text in by_text)
    assert resembles_a_paper(paper)


@pytest.mark.parametrize("source", ["jats", "s2orc", "docling", "markdown"])
def test_spans_keep_their_columns(source):
    assert grid(read(SAMPLES[source]))[:2] == [[("Model", 0, 1), ("Moths", 1, 2)], [("P", 1, 1), ("R", 2, 1)]]


@pytest.mark.parametrize("source", ["jats", "docling", "markdown"])
def test_footnotes_stay_out_of_the_sections(source):
    assert texts(read(SAMPLES[source]), "footnote") == ["Only at night."]


@pytest.mark.parametrize("source", ALL)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-le", "\n"), ("utf-16-be", "\n"), ("cp1252", "\r")],
)
def test_encodings_and_line_ends_change_nothing(source, encoding, line_end):
    text = ALL[source].replace("ﬁ", "fi")
    assert read_paper(f"\n{text}\n\x1a".replace("\n", line_end).encode(encoding), "paper") == read(text)


@pytest.mark.parametrize(
    ("source", "clean", "saved"),
    [
        ("markdown", "# ", "#\xa0"),
        ("text", "ú", "u\u0301"),
        ("docling", '"start_col_offset_idx": 1', '"start_col_offset_idx": "1"'),
    ],
)
def test_other_spellings_of_a_character_or_number_change_nothing(source, clean, saved):
    assert read(SAMPLES[source].replace(clean, saved)) == read(SAMPLES[source])


def test_tei_is_returned_as_it_is():
    content = f"<!-- <article> -->{TEI[TEI.index('<TEI') :]}".encode("utf-16")
    assert as_tei(content, "a.md") is content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x00\x00\x00\x01Bud1" + bytes(500), "a binary file"),
        (bytes(range(256)) * 4, "a binary file"),
        (b"\xff\xd8\xff\xe0JFIF", "an image"),
        (b"<html><body><h1>Sorry</h1><p>We could not find that page.</body></html>", "a web page"),
        (b'<?xml version="1.0"?><!-- saved --><html><p>Hello</p></html>', "a web page"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "root <svg>"),
        (b'{"name": "my-package"}', "JSON, but not a paper"),
        (b"[1, 2, 3]", "JSON, but not a paper"),
        (f"[{DOC2JSON}, {DOC2JSON}]".encode(), "array of 2 items.*JSON Lines"),
        (b'{"body_text": []}\n{"body_text": []}', "JSON Lines with several"),
        (b'{"body_text": [], "title": "Only a Title"}', "holds no text"),
        (DOCLING.encode()[:900], "JSON is (cut off|damaged)"),
        (JATS.encode()[:900], "cut off.*</article>"),
        (b"file\ttitle\na.pdf\tOn the Moths of Old\nb.pdf\tMore on the Moths\n", "CSV or TSV"),
        (b'Export\nfile;title\na.pdf;"On the Moths; of Old"\nb.pdf;More\nc.pdf;Less\n', "CSV or TSV"),
        (b"% Encoding: UTF-8\n\n@article{a,\n title = {On the Moths of Old},\n}", "BibTeX"),
        (b"TY  - JOUR\nTI  - On the Moths of Old\nER  - \n", "RIS"),
        (b"# Count the moths in a picture\nimport os\n\ndef count(x):\n    return len(x)\n", "source code"),
        (b"#!/bin/sh\necho all the moths are here\n", "source code"),
        (b"2020-01-02 10:00:01 INFO the run has now begun\n2020-01-02 10:00:02 ERROR it fell over\n", "a log"),
        (b"numpy\nlxml\n", "without running text"),
    ],
)
def test_what_is_no_paper_is_refused_with_its_cause(content, cause):
    with pytest.raises(PaperError, match=cause):
        as_tei(content, "a.txt")


def test_a_failed_download_is_no_paper_unless_it_is_named_as_text():
    message = "You do not have access to this article. Please log in."
    with pytest.raises(PaperError, match="text without a paper's parts"):
        read(message, "paper.pdf")
    assert read(message, "paper.TXT").source == "text"


@pytest.mark.parametrize(
    "text",
    [
        f"# WingNet\n\n## Abstract\n\n{ABSTRACT}\n\n## Installation\n\nRun it.\n\n## Results\n\nIt works.",
        "Moth Licence\n\nAnyone may copy this work. It comes with no warranty of any kind.",
        "# Notes\n\n## Background\n\nRead Lee et al. 2014 on the train.\n\n## Results\n\nThe run is not done.",
    ],
)
def test_readmes_licences_and_notes_do_not_resemble_a_paper(text):
    assert not resembles_a_paper(read(text))


def test_a_very_short_paper_resembles_one():
    assert resembles_a_paper(read(f"{TITLE}\n\nAbstract\n\n{ABSTRACT}\n"))


def _with_table(rows):
    return f"<article><body><table-wrap><table>{rows}</table></table-wrap></body></article>"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: f"<article><body>{'<sec>' * 300}{'</sec>' * 300}</body></article>", "limit of 256 levels"),
        (lambda: '{"a":' * 100_000, "nested deeper"),
        (lambda: _with_table(f"<tr>{'<td/>' * 501}</tr>"), "500 columns"),
        (lambda: _with_table('<tr><td colspan="999999999"/></tr>' * 2001), "200,000 cells"),
        (lambda: DOCLING.replace('"start_col_offset_idx": 2', '"start_col_offset_idx": 2000000000'), "500 columns"),
        (lambda: tei(f"<div><p>{'[1] ' * 3001}</p></div>").decode(), "3,000 citation marks"),
        (lambda: tei(f"<div>{'<p>a</p>' * 100_001}</div>").decode(), "100,000 paragraphs"),
        (lambda: "All the moths are here. " * 250_000, "5,000,000 characters"),
        (lambda: MARKDOWN + "\n" + "|a" * 400 + "\n" + "|-" * 400 + "\nb" * 600, "200,000 cells"),
        (lambda: f"---\na: {'[' * 1001}\n---\n{MARKDOWN}", "1,000 brackets"),
        (lambda: MARKDOWN + "[" * 200_000, "200,000 marks of Markdown"),
    ],
)
def test_limits_are_named(make, cause):
    with pytest.raises(PaperError, match=cause):
        read(make())


def test_the_deepest_allowed_nesting_and_huge_spans_are_read():
    deep = f"<article><body><p>{'<bold>' * 250}Deep.{'</bold>' * 250}</p></body></article>"
    assert texts(read(deep), "introduction") == ["Deep."]
    spans = _with_table('<tr><td colspan="99999" rowspan="99999999">A</td></tr><tr><td>B</td></tr>')
    assert grid(read(spans)) == [[("A", 0, 100)], [("B", 100, 1)]]


def _is_sound(content):
    with suppress(PaperError):
        paper = read_paper(content, "a.txt")
        assert all(0 <= c.start < c.end <= len(p.text) for p in paper.passages for c in (*p.citations, *p.cells))


SYNTAX = st.sampled_from([*'<>&"[]{}|#*$\\:-.\n\t\x00', "\n\n", "\\ud800", "&#0;", "---\n", "<table>", "<p>", "1. "])
INSERTED = st.binary(max_size=6) | st.lists(SYNTAX, max_size=4).map(lambda pieces: "".join(pieces).encode())


@pytest.mark.parametrize("source", ALL)
@given(edits=st.lists(st.tuples(st.integers(0, 999), st.integers(0, 60), INSERTED), min_size=1, max_size=3))
def test_damage_gives_a_paper_or_a_named_error(source, edits):
    content = ALL[source].encode()
    for place, length, inserted in edits:
        start = place * len(content) // 1000
        content = content[:start] + inserted + content[start + length :]
    _is_sound(content)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@pytest.mark.parametrize("source", ["s2orc", "docling"])
@given(st.data())
def test_json_values_of_any_type_give_a_paper_or_a_named_error(source, data):
    document = json.loads(SAMPLES[source])
    places = list(_places(document))
    for _ in range(4):
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        holder[key] = data.draw(
            st.sampled_from([None, True, -1, 10**30, 1.5, "", "\ud800", [], [None], [{}], {"a": 1}])
        )
    _is_sound(json.dumps(document).encode())


@pytest.fixture(scope="module")
def real(shared):
    folder = shared / "data/papers/formats"
    files = [file for name in ("jats", "s2orc", "docling", "markdown", "text") for file in (folder / name).iterdir()]
    files += folder.glob("tei/*aas*")
    return {f"{file.parent.name}/{file.name}": read_paper(file.read_bytes(), file.name) for file in files}


def test_every_real_sample_is_read(real):
    assert len(real) == 21
    for name, paper in real.items():
        assert paper.source == name.partition("/")[0]
        assert len(paper.passages) > 150
        assert resembles_a_paper(paper)
        assert paper.source == "text" or sum(bool(work.year) for work in paper.references) > 20
    assert [name for name, paper in real.items() if paper.passages[0].form != "title"] == [
        "s2orc/release-20200705-18980380.json"
    ]


def test_real_twins_are_known_as_one_paper(real):
    twins = [("jats/pmc-aas0055-0039.nxml", "tei/0.5.6-aas0055-0039.tei.xml")]
    twins += [
        (f"docling/{name}.json", f"markdown/{name}.md") for name in ("2203.01017v2", "2206.01062", "2305.03393v1")
    ]
    for first, second in ((real[one], real[other]) for one, other in twins):
        assert first.header.title == second.header.title
        assert first.header.authors[0].lower() == second.header.authors[0].lower()
        assert set(marks_of_identity(first.header)) & set(marks_of_identity(second.header))
        assert len(first.references) == len(second.references)


def test_real_bibliographies_manifests_and_api_replies_are_refused(shared):
    folder = shared / "data/papers/formats"
    for file in [*folder.glob("bibliography/*"), *folder.glob("api/*"), folder / "manifest.tsv"]:
        with pytest.raises(PaperError, match=r"BibTeX|RIS|CSV or TSV|root <feed>|JSON, but not"):
            as_tei(file.read_bytes(), "a.txt")
