from contextlib import suppress

import pytest
from builders import EXAMPLES, paper, tei
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild.errors import PaperError
from kgbuild.extractors.formats import read_paper
from kgbuild.extractors.parts import section_parts
from kgbuild.extractors.sentences import sentence_spans
from kgbuild.paper import Form, Part

SAMPLE = (EXAMPLES / "deepmoth.tei.xml").read_bytes()


def texts(parsed, form):
    return [passage.text for passage in parsed.passages if passage.form is form]


def cells(row):
    return [(row.text[cell.start : cell.end], cell.column) for cell in row.cells]


def table(content):
    return f'<figure type="table"><table>{content}</table></figure>'


def test_header_sections_and_references():
    parsed = read_paper(SAMPLE, "deepmoth.tei.xml")
    assert (parsed.header.year, parsed.header.authors) == (2018, ("Tomas Okonedo", "Runa Pellworth"))
    assert texts(parsed, Form.HEADING) == ["Introduction", "Related Work", "Method", "Experiments", "Conclusion"]
    assert (parsed.references[0].surnames, parsed.references[0].year) == (("Varnhagen",), 2016)
    sentence = next(passage for passage in parsed.passages if passage.citations)
    (mark,) = sentence.citations
    assert (sentence.part, sentence.text[mark.start : mark.end], mark.year) == (Part.INTRODUCTION, "[1]", 2016)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Lee et al. (2015) use e.g. Adam, cf. Fig. 2.", "It scores 3.5 vs. BERT's 4."],
        ["We use dataset A.", "Then we stop!", "(Really.)", "2 runs follow."],
        ["Our contributions:", "• A model.", "• A dataset."],
    ],
)
def test_sentence_boundaries(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@given(st.lists(st.text("aB.?)1•", min_size=1, max_size=700), max_size=8).map(" ".join))
def test_splitting_loses_no_text(text):
    assert "".join(text[start:end] for start, end in sentence_spans(text)).replace(" ", "") == text.replace(" ", "")


def test_grobids_sentence_elements_change_nothing():
    assert paper("<div><p><s>One is here.</s><s>Two is here.</s></p></div>") == paper(
        "<div><p>One is here. Two is here.</p></div>"
    )


def test_subsections_follow_their_section():
    headings = [("2", "Related Work"), ("2.1", "Datasets"), ("3", "Wing Flow"), ("4", "Results"), ("4.1", "Models")]
    assert section_parts(headings) == [Part.RELATED_WORK] * 2 + [Part.APPROACH] + [Part.EXPERIMENTS] * 2


def test_spanning_and_empty_cells_keep_their_columns():
    parsed = paper(
        table('<row><cell/><cell cols="2">Test</cell><cell cols="x">Dev</cell></row><row><cell>A</cell></row>')
    )
    assert [cells(row) for row in parsed.passages[1:]] == [[("Test", 1), ("Dev", 3)], [("A", 0)]]


def test_a_table_of_bare_text_gets_rows():
    parsed = paper(table("Model F1 Net 2 (Lee, 2015) 81.2 80.0 Ours 85.1 84.9"))
    assert [cells(row)[0][0] for row in parsed.passages[1:]] == ["Model F1 Net 2 (Lee, 2015)", "Ours"]


def test_citations_in_cells_find_their_references():
    rows = "".join(f"<row><cell>{text}</cell></row>" for text in ("A [2]", "B (Lee et al., 2011)", "Pascal 2012"))
    parsed = paper(table(rows), references=[("Lee", 2011), ("Kim", 2014)])
    assert [[(c.reference, c.year) for c in row.citations] for row in parsed.passages[1:]] == [
        [(1, 2014)],
        [(0, 2011)],
        [],
    ]


def test_cells_follow_the_printed_numbers_when_the_list_is_shifted():
    body = '<div><p>See <ref type="bibr" target="#b0">[2]</ref>.</p></div>' + table("<row><cell>A [2]</cell></row>")
    assert paper(body, references=[("Lee", 2011), ("Kim", 2014)]).passages[-1].citations[0].year == 2011


@pytest.mark.parametrize(
    ("file_name", "arxiv_id", "version", "year"),
    [
        ("1511.06434v2.tei.xml", "1511.06434", 2, 2015),
        ("Lee_arXiv1301.3557 (1).pdf", "1301.3557", None, 2013),
        ("cs_0112017v1.xml", "cs/0112017", 1, 2001),
        ("D13-1204.tei.xml", None, None, 2013),
        ("2014-deepwalk.tei.xml.gz", None, None, 2014),
        ("RIVF.2016.7800279.tei.xml", None, None, 1983),
        ("10.3389_fnins.2012.00055.tei.xml", None, None, 1983),
        ("10.48550_arXiv.2012.00055.pdf", "2012.00055", None, 2020),
        ("1810.04805-bert.pdf", "1810.04805", None, 2018),
        ("j.neucom.2010.11032.5.xml", None, None, 1983),
    ],
)
def test_the_file_name_corrects_the_header(file_name, arxiv_id, version, year):
    header = paper(header='<date when="1983-05-04"/>', file_name=file_name).header
    assert (header.arxiv_id, header.arxiv_version, header.year) == (arxiv_id, version, year)
    assert header.date == ("1983-05-04" if year == 1983 else None)


def test_a_year_before_the_papers_own_references_is_dropped():
    assert paper(header='<date when="1983"/>', references=[("Lee", 2011)] * 3).header.year is None


@pytest.mark.parametrize("file_name", ["1984-style-surveillance.xml", "2048-game.xml"])
def test_a_number_in_the_file_name_must_fit_the_references_to_be_a_year(file_name):
    assert paper(header='<date when="2018"/>', references=[("Lee", 2016)] * 3, file_name=file_name).header.year == 2018


def test_a_degree_is_no_part_of_a_name():
    person = "<persName><forename>Ada</forename><surname>Lee</surname><roleName>PhD</roleName></persName>"
    assert paper(header=f"<analytic><author>{person}</author></analytic>").header.authors == ("Ada Lee",)


def test_an_invalid_date_still_gives_its_year():
    header = paper(header='<date when="2019-02-31"/>').header
    assert (header.year, header.date) == (2019, None)


@pytest.mark.parametrize(
    ("printed", "doi"),
    [("e123 10.1145/ABC.12.", "10.1145/abc.12"), ("10.1145/nnnnnnn.nnnnnnn", None), ("10.5061/dryad.1", None)],
)
def test_dois_are_validated(printed, doi):
    assert paper(header=f'<idno type="DOI">{printed}</idno>').header.doi == doi


def test_titles_lose_their_banner_or_fall_back_to_the_file_name():
    assert paper(title="Published as a conference paper at ICLR 2015 DEEP NETS").header.title == "DEEP NETS"
    untitled = paper("<figure/><div><head/><p>Text.</p></div>", title="", file_name="notes.tei.xml")
    assert untitled.header.title == "notes"
    assert any("no title" in warning for warning in untitled.warnings)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: f"\n\n{text}\n\x1a".encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(save):
    text = SAMPLE.decode().replace("Runa", "Rúna")
    assert read_paper(save(text), "a.xml") == read_paper(text.encode(), "a.xml")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (SAMPLE[:2000], "cut off"),
        (SAMPLE.replace(b"</head>", b"</hat>"), "damaged"),
        (b"<!DOCTYPE html><p>403", "web page"),
        (b"<article><p>Text</p></article>", "<article>, not TEI"),
        (b"PK\x03\x04rest", "archive"),
        (b"\x89PNG\r\n", "an image"),
        (b'<TEI xmlns="http://www.tei-c.org/ns/1.0"/>', "no text"),
    ],
)
def test_unreadable_files_name_their_cause(content, cause):
    with pytest.raises(PaperError, match=cause):
        read_paper(content, "a.xml")


