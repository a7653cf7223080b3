"""What is particular to JATS, S2ORC, Markdown, plain text and JSON Lines."""

import io
import json

import pytest
from format_samples import FIELDS, HTML_TABLE, JATS, MARKDOWN, PARSE, PIPE_TABLE, TEXT, TITLE, grid, read, texts

from kgbuild.errors import PaperError
from kgbuild.extractors import json_lines
from kgbuild.extractors.json_lines import holds_json_lines, json_papers
from kgbuild.extractors.title_block import printed_header

BODY = "\n\n# Introduction\n\nAll the moths are here.\n\n"


def test_jats_header_marks_and_named_characters():
    paper = read(JATS)
    assert (paper.header.date, paper.header.doi) == ("2018-12-08", "10.1000/moth.1")
    assert texts(paper, "introduction")[1:] == ["Lamps help [1].", "They glow at α = 2."]
    assert not any("reviewer" in one.text for one in paper.passages)


def test_a_set_of_articles_is_read_only_if_it_holds_one():
    article = JATS[JATS.index("<article>") :]
    assert read(f"<pmc-articleset>{article}</pmc-articleset>") == read(JATS)
    with pytest.raises(PaperError, match="a set of 2 JATS articles"):
        read(f"<pmc-articleset>{article}{article}</pmc-articleset>")


def test_a_dtd_is_not_opened(tmp_path):
    dtd = tmp_path / "article.dtd"
    dtd.write_text("<!ENTITY this would stop the parser")
    assert read(JATS.replace("JATS-archivearticle1.dtd", dtd.as_uri())) == read(JATS)


def test_a_table_that_is_only_a_picture_is_reported():
    paper = read("<article><body><p>Text.</p><table-wrap><graphic/></table-wrap></body></article>")
    assert paper.warnings[0] == "tables given only as pictures, whose cells are not read: 1"


@pytest.mark.parametrize(
    "document",
    [
        {"metadata": FIELDS, "grobid_parse": PARSE, "latex_parse": None},
        {"metadata": FIELDS} | PARSE,
        FIELDS | {"latex_parse": PARSE},
        [FIELDS | PARSE | {"year": 2018.0}],
    ],
)
def test_s2orc_layouts_read_alike(document):
    assert read(json.dumps(document)) == read(json.dumps(FIELDS | {"pdf_parse": PARSE}))


def test_s2orc_placeholders_and_sections_without_text():
    spans = [{"start": 8, "end": 15, "ref_id": "BIBREF1"}, {"start": 16, "end": 20, "text": "[1]", "ref_id": "BIBREF0"}]
    body = [
        {"section": "Related Work", "sec_num": "2", "text": "Others exist."},
        {
            "section": "Our Net::Wings",
            "sec_num": "3.1",
            "text": "LampNet BIBREF1 uses INLINEFORM0 .",
            "cite_spans": spans,
        },
    ]
    last = read(json.dumps({"body_text": body, "bib_entries": PARSE["bib_entries"]})).passages[-1]
    assert (last.text, last.section, last.part) == ("LampNet [2] uses .", "Wings", "approach")
    assert [mark.year for mark in last.citations] == [2016]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Moths: *All* of Them'\nauthor:\n- name: Ada Lee\n- Kim, Bo\ndate: 2019-05-04\n...",
        "---\ntitle: Moths: All of Them\nauthors: Ada Lee, Bo Kim\ndate: May 4, 2019\n---",
        "% Moths: All of Them\n% Ada Lee; Bo Kim\n% 2019",
        "<!-- image -->\n\n## **Moths: All of Them**\n\n### Ada Lee\n\nBo Kim\n\n© 2019 Night\n\n## Abstract\n\nShort.",
    ],
)
def test_markdown_front_matter(front):
    header = read(front + BODY, "a.md").header
    assert (header.title, header.authors, header.year) == ("Moths: All of Them", ("Ada Lee", "Bo Kim"), 2019)


@pytest.mark.parametrize(
    "table",
    [
        "Model | F1\n--- | ---\nWing Net | $\\mathbf{8.5}$",
        "  Model      F1\n  ---------- -----\n  Wing Net   8.5",
        "-----------\nModel  F1\n------ ----\nWing   8.5\nNet\n-----------",
        "::: {#tab:a}\n+-------+-----+\n| Model | F1  |\n+=======+=====+\n"
        "| Wing  | 8.5 |\n| Net   |     |\n+-------+-----+",
        "<html><body><table><tr><td>Model<td>F1<tr><td>Wing<br>Net [@lee]<td>8.5</table></body></html>",
    ],
)
def test_markdown_tables_of_every_kind(table):
    paper = read(f"{BODY}{table}\n\n: Scores. {{#tbl:a}}", "a.md")
    assert grid(paper) == [[("Model", 0, 1), ("F1", 1, 1)], [("Wing Net", 0, 1), ("8.5", 1, 1)]]
    assert texts(paper, "table") == ["Scores."]


