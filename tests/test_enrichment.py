"""Against a stand-in. The real OpenAlex is never called."""

import json
from functools import partial

import pytest
from builders import reading
from web_services import openalex_answer, serving, work

from kgbuild.metadata.catalogue import catalogue
from kgbuild.metadata.files import read_entries
from kgbuild.paper import Header, Listing, Venue

TITLE = "Counting Moths in Gardens"


@pytest.fixture
def openalex(monkeypatch):
    works = [work(7, TITLE, "10.1000/x")]
    with serving(monkeypatch, partial(openalex_answer, works)) as server:
        server.works = works
        yield server


@pytest.fixture
def enrich(openalex, tmp_path):
    def call(*readings, table=None):
        result = catalogue(readings, read_entries(table, "/list")[0] if table else (), tmp_path)
        return *result.readings, result.warnings

    return call


def test_a_doi_gives_date_authors_venue_fields_and_ids(enrich):
    paper, warnings = enrich(reading(TITLE.upper(), 1983, doi="10.1000/x", authors=("Garden University",)))
    assert paper.findings.header == Header(TITLE.upper(), ("Ann Lee",), 2021, "2021-06-15", doi="10.1000/x")
    assert paper.listing == Listing(Venue("Night Insects", False), ("Insect Science", "Biology"), 12, "7", "W7")
    assert warnings == []


def test_a_wrong_doi_or_a_namesake_gives_nothing(enrich):
    *papers, warnings = enrich(
        reading("Another Paper", 2019, doi="10.1000/x"), reading(TITLE, 2019, authors=("B Roy",))
    )
    assert [paper.listing for paper in papers] == [Listing()] * 2
    assert warnings == ["OpenAlex has no sure match for 2 of 2 papers"]


def test_a_title_finds_the_work_and_renames_nothing(enrich):
    paper, _ = enrich(reading(TITLE, None, authors=("A. Lee",)))
    header = paper.findings.header
    assert (paper.id, header.doi, header.year) == ("counting-moths-in-gardens-lee", "10.1000/x", 2021)


def test_an_arxiv_paper_keeps_its_year(enrich, openalex):
    openalex.works.append(work(8, "A Later Title", "10.48550/arxiv.1905.00010"))
    paper, _ = enrich(reading("The First Title", 2019, arxiv_id="1905.00010", authors=("A Lee",)))
    header = paper.findings.header
    assert (paper.listing.openalex_id, header.year, header.date, header.doi) == ("W8", 2019, None, None)


def test_the_users_metadata_outranks_and_a_merged_record_is_followed(enrich, openalex):
    openalex.script = [(301, b"", ("Location", "/works/W7"))]
    paper, _ = enrich(reading("Moths", None), table="title,year,author,conference,openalex\nMoths,2018,B Roy,MOTH,W5")
    assert paper.findings.header == Header("Moths", ("B Roy",), 2018, doi="10.1000/x")
    assert paper.listing == Listing(Venue("MOTH", True), ("Insect Science", "Biology"), 12, "7", "W5")


def test_batches_keep_the_limits_and_a_spent_budget_resumes(enrich, openalex):
    dois = [f"10.1000/{'long' * 20 * (number > 200)}{number:03}" for number in range(260)] + ["10.1000/a,b"]
    openalex.works += [work(100 + number, f"Paper {doi}", doi) for number, doi in enumerate(dois)]
    openalex.works.append(work(99, "A second record", dois[0]))
    papers = [reading(f"Paper {doi}", None, doi=doi) for doi in dois]
    openalex.script = [None, None, None, (429, b"", ("Retry-After", "40000"))]
    *_, (warning,) = enrich(*papers)
    assert "status 429" in warning
    assert "160 of 261 papers are not enriched" in warning
    assert len(openalex.requests) == 4
    *found, warnings = enrich(*papers)
    assert ([paper.listing.mag_id for paper in found], warnings) == ([str(100 + n) for n in range(261)], [])
    assert max(asked.get("filter", "").count("|") for _, asked, *_ in openalex.requests) == 99
    assert max(length for *_, length in openalex.requests) < 4096
    openalex.requests.clear()
    assert (enrich(*papers), openalex.requests) == ((*found, []), [])


@pytest.mark.parametrize("reply", ["drop", (500, b""), (401, b""), (200, b"<html>"), (200, {"results": [3]})], ids=str)
def test_a_broken_service_only_warns_and_the_key_stays_secret(enrich, openalex, reply, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENALEX_API_KEY", "made-up-key")
    (tmp_path / "openalex.sqlite").write_text("damaged " * 100)
    openalex.script = [reply] * 4
    paper, (warning,) = enrich(reading(TITLE, 2019, doi="10.1000/x", authors=("A Lee",)))
    assert (paper.listing, "the next run asks again" in warning) == (Listing(), True)
    _, asked, headers, _ = openalex.requests[0]
    assert headers["Authorization"] == "Bearer made-up-key"
    assert "made-up-key" not in f"{asked} {warning}"


def test_the_recorded_replies(enrich, openalex, shared):
    one, many = (
        json.loads((shared / f"data/papers/formats/api/openalex-{name}.json").read_bytes())
        for name in ("work", "works-list")
    )
    openalex.script = [(200, one), (200, many)]
    listed = many["results"][0]
    first, second, warnings = enrich(
        reading("Any", None), reading(listed["title"], None, doi=listed["doi"][16:]), table="title,mag\nAny,2741809807"
    )
    assert (first.findings.header.date, first.findings.header.authors[0]) == ("2018-02-13", "Heather Piwowar")
    assert (first.listing.venue, first.listing.citation_count) == (Venue("PeerJ", False), 1149)
    assert (second.listing.openalex_id, warnings) == (listed["id"][21:], [])
