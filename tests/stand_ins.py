"""Stand-ins for the stores that the tests cannot install, with the paths that their manuals give."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from pyoxigraph import NamedNode, Quad, QueryResultsFormat, RdfFormat, Store, parse, serialize

_RESULTS = "application/sparql-results+json"
_PAGE = ("text/html", "<html><head><title>Console</title></head><body>Welcome</body></html>")
_REPOSITORIES = (_RESULTS, json.dumps({"results": {"bindings": [{"id": {"value": "papers"}}]}}))


def _repository(root):
    pages = {f"{root}/repositories": _REPOSITORIES, "/": _PAGE, "/sparql": _PAGE}
    return [f"{root}/repositories/papers"], f"{root}/repositories/papers/rdf-graphs/service", pages


LAYOUTS = {  # query endpoints, graph store, other pages
    "fuseki": (
        ["/papers", "/papers/sparql", "/papers/query"],
        "/papers/data",
        {"/": _PAGE, "/$/server": ("application/json", json.dumps({"datasets": [{"ds.name": "/papers"}]}))},
    ),
    "graphdb": _repository(""),
    "rdf4j": _repository("/rdf4j-server"),
    "virtuoso": (
        ["/sparql", "/sparql-auth"],
        "/sparql-graph-crud-auth",
        {},
    ),  # for faults that need millions of triples
    "plain": ([], "/graphs", {}),
    "one-address": (["/"], "/", {}),
}


class StandIn(ThreadingHTTPServer):
    """A test may set `fault(method, graph, body)` to return a status and a message, or "drop" to hang up."""

    def __init__(self, layout):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.query_paths, self.graph_store, self.pages = LAYOUTS[layout]
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.product = layout.capitalize()
        self.store = Store()
        self.requests = []
        self.authorization = None
        self.keeps_at_most = None
        self.fault = lambda method, graph, body: None

    def graphs(self):
        return {name.value: len(self.triples(name)) for name in self.store.named_graphs()}

    def triples(self, graph):
        return [quad.triple for quad in self.store.quads_for_pattern(None, None, None, graph)]

    def put(self, graph, turtle):
        quads = [Quad(*quad.triple, NamedNode(graph)) for quad in parse(turtle, RdfFormat.TURTLE)]
        self.store.remove_graph(NamedNode(graph))
        self.store.add_graph(NamedNode(graph))
        self.store.extend(quads[: self.keeps_at_most])


class _Handler(BaseHTTPRequestHandler):
    def _handle(self):
        server, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        given = dict(parse_qsl(url.query) + (parse_qsl(body.decode()) if self.command == "POST" else []))
        server.requests.append((self.command, url.path, given))
        fault = server.fault(self.command, given.get("graph"), body)
        if server.authorization not in (None, self.headers.get("Authorization")):
            self._reply(
                401, f"Rejected: {self.headers.get('Authorization')}", **{"WWW-Authenticate": 'Basic realm="x"'}
            )
        elif fault:
            self.close_connection = True
            if fault != "drop":
                self._reply(*fault[:2], **(fault[2] if fault[2:] else {}))
        elif url.path in server.query_paths and "query" in given:
            self._reply(200, server.store.query(given["query"]).serialize(format=QueryResultsFormat.JSON), _RESULTS)
        elif url.path in server.query_paths and "update" in given:
            server.store.update(given["update"].removeprefix("DEFINE sql:log-enable 3"))
            self._reply(200, "done")
        elif url.path == server.graph_store and "graph" in given:
            self._graph_store(NamedNode(given["graph"]), body)
        elif url.path in server.pages:
            self._reply(200, *reversed(server.pages[url.path]))
        else:
            self._reply(404, f"Unknown: {url.path}")

    do_GET = do_POST = do_PUT = do_DELETE = _handle

    def _graph_store(self, graph, body):
        if self.command == "PUT":
            self.server.put(graph.value, body)
            self._reply(201, "")
        elif not self.server.store.contains_named_graph(graph):
            self._reply(404, "No such graph")
        elif self.command == "DELETE":
            self.server.store.remove_graph(graph)
            self._reply(204, "")
        else:
            self._reply(200, serialize(self.server.triples(graph), format=RdfFormat.TURTLE), "text/turtle")

    def _reply(self, status, body, media_type="text/plain", **headers):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": media_type, "Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def version_string(self):
        return self.server.product

    def log_message(self, *arguments):
        pass


@contextmanager
def standing_in(layout):
    with StandIn(layout) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