def test_external_entities_are_not_loaded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hunter2")
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{secret.as_uri()}">]><TEI '.encode()
    parsed = read_paper(tei("<div><p>Before &x; after.</p></div>").replace(b"<TEI ", doctype), "a.xml")
    assert texts(parsed, Form.SENTENCE) == ["Before after."]


@given(st.integers(0, len(SAMPLE)), st.integers(0, 200), st.binary(max_size=8))
def test_damage_gives_a_paper_or_a_named_error(start, length, inserted):
    with suppress(PaperError):
        parsed = read_paper(SAMPLE[:start] + inserted + SAMPLE[start + length :], "a.xml")
        assert all(0 <= c.start < c.end <= len(p.text) for p in parsed.passages for c in (*p.citations, *p.cells))


def test_a_figure_needs_no_label_id_or_table():
    parsed = paper(
        '<figure><figDesc>A moth.</figDesc></figure><figure type="table"><figDesc>Scores.</figDesc></figure>'
    )
    assert [(one.text, one.section) for one in parsed.passages[1:]] == [
        ("A moth.", "Figure caption"),
        ("Scores.", "Table"),
    ]


def test_a_references_doi_is_not_the_papers():
    parsed = read_paper(
        tei(references=[("Lee", 2011)]).replace(b"</monogr>", b'</monogr><idno type="DOI">10.1000/a</idno>'), "a.xml"
    )
    assert (parsed.header.doi, parsed.references[0].doi) == (None, "10.1000/a")


