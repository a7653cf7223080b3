import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild.metadata import values
from kgbuild.metadata.files import read_entries
from kgbuild.metadata.settings import metadata_settings, remembered_metadata
from kgbuild.paper import Header, Listing, Venue

HEADER = Header(
    "Moths & Lamps: 50% More", ("Zoë Müller", "Jan van Dam"), 2019, "2019-05-13", "1905.00010", None, "10.1000/a_b"
)
BIBTEX = r"""% Made up, for tests, only
@string{jni = "Night Insects"}
@Article{one,
  Title = {{Moths} \& {Lamps}: 50\% More}, author = {M{\"u}ller, Zo\"{e} and van Dam, Jan and others},
  journal = jni, year = 2019, month = may, day = 13, doi = {10.1000/A\_B}, eprint = {1905.00010},
  file = {Full Text PDF:C\:\\Zotero\\AB12\\moths.pdf:application/pdf}
}
"""
RIS = """TY  - JOUR
TI  - Moths & Lamps:
  50% More
AU  - Müller, Zoë
AU  - van Dam, Jan
T2  - Night Insects
PY  - 2019
DA  - 2019/05/13/
DO  - 10.1000/A_B
UR  - http://arxiv.org/abs/1905.00010
L1  - C:\\Zotero\\AB12\\moths.pdf
ER  -
"""
CSV = """file,title,authors,date,doi,arxiv_id,journal
C:\\Zotero\\AB12\\moths.pdf,Moths & Lamps: 50% More,"Müller, Zoë; van Dam, Jan",2019-05-13,10.1000/a_b,1905.00010,Night Insects
"""  # noqa: E501
SPREADSHEET = """My reading list;;;;;;
;;;;;;
File Name;Paper Title;Author(s);Publication date;DOI ;arXiv;Journal
C:\\Zotero\\AB12\\moths.pdf;Moths & Lamps: 50% More;Zoë Müller, Jan van Dam;13.05.2019;https://doi.org/10.1000/A_B;1905,0001;Night Insects
;;;;;;
"""  # noqa: E501


def read(text):
    return read_entries(text, "/library/list")


@pytest.mark.parametrize("text", [BIBTEX, RIS, CSV, SPREADSHEET, SPREADSHEET.replace(";", "\t")], ids=range(5))
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_every_format_gives_the_same_entry(text, encoding, end, tmp_path):
    (tmp_path / "list.txt").write_bytes(text.replace("\n", end).encode(encoding))
    _, (entry,), warnings = remembered_metadata(metadata_settings([str(tmp_path / "list.txt")]))
    assert (entry.header, entry.listing, warnings) == (HEADER, Listing(Venue("Night Insects", False)), [])
    assert entry.files == ("C:\\Zotero\\AB12\\moths.pdf",)


def test_a_bad_entry_or_repeated_key_costs_no_other():
    entries, warnings = read("@article{a, title={One}}\n@article{b, title={Never {closed,\n@article{a, title={Three}}")
    assert [entry.header.title for entry in entries] == ["One", "Three"]
    assert warnings == ["list, line 2: left out, as the entry is damaged; check its braces and commas"]
    entries, _ = read("TY  - JOUR\nTI  - One\nTY  - CONF\nTI  - Two")
    assert [(entry.place, entry.header.title) for entry in entries] == [("line 1", "One"), ("line 3", "Two")]


def test_unquoted_tab_separated_text_keeps_its_quotes():
    entries, _ = read('title\tid\n"Moths" at Night\tarXiv:1905.00010v2\n"Open\tdoi:10.1000/x\nLast\tACL:P17-1044\n')
    assert [entry.header for entry in entries] == [
        Header('"Moths" at Night', arxiv_id="1905.00010", arxiv_version=2),
        Header('"Open', doi="10.1000/x"),
        Header("Last"),
    ]


def test_unreadable_values_are_named_and_left_out():
    entries, warnings = read("title,year,MAG id,citations\nOne,soon,2.1E+09,n/a\nTwo, Three,2019,5,6\n")
    assert [(entry.header, entry.listing) for entry in entries] == [(Header("One"), Listing())]
    assert warnings == [
        "list, line 2: 'soon' is no year and was left out",
        "list, line 2: '2.1E+09' is no MAG id and was left out",
        "list, line 3: left out, as it has 5 cells under 4 headings",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("PK\x03\x04", "not text"),
        ("a,b\n1,2", "column headed"),
        ('title,year\n"One\nTwo\n', "line 2.*not closed"),
    ],
)
def test_a_file_that_is_no_metadata_is_refused(text, cause):
    with pytest.raises(kgbuild.UsageError, match=f"list.*{cause}"):
        read(text)


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (values.year_and_day, "01/02/2024", (2024, None)),
        (values.year_and_day, "May 3rd, 2019", (2019, "2019-05-03")),
        (values.year_and_day, "2019-02-30", (2019, None)),
        (values.year_and_day, "2,019.00", (2019, None)),
        (values.year_and_day, "43598", (2019, "2019-05-13")),
        (values.tidy, "<i>Cafe\u0301</i> x<y", "Café x<y"),
        (values.count, "1.234", 1234),
        (values.count, "-3", None),
        (values.arxiv_number, "704.001", ("0704.0010", None)),
        (values.arxiv_number, "math.GT/0309136v2", ("math/0309136", 2)),
        (values.openalex_id, "https://openalex.org/w12", "W12"),
        (values.people, "Lee, A., Berg, B. C., & Roy, D.", ["A. Lee", "B. C. Berg", "D. Roy"]),
        (values.people, "Ann Lee, Bo Berg and Di Roy", ["Ann Lee", "Bo Berg", "Di Roy"]),
        (lambda name: values.venue(name, ""), "NeurIPS 2019", Venue("NeurIPS 2019", True)),
        (lambda name: values.venue(name, ""), "JMLR", Venue("JMLR", False)),
        (lambda name: values.venue(name, "article"), "arXiv preprint arXiv:1905.00010", None),
    ],
)
def test_values(parse, text, value):
    assert parse(text) == value


@given(
    st.sampled_from([BIBTEX, RIS, CSV]), st.integers(0, 300), st.integers(0, 40), st.text('{}"\\,;\n@$%=²', max_size=5)
)
def test_a_damaged_file_gives_entries_or_a_named_error(text, start, length, insert):
    with contextlib.suppress(kgbuild.UsageError):
        entries, warnings = read(text[:start] + insert + text[start + length :])
        assert entries or warnings


def test_real_zotero_exports_agree(shared):
    def headers(ending):
        file = shared / f"data/papers/formats/bibliography/zotero-collection.{ending}"
        _, entries, warnings = remembered_metadata(metadata_settings([str(file)]))
        assert warnings == []
        return {(one.header.doi, one.header.title, one.header.authors, one.header.year) for one in entries}

    assert len(table := headers("csv")) > 460
    assert table <= headers("bib") == headers("ris")


def test_no_row_link_or_file_is_lost():
    (row,) = read_entries("title,file\n# a comment\n# of moths,a.json; b.md; c.tex\n", "a.csv")[0]
    assert (row.header.title, len(row.files)) == ("# of moths", 3)
    links = "TY  - JOUR\nTI  - Moths\nUR  - https://example.org/a\nUR  - https://arxiv.org/abs/1905.00010\nER  - \n"
    assert read_entries(links, "a.ris")[0][0].header.arxiv_id == "1905.00010"
