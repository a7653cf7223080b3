"""Where mentions lie in a paper's tables."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from kgbuild.paper import Cell, Form, Paper

_SCORE = re.compile(r"[-+±(]*\d*\.?\d[\d\s.,/±%*†‡()+-]*[kKMBG]?")
_DECIMAL = re.compile(r"\d\.\d")


class Place(NamedTuple):
    table: int
    passage: int
    row: int
    column: int
    share: float  # of the cell's letters that the mention makes up
    leads: bool  # the mention opens its cell
    scored: bool  # its row holds results
    first_label: bool  # no other words stand before it in the row


@dataclass
class Table:
    caption: list[int] = field(default_factory=list)  # indices of passages
    rows: list[int] = field(default_factory=list)


class Grid:
    def __init__(self, paper: Paper) -> None:
        self._passages = paper.passages
        self.tables: dict[int, Table] = defaultdict(Table)
        self._row_numbers = {}
        for index, passage in enumerate(paper.passages):
            if passage.table is not None and passage.form is Form.ROW:
                self._row_numbers[index] = len(self.tables[passage.table].rows)
                self.tables[passage.table].rows.append(index)
            elif passage.table is not None:
                self.tables[passage.table].caption.append(index)

    def caption(self, table: int) -> str:
        return " ".join(self._passages[index].text for index in self.tables[table].caption)

    def place(self, passage: int, start: int, end: int) -> Place | None:
        """None outside tables, and in cells of prose that GROBID took for part of one."""
        row = self._passages[passage]
        cell = next((cell for cell in row.cells if cell.start <= start < cell.end), None)
        if cell is None or row.table is None or self._is_prose(row.text[cell.start : cell.end]):
            return None
        cited = sum(_letters(row.text[c.start : c.end]) for c in row.citations if cell.start <= c.start < cell.end)
        share = _letters(row.text[start:end]) / max(1, _letters(row.text[cell.start : cell.end]) - cited)
        scored = bool(_DECIMAL.search(row.text, end)) or any(self._is_score(row.text, c) for c in row.cells[1:])
        first_label = not _letters(row.text[: cell.start])
        leads = not _letters(row.text[cell.start : start])
        return Place(
            row.table, passage, self._row_numbers[passage], cell.column, min(share, 1), leads, scored, first_label
        )

    @staticmethod
    def _is_score(text: str, cell: Cell) -> bool:
        return bool(_SCORE.fullmatch(text, cell.start, cell.end))

    @staticmethod
    def _is_prose(text: str) -> bool:
        return len(re.findall(r"(?<!\S)[a-z]{2,}(?!\S)", text)) >= 7


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))
