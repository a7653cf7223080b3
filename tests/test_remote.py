from collections import Counter

import pytest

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
