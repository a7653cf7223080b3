"""From the URL in a user's browser to the endpoints of the store behind it. Only ever reads."""

import re
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import requests

from kgbuild.errors import UsageError
from kgbuild.stores.connection import Connection, checked_url

_RESULTS = "application/sparql-results+json"
_SERVICE = re.compile(r"/(sparql(-auth|-graph-crud(-auth)?)?|query|update|data|get|upload|store|conductor(/.*)?)$")
_REPOSITORY = re.compile(r"(.*?)/(?:rest/)?repositor(?:ies|y/edit)/([^/]+)")
_CONSOLE_PARAMETERS = frozenset(("query", "qtxt", "format", "timeout", "debug", "run", "graph", "graph-uri", "default"))


class Product(Enum):
    FUSEKI = "Fuseki"
    RDF4J = "GraphDB or RDF4J"
    VIRTUOSO = "Virtuoso"
    OXIGRAPH = "Oxigraph"
    OTHER = "another server"


@dataclass(frozen=True)
class Endpoints:
    product: Product
    query: str | None
    graph_store: str


def query_endpoint(url: str, connection: Connection) -> str:
    """An address that looks like a query endpoint is taken at its word, with no request."""
    address, parameters = _without_console(url)
    if address.endswith(("/sparql", "/query", "/sparql-auth")) and not _REPOSITORY.match(urlsplit(address).path):
        return (address + "/" if urlsplit(url).path.endswith("/") and "#/" not in url else address) + parameters
    return locate(url, connection).query or address + parameters


def locate(url: str, connection: Connection) -> Endpoints:
    address, parameters = _without_console(url)
    origin, path = address.removesuffix(urlsplit(address).path), urlsplit(address).path
    if found := _REPOSITORY.match(path):
        repository = f"{origin}{found[1].replace('/rdf4j-workbench', '/rdf4j-server')}/repositories/{found[2]}"
        if found[2] != "NONE":  # the workbench's start page
            return Endpoints(Product.RDF4J, repository, f"{repository}/rdf-graphs/service")
        address, path = origin + found[1], found[1]
    base = origin + _SERVICE.sub("", path)
    probe = _Probe(connection)
    product = probe.product(address + parameters, base)
    if product is Product.VIRTUOSO:
        return Endpoints(product, f"{base}/sparql", f"{base}/sparql-graph-crud-auth")
    if product is Product.OXIGRAPH:
        return Endpoints(product, f"{base}/query", f"{base}/store")
    if found_endpoints := _by_layout(probe, address, base, parameters):
        return found_endpoints
    if probe.answers_queries(address + parameters):
        return Endpoints(Product.OTHER, address + parameters, address + parameters)
    _refuse_console(probe, address)
    return Endpoints(Product.OTHER, None, address + parameters)


def _without_console(url: str) -> tuple[str, str]:
    """The address and its parameters, less what only a web console means by them."""
    parts = urlsplit(checked_url(url))
    path, given = parts.path.rstrip("/"), parse_qsl(parts.query)
    named = dict(given)
    if dataset := re.match(r"/?dataset/([^/?]+)", parts.fragment):
        path, given = f"{path.removesuffix('/index.html')}/{dataset[1]}", []
    elif path.endswith("/dataset.html") and "ds" in named:  # Fuseki before 4.4
        path, given = f"{path.removesuffix('/dataset.html')}/{quote(named['ds'].strip('/'))}", []
    elif "repositoryId" in named:
        path, given = f"{path.rpartition('/')[0]}/repositories/{quote(named['repositoryId'])}", []
    kept = urlencode([(name, value) for name, value in given if name not in _CONSOLE_PARAMETERS])
    return f"{parts.scheme}://{parts.netloc}{path}", f"?{kept}" if kept else ""


class _Probe:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def product(self, url: str, base: str) -> Product | None:
        response = self._peek(url, _RESULTS, query="ASK {}")
        server = response.headers.get("Server", "")
        if named := [product for product in (Product.VIRTUOSO, Product.OXIGRAPH) if server.startswith(product.value)]:
            return named[0]
        if response.status_code == 401:
            self._connection.checked(response)
        # A proxy hides the server's name.
        challenge = self._peek(f"{base}/sparql-graph-crud-auth", "text/html", login=False).headers
        return Product.VIRTUOSO if 'realm="SPARQL"' in challenge.get("WWW-Authenticate", "") else None

    def answers_queries(self, url: str) -> bool:
        response = self._peek(url, _RESULTS, query="ASK {}")
        return response.ok and re.search("sparql-results|/json", response.headers.get("Content-Type", "")) is not None

    def is_web_page(self, url: str) -> bool:
        response = self._peek(url, "text/turtle, text/html;q=0.1", graph="urn:kgbuild:nothing")
        return response.status_code < 400 and "html" in response.headers.get("Content-Type", "")

    def datasets(self, root: str) -> list[str]:
        """The addresses of what a GraphDB, RDF4J or Fuseki server at `root` holds."""
        with suppress(ValueError, LookupError, TypeError):
            listed = self._connection.send("GET", f"{root}/repositories", headers={"Accept": _RESULTS}).json()
            return [f"{root}/repositories/{row['id']['value']}" for row in listed["results"]["bindings"]]
        with suppress(ValueError, LookupError, TypeError):
            return [
                root + one["ds.name"] for one in self._connection.send("GET", f"{root}/$/server").json()["datasets"]
            ]
        return []

    def _peek(self, url: str, accept: str, login: bool = True, **parameters: str) -> requests.Response:
        """Without the body of a success, which at a graph store can be the whole database."""
        options: dict[str, Any] = {"params": parameters, "headers": {"Accept": accept}, "stream": True}
        response = self._connection.send("GET", url, login=login, **options)
        if response.ok or not login:
            response.close()
        return response


def _by_layout(probe: _Probe, address: str, base: str, parameters: str) -> Endpoints | None:
    """A Fuseki dataset or an Oxigraph server, by where it answers queries. A dataset may be called "data"."""
    for root in dict.fromkeys((base, address)):
        is_oxigraph = root == base and (address.endswith("/store") or not urlsplit(root).path)
        for query in (f"{root}/query",) if is_oxigraph else (f"{root}/sparql", f"{root}/query"):
            if probe.answers_queries(query + parameters):
                product, service = (Product.OXIGRAPH, "store") if is_oxigraph else (Product.FUSEKI, "data")
                is_given = root == base and address.endswith(("/data", "/store"))
                return Endpoints(
                    product, query + parameters, (address if is_given else f"{root}/{service}") + parameters
                )
    return None


def _refuse_console(probe: _Probe, address: str) -> None:
    """Which dataset is meant is never guessed."""
    parts = urlsplit(address)
    origin, first = f"{parts.scheme}://{parts.netloc}", "/".join(parts.path.split("/")[:2])
    for root in dict.fromkeys((origin + first.replace("/rdf4j-workbench", "/rdf4j-server"), origin)):
        datasets = probe.datasets(root)
        if any(f"{address}/".startswith(f"{dataset}/") for dataset in datasets):
            return  # one whose services have unusual names
        if datasets:
            raise UsageError(f"{address} names no dataset or repository; the server has {', '.join(datasets[:10])}")
    if probe.is_web_page(address):
        raise UsageError(
            f"{address} is a web page; give the address of a dataset or repository, "
            f"like {origin}/NAME for Fuseki or {origin}/repositories/NAME for GraphDB"
        )
