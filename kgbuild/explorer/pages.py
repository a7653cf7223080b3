"""The pages of the corpus, of a thing and of a paper."""

from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from kgbuild.explorer.catalogue import Paper, Thing, by_year, newest_first
from kgbuild.explorer.figures import bars, used_with
from kgbuild.explorer.visit import Visit
from kgbuild.names import name_key

_SUGGESTED_THINGS, _SUGGESTED_PAPERS = 6, 4
_FOUND = 40
_IN_A_LIST = 50
_PAPERS_QUOTED = 10
_ALIASES_SHOWN = 5


def home(visit: Visit) -> Response:
    years = visit.graph.catalogue.papers_by_year
    return visit.show("home", bars=bars(years, years), rising=visit.graph.rising)


def search(visit: Visit) -> Response:
    text, finder = visit.text("q"), visit.graph.search
    things, papers = finder.things(text), finder.papers(text)
    alike = [] if things or papers else finder.spelt_like(text)
    if visit.text("part"):
        return visit.show("suggestions", hits=things[:_SUGGESTED_THINGS] + papers[:_SUGGESTED_PAPERS], alike=alike)
    page = visit.page_of(papers, _FOUND)
    return visit.show("search", things=things[:_FOUND], has_more=len(things) > _FOUND, papers=page, alike=alike)


def all_things(kind: str, visit: Visit) -> Response:
    return visit.show("things", kind=kind, page=visit.page_of(visit.graph.catalogue.most_used[kind], _IN_A_LIST))


def all_papers(visit: Visit) -> Response:
    papers = _of_the_year(visit, visit.graph.catalogue.newest)
    return visit.show("papers", page=visit.page_of(papers, _IN_A_LIST))


def one(kind: str, visit: Visit) -> Response:
    key = visit.request.path_params["key"]
    node = visit.graph.catalogue.at(kind, key)
    if node is None:
        raise HTTPException(404, f"the graph has no {kind} '{key}'")
    if (node.kind, node.key) != (kind, key):
        return RedirectResponse(f"/{node.path}{visit.changed().rstrip('?')}")
    if isinstance(node, Thing):
        return _thing(visit, node)
    assert isinstance(node, Paper)
    return _paper(visit, node)


def _thing(visit: Visit, thing: Thing) -> Response:
    claims = visit.graph.claims
    groups = {"using": thing.using, "mentioning": thing.mentioning - thing.using - set(thing.introducers)}
    shown = visit.text("papers") if visit.text("papers") in groups else "using" if thing.using else "mentioning"
    listed = {name: _of_the_year(visit, list(papers)) for name, papers in groups.items()}
    page = visit.page_of(newest_first(listed[shown]), _PAPERS_QUOTED)
    return visit.show(
        "thing",
        thing=thing,
        introducers=[(paper, claims.authors(paper)) for paper in newest_first(thing.introducers)],
        aliases=_aliases(thing),
        bars=bars(by_year(thing.mentioning), by_year(thing.using)),
        shown=shown,
        counts={name: len(papers) for name, papers in listed.items()},
        page=page,
        claims=claims.about(thing, [*page.items, *thing.introducers]),
        rivals=claims.rivals(thing) if thing.kind == "method" else [],
        company=used_with(thing),
    )


def _aliases(thing: Thing) -> tuple[list[str], list[str]]:
    """A few that are other names, each in its plainest spelling, and all the rest."""
    distinct = {name_key(thing.label).removesuffix("s"): thing.label}
    for alias in sorted(thing.aliases, key=lambda alias: (alias.count("-"), -alias.count(" "), len(alias))):
        distinct.setdefault(name_key(alias).removesuffix("s"), alias)
    first = sorted(list(distinct.values())[1:], key=len)[:_ALIASES_SHOWN] or list(thing.aliases[:1])
    return first, [alias for alias in thing.aliases if alias not in first]


def _paper(visit: Visit, paper: Paper) -> Response:
    claims, imprint = visit.graph.claims, visit.graph.claims.imprint(paper)
    sites = (("arXiv", "hasArXivId", "https://arxiv.org/abs/"), ("DOI", "doi", "https://doi.org/"))
    return visit.show(
        "paper",
        paper=paper,
        authors=claims.authors(paper),
        imprint=imprint,
        links={
            f"{site} {imprint[name]}": start + quote(imprint[name]) for site, name, start in sites if name in imprint
        },
        claims=sorted(claims.of_paper(paper), key=lambda claim: (-(claim.confidence or 0), claim.thing.label.lower())),
    )


def _of_the_year(visit: Visit, papers: list[Paper]) -> list[Paper]:
    year = visit.number("year", 0, 0, 9999)
    return [paper for paper in papers if paper.year == year] if year else papers
