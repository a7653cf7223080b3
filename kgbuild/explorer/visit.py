"""One request, with the graph that answers it, and the making of a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlencode

import jinja2
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse

from kgbuild.explorer.catalogue import KINDS
from kgbuild.explorer.highlighting import highlighted
from kgbuild.explorer.overruling import overruling
from kgbuild.explorer.roadmaps import link_address
from kgbuild.explorer.snapshot import Snapshot

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kgbuild.explorer"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(KINDS=KINDS, link_address=link_address, overruling=overruling)
_TEMPLATES.filters.update(
    highlighted=highlighted,
    number="{:,}".format,
    counted=lambda number, noun: f"{number:,} {noun}{'s' * (number != 1)}",
)


class Page(NamedTuple):
    """A stretch of a long list."""

    items: Sequence[Any]
    number: int
    last: int
    start: int
    total: int


@dataclass(frozen=True)
class Visit:
    request: Request
    body: bytes
    graph: Snapshot
    notice: str | None

    def text(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def number(self, name: str, default: float, least: float, most: float) -> float:
        try:
            value = float(self.text(name) or default)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise HTTPException(400, f"'{name}' in the address must be a number from {least:g} to {most:g}")
        return value

    def page_of(self, items: Sequence[Any], size: int) -> Page:
        """A page beyond the end is the last, as lists shrink when the graph changes."""
        last = max(1, math.ceil(len(items) / size))
        number = min(last, int(self.number("page", 1, 1, 999_999)))
        start = (number - 1) * size
        return Page(items[start : start + size], number, last, start, len(items))

    def changed(self, **values: object) -> str:
        """The query of this address with other values; None takes one away."""
        merged = {**self.request.query_params, "part": None, **values}
        return "?" + urlencode({name: value for name, value in merged.items() if value is not None})

    def show(self, template: str, status: int = 200, **values: object) -> HTMLResponse:
        page = _TEMPLATES.get_template(f"{template}.html").render(visit=self, catalogue=self.graph.catalogue, **values)
        return HTMLResponse(page, status)
