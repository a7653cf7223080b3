"""Pandoc's simple, multiline and grid tables, rewritten as the pipe tables that the Markdown parser knows."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from kgbuild.extractors.paper_size import refuse_past
from kgbuild.extractors.spanned_tables import MOST_CELLS, MOST_COLUMNS

_COLUMN_RULE = re.compile(r" {0,4}-{2,}+(?: ++-{2,}+)++ *")
_FULL_RULE = re.compile(r" {0,4}-{5,} *")
_GRID_RULE = re.compile(r"\+(?:[-=:]++\+)++ *")
_LONGEST_TABLE = 300  # lines in which a multiline table's closing rule is looked for


def with_pipe_tables(text: str) -> str:
    return "\n".join(_rewritten(text.split("\n")))


def _rewritten(lines: list[str]) -> Iterator[str]:
    at = 0
    while at < len(lines):
        opens = lines[at].strip() and (at == 0 or not lines[at - 1].strip())
        found = (_grid(lines, at) or _multiline(lines, at) or _simple(lines, at)) if opens else None
        if found:
            rows, at = found
            head, *body = ["|" + "|".join(cell.replace("|", r"\|") for cell in row) + "|" for row in rows]
            yield from (head, "|" + "-|" * len(rows[0]), *body, "")
        else:
            yield lines[at]
            at += 1


_Found = tuple[list[list[str]], int] | None  # the rows, and the line after the table


def _grid(lines: list[str], start: int) -> _Found:
    if not _GRID_RULE.fullmatch(lines[start]):
        return None
    end = _paragraph_end(lines, start)
    rules = filter(_GRID_RULE.fullmatch, lines[start:end])
    corners = sorted({found.start() for rule in rules for found in re.finditer(r"\+", rule)})
    _check_size(len(corners) - 1, end - start)
    runs = groupby(lines[start:end], lambda line: line.startswith("|"))
    rows = [_merged([_between_bars(line, corners) for line in run]) for is_row, run in runs if is_row]
    return (rows, end) if rows else None


def _between_bars(line: str, corners: list[int]) -> list[str]:
    """A cell that spans columns stands in the first of them."""
    cells = [""] * (len(corners) - 1)
    for found in re.finditer(r"[^|]+", line.rstrip()):
        cells[min(bisect_left(corners, found.start() - 1), len(cells) - 1)] += found[0]
    return cells


def _multiline(lines: list[str], start: int) -> _Found:
    if not _FULL_RULE.fullmatch(lines[start]):
        return None
    rule = next(
        (at for at in range(start + 2, start + 6) if at < len(lines) and _COLUMN_RULE.fullmatch(lines[at])), None
    )
    if rule is None or lines[start] not in lines[rule : rule + _LONGEST_TABLE]:
        return None
    end = lines.index(lines[start], rule)
    _check_size(len(lines[rule].split()), end - start)
    runs = [list(run) for filled, run in groupby(lines[rule + 1 : end], lambda line: bool(line.strip())) if filled]
    return [_merged([_cut(line, lines[rule]) for line in run]) for run in (lines[start + 1 : rule], *runs)], end + 1


def _simple(lines: list[str], start: int) -> _Found:
    rule = next(filter(_COLUMN_RULE.fullmatch, lines[start : start + 2]), None)
    if not rule:
        return None
    end = _paragraph_end(lines, start)
    _check_size(len(rule.split()), end - start)
    rows = [_cut(line, rule) for line in lines[start:end] if line != rule]
    return (rows, end) if rows else None


def _check_size(columns: int, lines: int) -> None:
    refuse_past(MOST_COLUMNS, columns, "columns in a table")
    refuse_past(MOST_CELLS, columns * lines, "cells in a table")


def _paragraph_end(lines: list[str], start: int) -> int:
    return next((at for at in range(start, len(lines)) if not lines[at].strip()), len(lines))


def _cut(line: str, rule: str) -> list[str]:
    starts = [found.start() for found in re.finditer("-+", rule)]
    return [line[start:end].strip() for start, end in pairwise([0, *starts[1:], len(line) + len(rule)])]


def _merged(lines: Sequence[list[str]]) -> list[str]:
    """One row from the lines that its cells wrap over."""
    width = max(map(len, lines))
    return [" ".join(line[column].strip() for line in lines if column < len(line)).strip() for column in range(width)]
