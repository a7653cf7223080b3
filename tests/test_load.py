import shlex
import shutil

import pytest
import rdflib
from servers import running_oxigraph
from stand_ins import standing_in

import kgbuild
from kgbuild.loading import graphs

GRAPH = "https://example.org/papers"
OLD = b'<x:s> <x:p> "one", "two" .'


@pytest.fixture(autouse=True)
def _no_login_and_no_pauses(monkeypatch):
    monkeypatch.setattr(graphs, "_PAUSES", (0, 0, 0))
    for name in ("USER", "PASSWORD", "TOKEN", "TIMEOUT"):
        monkeypatch.delenv(f"KGBUILD_STORE_{name}", raising=False)


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request, monkeypatch):
    server = request.getfixturevalue(request.param)
    for name, value in zip(("USER", "PASSWORD"), server.login or (), strict=False):
        monkeypatch.setenv(f"KGBUILD_STORE_{name}", value)
    return server


@pytest.fixture
def fuseki():
    with standing_in("fuseki") as server:
        server.put(GRAPH, OLD)
        server.url = f"{server.root}/papers"
        yield server


@pytest.fixture(scope="module")
def out(example_run):
    return example_run.output


@pytest.fixture(scope="module")
def size(example_run):
    return len(example_run.graph())


def sizes(server):
    rows = kgbuild.query(server.endpoint, "SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g").rows
    return {row["g"]: row["n"] for row in rows}


def test_loading_again_needs_replace_and_leaves_one_copy(server, example_run, out, size):
    server.put("https://example.org/neighbour", OLD)
    others, graph = sizes(server), "https://example.org/again?a=1&b#c"
    assert kgbuild.load(out, server.root, graph, evidence=True).triples == len(example_run.graph(evidence=True))
    with pytest.raises(kgbuild.KgbuildError, match=r"already holds .* --replace"):
        kgbuild.load(out, server.root, graph)
    result = kgbuild.load(out, server.root, graph, replace=True)
    assert sizes(server) == others | {graph: size}
    assert kgbuild.query(result.endpoint, "top-methods", graph=graph) == kgbuild.query(out, "top-methods")


def test_every_address_of_a_real_server_leads_to_it(server, out, size):
    paths = ["/", "/sparql?query=ASK%7B%7D&format=text%2Fhtml"]
    paths += ["/conductor/", "/sparql-auth", "/sparql-graph-crud"] if server.login else ["/#query=x", "/store?default"]
    for number, path in enumerate(paths):
        assert kgbuild.load(out, server.root + path, f"urn:path:{number}").triples == size
        assert kgbuild.query(server.root + path, "top-methods", graph=f"urn:path:{number}").rows[0]["method"] == "Adam"


def test_markup_escaped_names_and_windows_bytes_load_unchanged(server, tmp_path):
    title = 'Parsing <html> and <rdf:RDF> – "β" \\ 𝛼'
    turtle = f"@prefix x: <x:> . x:c\\%2B\\%2B <x:title> {rdflib.Literal(title).n3()} .\r\n# no line end"
    (tmp_path / "graph.ttl").write_bytes(turtle.encode("utf-8-sig"))
    (tmp_path / "evidence.ttl").write_bytes("<x:paper> <x:year> 2020 .".encode("utf-8-sig"))
    assert kgbuild.load(tmp_path, server.root, "urn:markup", evidence=True).triples == 2
    rows = kgbuild.query(server.endpoint, "SELECT * { ?s <x:title> ?title }", graph="urn:markup").rows
    assert rows == ({"s": "x:c%2B%2B", "title": title},)


def test_a_graph_that_the_server_keeps_differently_does_not_replace_the_old_one(server, tmp_path):
    server.put("urn:kept", OLD)
    before = sizes(server)
    (tmp_path / "graph.ttl").write_text("<x:s> <x:p> 0.9, 0.90 .")  # two triples, which both servers take for one
    with pytest.raises(kgbuild.KgbuildError, match=r"(?s)2 triples were sent, but the server counts 1.*is unchanged"):
        kgbuild.load(tmp_path, server.root, "urn:kept", replace=True)
    assert sizes(server) == before


