"""JSON Lines files, and the check that those with labels are well formed."""

import gzip
import json
import re
from pathlib import Path
from typing import Any

from kgbuild.encodings import decode
from kgbuild.errors import KgbuildError
from kgbuild.findings import ROLES

EITHER = "either"  # the label of borderline names, which are neither right nor wrong

Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    """Gzipped or not."""
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return [json.loads(line) for line in re.split(r"[\r\n]+", decode(content)) if line.strip()]
    except (OSError, EOFError, ValueError) as error:
        raise KgbuildError(f"{path} is not readable JSON Lines: {error}") from error


def read_labels(path: Path) -> list[Row]:
    rows = read_rows(path)
    for number, row in enumerate(rows, 1):
        try:
            check = _has_mentions if "mentions" in row else _has_statements if "statements" in row else _has_names
            well_formed = isinstance(row["paper"], str) and check(row)
        except (KeyError, TypeError, ValueError):
            well_formed = False
        if not well_formed:
            raise KgbuildError(f"{path}, entry {number}: not the labels of a paper; docs/training.md shows their form")
    return rows


def _has_mentions(row: Row) -> bool:
    return all(0 <= start < end and role in ROLES for _, start, end, role in row["mentions"])


def _has_statements(row: Row) -> bool:
    return all(
        all(0 <= start < end for spans in methods for start, end in spans)
        and all({newer, base} <= set(range(len(methods))) and 0 <= sure <= 1 for newer, base, sure in extends)
        for _, methods, extends in row["statements"]
    )


def _has_names(row: Row) -> bool:
    named = [*row["methods"], *row["datasets"]]
    lists = [entry["names"] for entry in (*named, *row.get("tasks", ()), *row.get("metrics", ()))]
    lists += [*row["compared"], *row.get("extends", ())]
    texts = all(isinstance(names, list) and names and all(isinstance(one, str) for one in names) for names in lists)
    return texts and all(entry["role"] in (*ROLES, EITHER) for entry in named)
