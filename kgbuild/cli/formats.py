"""Rows as a table, CSV or JSON on standard output."""

import csv
import json
import sys
from enum import StrEnum

from kgbuild.cli.terminal import harmless
from kgbuild.results import QueryResult, Value

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_UNBOUNDED_WIDTH = 10_000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def show(result: QueryResult, output_format: Format) -> None:
    if output_format is Format.JSON:
        print(json.dumps(result.rows, indent=2, ensure_ascii=False))
    elif output_format is Format.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(result.columns)
        writer.writerows(map(_inert, row.values()) for row in result.rows)
    elif result.rows:
        _show_table(result)


def _inert(value: Value) -> Value:
    """A spreadsheet would run text such as "=1+1" or "+ dropout" as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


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
