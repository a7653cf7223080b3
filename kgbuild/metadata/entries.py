"""One row of a metadata file, whatever its format: texts under known headings to checked values."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from kgbuild.metadata import values
from kgbuild.paper import Header, Listing

_Value = TypeVar("_Value")


class Row(NamedTuple):
    """What a format's reader gives. The keys of `cells` are those of headings.HEADINGS."""

    place: str  # such as "line 3"
    cells: Mapping[str, str]
    authors: Sequence[str] = ()
    files: Sequence[str] = ()
    fault: str | None = None  # why it cannot be read


@dataclass(frozen=True, slots=True)
class Entry:
    origin: str  # the absolute path of the metadata file
    place: str
    header: Header  # its title may be empty
    listing: Listing
    files: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        header = self.header
        return next(filter(None, (header.title, *self.files, header.doi, header.arxiv_id)), "")


def entry_of(row: Row, origin: str) -> tuple[Entry, list[str]]:
    """Also says which values were left out."""
    cells = {name: text for name, cell in row.cells.items() if (text := values.tidy(cell))}
    faults = []

    def read(name: str, parse: Callable[[str], _Value | None]) -> _Value | None:
        value = parse(cells[name]) if name in cells else None
        if value is None and name in cells:
            faults.append(f"'{cells[name][:60]}' is no {name} and was left out")
        return value

    dates = [one for one in (read("year", values.year_and_day), read("date", values.year_and_day)) if one]
    year = dates[0][0] if dates else None
    # Zotero keeps ids in the URL, the journal's name or a note of their own, and spreadsheets in a column "id".
    notes = [one for one in row.cells.get("note", "").splitlines() if re.match(r"(?i)\s*(arxiv( id)?|doi):", one)]
    loose = [*(cells.get(name, "") for name in ("id", "DOI", "url", "journal", "venue")), *notes]
    arxiv = read("arXiv id", values.arxiv_number) or values.arxiv_id(cells.get("id", ""))
    arxiv = arxiv or next(filter(None, map(values.arxiv_mention, loose)), None)
    doi = read("DOI", values.doi) or next(filter(None, map(values.doi_mention, loose)), None)
    header = Header(
        title=cells.get("title", ""),
        authors=tuple(dict.fromkeys(filter(None, map(values.tidy, row.authors)))),
        year=year,
        date=next((day for its_year, day in dates if day and its_year == year), None),
        doi=None if doi and doi.startswith(values.ARXIV_DOI) else doi,
    )
    if arxiv:
        header = replace(header, arxiv_id=arxiv[0], arxiv_version=arxiv[1])
    named = next((name for name in ("journal", "conference", "venue", "booktitle") if name in cells), "")
    fields = map(str.strip, re.split(r"[;|]", cells.get("field", "")))
    listing = Listing(
        venue=values.venue(cells.get(named, ""), cells.get("type", ""), named),
        fields=tuple(field for field in fields if re.search(r"[^\W_]", field)),
        citation_count=read("citation count", values.count),
        mag_id=read("MAG id", values.mag_id),
        openalex_id=read("OpenAlex id", values.openalex_id) or values.openalex_mention(cells.get("id", "")),
    )
    files = tuple(file.strip() for file in row.files if values.tidy(file))
    return Entry(origin, row.place, header, listing, files), faults
