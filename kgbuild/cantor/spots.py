"""Where a paper's methods stand in its sentences and tables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from kgbuild.findings import Kind, Role
from kgbuild.inference.marked import Marked, mark
from kgbuild.ner.grid import Grid, Place
from kgbuild.paper import Form, Paper
from kgbuild.usage.decided import Decided

_OWN_IN_PROSE = re.compile(
    r"\b(?:our(?: proposed| full| best)?|the proposed) (?:method|model|approach|system|network|framework|algorithm)s?\b"
    r"|\bours\b",
    re.IGNORECASE,
)
_OWN_IN_TABLE = re.compile(r"\b(?:ours?|proposed|this (?:work|paper))\b", re.IGNORECASE)
_MOST_IN_A_SENTENCE = 15  # a longer list is a table that ran into the text


class Spot(NamedTuple):
    method: int  # index into the decided names
    passage: int
    start: int
    end: int
    cited: bool
    stand_in: bool  # "ours" or "our model", for the paper's own method


class Entry(NamedTuple):
    spot: Spot
    place: Place


@dataclass(frozen=True)
class Methods:
    """A paper with its decided names, of which only the methods get spots."""

    paper: Paper
    names: Sequence[Decided]

    @cached_property
    def own(self) -> int | None:
        """The method that "ours" stands for."""
        weights = {
            index: one.features["is_introduced"] * one.features["mentions"] ** 0.5
            for index, one in enumerate(self.names)
            if one.name.kind is Kind.METHOD and one.name.role is Role.INTRODUCED
        }
        return max(weights, key=weights.__getitem__, default=None)

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.paper)

    @cached_property
    def by_table(self) -> dict[int, list[Entry]]:
        entries = defaultdict(list)
        for spot in self._spots:
            if place := self.grid.place(spot.passage, spot.start, spot.end):
                entries[place.table].append(Entry(spot, place))
        return dict(sorted(entries.items()))

    @cached_property
    def by_sentence(self) -> dict[int, list[Spot]]:
        spots = defaultdict(list)
        for spot in self._spots:
            if self.paper.passages[spot.passage].form is not Form.ROW:
                spots[spot.passage].append(spot)
        return dict(spots)

    @cached_property
    def _spots(self) -> list[Spot]:
        spots = [
            Spot(index, mention.passage, mention.start, mention.end, mention.cited, False)
            for index, one in enumerate(self.names)
            if one.name.kind is Kind.METHOD
            for mention in one.candidate.mentions
        ]
        if self.own is not None:
            spots += _stand_ins(self.paper, self.own, {spot.passage for spot in spots if spot.method == self.own})
        return sorted(spots, key=lambda spot: (spot.passage, spot.start, spot.method))


def spot_pairs(spots: Sequence[Spot]) -> Iterator[tuple[Spot, Spot]]:
    """Two different methods of one sentence, in the order of the text."""
    for a, b in combinations(spots if len(spots) <= _MOST_IN_A_SENTENCE else [], 2):
        if a.method != b.method and a.end <= b.start:
            yield a, b


def marked_pair(paper: Paper, a: Spot, b: Spot, spots: Sequence[Spot]) -> Marked:
    return mark(paper.passages[a.passage], [(a.start, a.end), (b.start, b.end)], [(s.start, s.end) for s in spots])


def _stand_ins(paper: Paper, own: int, named_in: set[int]) -> Iterator[Spot]:
    for index, passage in enumerate(paper.passages):
        pattern = _OWN_IN_TABLE if passage.form is Form.ROW else _OWN_IN_PROSE
        if index not in named_in and (found := pattern.search(passage.text)):
            yield Spot(own, index, *found.span(), False, True)
