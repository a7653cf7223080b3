"""Pairs of methods that meet in a table or a sentence. Only these can be claimed as compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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


class SentenceMeeting(NamedTuple):
    passage: int
    marked: Marked
    stand_in: bool
    gap: int  # characters between the two


class TableMeeting(NamedTuple):
    first: Entry
    second: Entry

    @property
    def in_one_column(self) -> bool:
        return self.first.place.column == self.second.place.column and self.first.place.row != self.second.place.row

    @property
    def in_one_row(self) -> bool:
        return self.first.place.row == self.second.place.row and self.first.place.column != self.second.place.column

    @property
    def clarity(self) -> tuple[bool, int, float]:
        """Higher where the two stand side by side as the subjects of their cells."""
        first, second = self.first.place, self.second.place
        side_by_side = self.in_one_column or (self.in_one_row and not first.scored)
        return side_by_side, first.leads + second.leads + first.scored + second.scored, first.share + second.share


@dataclass
class Pair:
    first: int
    second: int
    sentences: list[SentenceMeeting] = field(default_factory=list)
    tables: list[TableMeeting] = field(default_factory=list)  # the clearest meeting in each table
    share_a_cell: bool = False


def own_method(names: Sequence[Decided]) -> int | None:
    """The method that "ours" stands for."""
    own = [i for i, one in enumerate(names) if one.name.kind is Kind.METHOD and one.name.role is Role.INTRODUCED]
    return max(
        own, key=lambda i: names[i].features["is_introduced"] * names[i].features["mentions"] ** 0.5, default=None
    )


def table_entries(paper: Paper, names: Sequence[Decided], grid: Grid) -> dict[int, list[Entry]]:
    entries = defaultdict(list)
    for spot in _spots(paper, names):
        if place := grid.place(spot.passage, spot.start, spot.end):
            entries[place.table].append(Entry(spot, place))
    return entries


def spots_by_sentence(paper: Paper, names: Sequence[Decided]) -> list[tuple[int, list[Spot]]]:
    by_sentence = defaultdict(list)
    for spot in _spots(paper, names):
        if paper.passages[spot.passage].form is not Form.ROW:
            by_sentence[spot.passage].append(spot)
    return sorted(by_sentence.items())


def spot_pairs(spots: Sequence[Spot]) -> Iterator[tuple[Spot, Spot]]:
    """Two different methods of one sentence, in the order of the text."""
    for a, b in combinations(spots if len(spots) <= _MOST_IN_A_SENTENCE else [], 2):
        if a.method != b.method and a.end <= b.start:
            yield a, b


def marked_pair(paper: Paper, a: Spot, b: Spot, spots: Sequence[Spot]) -> Marked:
    return mark(paper.passages[a.passage], [(a.start, a.end), (b.start, b.end)], [(s.start, s.end) for s in spots])


def meeting_pairs(paper: Paper, names: Sequence[Decided]) -> list[Pair]:
    pairs: dict[tuple[int, int], Pair] = {}

    def pair_of(a: Spot, b: Spot) -> Pair:
        key = min(a.method, b.method), max(a.method, b.method)
        return pairs.setdefault(key, Pair(*key))

    for index, spots in spots_by_sentence(paper, names):
        for a, b in spot_pairs(spots):
            marked = marked_pair(paper, a, b, spots)
            pair_of(a, b).sentences.append(SentenceMeeting(index, marked, a.stand_in or b.stand_in, b.start - a.end))
    for table, entries in sorted(table_entries(paper, names, Grid(paper)).items()):
        for first, second in combinations(sorted(entries), 2):
            if first.spot.method == second.spot.method:
                continue
            pair, found = pair_of(first.spot, second.spot), TableMeeting(first, second)
            if (first.place.row, first.place.column) == (second.place.row, second.place.column):
                pair.share_a_cell = True
            elif not pair.tables or pair.tables[-1].first.place.table != table:
                pair.tables.append(found)
            elif found.clarity > pair.tables[-1].clarity:
                pair.tables[-1] = found
    return [pair for _, pair in sorted(pairs.items()) if pair.sentences or pair.tables]


def _spots(paper: Paper, names: Sequence[Decided]) -> list[Spot]:
    spots = [
        Spot(index, mention.passage, mention.start, mention.end, mention.cited, False)
        for index, one in enumerate(names)
        if one.name.kind is Kind.METHOD
        for mention in one.candidate.mentions
    ]
    if (own := own_method(names)) is not None:
        spots += _stand_ins(paper, own, {spot.passage for spot in spots if spot.method == own})
    return sorted(spots, key=lambda spot: (spot.passage, spot.start, spot.method))


def _stand_ins(paper: Paper, own: int, named_in: set[int]) -> Iterator[Spot]:
    for index, passage in enumerate(paper.passages):
        pattern = _OWN_IN_TABLE if passage.form is Form.ROW else _OWN_IN_PROSE
        if index not in named_in and (found := pattern.search(passage.text)):
            yield Spot(own, index, *found.span(), False, True)
