"""The addresses of the site, and what every request goes through."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from kgbuild.errors import KgbuildError
from kgbuild.explorer import pages, protocol, roadmap_pages
from kgbuild.explorer.catalogue import KINDS
from kgbuild.explorer.hosts import is_ours
from kgbuild.explorer.query_page import query_page
from kgbuild.explorer.snapshot import LiveGraph
from kgbuild.explorer.visit import Visit

LONGEST_REQUEST = 2**20

_STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}  # Windows may guess otherwise
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # a run may replace the graph
}

_View = Callable[[Visit], Response]
_log = logging.getLogger("kgbuild")


def site(graph: LiveGraph, host: str) -> ASGIApp:
    # Each kind of work has its own threads: roadmaps and queries never hold up a page, nor pages a search.
    for_search, for_pages, for_roadmaps, for_queries = map(ThreadPoolExecutor, (2, 3, 16, 64))

    def route(path: str, view: _View, threads: ThreadPoolExecutor = for_pages, *methods: str) -> Route:
        return Route(path, _endpoint(graph, view, threads), methods=["GET", *methods])

    app = Starlette(
        routes=[
            route("/", pages.home),
            route("/search", pages.search, for_search),
            route("/papers", pages.all_papers),
            *(route(f"/{plural}", partial(pages.all_things, kind)) for kind, plural in KINDS.items()),
            *(route(f"/{kind}/{{key:path}}", partial(pages.one, kind)) for kind in ("paper", *KINDS)),
            route("/link", roadmap_pages.link),
            route("/roadmap/{key:path}", roadmap_pages.roadmap, for_roadmaps),
            route("/query", query_page, for_queries),
            route("/sparql", protocol.endpoint, for_queries, "POST"),
            *(route(f"/static/{file.name}", partial(_file, file), for_search) for file in _STATIC.iterdir()),
            route("/{other:path}", _not_found),
        ]
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = PlainTextResponse("This server does not answer to that host name. Use the address it printed.\n", 400)
        await (app if is_ours(Headers(scope=scope).get("host", ""), host) else refusal)(scope, receive, send)

    return guarded


def _endpoint(graph: LiveGraph, view: _View, threads: ThreadPoolExecutor) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        body = b""
        try:
            async for chunk in request.stream():
                if len(body := body + chunk) > LONGEST_REQUEST:
                    return PlainTextResponse("A query may be at most 1 MB long.\n", 413)
        except ClientDisconnect:
            return Response(status_code=400)
        response = await asyncio.wrap_future(
            threads.submit(lambda: _answer(view, Visit(request, body, *graph.current())))
        )
        response.headers.update(_HEADERS)
        return response

    return respond


def _answer(view: _View, visit: Visit) -> Response:
    try:
        return view(visit)
    except HTTPException as error:
        status, problem = error.status_code, error.detail
    except KgbuildError as error:
        status, problem = 500, str(error)
    except Exception:
        _log.exception("%s failed", visit.request.url.path)
        status, problem = 500, "this page failed; the terminal that runs the server has the details"
    if view is protocol.endpoint or visit.text("part"):
        return PlainTextResponse(f"{problem}\n", status)
    wanted = visit.request.path_params.get("key", "") if status == 404 else ""
    alike = visit.graph.search.things(wanted)[:5] or visit.graph.search.spelt_like(wanted)
    return visit.show("error", status, problem=problem, is_missing=status == 404, alike=alike)


def _file(file: Path, _: Visit) -> Response:
    return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])


def _not_found(_: Visit) -> Response:
    raise HTTPException(404, "there is no page at this address")
