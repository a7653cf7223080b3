"""The query operation of the SPARQL 1.1 Protocol."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qs

from pyoxigraph import QueryResultsFormat, RdfFormat
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from kgbuild.explorer.answers import Question
from kgbuild.explorer.visit import Visit

_Formats = dict[str, RdfFormat | QueryResultsFormat]
_FOR_ROWS: _Formats = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
_FOR_GRAPHS: _Formats = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
}
_READ_ONLY = "this endpoint is read-only: updates are refused"


def endpoint(visit: Visit) -> Response:
    accepted, values = visit.request.headers.get("accept", "").strip() or "*/*", _parameters(visit)
    if "update" in values:
        raise HTTPException(403, _READ_ONLY)
    if not values and "text/html" in accepted:
        return RedirectResponse("/query", 303)
    if len(values.get("query", ())) != 1:
        raise HTTPException(400, "give exactly one 'query'")
    graphs = (tuple(values.get(f"{kind}-graph-uri", ())) for kind in ("default", "named"))
    answer = visit.graph.workers.ask(Question(values["query"][0], *graphs))
    formats = _FOR_GRAPHS if answer.is_graph else _FOR_ROWS
    media_type = _negotiated(accepted, formats)
    headers = {"Vary": "Accept", **cut_header(answer.cut_at)}
    return Response(answer.written(formats[media_type]), media_type=media_type, headers=headers)


def cut_header(cut_at: int | None) -> dict[str, str]:
    """The protocol has no way to say it. This is Virtuoso's, which clients know."""
    return {} if cut_at is None else {"X-SPARQL-MaxRows": str(cut_at)}


def _parameters(visit: Visit) -> dict[str, list[str]]:
    content_type = visit.request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        form, body = visit.request.scope["query_string"].decode(), visit.body.decode("utf-8-sig")
        if visit.request.method != "POST":
            return parse_qs(form, errors="strict")
        if content_type == "application/x-www-form-urlencoded":
            return parse_qs(f"{form}&{body}", errors="strict")
        if content_type == "application/sparql-query":
            values = parse_qs(form, errors="strict")
            return values | {"query": [*values.get("query", ()), body]}
    except UnicodeDecodeError:
        raise HTTPException(400, "the query must be in UTF-8") from None
    if content_type == "application/sparql-update":
        raise HTTPException(403, _READ_ONLY)
    raise HTTPException(415, "POST a query as application/sparql-query or application/x-www-form-urlencoded")


def _negotiated(accepted: str, offered: Iterable[str]) -> str:
    """By weight, then by how exactly it is named, then by our own order."""
    weights = {}
    for entry in accepted.lower().split(","):
        weight = re.search(r";\s*q\s*=\s*(\d*\.?\d+)", entry)
        weights[entry.partition(";")[0].strip()] = float(weight[1]) if weight else 1.0

    def liking(media_type: str) -> tuple[float, int]:
        ranges = enumerate((media_type, f"{media_type.partition('/')[0]}/*", "*/*"))
        return next(((weights[name], -vagueness) for vagueness, name in ranges if name in weights), (0, 0))

    best = max(offered, key=liking)
    if not liking(best)[0]:
        raise HTTPException(406, f"this answer can be had as {', '.join(offered)}")
    return best
