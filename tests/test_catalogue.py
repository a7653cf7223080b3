"""Rows matched to papers, duplicates and citations, on findings made by hand."""

from dataclasses import replace

import pytest
from builders import name, reading

from kgbuild.linking.citations import citations, cited_works
from kgbuild.linking.papers import paper_nodes, winners
from kgbuild.metadata.catalogue import catalogue
from kgbuild.metadata.files import read_entries
from kgbuild.paper import Reference, Source

TITLE = "Counting Moths in Café Gardens"
NAMES = [name(one) for one in ("MothNet", "Adam", "ResNet")]


def copy(path, title=TITLE, *names, year=None, source=Source.TEI, cites=(), **header):
    one = reading(title, year, *names, file_name=path, **header)
    findings = replace(one.findings, source=source, cited=cited_works(cites))
    return replace(one, file_name=path.rpartition("/")[2], path=f"/library/{path}", findings=findings)


def years(readings, table):
    result = catalogue(readings, read_entries(table, "/library/list.csv")[0])
    return [one.findings.header.year for one in result.readings], result.warnings


def nodes(readings):
    result = catalogue(readings)
    return paper_nodes([result.readings[index] for index in set(result.winners)])


def test_rows_match_by_file_doi_arxiv_id_or_title():
    papers = [
        copy("a.grobid.tei.xml", "A"),
        copy("b", "B", doi="10.1000/b"),
        copy("c", "C", arxiv_id="1905.00010"),
        copy("d"),
        copy("Lee - 2005 - Moths.pdf", "E"),
    ]
    table = (
        "file,doi,arxiv,title,year\nA.PDF,,,,2001\n,10.1000/B,,,2002\n,,1905.00010v3,,2003\n"
        ",,,COUNTING MOTHS IN CAFE GARDENS.,2004\nC:\\Zotero\\K1\\Lee - 2005 - Moths.pdf,,,,2005\n,,,Absent,2006"
    )
    assert years(papers, table) == ([2001, 2002, 2003, 2004, 2005], ["list.csv, line 7: 'Absent' matches no paper"])


def test_one_file_name_in_two_folders_does_not_mismatch():
    papers = [copy("a/paper.pdf", "A"), copy("b/paper.pdf", "B")]
    assert years(papers, "file,year\nb/paper.pdf,2002\nD:\\old\\a\\paper.pdf,2001") == ([2001, 2002], [])
    assert years(papers, "file,title,year\npaper.pdf,B,2002") == ([None, 2002], [])
    assert years(papers[:1], "file,year\nb/paper.pdf,2002")[0] == [None]
    found, (warning,) = years(papers, "file,year\npaper.pdf,2002")
    assert (found, "matches 2 papers" in warning) == ([None, None], True)


def test_a_doi_taken_from_a_reference_attracts_no_row():
    paper = copy("a", doi="10.1000/x", cites=[Reference("Wings and Their Veins", ("Roy",), 2001)])
    assert years([paper], "doi,title,year\n10.1000/x,Wings and Their Veins,2001")[0] == [None]


def test_rows_add_up_unless_they_contradict():
    table = f"file,title,doi,year\n,{TITLE},10.1000/y,2002\na.pdf,,10.1000/x,\n,{TITLE},,2003"
    found, (warning,) = years([copy("a.pdf")], table)
    assert (found, warning.startswith("list.csv, line 2"), "another row" in warning) == ([2003], True, True)


def test_thousands_of_unused_rows_are_summarised():
    _, warnings = years([copy("a")], "title\n" + "\n".join(f"Paper {number}" for number in range(1500)))
    assert (warnings[0], len(warnings)) == ("list.csv has 1,500 unused rows; the first 20 follow", 21)


def test_a_row_on_a_losing_copy_describes_the_paper():
    copies = [copy("a.pdf", source=Source.PDF, authors=("A Lee",)), copy("b.xml", year=1983, authors=("A Lee",))]
    assert years(copies, "file,year\na.pdf,2019") == ([2019, 2019], [])


def test_the_latest_version_wins_and_then_the_richest_format():
    def version(source, number):
        return copy(f"{source}{number}", source=source, arxiv_id="1905.00010", arxiv_version=number)

    assert winners([version(Source.TEI, 1), version(Source.PDF, 2), version(Source.LATEX, 2)]) == [2, 2, 2]
    assert winners([version(Source.PDF, 2), version(Source.LATEX, None)]) == [1, 1]


@pytest.mark.parametrize(
    ("source", "iri"), [(Source.TEI, "counting-moths-in-café-gardens-müller"), (Source.LATEX, "1905.00010")]
)
def test_the_winner_inherits_ids_and_year_but_tei_keeps_its_iri(source, iri):
    pdf = copy(
        "a",
        "COUNTING MOTHS IN CAFE\u00b4 GARDENS*",
        year=2019,
        source=Source.PDF,
        authors=("Z. Muller1",),
        arxiv_id="1905.00010",
    )
    (node,) = nodes([pdf, copy("b", source=source, authors=("Zoë Müller",))])
    assert (node.id, node.file_name, node.findings.header.year, node.findings.header.arxiv_id) == (
        iri,
        "b",
        2019,
        "1905.00010",
    )


def test_a_copy_without_authors_needs_like_content():
    paper = copy("a", TITLE, *NAMES, authors=("A Lee",))
    assert winners([paper, copy("b", TITLE, *NAMES[:2], source=Source.MARKDOWN)]) == [0, 0]
    assert winners([paper, copy("b", TITLE, name("Other"), source=Source.MARKDOWN)]) == [0, 1]


@pytest.mark.parametrize(
    ("title", "author", "count"),
    [("Moth Nets", "A Lee", 1), (TITLE, "B Roy", 2), ("Introduction to the Special Issue", "A Lee", 2)],
)
def test_namesakes(title, author, count):
    pdf = copy("b", title, *NAMES, source=Source.PDF, authors=(author,))
    assert len(nodes([copy("a", title, *NAMES, authors=("A Lee",)), pdf])) == count


@pytest.mark.parametrize(
    ("reference", "cited"),
    [
        (Reference("Counting moths in cafe gar- dens.", ("Muller",), 2019), [0]),
        (Reference(TITLE, (), None), [0]),
        (Reference("An earlier title", (), None, arxiv_id="1905.00010"), [0]),
        (Reference("", ("Lee",), None, doi="10.1000/x"), [1]),
        (Reference("Moth nets", ("Roy", "Lee"), None), [1]),
        (Reference(TITLE, ("Roy",), 2019), []),
        (Reference("Moth nets", (), None), []),
        (Reference("Another work", ("Roy",), None, doi="10.1000/x"), []),
        (Reference("The Citing Paper Itself", (), None), []),
    ],
)
def test_citations(reference, cited):
    papers = [
        copy("a", authors=("Zoë Müller",), arxiv_id="1905.00010"),
        copy("b", "Moth Nets", authors=("A Lee",), doi="10.1000/x"),
        copy("c", "The Citing Paper Itself", cites=[reference]),
    ]
    by_file = sorted(paper_nodes(papers), key=lambda node: node.file_name)
    assert list(citations(by_file)) == [[], [], cited]
