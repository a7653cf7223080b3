"""Table rows as passages, from cells or from the bare text that older GROBID versions give."""

import re
from collections.abc import Iterable, Iterator

from kgbuild.paper import Cell

RawRow = list[tuple[str, int]]  # each cell's text and the columns that it spans

_SCORE = re.compile(r"[-+±(]*\d*\.?\d[\d.,/±%*†‡)-]*[kKMBG]?|[-–±]+")
_DECIMAL = re.compile(r"\d\.\d")
_RUN_OF_SCORES = re.compile(r"(?<!\S)\d+\.\d+%?(?: \d+\.\d+%?)+ (?=[^\W\d])")
_OPEN_BRACKET = re.compile(r"[(\[][^)\]]*$")


def lay_out(row: RawRow) -> tuple[str, tuple[Cell, ...]]:
    """The row's text, and where each filled cell lies in it and in the grid."""
    texts: list[str] = []
    cells = []
    offset = column = 0
    for text, width in row:
        if text:
            cells.append(Cell(offset, offset + len(text), column, width))
            texts.append(text)
            offset += len(text) + 1
        column += width
    return " ".join(texts), tuple(cells)


def is_a_table(sentence: str) -> bool:
    """GROBID sometimes leaves a table in a paragraph: labels that take turns with runs of scores."""
    return len(_RUN_OF_SCORES.findall(sentence)) >= 2


def rows_of_bare_text(text: str) -> Iterator[RawRow]:
    """Recover rows as a label followed by a run of scores."""
    label: list[str] = []
    scores: list[str] = []
    for word in text.split():
        in_citation = not scores and _OPEN_BRACKET.search(" ".join(label[-5:]))
        if _SCORE.fullmatch(word) and not in_citation:
            scores.append(word)
            continue
        if len(scores) > 1 or any(map(_DECIMAL.search, scores)):
            yield _row(label, scores)
            label = []
        else:
            label += scores  # a lone whole number belongs to the name, as in "VOC 2007"
        scores = []
        label.append(word)
    if label or scores:
        yield _row(label, scores)


def _row(label: list[str], scores: Iterable[str]) -> RawRow:
    return [(" ".join(label), 1), *((score, 1) for score in scores)]
