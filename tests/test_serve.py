"""The server, its SPARQL endpoint and its guards."""

import csv
import io
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import rdflib
import requests
from explorer_site import READINGS, Site, birds, serving, site, texts, write  # noqa: F401
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, XML, SPARQLWrapper

import kgbuild
from kgbuild.explorer import snapshot
from kgbuild.explorer.hosts import is_ours

# ruff: noqa: F811

TITLE = "SELECT ?title ?year { ?paper dcterms:title ?title ; :year ?year FILTER CONTAINS(?title, 'é') }"
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
PAPERS = "SELECT (COUNT(*) AS ?n) { ?paper a magc:Paper }"


def values(site, query, **more):
    response = site.get("/sparql", query=query, **more)
    assert response.status_code == 200, response.text
    return [term["value"] for row in response.json()["results"]["bindings"] for term in row.values()]


@pytest.fixture
def processes(monkeypatch):
    """Those that are started from here on."""
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *args, **more: started.append(start(*args, **more)) or started[-1])
    return started


@pytest.mark.parametrize("way", ["get", "form", "direct"])
def test_sparqlwrapper_can_ask_in_all_three_ways(site, way):
    client = SPARQLWrapper(f"{site.url}/sparql", returnFormat=JSON)
    if way != "get":
        client.setMethod(POST)
    if way == "direct":
        client.setRequestMethod(POSTDIRECTLY)
    client.setQuery(TITLE)
    assert client.queryAndConvert()["results"]["bindings"] == [
        {
            "title": {"type": "literal", "value": "Kites over the Café"},
            "year": {"type": "literal", "value": "2018", "datatype": "http://www.w3.org/2001/XMLSchema#integer"},
        }
    ]
    client.setQuery("ASK { ?a :extends ?b }")
    assert client.queryAndConvert()["boolean"] is True
    client.setReturnFormat(XML)
    client.setQuery("CONSTRUCT WHERE { ?a :extends ?b }")
    assert len(client.queryAndConvert()) == 2


@pytest.mark.parametrize(
    ("accept", "media_type", "piece"),
    [
        ("", "application/sparql-results+json", '"Kites over the Café"'),
        ("text/html,application/xml;q=0.9,*/*;q=0.8", "application/xml", "<literal>Kites over the Café</literal>"),
        ("application/sparql-results+json;q=0.1, text/csv", "text/csv", "title,year\r\nKites over the Café,2018\r\n"),
        ("text/*, text/csv;q=0", "text/tab-separated-values", '"Kites over the Café"\t2018'),
    ],
)
def test_rows_come_in_the_format_that_is_liked_best(site, accept, media_type, piece):
    response = site.get("/sparql", {"Accept": accept}, query=TITLE)
    assert response.headers["content-type"].partition(";")[0] == media_type
    assert piece in response.content.decode()


@pytest.mark.parametrize("accept", ["text/turtle", "application/n-triples", "application/rdf+xml"])
def test_triples_come_in_the_format_asked_for(site, accept):
    response = site.get("/sparql", {"Accept": accept}, query="CONSTRUCT WHERE { ?paper dcterms:title ?title }")
    titles = set(map(str, rdflib.Graph().parse(data=response.content, format=accept).objects()))
    assert titles == {one.findings.header.title for one in READINGS}


def test_odd_answers_are_whole(site):
    assert values(site, 'SELECT ?x { VALUES ?x { "a\\nb\\tc" "" 1.50 "x"@en } }') == ["a\nb\tc", "", "1.5", "x"]
    for query in ("SELECT * {}", "SELECT ?x {}"):
        assert site.get("/sparql", query=query).json()["results"]["bindings"] == [{}]
    assert values(site, PAPERS, **{"default-graph-uri": "urn:x:other"}) == ["0"]


