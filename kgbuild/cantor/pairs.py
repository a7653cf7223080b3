"""Pairs of methods that meet in a table or a sentence. Only these can be claimed as compared."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from kgbuild.cantor.spots import Entry, Methods, Spot, marked_pair, spot_pairs
from kgbuild.inference.marked import Marked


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

    @property
    def key(self) -> tuple[int, int]:
        return self.first, self.second


def meeting_pairs(methods: Methods) -> list[Pair]:
    pairs: dict[tuple[int, int], Pair] = {}

    def pair_of(a: Spot, b: Spot) -> Pair:
        key = min(a.method, b.method), max(a.method, b.method)
        return pairs.setdefault(key, Pair(*key))

    for index, spots in methods.by_sentence.items():
        for a, b in spot_pairs(spots):
            marked = marked_pair(methods.paper, a, b, spots)
            pair_of(a, b).sentences.append(SentenceMeeting(index, marked, a.stand_in or b.stand_in, b.start - a.end))
    for table, entries in methods.by_table.items():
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
