"""SPARQL at an endpoint."""

from collections.abc import Mapping
from typing import Any

import requests
from pyoxigraph import RdfFormat, parse
from SPARQLWrapper import JSON, POST, TURTLE, SPARQLWrapper

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.results import QueryResult, Value
from kgbuild.stores.clauses import query_form, row_limit, with_graph
from kgbuild.stores.connection import Connection, Refusal, shown
from kgbuild.stores.library import with_prefixes
from kgbuild.stores.values import TRIPLE_COLUMNS, answer, literal_value, table

_NOT_AN_ENDPOINT = (
    "There may be no such dataset or repository. An endpoint is like /NAME/sparql in Fuseki and /repositories/NAME in "
    "GraphDB."
)
_LOWEST_CAP = 100


class _Request(SPARQLWrapper):
    """Sent over our connection: the wrapper's own Digest login would replace urllib's opener for the whole process."""

    def __init__(self, url: str, sparql: str) -> None:
        self._form = query_form(sparql)
        super().__init__(url, returnFormat=JSON if self._form in ("SELECT", "ASK") else TURTLE)
        self.setMethod(POST)
        self.setOnlyConneg(True)
        self.setQuery(sparql)

    def _parseQueryType(self, query: str) -> str:
        return self._form  # the wrapper's guess is misled by comments and prefixes

    def send(self, connection: Connection) -> requests.Response:
        request = self._createRequest()
        return connection.send(POST, request.full_url, data=request.data, headers=dict(request.header_items()))


class RemoteStore:
    def __init__(self, url: str, graph: str | None, connection: Connection) -> None:
        self._url = url
        self._graph = graph
        self._connection = connection

    def query(self, sparql: str) -> QueryResult:
        form = query_form(sparql)
        response = _Request(self._url, with_prefixes(with_graph(sparql, self._graph))).send(self._connection)
        try:
            self._connection.checked(response, _NOT_AN_ENDPOINT if response.status_code in (404, 405) else None)
        except Refusal as refusal:
            if refusal.status == 400:
                raise UsageError(f"the query was not accepted: {refusal}") from refusal
            raise
        self._check_is_whole(response, sparql)
        try:
            if form in ("SELECT", "ASK"):
                return _rows(response.json(), form)
            result = _triples(response)
        except (ValueError, LookupError, TypeError, AttributeError, SyntaxError) as error:
            raise KgbuildError(
                f"{shown(self._url)} did not answer with complete SPARQL results, but with: "
                f"{self._connection.words_of(response)[:150]}\n{_NOT_AN_ENDPOINT}"
            ) from error
        if len(result.rows) > _LOWEST_CAP and response.headers.get("Server", "").startswith("Virtuoso"):
            # Triples are cut at one more than the cap on rows, with no header. Asking for as many rows shows the cap.
            probe = f"SELECT (1 AS ?one) WHERE {{ ?s ?p ?o }} LIMIT {len(result.rows)}"
            cap = _Request(self._url, probe).send(self._connection).headers.get("X-SPARQL-MaxRows")
            if cap == str(len(result.rows) - 1):
                raise self._cut_at(len(result.rows))
        return result

    def _check_is_whole(self, response: requests.Response, sparql: str) -> None:
        """Virtuoso sends part of a result as a success, and says so only in a header."""
        cap, limit = response.headers.get("X-SPARQL-MaxRows", ""), row_limit(sparql)
        if cap.isdecimal() and (limit is None or limit > int(cap)):
            raise self._cut_at(int(cap))
        if response.headers.get("X-SQL-State") == "S1TAT":
            raise KgbuildError(
                f"{shown(self._url)} ran out of time and sent only part of the result; "
                "raise MaxQueryExecutionTime in virtuoso.ini, or query the output folder"
            )

    def _cut_at(self, rows: int) -> KgbuildError:
        return KgbuildError(
            f"{shown(self._url)} cut the result at {rows:,} rows; add a LIMIT to the query, "
            "raise the server's limit (ResultSetMaxRows in virtuoso.ini, --row-limit of kgbuild serve), "
            "or query the output folder"
        )


def _rows(results: Mapping[str, Any], form: str) -> QueryResult:
    if form == "ASK":
        if "boolean" in results:
            return answer(bool(results["boolean"]))
        return answer(any(_value(row["__ASK_RETVAL"]) for row in results["results"]["bindings"]))  # Virtuoso
    columns = tuple(results["head"]["vars"])
    rows = tuple({column: _value(row.get(column)) for column in columns} for row in results["results"]["bindings"])
    return QueryResult(columns=columns, rows=rows)


def _value(term: Mapping[str, Any] | None) -> Value:
    return None if term is None else literal_value(str(term["value"]), term.get("datatype", ""))


def _triples(response: requests.Response) -> QueryResult:
    syntax = RdfFormat.from_media_type(response.headers.get("Content-Type", "").partition(";")[0]) or RdfFormat.TURTLE
    return table(TRIPLE_COLUMNS, (quad.triple for quad in parse(response.content, syntax, lenient=True)))
