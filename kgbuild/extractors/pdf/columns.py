"""Columns and reading order."""

from statistics import median

from kgbuild.extractors.pdf.layout import Layout
from kgbuild.extractors.pdf.page import Line, Page


def gutter_of(page: Page, layout: Layout) -> float | None:
    """The x between the page's two columns."""
    if layout.width > 0.5 * page.width:
        narrow = [line for line in page.lines if 0.3 < line.width / page.width < 0.47 and len(line.words) > 4]
        if len(narrow) < max(30, 0.6 * len(page.lines)):
            return None
    else:
        narrow = [line for line in page.lines if abs(line.width - layout.width) < 0.1 * layout.width]
    ends = [line.right for line in narrow if line.middle < page.width / 2]
    starts = [line.left for line in narrow if line.middle > page.width / 2]
    if len(ends) > 2 and len(starts) > 2:
        return (median(ends) + median(starts)) / 2
    if len(ends) > 2 or len(starts) > 2:
        return median(ends) + 5 if len(ends) > 2 else median(starts) - 5
    return page.width / 2


def untangle(page: Page) -> None:
    """Some programs draw two columns line by line, straight across the page."""
    halves = {line: _halves(line, page.width / 2) for line in page.lines}
    full = [pair for pair in halves.values() if len(pair) == 2 and all(map(_is_unbroken, pair))]
    if len(full) > max(8, 0.3 * len(page.lines)):
        lines = [half for pair in halves.values() for half in pair]
        page.lines = sorted(lines, key=lambda line: line.left > 0.48 * page.width)


def _halves(line: Line, middle: float) -> list[Line]:
    for index, gap in enumerate(line.gaps, 1):
        if gap > line.size and line.words[index - 1].right < middle + 10 and line.words[index].left > middle - 10:
            return [Line(line.words[:index], line.page), Line(line.words[index:], line.page)]
    return [line]


def _is_unbroken(line: Line) -> bool:
    return len(line.words) > 4 and max(line.gaps) < line.size


def in_reading_order(lines: list[Line], gutter: float | None) -> list[Line]:
    """Down the left column, then the right; a line across both closes the columns above it."""
    if gutter is None:
        return _down(lines)
    ordered: list[Line] = []
    band: list[Line] = []
    for line in _down(lines):
        if line.left < gutter - 20 and line.right > gutter + 20 and not _juts_out(line, gutter):
            ordered += [*sorted(band, key=lambda one: one.column), line]
            band = []
        else:
            line.column = int(line.middle > gutter)
            band.append(line)
    return ordered + sorted(band, key=lambda one: one.column)


def _juts_out(line: Line, gutter: float) -> bool:
    return min(gutter - line.left, line.right - gutter) < 0.2 * line.width


def _down(lines: list[Line]) -> list[Line]:
    """From top to bottom, and from left to right where lines are level."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda one: one.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 0.3 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda one: one.left)]
