"""Real triple stores for the tests, on free loopback ports.

The session fixtures `oxigraph` and `virtuoso` each give a Server, or skip where the program is absent:

    def test_rows(oxigraph, example_run):
        url, graph = oxigraph.holding(example_run.output)
        kgbuild.query(url, "top-methods", graph=graph)
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import requests
from pyoxigraph import RdfFormat, parse, serialize
from requests.auth import HTTPDigestAuth

VIRTUOSO_MAX_ROWS = 10_000  # as in the virtuoso.ini that Virtuoso ships

_VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = virtuoso-temp.db
TransactionFile = virtuoso-temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
NumberOfBuffers = 10000
MaxDirtyBuffers = 6000
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerRoot = .
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {max_rows}
"""


@dataclass
class Server:
    root: str
    endpoint: str
    graph_store: str
    login: tuple[str, str] | None = None  # for writing
    _held: dict = field(default_factory=dict)

    def holding(self, folder, evidence=True):
        """The endpoint's URL and the IRI of a graph with that output folder's triples, loaded once per session."""
        if (folder, evidence) not in self._held:
            graph = f"https://example.org/held/{len(self._held)}"
            files = [Path(folder, name) for name in ("graph.ttl", "evidence.ttl")[: 1 + evidence]]
            triples = [quad for file in files if file.exists() for quad in parse(path=file)]
            self.put(graph, serialize(triples, format=RdfFormat.N_TRIPLES))  # Virtuoso misreads \% in short names
            self._held[folder, evidence] = graph
        return self.endpoint, self._held[folder, evidence]

    def put(self, graph, turtle):
        requests.put(
            self.graph_store,
            params={"graph": graph},
            data=turtle,
            headers={"Content-Type": "text/turtle"},
            auth=self.login and HTTPDigestAuth(*self.login),
            timeout=120,
        ).raise_for_status()


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def program(name, source):
    found = shutil.which(name, path=os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]))
    return found or pytest.skip(f"needs the program {name}, from {source}")


@contextmanager
def _running(command, folder, server):
    log = folder / "output.log"
    with log.open("wb") as output, subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process:
        try:
            deadline = time.monotonic() + 180
            while not _answers(server.endpoint):
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield server
        finally:
            process.kill()


def _answers(endpoint):
    with suppress(requests.RequestException):
        return requests.post(endpoint, data={"query": "ASK {}"}, timeout=5).ok
    return False


def running_oxigraph(folder, *arguments):
    (port,) = free_ports(1)
    root = f"http://127.0.0.1:{port}"
    command = [program("oxigraph", "the test extra"), *(arguments or ["serve"]), "--bind", f"127.0.0.1:{port}"]
    return _running(command, folder, Server(root, f"{root}/query", f"{root}/store"))


def running_virtuoso(folder):
    command = [
        program("virtuoso-t", "Debian's virtuoso-opensource-7-bin"),
        "+foreground",
        "+configfile",
        "virtuoso.ini",
    ]
    sql_port, http_port = free_ports(2)
    settings = _VIRTUOSO_INI.format(sql_port=sql_port, http_port=http_port, max_rows=VIRTUOSO_MAX_ROWS)
    (folder / "virtuoso.ini").write_text(settings)
    root = f"http://127.0.0.1:{http_port}"
    return _running(command, folder, Server(root, f"{root}/sparql", f"{root}/sparql-graph-crud-auth", ("dba", "dba")))


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory):
    with running_oxigraph(tmp_path_factory.mktemp("oxigraph")) as server:
        yield server


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    with running_virtuoso(tmp_path_factory.mktemp("virtuoso")) as server:
        yield server