def test_bad_requests_get_the_protocols_statuses(site):
    def post(body, content_type):
        return requests.post(f"{site.url}/sparql", body, headers={"Content-Type": content_type}, timeout=60).status_code

    assert [site.get("/sparql", query=query).status_code for query in (None, "SELECT {", ["ASK {}"] * 2)] == [400] * 3
    assert site.get("/sparql", {"Accept": "image/png"}, query=TITLE).status_code == 406
    assert [post(b"ASK {}", "text/plain"), post(b"\xff", "application/sparql-query")] == [415, 400]
    assert post(b"#" * (2**20 + 1), "application/sparql-query") == 413
    assert [post(b"CLEAR ALL", "application/sparql-update"), post(b"CLEAR ALL", "application/sparql-query")] == [
        403,
        400,
    ]
    assert post(b"update=CLEAR+ALL", "application/x-www-form-urlencoded") == 403
    assert "updates are not accepted" in site.get("/sparql", query="delete where { ?s ?p ?o }").text
    assert site.get("/sparql", {"Accept": "text/html"}).url == f"{site.url}/query"
    assert values(site, PAPERS) == ["5"]


@pytest.fixture(scope="module")
def other_server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.calls += 1
            self.send_error(500)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls = 0
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> {}",
        "sErViCeSILENT<URL>{}",
        "SERVICE:x{}",
        "OPTIONAL { ?s ?p 1SERVICE :x {} }",
        "FILTER(1<2)SERVICE#>\n:x {}",
        "OPTIONAL { ?s ?p :a\\# } SERVICE :x {}",
        "FILTER NOT EXISTS { { SELECT * { SERVICE :x {} } } }",
        "VALUES ?service { :x } SERVICE ?service {}",
        "\\u0053ERVICE :x {}",
    ],
)
def test_service_is_refused_in_any_spelling(site, other_server, pattern):
    url = f"http://127.0.0.1:{other_server.server_port}/"
    response = site.get("/sparql", query=f"PREFIX : <{url}> SELECT * {{ {pattern.replace('URL', url)} }}")
    assert (response.status_code, other_server.calls) == (400, 0)
    assert "SERVICE is refused" in response.text


def test_the_refused_words_are_fine_as_text(site):
    query = """PREFIX service: <urn:service:> # SERVICE <urn:x> {} DELETE
    SELECT ?service { VALUES ?service { "SERVICE <urn:x> {}" service:delete <urn:x:INSERT#SERVICE> } }"""
    assert values(site, query) == ["SERVICE <urn:x> {}", "urn:service:delete", "urn:x:INSERT#SERVICE"]


def test_the_time_limit_kills_the_process(birds, processes):
    with serving(birds, seconds=1) as limited:
        response = limited.get("/sparql", query=ENDLESS)
        assert (response.status_code, "time limit of 1 s" in response.text) == (503, True)
        assert [process.poll() is None for process in processes] == [False]
        assert values(limited, PAPERS) == ["5"]
    assert [process.poll() is None for process in processes] == [False, False]


def test_a_query_that_crashes_oxigraph_takes_nothing_else_down(site):
    nested = f"ASK {{ FILTER {'(' * 100_000}1{')' * 100_000} }}"
    response = requests.post(f"{site.url}/sparql", {"query": nested}, timeout=120)
    assert (response.status_code, "nested too deeply" in response.text) == (500, True)
    assert values(site, PAPERS) == ["5"]


def test_the_row_limit_stops_the_work_and_says_so(birds):
    endless = ENDLESS.replace("(COUNT(*) AS ?n)", "?a")
    with serving(birds, rows=5) as limited:
        assert len(values(limited, endless)) == 5
        assert limited.get("/sparql", query=endless).headers["X-SPARQL-MaxRows"] == "5"
        assert "X-SPARQL-MaxRows" not in limited.get("/sparql", query="SELECT * { ?paper a magc:Paper }").headers
        triples = limited.get("/sparql", {"Accept": "application/n-triples"}, query="CONSTRUCT WHERE { ?s ?p ?o }")
        assert (len(triples.text.splitlines()), triples.headers["X-SPARQL-MaxRows"]) == (5, "5")
        assert "cut after 5 rows" in limited.get("/query", query=endless).text
        assert "first-5-rows.csv" in limited.get("/query", query=endless, format="csv").headers["content-disposition"]
        with pytest.raises(kgbuild.KgbuildError, match="cut the result at 5 rows"):
            kgbuild.query(f"{limited.url}/sparql", endless)


