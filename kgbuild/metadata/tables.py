"""CSV and TSV as spreadsheets and Zotero save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from kgbuild.errors import UsageError
from kgbuild.metadata.entries import Row
from kgbuild.metadata.headings import meaning
from kgbuild.metadata.values import people

_DELIMITERS = "\t,;|"
_LINES_ABOVE_HEADER = 30
_IDENTIFYING = {"file", "title", "DOI", "arXiv id", "id", "url"}
_BETWEEN_FILES = re.compile("|".join(rf"(?<=\.\w{{{length}}});" for length in range(2, 6)))
_LONGEST_CELL = 2**26  # characters; Zotero puts whole notes in one


def table_rows(text: str, file: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    lines = io.StringIO(text).readlines()
    above, delimiter = _header_place(lines, file)
    (_, header), *records = _records(lines, above, delimiter, file)
    ranked = sorted((found[1], at, found[0]) for at, found in enumerate(map(meaning, header)) if found)
    for line, record in records:
        is_comment = record[0].startswith("# ") and not any(map(str.strip, record[1:]))
        if record == header or is_comment or not any(map(str.strip, record)):
            continue
        if any(map(str.strip, record[len(header) :])):
            yield Row(f"line {line}", {}, fault=f"it has {len(record)} cells under {len(header)} headings")
            continue
        filled = [(fact, record[at]) for _, at, fact in ranked if at < len(record) and record[at].strip()]
        cells = dict(reversed(filled))
        files = [path for fact, cell in filled if fact == "file" for path in _BETWEEN_FILES.split(cell)]
        yield Row(f"line {line}", cells, people(cells.get("authors", "")), files)


def _header_place(lines: Sequence[str], file: str) -> tuple[int, str]:
    """The line and the delimiter that give the most known headings."""
    best, most = None, 0
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER)):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            facts = {found[0] for found in map(meaning, cells) if found}
            if facts & _IDENTIFYING and len(facts) > most:
                best, most = (number, delimiter), len(facts)
    if best is None:
        raise UsageError(
            f"the metadata {file} is neither BibTeX nor RIS, nor a table with a column headed file, title, DOI or "
            "arXiv id"
        )
    return best


def _records(lines: Sequence[str], above: int, delimiter: str, file: str) -> list[tuple[int, list[str]]]:
    """Each with the number of its first line."""
    try:
        return _parsed(lines, above, delimiter, strict=True)
    except csv.Error as error:
        if delimiter == "\t":  # programs often write these with no quoting
            return [(number, line.rstrip("\n").split("\t")) for number, line in enumerate(lines[above:], above + 1)]
        records = _parsed(lines, above, delimiter, strict=False)
        # A quote that is never closed swallows the rows after it.
        for line, record in records:
            if any("\n" in cell for cell in record):
                raise UsageError(f"{file}, line {line} or later: a quotation mark is not closed") from error
        return records


def _parsed(lines: Sequence[str], above: int, delimiter: str, *, strict: bool) -> list[tuple[int, list[str]]]:
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=strict)
    records, done = [], 0
    for record in reader:
        records.append((above + done + 1, record or [""]))
        done = reader.line_num
    return records
