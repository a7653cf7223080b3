"""Rows as a table, CSV or JSON on standard output."""

import csv
import io
import json
import sys
from enum import StrEnum

from kgbuild.cli.terminal import harmless
from kgbuild.exports.cells import inert
from kgbuild.results import QueryResult

_UNBOUNDED_WIDTH = 10_000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def show(result: QueryResult, output_format: Format) -> None:
    if output_format is Format.JSON:
        print(json.dumps(result.rows, indent=2, ensure_ascii=False))
    elif output_format is Format.CSV:
        for cells in (result.columns, *(row.values() for row in result.rows)):
            line = io.StringIO()
            csv.writer(line).writerow(map(inert, cells))  # only with CRLF as the line end is a lone CR quoted
            print(line.getvalue().removesuffix("\r\n"))
    elif result.rows:
        _show_table(result)


def _show_table(result: QueryResult) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in result.columns:
        numeric = all(isinstance(row[column], int | float | None) for row in result.rows)
        table.add_column(Text(column), justify="right" if numeric else "left", overflow="fold", no_wrap=numeric)
    for row in result.rows:
        table.add_row(*(Text("" if value is None else harmless(str(value))) for value in row.values()))
    # In a pipe each row stays on one line, for grep.
    Console(width=None if sys.stdout.isatty() else _UNBOUNDED_WIDTH).print(table)
