"""Against a stand-in. The real arXiv is never called."""

import pytest
from typer.testing import CliRunner
from web_services import feed, serving

import kgbuild
from kgbuild.cli import app
from kgbuild.metadata.settings import metadata_settings, remembered_metadata
from kgbuild.paper import Header
from kgbuild.services import arxiv as client

IDS = [*(f"1905.{number:05}v2" for number in range(1, 25)), "cs/0112017v1"]


def answer(path, parameters):
    if path.startswith("/pdf/"):
        return 200, f"%PDF-1.4 {path}".encode()
    wanted = parameters.get("id_list", "").split(",")
    found = [one for one in IDS if "search_query" in parameters or one in wanted or one[:-2] in wanted]
    return 200, feed(found[int(parameters["start"]) :][: int(parameters["max_results"])], len(found))


@pytest.fixture
def arxiv(monkeypatch):
    monkeypatch.setattr(client, "_PAGE", 10)
    with serving(monkeypatch, answer) as server:
        yield server


def entries(result):
    return remembered_metadata(metadata_settings([str(result.metadata)])).entries


def test_ids_give_pdfs_and_metadata(arxiv, tmp_path):
    result = kgbuild.fetch(["https://arxiv.org/abs/1905.00010", "cs/0112017v1, arXiv:1905.99999"], tmp_path)
    assert [file.name for file in result.files] == ["1905.00010v2.pdf", "cs_0112017v1.pdf"]
    assert result.files[1].read_text() == "%PDF-1.4 /pdf/cs/0112017v1"
    assert result.warnings == ("1905.99999: arXiv has no such paper",)
    first = entries(result)[0]
    assert first.header == Header("Moths & Lamps", ("Zoë Müller", "Ann Lee"), 2019, "2019-05-13", "1905.00010", 2)
    assert (first.files, first.listing.fields) == (("1905.00010v2.pdf",), ("cs.CV", "cs.LG"))


def test_a_query_is_bounded_paged_and_paced(arxiv, tmp_path):
    done = CliRunner().invoke(app, ["fetch", "moth", '"light trap"', "-o", str(tmp_path)])
    assert (done.exit_code, done.stdout.startswith("20 papers in")) == (0, True)
    assert "the first 20 of 25 results" in done.stderr
    pages = [(asked["search_query"], asked["start"]) for path, asked, *_ in arxiv.requests if path == "/api/query"]
    assert pages == [('all:moth AND all:"light trap"', start) for start in ("0", "10")]
    assert arxiv.pauses == [3] * 21


def test_empty_pages_and_limits_are_waited_out(arxiv, tmp_path):
    arxiv.script = [None, (200, feed([], 25)), (200, feed([], 0)), (429, b"", ("Retry-After", "40")), "drop"]
    result = kgbuild.fetch("cat:cs.CV", tmp_path, limit=100)
    assert (len(result.files), result.warnings, arxiv.pauses[:5]) == (25, (), [3, 3, 3, 40, 6])


def test_an_incomplete_harvest_says_so_and_resumes(arxiv, tmp_path):
    arxiv.script = [None, *[(200, feed([], 25))] * 4, (404, b""), (200, b"<html>"), None, *[(503, b"")] * 12]
    result = kgbuild.fetch("moth", tmp_path)
    assert [file.name for file in tmp_path.glob("*.pdf")] == ["1905.00003v2.pdf"]
    assert "incomplete" in result.warnings[0]
    assert result.warnings[-1] == "stopped after 6 of 10 papers; fetch again to go on"
    arxiv.requests.clear()
    result = kgbuild.fetch("moth", tmp_path)
    assert (len(result.files), len(entries(result)), len(arxiv.requests)) == (20, 20, 1 + 19)


def test_edits_stay_and_a_title_is_no_formula(arxiv, tmp_path):
    table = kgbuild.fetch("1905.00001", tmp_path).metadata
    table.write_bytes(table.read_bytes().replace(b"Lamps", b"Candles").strip())
    arxiv.script = [(200, feed(["1905.00002v2"], 1, "=1+1 Moths"))]
    result = kgbuild.fetch("1905.00002", tmp_path)
    assert [entry.header.title for entry in entries(result)] == ["Moths & Candles", "=1+1 Moths"]
    assert b",'=1+1" in table.read_bytes()
    table.write_text("my;own\n")
    with pytest.raises(kgbuild.KgbuildError, match="rename it"):
        kgbuild.fetch("1905.00003", tmp_path)


@pytest.mark.parametrize("terms", ["", "1905.001", "1905.00001 moths"])
def test_a_wrong_id_is_refused_before_any_request(arxiv, terms, tmp_path):
    with pytest.raises(kgbuild.UsageError, match="arXiv id"):
        kgbuild.fetch(terms, tmp_path)
    assert arxiv.requests == []


def test_nothing_fetched_exits_with_1(arxiv, tmp_path):
    assert CliRunner().invoke(app, ["fetch", "1905.99999", "-o", str(tmp_path)]).exit_code == 1


def test_the_recorded_replies(arxiv, shared, tmp_path):
    def replay(name, terms, status=200):
        arxiv.script = [(status, (shared / f"data/papers/formats/api/arxiv-{name}.atom.xml").read_bytes())]
        return kgbuild.fetch(terms, tmp_path / name, limit=2)

    (entry,) = entries(replay("2026-by-id", "1707.08567"))
    assert (entry.header.date, len(entry.header.authors), entry.listing.fields) == ("2017-07-27", 34, ("cs.IT",))
    assert replay("2025-search", "neural").files[0].name == "2510.14968v1.pdf"
    assert len(entries(replay("2026-search", "testing"))) == 2
    assert replay("2026-no-such-id", "1707.99999").warnings == ("1707.99999: arXiv has no such paper",)
    with pytest.raises(kgbuild.UsageError, match="incorrect id format for abc"):
        replay("2026-malformed-id", "id:abc", 400)
