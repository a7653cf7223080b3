"""Captions and the tables that they belong to, taken out of the pages."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from kgbuild.extractors.pdf.headings import is_numbered_heading
from kgbuild.extractors.pdf.layout import Layout, is_gapped, reads_as_prose, score_count
from kgbuild.extractors.pdf.page import Line, Page

LABEL = re.compile(
    r"(?:(?:Supplementary|Extended Data|Appendix) )?(?:(?P<table>Table|TABLE|Tab\.)|Figure|FIGURE|Fig\.?|FIG\.?) ?"
    r"(?P<number>(?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,2})?|[IVXL]+\b)(?P<mark> ?[:.|—–]| -|$|(?= [A-Z]))"
)
_FARTHEST_ROW = 3.6  # font sizes from the row before


@dataclass
class Float:
    label: str  # "Table 2"; empty for a figure
    caption: list[Line]
    above: list[Line] = field(default_factory=list)
    below: list[Line] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)


def take_floats(pages: list[Page], layout: Layout) -> list[Float]:
    by_page = [_floats_on(page, layout) for page in pages]
    floats = [one for found in by_page for one in found]
    _choose_sides([one for one in floats if one.label])
    for page, found in zip(pages, by_page, strict=True):
        taken = {line for one in found for line in one.caption + one.body}
        page.lines = [line for line in page.lines if line not in taken]
    return floats


def _floats_on(page: Page, layout: Layout) -> list[Float]:
    lines = page.lines
    floats = []
    for index, line in enumerate(lines):
        if (label := LABEL.match(line.text)) and not _runs_on(lines, index, label, layout):
            floats.append(Float(f"Table {label['number']}" if label["table"] else "", _caption(lines[index:], layout)))
    stops = {line for one in floats for line in one.caption} | _running_text(lines, layout)
    for one in floats:
        if one.label:
            _find_sides(one, lines, stops)
    return floats


def _runs_on(lines: list[Line], index: int, label: re.Match[str], layout: Layout) -> bool:
    """A sentence may end with "Table 2." at the start of a line, even of a column's first."""
    line, before = lines[index], lines[index - 1]
    if line.words[0].font.bold or line.words[0].text.isupper():
        return False
    if index and layout.follows(line, before):
        return reads_as_prose(before) and (":" not in label["mark"] or before.text[-1].islower())
    return "." in label["mark"] and len(line.words) == 2 and line.has_size(layout.size)


def _caption(lines: list[Line], layout: Layout) -> list[Line]:
    caption = lines[:1]
    for line in lines[1:]:
        last = caption[-1]
        is_bare_label = len(caption) == 1 and len(last.words) <= 2
        near = line.is_under(last, 2.2 if is_bare_label else layout.spacing + 0.22)
        near |= abs(line.baseline - last.baseline) < line.size and len(caption) > 1 and line.overlaps(caption[0])
        has_ended = not is_bare_label and last.text.endswith(".") and last.width < 0.8 * line.width
        if not near or has_ended or is_gapped(line) or (LABEL.match(line.text) and line.words[0].font.bold):
            break
        if not is_bare_label and abs(line.size - last.size) > 0.08 * last.size and not line.text.isupper():
            break
        caption.append(line)
    return caption


def _running_text(lines: list[Line], layout: Layout) -> set[Line]:
    found = {line for line in lines if is_numbered_heading(line, layout)}
    for before, line in pairwise(lines):
        if layout.follows(line, before) and line.has_size(layout.size) and not is_gapped(line):
            beside_a_float = reads_as_prose(before) and reads_as_prose(line) and abs(line.right - before.right) < 1
            if layout.is_full(before) or beside_a_float:
                found |= {before, line}
    return found


def _find_sides(table: Float, lines: list[Line], stops: set[Line]) -> None:
    """Most programs draw a table directly before or after its caption; for the others, its place decides."""
    first, last = table.caption[0], table.caption[-1]
    table.above = _rows(reversed(lines[: lines.index(first)]), first, -1, stops)
    table.below = _rows(lines[lines.index(last) + 1 :], last, 1, stops)
    if not table.above and not table.below:
        left, right = min(line.left for line in table.caption), max(line.right for line in table.caption)
        near = sorted((line for line in lines if line.left < right and line.right > left), key=lambda one: one.baseline)
        table.above = _rows(reversed([line for line in near if line.baseline < first.baseline]), first, -1, stops)
        table.below = _rows([line for line in near if line.baseline > last.baseline], last, 1, stops)
    if not table.above and not table.below:
        beside = [line for line in lines[: lines.index(first)] if line.right < first.left and is_gapped(line)]
        table.above = [line for line in beside if first.baseline - 20 < line.baseline < last.baseline + 20]


def _rows(lines: Iterable[Line], caption: Line, direction: int, stops: set[Line]) -> list[Line]:
    """The lines that lead away from a caption, if they make a table."""
    rows: list[Line] = []
    reach = 0.0
    for line in lines:
        distance = (line.baseline - caption.baseline) * direction
        allowed = (_FARTHEST_ROW if rows else 1.7 * _FARTHEST_ROW) * max(line.size, 0.8 * caption.size)
        if line in stops or distance < 0 or (distance - reach > allowed and not _is_head_cell(line, rows)):
            break
        reach = max(reach, distance)
        rows.append(line)
    while rows and not is_gapped(rows[-1]) and (reads_as_prose(rows[-1]) or rows[-1].size > rows[0].size + 0.5):
        rows.pop()
    levels = Counter(round(line.baseline) for line in rows)
    celled = [line for line in rows if is_gapped(line) or score_count(line) > 1 or levels[round(line.baseline)] > 1]
    return rows if len(celled) > 1 else []


def _is_head_cell(line: Line, rows: list[Line]) -> bool:
    """A cell that spans rows is drawn before them, out of turn."""
    return (
        bool(rows)
        and len(line.words) < 4
        and not is_gapped(line)
        and abs(line.size - rows[-1].size) < 0.2
        and (abs(line.baseline - rows[-1].baseline) < 8 * line.size)
    )


def _choose_sides(tables: list[Float]) -> None:
    """A caption between two tables keeps to the side that is left over, or else to the paper's habit."""
    taken: set[Line] = set()
    habit = sum(bool(one.below) - bool(one.above) for one in tables)
    waiting = list(tables)
    while waiting:
        for one in waiting:
            one.above, one.below = (side if taken.isdisjoint(side[:1]) else [] for side in (one.above, one.below))
        table = next((one for one in waiting if not (one.above and one.below)), waiting[0])
        side = (table.below or table.above) if habit > 0 else (table.above or table.below)
        table.body = [line for line in side if line not in taken]
        taken.update(table.body)
        waiting.remove(table)
