"""A paper as the single run of word pieces that the tagger reads."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgbuild.inference.wordpieces import word_pieces
from kgbuild.paper import Form, Passage

SHAPES = 12  # six letter-case patterns, each with and without a blank before it

_WORDY = re.compile(r"[^\W\d_]{2}|[^\W\d_][\d*+-]|\d[A-Z]\w")
_SCORES = re.compile(r"(?: [-+±(]*\d+\.\d[\d%*†)±.]*){2,}$")


class Segment(NamedTuple):
    """A sentence or a cell: text that no name reaches out of."""

    start: int  # in the stream
    end: int
    passage: int
    offset: int  # of its start, in the passage


@dataclass(frozen=True)
class Stream:
    text: str
    segments: list[Segment]
    lines: list[int]  # where each passage starts

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> "Stream":
        """One line per passage. Cells stand between bars, and a run of scores becomes one 0."""
        pieces, segments, lines = [], [], []
        length = 0
        for index, passage in enumerate(passages):
            spans = _wordy_cells(passage) if passage.form is Form.ROW else [(0, len(passage.text))]
            if not spans:
                continue
            line = ""
            for start, end in spans:
                line += "| " if passage.form is Form.ROW else ""
                segments.append(Segment(length + len(line), length + len(line) + end - start, index, start))
                line += passage.text[start:end] + " "
            line += "| 0 ¶\n" if spans[-1][1] < len(passage.text) else "¶\n"
            lines.append(length)
            pieces.append(line)
            length += len(line)
        return cls("".join(pieces), segments, lines)

    def segment_at(self, position: int) -> Segment:
        return self.segments[max(0, bisect_right(self._segment_starts, position) - 1)]

    @cached_property
    def _segment_starts(self) -> list[int]:
        return [segment.start for segment in self.segments]


def _wordy_cells(row: Passage) -> list[tuple[int, int]]:
    spans = []
    for cell in row.cells:
        text = row.text[cell.start : cell.end]
        if _WORDY.search(text):
            scores = _SCORES.search(text) if len(text) < 300 else None
            spans.append((cell.start, cell.start + scores.start() if scores else cell.end))
    return spans


@dataclass(frozen=True)
class Pieces:
    """Word pieces of a text. The vocabulary is uncased, so letter case travels as a shape."""

    ids: NDArray[np.int64]
    shapes: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    @classmethod
    def of(cls, text: str, tokenizer: Tokenizer) -> "Pieces":
        ids, starts, ends = word_pieces(tokenizer).with_offsets(text)
        characters = np.frombuffer(text.encode("utf-32-le", errors="replace"), dtype="<U1")

        def count(flags: NDArray[np.bool_]) -> NDArray[np.int64]:
            totals: NDArray[np.int64] = np.concatenate([[0], np.cumsum(flags)])
            counts: NDArray[np.int64] = totals[ends] - totals[starts]
            return counts

        is_upper = np.char.isupper(characters)
        upper, lower, digits = count(is_upper), count(np.char.islower(characters)), count(np.char.isdigit(characters))
        capitalised = (upper == 1) & is_upper[starts]
        case = np.select(
            [(upper > 0) & (lower == 0), capitalised, upper > 0, lower > 0, digits > 0], [1, 2, 3, 4, 5], default=0
        )
        joined = starts == np.concatenate([[-1], ends[:-1]])[: len(starts)]
        return cls(ids, case * 2 + joined, starts, ends)

    def covering(self, start: int, end: int) -> slice:
        """The pieces that overlap a span of characters."""
        return slice(int(self.ends.searchsorted(start, side="right")), int(self.starts.searchsorted(end)))
