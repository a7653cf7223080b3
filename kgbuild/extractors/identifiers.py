"""arXiv ids, DOIs and years: validated, and corrected from the file name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kgbuild.paper import Header, Reference

_MONTH = r"(?:0[1-9]|1[0-2])"
_ARXIV = re.compile(
    rf"(?<![^\W_])(?<!\d\.)(?:(?i:arxiv))?(?P<id>(?P<yy>\d\d){_MONTH}\.(?P<serial>\d{{4,5}}))(?:v(?P<version>\d{{1,3}}))?"
    r"(?![^\W_]|\.\d)"
)
_OLD_ARXIV = re.compile(
    r"(?<![a-z-])(?P<archive>cs|math|stat|physics|nlin|q-bio|cmp-lg|quant-ph|cond-mat|astro-ph|gr-qc|hep-[a-z]{2,3})"
    rf"[/_]?(?P<id>(?P<yy>\d\d){_MONTH}\d{{3}})(?:v(?P<version>\d{{1,3}}))?(?!\d)"
)
_JOURNAL_NUMBER = re.compile(r"(?<!\d)10\.\d{4,9}[^\dv.]|[A-Za-z]\.20\d\d\.\d")
_ACL_ID = re.compile(r"(?<![^\W_])[A-Z](\d\d)-\d{4}(?![^\W_])")
_LEADING_YEAR = re.compile(r"^((?:19[5-9]|20[0-4])\d)[-_. ]+[^\W\d_]")
_DOI = re.compile(r"10\.\d{4,9}/[^\s]+")
_DATA_DEPOSITS = ("10.5061/", "10.5281/", "10.6084/")  # Dryad, Zenodo, figshare


def clean_doi(text: str) -> str | None:
    """The DOI in lower case, unless it is malformed, a template's filler or a data deposit's."""
    found = _DOI.search(text)
    doi = found[0].rstrip(".,;").lower() if found else ""
    return None if not doi or doi.startswith(_DATA_DEPOSITS) or re.search("nnnn|xxxx", doi) else doi


def with_arxiv_id(header: Header, text: str) -> Header:
    """Take the id in `text`, if any. Its year outranks a date read off the page."""
    # Journals number their articles alike, as in 10.3389/fnins.2012.00055.
    may_hold_one = "arxiv" in text.lower() or not _JOURNAL_NUMBER.search(text)
    if may_hold_one and (found := _ARXIV.search(text)) and _is_issued(found):
        identifier = found["id"]
    elif found := _OLD_ARXIV.search(text):
        identifier = f"{found['archive']}/{found['id']}"
    else:
        return header
    known_version = header.arxiv_version if header.arxiv_id == identifier else None
    version = int(found["version"]) if found["version"] else known_version
    return _dated(replace(header, arxiv_id=identifier, arxiv_version=version), _full_year(found["yy"]))


def with_file_name(header: Header, file_name: str, references: Sequence[Reference]) -> Header:
    """Headers seldom hold the year and often hold a wrong one; file names are more reliable."""
    header = with_arxiv_id(header, file_name)
    if header.arxiv_id:
        return header
    years = [
        *(_full_year(digits) for digits in _ACL_ID.findall(file_name)),
        *map(int, _LEADING_YEAR.findall(file_name)),
        *filter(None, [header.year]),
    ]
    return _dated(header, next((year for year in years if _fits(year, references)), None))


def _fits(year: int, references: Sequence[Reference]) -> bool:
    """A paper is hardly older than its references, nor decades newer than all of them."""
    cited = [work.year for work in references if work.year]
    return len(cited) < 3 or (sum(other > year + 1 for other in cited) < 3 and year <= max(cited) + 15)


def _is_issued(found: re.Match[str]) -> bool:
    """The scheme began in 2007 and went from four digits to five in 2015."""
    year = int(found["yy"])
    return 7 <= year < 50 and len(found["serial"]) == (5 if year >= 15 else 4)


def _full_year(two_digits: str) -> int:
    return int(two_digits) + (1900 if int(two_digits) >= 50 else 2000)


def _dated(header: Header, year: int | None) -> Header:
    return replace(header, year=year, date=header.date if header.year == year else None)
