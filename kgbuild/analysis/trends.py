"""The studies of Färber et al. 2021: the use of methods and datasets, year by year."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kgbuild.analysis.corpus import MENTIONS, USES, Corpus, Thing
from kgbuild.errors import UsageError

STUDIES = ("mentions", "field", "datasets")
ENOUGH_PAPERS = 20  # with fewer, the 95% interval of a share can be more than 40 points wide

_SHOWN_UNASKED = 5
_Z = 1.96


@dataclass(frozen=True)
class Point:
    """`using` papers out of `out_of`, which is never 0."""

    year: int
    using: int
    out_of: int

    @property
    def share(self) -> float:
        return self.using / self.out_of

    @property
    def is_too_few(self) -> bool:
        return self.out_of < ENOUGH_PAPERS

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the share."""
        centre = self.using + _Z**2 / 2
        spread = _Z * math.sqrt(self.using * (1 - self.share) + _Z**2 / 4)
        total = self.out_of + _Z**2
        return max(0.0, (centre - spread) / total), min(1.0, (centre + spread) / total)


@dataclass(frozen=True)
class Trend:
    thing: Thing
    points: tuple[Point, ...]


def trends_of(corpus: Corpus, study: str, names: Sequence[str], field: str | None) -> list[Trend]:
    """With no names, those of the most used things. `field` leaves out all other papers."""
    papers = corpus.in_field(field) if field else frozenset(corpus.years)
    if names:
        kinds = ("dataset",) if study == "datasets" else ("method", "dataset", "entity", "task", "metric")
        things = list(dict.fromkeys(thing for meanings in corpus.named(names, kinds).values() for thing in meanings))
    else:
        things = _most_used(corpus, papers, ":used_datasets" if study == "datasets" else ":used_methods")
    labels = Counter(thing.label for thing in things)
    things = [replace(one, label=f"{one.label} ({one.kind})") if labels[one.label] > 1 else one for one in things]
    return [trend for thing in things if (trend := _trend(corpus, thing, study, papers)).points]


def chosen_study(study: str | None, field: str | None) -> str:
    if study is not None and study not in STUDIES:
        raise UsageError(f"'{study}' is not a study; choose {', '.join(STUDIES)}")
    return study or ("field" if field else "mentions")


def _trend(corpus: Corpus, thing: Thing, study: str, papers: frozenset[str]) -> Trend:
    base = papers & corpus.papers(MENTIONS, thing.iri) if study == "mentions" else papers
    using, out_of = _by_year(corpus, base & corpus.papers(USES, thing.iri)), _by_year(corpus, base)
    return Trend(thing, tuple(Point(year, using[year], out_of[year]) for year in sorted(out_of)))


def _by_year(corpus: Corpus, papers: Iterable[str]) -> Counter[int]:
    return Counter(year for year in map(corpus.years.get, papers) if year is not None)


def _most_used(corpus: Corpus, papers: frozenset[str], predicate: str) -> list[Thing]:
    users = corpus.users(papers, f"?paper {predicate} ?thing")
    first = sorted(users, key=lambda iri: (-len(users[iri]), iri))[:_SHOWN_UNASKED]
    return list(map(corpus.things(first).__getitem__, first))