def test_the_query_page_runs_named_queries_and_gives_csv(site, birds):
    def rows(**params):
        return list(csv.reader(io.StringIO(site.get("/query", format="csv", **params).content.decode("utf-8-sig"))))

    expected = kgbuild.query(birds, "papers-using", {"name": "owlnet"})
    written = [list(expected.columns), *([str(value) for value in row.values()] for row in expected.rows)]
    assert rows(named="papers-using", name="owlnet") == written
    page = site.page("/query", named="papers-using", name="owlnet")
    assert texts(page, "//*[@id='results']/h2") == ["3 rows Download CSV"]
    assert rows(query=page.xpath("//textarea")[0].text) == written
    assert rows(query='SELECT ("=1+1" AS ?x) {}') == [["x"], ["'=1+1"]]
    assert "Similar: OwlNet" in site.get("/query", named="papers-using", name="owlnt").text
    assert texts(site.page("/query", 400, query="SELECT {"), "//*[@role='alert']")[0].startswith("Not a valid SPARQL")


def test_every_offered_query_opens(site):
    links = site.page("/query").xpath("//nav[contains(@class, 'library')]/a/@href")
    assert len(links) > 20
    assert [link for link in links if site.get(link).status_code != 200] == []


@pytest.mark.parametrize("path", ["/", "/sparql?query=ASK{}", "/static/site.css"])
def test_the_host_header_is_checked(site, path):
    hosts = ("localhost:9", "[::1]", "other.example", "localhost.example", "127.0.0.1.example", "a@localhost")
    assert [site.get(path, {"Host": host}).status_code for host in hosts] == [200, 200, 400, 400, 400, 400]


def test_a_server_open_to_the_network_answers_to_addresses_but_not_to_any_name():
    hosts = ("192.0.2.7:8000", socket.gethostname(), "other.example", "")
    assert [is_ours(host, "0.0.0.0") for host in hosts] == [True, True, False, False]
    assert not is_ours("192.0.2.7:8000", "127.0.0.1")


def test_pages_and_queries_follow_a_new_graph_and_outlive_a_broken_one(tmp_path, monkeypatch):
    def replace_graph(readings):
        for file in write(tmp_path / "draft", readings).iterdir():
            file.replace(out / file.name)

    def settled():
        while "is being read" in (text := live.get("/").text):
            time.sleep(0.05)
        return text

    monkeypatch.setattr(snapshot, "_SECONDS_WORTH_WAITING", 0)
    out = write(tmp_path / "out", READINGS[:2])
    (out / ".kgbuild").mkdir()
    with serving(out) as live:
        assert (values(live, PAPERS), "Swift" in live.get("/roadmap/kite").text) == (["2"], False)
        may_read, read = threading.Event(), snapshot.Snapshot
        monkeypatch.setattr(snapshot, "Snapshot", lambda *args: may_read.wait() and read(*args))
        replace_graph(READINGS)
        meanwhile = live.get("/").text
        assert ("What 2 papers" in meanwhile, "this is the previous one" in meanwhile) == (True, True)
        may_read.set()
        assert "What 5 papers" in settled()
        assert (values(live, PAPERS), "Swift" in live.get("/roadmap/kite").text) == (["5"], True)
        (out / "graph.ttl").write_text("not Turtle")
        assert "the new one cannot be read" in settled()
        assert texts(live.page("/method/swift"), "//h1") == ["Swift method"]


def test_a_missing_graph_a_busy_port_and_bad_options_get_clear_messages(birds, tmp_path):
    with pytest.raises(kgbuild.KgbuildError, match=r"graph\.ttl does not exist; `kgbuild run"):
        kgbuild.serve(tmp_path / "nothing", port=0)
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(kgbuild.KgbuildError, match="is in use; choose"),
    ):
        kgbuild.serve(birds, port=taken.getsockname()[1])
    for options in ({"port": 70000}, {"host": " "}, {"time_limit": float("nan")}, {"row_limit": 0}):
        with pytest.raises(kgbuild.UsageError, match="must be"):
            kgbuild.serve(birds, **options)


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")
def test_the_command_serves_on_loopback_until_ctrl_c(birds):
    program = "import signal, kgbuild.cli; signal.signal(2, signal.default_int_handler); kgbuild.cli.main()"
    command = [sys.executable, "-c", program, "serve", birds, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            assert values(Site(url), PAPERS) == ["5"]
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=60)[1]
    assert server.returncode == 0
