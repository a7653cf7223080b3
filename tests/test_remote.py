import threading
from collections import Counter

import pytest
from pyoxigraph import NamedNode, Quad, Store
from servers import VIRTUOSO_MAX_ROWS
from stand_ins import standing_in

import kgbuild


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    "sparql",
    [
        "top-methods",
        "ASK { ?quote oa:exact ?words }",
        'ASK { ?thing skos:prefLabel "nothing" }',
        "SELECT ?year ?none { ?paper a magc:Paper ; :year ?year OPTIONAL { ?paper :basis ?none } }",
        "SELECT ?claim ?confidence ?quote { ?claim :confidence ?confidence ; :evidence/oa:exact ?quote }",
        'SELECT ?name ("é β – 𝛼" AS ?text) { ?thing a :Dataset ; skos:prefLabel ?name }',
        "CONSTRUCT { ?paper :in ?year } WHERE { ?paper a magc:Paper ; :year ?year }",
        "CONSTRUCT WHERE { ?claim :confidence ?confidence }",
        "CONSTRUCT WHERE { ?quote oa:exact ?words }",
        "CONSTRUCT WHERE { ?paper :nothing ?words }",
    ],
)
def test_an_endpoint_gives_the_rows_of_the_folder(server, example_run, sparql):
    url, graph = server.holding(example_run.output)
    remote, embedded = kgbuild.query(url, sparql, graph=graph), kgbuild.query(example_run.output, sparql)
    assert remote.columns == embedded.columns
    assert Counter(tuple(row.values()) for row in remote.rows) == Counter(tuple(row.values()) for row in embedded.rows)


@pytest.mark.parametrize(
    "sparql",
    [
        "SELECT * { ?s ?p ?o }",
        "select?s{?s ?p ?o}",
        "# SELECT ?x WHERE {\nPREFIX where: <x:select#>\nSELECT ?where # no WHERE here\nWHERE { ?where ?p ?o }",
        'SELECT ?s ("WHERE {" AS ?text) (EXISTS { ?s ?p ?o } AS ?found) { { SELECT ?s WHERE { ?s ?p ?o } } }',
        "SELECT ?s FROM <x:empty> WHERE { ?s ?p ?o }",
        "SELECT ?s FROM <x:g> WHERE { ?s ?p ?o }",
        "SELECT ?s FROM NAMED <x:g> WHERE { ?s ?p ?o }",
        "CONSTRUCT { ?o ?p ?s } { ?s ?p ?o }",
        "CONSTRUCT WHERE { ?s ?p ?o }",
        "DESCRIBE <x:s> # the end",
        "DESCRIBE <x:s> LIMIT 5",
        "DESCRIBE ?s { ?s ?p ?o }",
    ],
)
def test_from_is_added_to_any_form_of_query(sparql):
    store = Store()
    store.add(Quad(*map(NamedNode, ("x:s", "x:p", "x:o", "x:g"))))
    assert len(list(store.query(kgbuild.query_text(sparql, graph="x:g")))) == 1


def test_print_names_the_graph(cli):
    assert cli("query", "ASK { ?s ?p ?o }", "--print", "--graph", "urn:g").stdout == "ASK\nFROM <urn:g>\n{ ?s ?p ?o }\n"


@pytest.mark.parametrize("sparql", ["SELECT ?o { ?s ?p ?o }", "CONSTRUCT WHERE { ?s ?p ?o }"])
def test_a_result_that_virtuoso_cuts_is_an_error(virtuoso, sparql):
    virtuoso.put("urn:many", b"<x:s> <x:p> " + ", ".join(map(str, range(VIRTUOSO_MAX_ROWS + 500))).encode() + b" .")
    with pytest.raises(kgbuild.KgbuildError, match="cut the result at 10,00"):
        kgbuild.query(virtuoso.endpoint, sparql, graph="urn:many")
    limited = kgbuild.query(virtuoso.endpoint, f"{sparql} LIMIT {VIRTUOSO_MAX_ROWS}", graph="urn:many")
    assert len(limited.rows) == VIRTUOSO_MAX_ROWS


def test_a_wrong_query_shows_the_servers_message(server):
    with pytest.raises(kgbuild.UsageError, match=r"answered 400: .*error"):
        kgbuild.query(server.endpoint, "SELECT { oops")


def test_an_empty_answer_points_to_the_graph(oxigraph, example_run):
    url, graph = oxigraph.holding(example_run.output)
    assert "--graph" in kgbuild.query(url, "top-methods").hint
    assert "no papers in <urn:typo>" in kgbuild.query(url, "top-methods", graph="urn:typo").hint
    assert "Similar: DeepMoth" in kgbuild.query(url, "successors", {"name": "DeepMouth"}, graph=graph).hint


@pytest.mark.parametrize(
    "sparql", ["# SELECT\nDELETE WHERE { ?s ?p ?o }", "INSERT { ?s a ?s } WHERE { SELECT * {} }", "ASK {} ; CLEAR ALL"]
)
def test_updates_are_not_sent(sparql):
    with standing_in("fuseki") as server, pytest.raises(kgbuild.UsageError, match="updates are not accepted"):
        kgbuild.query(f"{server.root}/papers/sparql", sparql)
    assert server.requests == []


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, "<p>Please sign in</p>", {"Content-Type": "text/html"}), "but with: Please sign in"),
        ((200, '{"head": {"vars": ["s"]}, "results": {"bindings": ['), "complete SPARQL results"),
        ((200, "{}", {"X-SQL-State": "S1TAT"}), "only part of the result"),
    ],
)
def test_an_answer_that_is_no_whole_result(reply, message):
    with standing_in("fuseki") as server:
        server.fault = lambda *request: reply
        with pytest.raises(kgbuild.KgbuildError, match=message):
            kgbuild.query(f"{server.root}/papers/sparql", "top-methods")
    assert [method for method, _, _ in server.requests] == ["POST"]


def test_a_silent_server_is_given_up(monkeypatch):
    monkeypatch.setenv("KGBUILD_STORE_TIMEOUT", "0.1")
    given_up = threading.Event()
    with standing_in("fuseki") as server:
        server.fault = lambda *request: given_up.wait() and "drop"
        with pytest.raises(kgbuild.KgbuildError, match="did not answer in time"):
            kgbuild.query(f"{server.root}/papers/sparql", "top-methods")
        given_up.set()


def test_a_folder_has_no_named_graphs(example_run):
    with pytest.raises(kgbuild.UsageError, match="not a URL"):
        kgbuild.query(example_run.output, "top-methods", graph="urn:g")
