"""The bibliographic parts of a TEI file: its header and its reference list."""

import datetime
import re

from kgbuild.extractors.identifiers import clean_doi, with_arxiv_id
from kgbuild.extractors.xml import Element, text_of
from kgbuild.paper import Header, Reference

_YEAR = re.compile(r"(?<!\d)(?:19\d\d|20[0-4]\d)(?!\d)")
_BANNER = re.compile(
    r"^(?:(?:published|under review|accepted) as an? (?:conference|workshop) (?:paper|contribution) at"
    r"|workshop track ?-) ?\w+ \d{4} ",
    re.IGNORECASE,
)


def read_header(root: Element) -> Header:
    """The title is empty where the file has none."""
    source = "teiHeader/fileDesc/sourceDesc/biblStruct"
    title = text_of(root.find("teiHeader/fileDesc/titleStmt/title")) or text_of(root.find(f"{source}/analytic/title"))
    names = map(_person, root.iterfind(f"{source}/analytic/author/persName"))
    identifiers = {idno.get("type", "").lower(): text_of(idno) for idno in root.iterfind(f"{source}//idno")}
    dates = [*root.iterfind("teiHeader/fileDesc/publicationStmt/date"), *root.iterfind(f"{source}//date")]
    dated = next((date for date in dates if _year_of(date)), None)
    header = Header(
        title=_BANNER.sub("", title),
        authors=tuple(dict.fromkeys(filter(None, names))),
        year=_year_of(dated),
        date=_day_of(dated),
        doi=clean_doi(identifiers.get("doi", "")),
    )
    return with_arxiv_id(header, identifiers.get("arxiv", ""))


def read_reference(entry: Element) -> Reference:
    titles = filter(None, map(text_of, entry.iter("title")))
    years = filter(None, map(_year_of, entry.iter("date")))
    surnames = tuple(map(text_of, entry.iterfind(".//author/persName/surname")))
    numbers = " ".join(map(text_of, entry.iter("idno")))
    preprint = with_arxiv_id(Header(""), numbers) if numbers else Header("")
    # The id gives the year of the first version, and GROBID often takes the id's first digits for the year.
    return Reference(
        next(titles, ""), surnames, preprint.year or next(years, None), clean_doi(numbers), preprint.arxiv_id
    )


def _person(name: Element) -> str:
    return " ".join(filter(None, map(text_of, name.iter("forename", "surname")))) or text_of(name)


def _year_of(date: Element | None) -> int | None:
    found = None if date is None else _YEAR.search(date.get("when") or text_of(date))
    return int(found[0]) if found else None


def _day_of(date: Element | None) -> str | None:
    when = "" if date is None else date.get("when", "")
    try:
        return datetime.date.fromisoformat(when).isoformat()
    except ValueError:
        return None
