"""A metadata file's text to entries. The format is told by the content."""

import os
import re
from collections.abc import Iterator, Sequence

from kgbuild.errors import UsageError
from kgbuild.metadata.entries import Entry, Row, entry_of
from kgbuild.metadata.tables import table_rows

_MOST_LISTED = 1000  # warnings of one sort on one file


def read_entries(text: str, origin: str) -> tuple[list[Entry], list[str]]:
    """The entries, and warnings on what could not be read."""
    name = os.path.basename(origin)
    entries, warnings = [], []
    for row in _rows(text, name):
        entry, faults = entry_of(row, origin)
        if entry.label:
            entries.append(entry)
        else:
            faults = [f"left out, as {row.fault or 'it has no file, title, DOI or arXiv id'}"]
        warnings += [f"{name}, {row.place}: {fault}" for fault in faults]
    if not entries and not warnings:
        warnings.append(f"{name} lists no papers")
    return entries, summarised(warnings, name, "faults")


def summarised(warnings: Sequence[str], name: str, what: str) -> list[str]:
    if len(warnings) <= _MOST_LISTED:
        return list(warnings)
    return [f"{name} has {len(warnings):,} {what}; the first 20 follow", *warnings[:20]]


def _rows(text: str, name: str) -> Iterator[Row]:
    if text.startswith(("PK\x03\x04", "%PDF-")) or text.count("\x00", 0, 2000) > 10:
        raise UsageError(f"the metadata {name} is not text; save it as CSV, or export it as BibTeX or RIS")
    text = re.sub(r"\r+\n?", "\n", re.sub("[\ufeff\x1a\x00]", "", text))
    if not text.strip():
        raise UsageError(f"the metadata {name} is empty")
    # Whichever comes first: an abstract may quote the other format.
    start = re.search(r"(?m)^[^\S\n]*(?:(TY[^\S\n]{1,4}[-–][^\S\n])|@[A-Za-z]+[^\S\n]*[{(])", text)
    if not start:
        return table_rows(text, name)
    if re.search(r"[,;\t].*[,;\t]", text.partition("\n")[0]) and start.start() and text[0] not in "%@":
        try:
            return iter(list(table_rows(text, name)))
        except UsageError:
            pass  # only a remark above the first entry
    from kgbuild.metadata import bibtex, ris  # their libraries are slow to load

    return ris.ris_rows(text) if start[1] else bibtex.bibtex_rows(text)
