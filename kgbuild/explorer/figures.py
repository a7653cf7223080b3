"""Counts for the charts and rankings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kgbuild.explorer.catalogue import Catalogue, Thing

_MOST_BARS = 24


class Bar(NamedTuple):
    year: int
    total: int
    part: int


class Rise(NamedTuple):
    thing: Thing
    before: float  # shares of all papers
    since: float


def bars(totals: Mapping[int, int], parts: Mapping[int, int]) -> list[Bar]:
    """One for each year in the span. Empty years go where a stray date would squeeze the rest."""
    years: Sequence[int] = range(min(totals), max(totals) + 1) if totals else ()
    if len(years) > _MOST_BARS:
        years = sorted(totals)
    return [Bar(year, totals.get(year, 0), parts.get(year, 0)) for year in years]


def rising(catalogue: Catalogue, kind: str) -> tuple[int, list[Rise]]:
    """The year from which growth is counted, and what grew: the query rising-methods, for any kind of thing."""
    years = catalogue.papers_by_year
    if len(years) < 2:
        return 0, []
    turn = sum(year * papers for year, papers in years.items()) // years.total() + 1
    before = sum(papers for year, papers in years.items() if year < turn)
    rises = []
    for thing in catalogue.most_used[kind]:
        if thing.using and not thing.family:
            is_late = [paper.year >= turn for paper in thing.using if paper.year is not None]
            if (since := is_late.count(True)) > 1:
                rises.append(Rise(thing, is_late.count(False) / before, since / (years.total() - before)))
    grown = (rise for rise in rises if rise.since > rise.before)
    return turn, sorted(grown, key=lambda rise: (round(rise.before - rise.since, 12), rise.thing.label))


def used_with(thing: Thing) -> dict[str, list[tuple[Thing, int]]]:
    """By kind, what else is in the papers that use or introduce it, and in how many."""
    counts = Counter(other for paper in {*thing.using, *thing.introducers} for other in paper.uses)
    company: dict[str, list[tuple[Thing, int]]] = {}
    for other, papers in sorted(counts.items(), key=lambda item: (-item[1], item[0].label)):
        if other is not (thing.family or thing):
            company.setdefault(other.kind, []).append((other, papers))
    return company
