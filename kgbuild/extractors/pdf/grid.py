"""A table's words to rows and cells."""

import re
from itertools import pairwise
from typing import NamedTuple

from kgbuild.extractors.pdf.page import Line, Word, commonest_size
from kgbuild.extractors.tables import RawRow

_SCORE = re.compile(r"[-+−]?\d*\.\d+%?\*?|[-–—]")
_CELL_GAP = 0.6  # font sizes
_WIDEST_BLANK = 0.36


class _Cell(NamedTuple):
    text: str
    left: float
    right: float


def rows_of(lines: list[Line]) -> list[RawRow]:
    size = commonest_size(lines)
    levels = _levels(lines, size)
    columns = _columns([_cells(words, size, []) for words in levels])
    return [_placed(_cells(words, size, columns), columns) for words in levels]


def _levels(lines: list[Line], size: float) -> list[list[Word]]:
    """The words of each row. A label set between two rows joins the nearer or the upper."""
    levels: list[tuple[float, list[Word]]] = []
    for line in sorted(lines, key=lambda one: one.baseline):
        drop = line.baseline - levels[-1][0] if levels else size
        if drop < 0.4 * size or (drop < 0.7 * size and all(_is_clear_of(word, line) for word in levels[-1][1])):
            levels[-1][1].extend(line.words)
        else:
            levels.append((line.baseline, list(line.words)))
    return [sorted(words, key=lambda word: word.left) for _, words in levels]


def _is_clear_of(word: Word, line: Line) -> bool:
    return word.right <= line.left or line.right <= word.left


def _cells(words: list[Word], size: float, columns: list[tuple[float, float]]) -> list[_Cell]:
    """Where the columns are known, a narrower gap between two of them is enough."""
    cells = [_Cell(*words[0][:3])]
    for before, word in pairwise(words):
        gap = (word.left - cells[-1].right) / size
        two_scores = _SCORE.fullmatch(word.text) and _SCORE.fullmatch(before.text)
        is_typewriter = gap < 0.65 and word.font == before.font and re.search("TT|Mon|Cour", word.font.name)
        if (
            (gap > _CELL_GAP and not is_typewriter)
            or two_scores
            or (gap > _WIDEST_BLANK and _are_apart(before, word, columns))
        ):
            cells.append(_Cell(*word[:3]))
        else:
            cells[-1] = _Cell(f"{cells[-1].text} {word.text}", cells[-1].left, max(word.right, cells[-1].right))
    return cells


def _are_apart(before: Word, word: Word, columns: list[tuple[float, float]]) -> bool:
    first, second = _touched(before, columns), _touched(word, columns)
    return bool(first and second) and first[-1] < second[0]


def _columns(rows: list[list[_Cell]]) -> list[tuple[float, float]]:
    """The fullest rows lay the columns down; a cell that reaches over several does not change them."""
    columns: list[tuple[float, float]] = []
    for cells in sorted(rows, key=len, reverse=True):
        for cell in cells:
            hit = _touched(cell, columns)
            if not hit and (len(cells) > 1 or not columns or cell.right < columns[0][0]):
                columns = sorted([*columns, (cell.left, cell.right)])
            elif len(hit) == 1 and len(cells) > 1:
                left, right = columns[hit[0]]
                columns[hit[0]] = min(left, cell.left), max(right, cell.right)
    return columns


def _touched(cell: _Cell | Word, columns: list[tuple[float, float]]) -> list[int]:
    return [index for index, (left, right) in enumerate(columns) if left < cell.right and cell.left < right]


def _placed(cells: list[_Cell], columns: list[tuple[float, float]]) -> RawRow:
    row: RawRow = []
    filled = 0
    for cell in cells:
        hit = _touched(cell, columns) or [max(0, sum(right <= cell.left for _, right in columns) - 1)]
        if hit[-1] < filled:
            row[-1] = f"{row[-1][0]} {cell.text}", row[-1][1]
            continue
        first = max(hit[0], filled)
        row += [("", 1)] * (first - filled) + [(cell.text, hit[-1] - first + 1)]
        filled = hit[-1] + 1
    return row
