"""Tables whose cells span rows and columns, as HTML, JATS and Docling give them."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lxml import etree

from kgbuild.extractors.paper_size import refuse_past
from kgbuild.extractors.tables import RawRow
from kgbuild.extractors.xml import Element

MOST_COLUMNS = 500
MOST_CELLS = 200_000  # in one table, counting each place that a span covers


class SpannedCell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def laid_out(table: Iterable[Iterable[SpannedCell]]) -> list[RawRow]:
    """A cell's text stands in its first row, and blanks keep its columns in the rows below."""
    rows: list[RawRow] = []
    covered_until: dict[int, int] = {}
    size = 0
    for number, cells in enumerate(table):
        row: RawRow = []
        column = 0
        for cell in cells:
            while covered_until.get(column, 0) > number:
                row.append(("", 1))
                column += 1
            # Authors write colspan="1000" for "the whole row".
            width = max(1, min(cell.columns, MOST_COLUMNS // 5))
            refuse_past(MOST_COLUMNS, column + width, "columns in a table")
            covered_until.update(dict.fromkeys(range(column, column + width), number + cell.rows))
            row.append((cell.text, width))
            column += width
        size += column
        refuse_past(MOST_CELLS, size, "cells in a table")
        rows.append(row)
    return rows


def marked_up_rows(table: Element, text_of: Callable[[Element], str]) -> list[RawRow]:
    """The rows of an HTML or CALS table. A table inside a cell is part of that cell's text."""
    groups = [table, *table.iterfind("tgroup")]
    places = ("thead/*", "tr", "tbody/*", "tfoot/*")
    return laid_out(
        (_cell(cell, text_of(cell)) for cell in row if cell.tag in ("td", "th", "entry"))
        for group in groups
        for place in places
        for row in group.iterfind(place)
    )


def parse_html(text: str) -> Element:
    """Never fails, as a browser does not."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    return etree.fromstring(b"<html><body>" + text.encode(errors="replace"), parser)


def _cell(cell: Element, text: str) -> SpannedCell:
    cals_columns = _number(cell.get("nameend")) - _number(cell.get("namest")) + 1
    rows = _number(cell.get("rowspan")) or _number(cell.get("morerows")) + 1
    return SpannedCell(text, _number(cell.get("colspan")) or cals_columns, rows)


def _number(value: str | None) -> int:
    found = re.search(r"[0-9]{1,9}", value or "")
    return int(found[0]) if found else 0