def test_a_copy_that_virtuoso_refuses(out, size):
    with standing_in("virtuoso") as server:
        server.put(GRAPH, OLD)
        server.fault = lambda method, graph, body: b"COPY" in body and (500, "Error SR174: Log out of disk")
        with pytest.raises(kgbuild.KgbuildError, match=r"(?s)out of disk.*now holds 2\. The new triples are complete"):
            kgbuild.load(out, server.root, GRAPH, replace=True)
        assert (server.graphs()[GRAPH], sorted(server.graphs().values())) == (2, [2, size])
        server.fault = lambda method, graph, body: b"update=COPY" in body and (500, "Error SR325: Transaction aborted")
        kgbuild.load(out, server.root, GRAPH, replace=True)
        assert server.graphs()[GRAPH] == size


@pytest.mark.parametrize(("password", "message"), [(None, "needs a login"), ("not-this", "login was not accepted")])
def test_virtuoso_without_its_login(virtuoso, out, monkeypatch, password, message):
    if password:
        monkeypatch.setenv("KGBUILD_STORE_USER", "dba")
        monkeypatch.setenv("KGBUILD_STORE_PASSWORD", password)
    with pytest.raises(kgbuild.KgbuildError, match=message):
        kgbuild.load(out, virtuoso.root, GRAPH)


def test_a_read_only_oxigraph_is_named_as_the_cause(out, tmp_path):
    with running_oxigraph(tmp_path, "serve", "--location", "data"):
        pass
    with (
        running_oxigraph(tmp_path, "serve-read-only", "--location", "data") as server,
        pytest.raises(kgbuild.KgbuildError, match=r"(?s)403.*read-only.*`oxigraph serve`"),
    ):
        kgbuild.load(out, server.root, GRAPH)


def test_the_command_ends_with_a_command_and_a_query_that_work(cli, oxigraph, out):
    done = cli("load", out, oxigraph.root, "--graph", "<urn:shown>")
    command = next(line for line in done.stdout.splitlines() if "kgbuild query" in line)
    assert "Adam" in cli(*shlex.split(command)[1:]).stdout
    assert kgbuild.query(oxigraph.endpoint, done.stdout.partition("console:")[2]).rows[0]["method"] == "Adam"
    assert done.stderr.startswith("Sent ")


@pytest.mark.parametrize(
    ("layout", "path"),
    [
        ("fuseki", "/#/dataset/papers/query"),
        ("fuseki", "/index.html#/dataset/papers/upload"),
        ("fuseki", "/dataset.html?tab=query&ds=/papers"),
        ("fuseki", "/papers/"),
        ("fuseki", "/papers/update"),
        ("fuseki", "/papers/data?default"),
        ("graphdb", "/repositories/papers"),
        ("graphdb", "/repositories/papers/statements"),
        ("graphdb", "/repository/edit/papers?location="),
        ("graphdb", "/sparql?repositoryId=papers"),
        ("rdf4j", "/rdf4j-workbench/repositories/papers/query"),
        ("rdf4j", "/rdf4j-server/repositories/papers/rdf-graphs/service"),
        ("plain", "/graphs?graph=urn:neighbour"),
        ("one-address", "/"),
    ],
)
def test_addresses_as_copied_from_a_browser(out, size, layout, path):
    with standing_in(layout) as server:
        server.put("urn:neighbour", OLD)
        server.put(GRAPH, OLD)
        kgbuild.load(out, server.root + path, GRAPH, replace=True)
        assert server.graphs() == {"urn:neighbour": 2, GRAPH: size}
        if layout != "plain":
            assert kgbuild.query(server.root + path, "top-methods", graph=GRAPH).rows[0]["method"] == "Adam"


@pytest.mark.parametrize(
    ("layout", "path", "message"),
    [
        ("fuseki", "/#/", "the server has http.*/papers"),
        ("fuseki", "/paper/sparql", "the server has http.*/papers"),
        ("graphdb", "/sparql", "the server has http.*/repositories/papers"),
        ("graphdb", "/repositories/typo", "(?s)404: Unknown: /repositories/typo.*no such dataset or repository"),
        ("rdf4j", "/rdf4j-workbench/repositories/NONE/repositories", "has http.*/rdf4j-server/repositories/papers"),
    ],
)
def test_a_dataset_is_never_guessed(out, layout, path, message):
    with standing_in(layout) as server, pytest.raises(kgbuild.KgbuildError, match=message):
        kgbuild.load(out, server.root + path, GRAPH)
    assert "PUT" not in [method for method, _, _ in server.requests]


def test_a_server_that_ignores_the_graph_name_is_not_written_to(out):
    with standing_in("plain") as server:
        server.fault = lambda method, graph, body: graph and (200, OLD, {"Content-Type": "text/turtle"})
        with pytest.raises(kgbuild.KgbuildError, match="does not tell graphs apart"):
            kgbuild.load(out, f"{server.root}/graphs", GRAPH, replace=True)
    assert {method for method, _, _ in server.requests} == {"GET"}


