"""SPARQL over a graph."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from kgbuild.api.arguments import PathLike
from kgbuild.errors import KgbuildError
from kgbuild.results import QueryResult


def query(
    source: PathLike, query: PathLike, params: Mapping[str, str] | None = None, *, graph: str | None = None
) -> QueryResult:
    """Ask an output folder or a SPARQL endpoint a named query, a query file or SPARQL text.

    Each of `params` replaces `$name` in the query as a string literal. `graph` names a graph at the endpoint.
    """
    from kgbuild.stores.hints import why_no_rows
    from kgbuild.stores.library import find_query
    from kgbuild.stores.lookup import answer
    from kgbuild.stores.source import is_endpoint, open_store, why_no_papers

    found = find_query(os.fspath(query))
    found.bound(params or {})  # wrong parameters are told before a store is opened
    store = open_store(os.fspath(source), graph, evidence=found.needs_evidence)
    result = answer(store, found, params or {})
    if found.is_shipped and not result.rows:
        hint = why_no_papers(store, graph) if is_endpoint(os.fspath(source)) else None
        with suppress(KgbuildError):  # an endpoint may refuse to list every name
            hint = hint or why_no_rows(store, found, params or {})
        return replace(result, hint=hint)
    return result


def query_text(query: PathLike, params: Mapping[str, str] | None = None, *, graph: str | None = None) -> str:
    """The SPARQL that `query()` would run, complete enough for any store."""
    from kgbuild.stores.clauses import with_graph
    from kgbuild.stores.library import find_query, with_prefixes

    return with_prefixes(with_graph(find_query(os.fspath(query)).bound(params or {}), graph))
