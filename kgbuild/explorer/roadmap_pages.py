"""A roadmap, and the evidence for one of its arrows. With `part`, each is the piece that a script puts into a page."""

import re
from collections import defaultdict

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kgbuild.explorer.catalogue import Paper, Thing
from kgbuild.explorer.claims import Link, Quote
from kgbuild.explorer.highlighting import places
from kgbuild.explorer.visit import Visit
from kgbuild.lineage.choice import Limits
from kgbuild.lineage.defaults import DEFAULT_DEPTH, DEFAULT_NODES

_MOST_METHODS = 100
_PAPERS_QUOTED = 20
_DIGITS_IN_PROSE = 0.08


def roadmap(visit: Visit) -> Response:
    method = _method(visit, visit.request.path_params["key"])
    confidence = round(visit.number("confidence", 0.0, 0, 1), 2)
    limits = Limits(DEFAULT_DEPTH, confidence, 1, int(visit.number("methods", DEFAULT_NODES, 2, _MOST_METHODS)))
    if visit.text("format") == "svg":
        name = re.sub(r"[^A-Za-z0-9-]+", "_", method.key)
        headers = {"Content-Disposition": f'attachment; filename="roadmap-{name}.svg"'}
        return Response(visit.graph.roadmaps.file(method, limits), media_type="image/svg+xml", headers=headers)
    picture = visit.graph.roadmaps.picture(method, limits)
    return visit.show("roadmap_part" if visit.text("part") else "roadmap", thing=method, limits=limits, picture=picture)


def link(visit: Visit) -> Response:
    first, second = (_method(visit, visit.text(end)) for end in ("from", "to"))
    links = visit.graph.claims.between(first, second)
    quotes = visit.graph.claims.quotes(one.iri for one in links)
    page = visit.page_of([(one, *said) for one in links for said in _by_paper(one, quotes[one.iri])], _PAPERS_QUOTED)
    shown: dict[Link, list[tuple[Paper, list[Quote]]]] = {} if page.items else {one: [] for one in links}
    for one, paper, its_quotes in page.items:
        shown.setdefault(one, []).append((paper, its_quotes))
    return visit.show("link_part" if visit.text("part") else "link", first=first, second=second, links=shown, page=page)


def _method(visit: Visit, key: str) -> Thing:
    found = visit.graph.catalogue.at("method", key)
    if not isinstance(found, Thing) or found.kind != "method":
        raise HTTPException(404, f"the graph has no method '{key}'")
    return found


def _by_paper(link: Link, quotes: list[Quote]) -> list[tuple[Paper, list[Quote]]]:
    """First the papers with prose, then those that introduce one of the two or name both at once, then the earliest."""
    ends = link.first, link.second
    found = defaultdict(list)
    for quote in quotes:
        found[quote.paper].append(quote)

    def rank(paper: Paper) -> tuple[bool, bool, bool, int]:
        is_figures = all(
            sum(map(str.isdigit, quote.text)) > len(quote.text) * _DIGITS_IN_PROSE for quote in found[paper]
        )
        names_both = any(all(any(places(quote.text, end)) for end in ends) for quote in found[paper])
        return is_figures, not any(paper in end.introducers for end in ends), not names_both, paper.year or 9999

    return [(paper, found[paper]) for paper in sorted(found, key=rank)]