def test_an_html_table_reads_as_a_pipe_table():
    assert read(MARKDOWN.replace(PIPE_TABLE, HTML_TABLE)) == read(MARKDOWN)


def test_markdown_keeps_words_and_drops_code_formulas_and_pictures():
    body = "Rare words are <unk> in BERT$_{base}$ [@lee].\n\n```\nx = 1\n```\n\n$$\ny\n$$\n\n"
    body += "![](data:image/png;base64,AA==)"
    assert texts(read(BODY + body), "introduction")[1:] == ["Rare words are <unk> in BERT base [@lee]."]


def test_references_keep_their_printed_numbers_when_entries_are_cut_or_lost():
    entries = "- [3] C. Wu. Deep lamps.\n- Night Letters, 2016.\n- [1] A. Lee. Lamps. 2014."
    assert [work.year for work in read(f"{BODY}# References\n\n{entries}").references] == [2014, None, 2016]


def test_wrapped_text_is_joined_and_its_stamp_is_read():
    paper = read(TEXT)
    assert texts(paper, "introduction")[1] == "It is the first counter that we tried on moths, and we found it good."
    assert (paper.header.arxiv_id, paper.header.arxiv_version) == ("1812.00001", 2)


def test_text_with_section_labels():
    paper = read(f"section: title\n{TITLE} *\nsection: abstract\nIn short.\nsection: Results\nAll the moths are here.")
    assert (paper.header.title, texts(paper, "abstract")) == (TITLE, ["In short."])
    assert texts(paper, "experiments") == ["All the moths are here."]


def test_a_title_of_two_lines_above_a_list_of_authors():
    header = read("Counting Moths\nNeeds Wing Nets\nAda Lee,* Bo Kim\nAbstract\nAll the moths are here.").header
    assert (header.title, header.authors) == ("Counting Moths Needs Wing Nets", ("Ada Lee", "Bo Kim"))


def test_axis_labels_do_not_make_text_markdown():
    assert read(TEXT + "# threads\n# samples\n# of Moths\n").source == "text"


@pytest.mark.parametrize(
    "lines",
    [
        ["Ada Lee1,2, Bo van Kim∗", "Far Away Night University", "Lamp Town, Far Land"],
        ["Ada Lee NRC Research Lamp Town, Far Land ada@example.org Bo van Kim NRC Research"],
        ["Ada Lee [0000-0001] ,", "and Bo van Kim", "{ada, bo}@example.org"],
    ],
)
def test_affiliations_are_no_authors(lines):
    assert printed_header("", lines, []).authors == ("Ada Lee", "Bo van Kim")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_json_lines_come_with_their_numbers(encoding, line_end):
    content = line_end.join(['{"a": "à\u2028"}', " ", '{"cut', '{"b": 2}', ""]).encode(encoding)
    assert holds_json_lines(content, "papers.json")
    stream = io.BytesIO(content)
    assert list(json_papers(stream)) == [(1, '{"a": "à\u2028"}'.encode()), (3, b'{"cut'), (4, b'{"b": 2}')]
    assert not stream.closed


def test_a_line_past_the_limit_is_cut_and_the_next_is_read(monkeypatch):
    monkeypatch.setattr(json_lines, "LARGEST_JSON", 10)
    assert list(json_papers(io.BytesIO(b"x" * 50 + b"\n{}\n"))) == [(1, b"x" * 11), (2, b"{}")]


@pytest.mark.parametrize(
    ("head", "file_name", "expected"),
    [
        (b'{"a": 1}\n', "a.jsonl", False),
        (b'{\n"a": [\n{"b": 1}\n]}', "a.jsonl", False),
        (b'{"a": [\n{"b": 1}\n]}', "a.json", False),
        (b'[\n{"a": 1},\n{"a": 2}\n]', "a.json", False),
        (b"# Notes\n{}\n{}", "a.md", False),
        (b'{"cut\n{"a": 1}\n{"a": 2}', "a.json", True),
        (b'{"a": 1}\n{"a": "cut by the end of the he', "a", True),
    ],
)
def test_one_json_document_is_not_json_lines(head, file_name, expected):
    assert holds_json_lines(head, file_name) is expected