def test_a_short_body_without_headings_is_read_with_a_warning():
    parsed = paper("<div><p>Downloaded from a repository.</p></div>")
    assert (parsed.passages[1].text, parsed.passages[1].section) == ("Downloaded from a repository.", "Body")
    assert any("very short" in warning for warning in parsed.warnings)


def _annotated(tmp_path, body):
    (tmp_path / "a.xml").write_bytes(tei(f"<div><head>Experiments</head><p>We train LSTM and GRU.</p>{body}</div>"))
    return kgbuild.annotate(tmp_path / "a.xml")


def test_prose_in_a_cell_is_no_entry_of_the_table(tmp_path):
    prose = (
        "As many earlier studies of moths have noted at some length, a reader may also know of SVM from other fields."
    )
    rows = [("Model", "F1"), ("LSTM", "81.2"), ("GRU", "80.1"), (prose,)]
    body = table("".join(f"<row>{''.join(f'<cell>{cell}</cell>' for cell in row)}</row>" for row in rows))
    result = _annotated(tmp_path, body)
    pairs = [{result["entities"][at]["name"] for at in one["entities"]} for one in result["comparisons"]]
    assert pairs == [{"LSTM", "GRU"}]


def test_a_table_that_ran_into_a_paragraph_is_not_read_as_a_sentence(tmp_path):
    result = _annotated(tmp_path, "<p>Model P R F1 SVM 71.0 70.2 70.6 CRF 75.5 74.0 74.7 HMM 60.1 61.0 60.5</p>")
    quoted = [one for one in result["passages"] if "70.6" in one["text"]]
    assert [(one["form"], one["text"]) for one in quoted] == [("row", "Model P R F1 SVM 71.0 70.2 70.6")]


def test_a_full_stop_in_a_name_does_not_end_a_table_in_a_paragraph():
    text = "SVM 71.0 70.2 CRF 75.5 74.0 Net XL. Large 60.1 61.0 HMM 50.1 51.0 Ours 80.1 81.0"
    _, *rows = paper(f"<div><p>{text}</p></div>").passages
    assert len({row.table for row in rows}) == 1
    assert [cells(row)[0][0] for row in rows] == ["SVM", "CRF", "Net XL. Large", "HMM", "Ours"]


def test_rows_that_ran_into_the_caption_join_their_table():
    caption = "CRF 75.5 74.0 HMM 60.1 61.0 Ours 80.1 81.0. Results on the test set."
    figure = f'<figure type="table"><figDesc>{caption}</figDesc><table>SVM 71.0 70.2</table></figure>'
    _, first, *rows = paper(figure).passages
    assert first.text == "Results on the test set."
    assert [(cells(row)[0][0], row.table) for row in rows] == [
        (one, first.table) for one in ("SVM", "CRF", "HMM", "Ours")
    ]


def test_a_line_end_hyphen_stays_in_the_quote_but_makes_no_second_name(tmp_path):
    result = _annotated(tmp_path, "<p>We use ResNet as the encoder. We also fine-tune Res-Net on the images.</p>")
    (entity,) = [one for one in result["entities"] if one["name"].startswith("Res")]
    assert [mention["text"] for mention in entity["mentions"]] == ["ResNet", "Res-Net"]


def test_a_lost_page_takes_claims_away_and_adds_none(tmp_path):
    def roles(body):
        return {one["name"]: one["role"] for one in _annotated(tmp_path, body)["entities"]}

    assert roles("<p>We use Adam for training.</p>") == roles("") | {"Adam": "used"}
