"""What a paper says of its abbreviations without anyone labelling it: table rows and columns, and signal words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from kgbuild.cantor.words import CANDIDATE, tokens, word_of
from kgbuild.ner.grid import Grid
from kgbuild.paper import Cell, Paper, Passage

TYPES = ("algorithm", "dataset", "metric", "other")

_SIGNALS = {
    word + plural: TYPES.index(kind)
    for kind, words in {
        "algorithm": ("algorithm", "method", "model", "architecture", "network", "approach", "framework"),
        "dataset": ("dataset", "corpus", "benchmark", "database"),
        "metric": ("metric", "measure", "score"),
    }.items()
    for word in words
    for plural in ("", "s")
}
_FUSED_SCORE = re.compile(r"\d{1,2}\.\d\d.*|\d\d\.\d.*")
_WORDS_IN_A_LABEL = 5  # more is prose, or the whole header of a table that is bare text
_LONGEST_LINE = 60  # a longer row or column is a list of classes


def signalled_types(words: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Each candidate that a signal word follows, with the index of its type."""
    for word, following in pairwise(words):
        if word[0] == CANDIDATE and following in _SIGNALS:
            yield word, _SIGNALS[following]


def table_pairs(paper: Paper) -> set[tuple[str, str]]:
    """Candidates that head two cells of one row or column."""
    pairs: set[tuple[str, str]] = set()
    for table in Grid(paper).tables.values():
        rows = [row for index in table.rows if (row := paper.passages[index]).cells]
        widths = [row.cells[-1].column + row.cells[-1].width for row in rows]
        usual = Counter(widths).most_common(1)[0][0] if rows else 0
        lines: dict[object, set[str]] = defaultdict(set)
        for number, (row, width) in enumerate(zip(rows, widths, strict=True)):
            for cell in row.cells:
                if candidate := _subject(row, cell):
                    lines[number].add(candidate)
                    # A ragged row has lost or gained a cell somewhere, and a wide cell heads its columns.
                    if cell.column == 0 and len(row.cells) > 1:
                        lines["first column"].add(candidate)
                    elif width == usual:
                        lines[cell.column, cell.width].add(candidate)
        pairs.update(
            pair for line in lines.values() if len(line) <= _LONGEST_LINE for pair in combinations(sorted(line), 2)
        )
    return pairs


def _subject(row: Passage, cell: Cell) -> str | None:
    """The first abbreviation before any citation: the others in "SSD + FPN [3]" are parts, not rivals."""
    end = min((mark.start for mark in row.citations if cell.start < mark.start < cell.end), default=cell.end)
    label = tokens(_FUSED_SCORE.sub("", row.text[cell.start : end]))
    if sum(any(map(str.isalpha, token)) for token in label) > _WORDS_IN_A_LABEL:
        return None
    return next((word for word in map(word_of, label) if word[0] == CANDIDATE), None)