@pytest.mark.parametrize(
    ("fault", "message", "attempts"),
    [
        ((405, "Read-only"), "(?s)405: Read-only.*--update", 1),
        ((402, "No license was set"), "(?s)No license was set.*need a licence", 1),
        ((413, "Too large"), "upload limit", 1),
        ((500, "Disk full"), "500: Disk full", 1),
        ((307, "", {"Location": "/elsewhere"}), "has moved.*/elsewhere", 1),
        ((503, "Busy"), "503: Busy", 4),
        ("drop", "no answer from", 4),
    ],
)
def test_a_refused_upload_says_why_and_changes_nothing(fuseki, out, fault, message, attempts):
    uploads = []
    fuseki.fault = lambda method, graph, body: b"Moth" in body and (uploads.append(graph) or fault)
    for graph in (GRAPH, "urn:new"):
        with pytest.raises(kgbuild.KgbuildError, match=message):
            kgbuild.load(out, fuseki.url, graph, replace=True)
    assert (fuseki.graphs(), len(uploads)) == ({GRAPH: 2}, 2 * attempts)


def test_a_passing_fault_is_retried_from_the_first_byte(fuseki, out, size):
    faults = ["drop", (503, "Busy")]
    fuseki.fault = lambda method, graph, body: b"Moth" in body and faults and faults.pop()
    kgbuild.load(out, fuseki.url, GRAPH, replace=True)
    assert (fuseki.graphs(), faults) == ({GRAPH: size}, [])


def test_lost_triples_or_an_interruption_leave_the_old_graph(fuseki, out):
    def interrupt(sent, total):
        raise KeyboardInterrupt

    fuseki.keeps_at_most = 10
    with pytest.raises(kgbuild.KgbuildError, match="the server counts 10"):
        kgbuild.load(out, fuseki.url, GRAPH, replace=True)
    with pytest.raises(KeyboardInterrupt):
        kgbuild.load(out, fuseki.url, GRAPH, replace=True, progress=interrupt)
    assert fuseki.graphs() == {GRAPH: 2}


@pytest.mark.parametrize(
    ("login", "header"),
    [
        ({"USER": "ana", "PASSWORD": "sésame"}, "Basic YW5hOnPDqXNhbWU="),
        ({"TOKEN": "s3cret\n"}, "Bearer s3cret"),
        ({"TOKEN": "GDB s3cret"}, "GDB s3cret"),
    ],
)
def test_logins_work_and_are_never_shown(fuseki, out, size, monkeypatch, login, header):
    for name, value in login.items():
        monkeypatch.setenv(f"KGBUILD_STORE_{name}", value)
    fuseki.authorization = header
    assert kgbuild.load(out, fuseki.url, "urn:new").triples == size
    fuseki.authorization = "something else"  # the stand-in echoes what it rejects
    with pytest.raises(kgbuild.KgbuildError, match=r"(?s)Rejected: \w+ \*\*\*\n.*not accepted"):
        kgbuild.load(out, fuseki.url, "urn:other")


def test_wrong_input_is_refused_before_anything_is_written(fuseki, out, tmp_path):
    def refusal(folder, url=fuseki.url, graph=GRAPH, **options):
        with pytest.raises(kgbuild.KgbuildError) as raised:
            kgbuild.load(folder, url, graph, replace=True, **options)
        return str(raised.value)

    assert "s3cret" not in refusal(out, fuseki.url.replace("//", "//ana:s3cret@"))
    assert "s3cret" not in refusal(out, fuseki.url.replace("//", "//ana:s3cret/#x@"))
    assert "not an IRI" in refusal(out, graph="my papers")
    assert "special meaning" in refusal(out, graph="urn:x-arq:DefaultGraph")
    shutil.copy(out / "graph.ttl", tmp_path)
    assert "evidence.ttl" in refusal(tmp_path, evidence=True)
    (tmp_path / "graph.ttl").write_text('<x:s> <x:p> "unclosed')
    assert "as Turtle" in refusal(tmp_path)
    (tmp_path / "graph.ttl").write_text("")
    assert "no triples" in refusal(tmp_path)
    assert {method for method, _, _ in fuseki.requests} == {"GET"}


def test_a_server_that_has_stopped(out):
    with standing_in("fuseki") as server:
        pass
    with pytest.raises(kgbuild.KgbuildError, match=r"no answer from .*refused"):
        kgbuild.load(out, f"{server.root}/papers", GRAPH)
