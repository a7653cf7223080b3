"""The named graphs of a server: counting, writing and deleting one."""

import logging
import time
from collections.abc import Callable
from typing import IO, Any, TypeVar, cast

import requests
from pyoxigraph import NamedNode, RdfFormat, parse

from kgbuild.errors import KgbuildError
from kgbuild.loading.upload import Upload
from kgbuild.stores.addresses import Endpoints, Product
from kgbuild.stores.connection import Connection, NoAnswer, Refusal, shown
from kgbuild.stores.files import count_distinct
from kgbuild.stores.remote import RemoteStore

_T = TypeVar("_T")

_PAUSES = (1, 4, 15)  # seconds before each further attempt
_BUSY = (429, 502, 503)  # not 500: Virtuoso answers so to input that it will never take
_TOO_LARGE_FOR_THE_LOG = "SR325"  # Virtuoso has then rolled the transaction back
_IN_STEPS = "DEFINE sql:log-enable 3"
_READ_ONLY = {
    Product.FUSEKI: "The dataset is probably read-only; start Fuseki with --update.",
    Product.RDF4J: "The repository may be read-only or missing, or this user may not write to it.",
    Product.VIRTUOSO: "The user needs the role SPARQL_UPDATE.",
    Product.OXIGRAPH: "The server is probably read-only; start it with `oxigraph serve`, not `serve-read-only`.",
    Product.OTHER: "There may be no such dataset, or it is read-only, or this is not its Graph Store Protocol address.",
}

_log = logging.getLogger("kgbuild")


class Graphs:
    def __init__(self, endpoints: Endpoints, connection: Connection) -> None:
        self._endpoints = endpoints
        self._connection = connection
        # Virtuoso's public endpoint may not see every graph.
        self._query_url = f"{endpoints.query}-auth" if endpoints.product is Product.VIRTUOSO else endpoints.query

    @property
    def writes_atomically(self) -> bool:
        """Virtuoso empties a graph, and commits that, before it reads an upload."""
        return self._endpoints.product is not Product.VIRTUOSO

    def count(self, graph: NamedNode) -> int:
        if self._query_url is None:
            return _retried(lambda: self._count_by_download(graph))
        store = RemoteStore(self._query_url, None, self._connection)
        rows = _retried(lambda: store.query(f"SELECT (COUNT(*) AS ?n) WHERE {{ GRAPH {graph} {{ ?s ?p ?o }} }}")).rows
        if len(rows) != 1 or not str(rows[0].get("n")).isdecimal():
            raise KgbuildError(f"{shown(self._query_url)} did not answer the count of {graph} with a number")
        return int(str(rows[0]["n"]))

    def put(self, graph: NamedNode, turtle: bytes | Upload) -> None:
        headers = {"Content-Type": "text/turtle; charset=utf-8"}
        _retried(lambda: self._checked(self._send("PUT", graph, data=turtle, headers=headers, slow=True)))

    def delete(self, graph: NamedNode) -> None:
        if self._endpoints.product is Product.VIRTUOSO:  # where a large graph does not fit one transaction
            self._update(f"{_IN_STEPS} CLEAR GRAPH {graph}")
        elif (response := self._send("DELETE", graph, slow=True)).status_code != 404:
            self._checked(response)

    def copy(self, source: NamedNode, target: NamedNode) -> None:
        """For Virtuoso. One transaction, unless the graphs are too large for its log."""
        try:
            self._update(f"COPY {source} TO {target}")
        except Refusal as refusal:
            if _TOO_LARGE_FOR_THE_LOG not in str(refusal):
                raise
            self._update(f"{_IN_STEPS} COPY {source} TO {target}")

    def _update(self, sparql: str) -> None:
        self._checked(self._connection.send("POST", str(self._query_url), data={"update": sparql}, slow=True))

    def _count_by_download(self, graph: NamedNode) -> int:
        response = self._send("GET", graph, headers={"Accept": "application/n-triples, text/turtle"}, stream=True)
        with response, self._connection.explaining(response.url):
            if response.status_code == 404:
                return 0
            media_type = self._checked(response).headers.get("Content-Type", "").partition(";")[0]
            response.raw.decode_content = True
            try:
                syntax = RdfFormat.from_media_type(media_type) or RdfFormat.TURTLE
                return count_distinct(parse(cast(IO[bytes], response.raw), syntax, lenient=True))
            except SyntaxError as error:
                raise KgbuildError(f"{shown(response.url)} is not a graph store: it sent no RDF ({error})") from error

    def _send(self, method: str, graph: NamedNode, **options: Any) -> requests.Response:
        return self._connection.send(method, self._endpoints.graph_store, params={"graph": graph.value}, **options)

    def _checked(self, response: requests.Response) -> requests.Response:
        cure = None
        if response.status_code == 413:
            cure = "Raise the upload limit of the server, or of the proxy in front of it."
        elif response.status_code in (403, 404, 405, 501):
            cure = _READ_ONLY[self._endpoints.product]
        elif response.status_code >= 400 and self._endpoints.product is Product.VIRTUOSO:
            cure = _READ_ONLY[Product.VIRTUOSO] if "permission" in response.text.lower() else None
        return self._connection.checked(response, cure)


def _retried(attempt: Callable[[], _T]) -> _T:
    """Not after a timeout, as the server may still be at work."""
    for pause in _PAUSES:
        try:
            return attempt()
        except (NoAnswer, Refusal) as error:
            if error.timed_out if isinstance(error, NoAnswer) else error.status not in _BUSY:
                raise
            _log.warning("Trying again in %g s: %s", pause, error)
            time.sleep(pause)
    return attempt()
