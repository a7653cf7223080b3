"""The page for writing SPARQL, with the named queries to start from."""

import csv
import io
import re
from dataclasses import replace
from functools import cache

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kgbuild.errors import UsageError
from kgbuild.explorer.answers import Question
from kgbuild.explorer.protocol import cut_header
from kgbuild.explorer.visit import Visit
from kgbuild.explorer.workers import Workers
from kgbuild.exports.cells import inert
from kgbuild.results import QueryResult
from kgbuild.stores.hints import why_no_rows
from kgbuild.stores.library import Query, shipped_queries
from kgbuild.stores.lookup import answer

_ROWS_ON_A_PAGE = 100
_FIRST_QUERY = """\
SELECT ?method (COUNT(?paper) AS ?papers) WHERE {
  ?paper :used_methods ?method .
}
GROUP BY ?method
ORDER BY DESC(?papers)
LIMIT 20"""


class _LimitedStore:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self.cut_at: int | None = None  # of any answer so far

    def query(self, sparql: str) -> QueryResult:
        found = self._workers.ask(Question(sparql))
        self.cut_at = self.cut_at if found.cut_at is None else found.cut_at
        return found.result()


@cache
def _library() -> dict[str, Query]:
    return {name: query for name, query in shipped_queries().items() if not query.needs_service}


def query_page(visit: Visit) -> Response:
    named = _library().get(visit.text("named"))
    if visit.text("named") and not named:
        raise HTTPException(404, f"there is no named query '{visit.text('named')}' here")
    store, sparql = _LimitedStore(visit.graph.workers), visit.request.query_params.get("query", "")
    result, problem, status = None, None, 200
    try:
        if named:
            sparql = named.text
            values = {name: visit.text(name) for name in named.parameters}
            if all(values[name] for name, is_required in named.parameters.items() if is_required):
                sparql = named.bound(values)
                result = _answer(store, named, values)
        elif sparql.strip():
            result = store.query(sparql)
    except HTTPException as error:
        problem, status = error.detail, error.status_code
    except UsageError as error:
        problem, status = str(error), 400
    if result and visit.text("format") == "csv":
        return _as_csv(result, store.cut_at)
    return visit.show(
        "query",
        status,
        library=_library(),
        named=named,
        meanings=dict(re.findall(r"^# \$(\w+)[^:]*: (.*)$", named.text, re.MULTILINE)) if named else {},
        sparql=sparql or _FIRST_QUERY,
        result=result,
        page=visit.page_of(result.rows if result else (), _ROWS_ON_A_PAGE),
        cut_at=store.cut_at,
        problem=problem,
    )


def _answer(store: _LimitedStore, named: Query, values: dict[str, str]) -> QueryResult:
    result = answer(store, named, values)
    if result.rows:
        return result
    cut_at, hint = store.cut_at, why_no_rows(store, named, values)
    store.cut_at = cut_at
    return replace(result, hint=hint)


def _as_csv(result: QueryResult, cut_at: int | None) -> Response:
    """For a spreadsheet: with the mark by which Excel knows UTF-8, and with no cell that it would run."""
    text = io.StringIO()
    csv.writer(text).writerows([result.columns, *(map(inert, row.values()) for row in result.rows)])
    name = "results" if cut_at is None else f"results-first-{cut_at}-rows"
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"', **cut_header(cut_at)}
    return Response(text.getvalue().encode("utf-8-sig"), media_type="text/csv", headers=headers)
