"""The arXiv id, DOI and year that a first page prints about its own paper."""

import re
from dataclasses import replace

from kgbuild.extractors.identifiers import clean_doi, with_arxiv_id
from kgbuild.extractors.pdf.page import Line
from kgbuild.paper import Header

_STAMP = re.compile(r"arXiv: ?(\S+) +\[[\w.-]+\] +\d{1,2} \w{3} \d{4}|arXiv: ?([a-z-]+/\d{7}v\d+) +\d")
_OWN_DOI = re.compile(r"(?:\bdoi\b|digital object identifier)\D{0,15}(10\.\d{4,9}/\S+)", re.IGNORECASE)
_YEAR = r"(?<![\d/.-])(19[5-9]\d|20[0-4]\d)(?![\d/]|-\d{3})"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATINGS = [  # the surest first
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:published|proceedings|proc\.|conference|workshop|symposium|journal|transactions|vol\.|volume)\W.{{0,160}}?{_YEAR}",
        rf"(?:©|\(c\)|copyright|\bc(?= \d| springer))\D{{0,40}}{_YEAR}",
        rf"\d ?\({_YEAR}\)",
        rf"\d ?[–-] ?\d+, {_YEAR}",
        rf"{_YEAR},? (?:ieee|acm|elsevier|springer)",
        rf"\b{_MONTH}(?: [\d–-]{{1,5}},?)? {_YEAR}",
    )
]


def with_imprint(header: Header, sideways_text: str, margins: list[Line]) -> Header:
    """`margins` is the first page without its running text, where other papers' ids and years stand."""
    text = " ".join(line.text for line in margins)
    years = (int(found[1]) for dating in _DATINGS if (found := dating.search(text)))
    doi = _OWN_DOI.search(text)
    header = replace(header, year=next(years, None), doi=clean_doi(doi[1]) if doi else None)
    stamp = _STAMP.search(sideways_text)
    return with_arxiv_id(header, f"arXiv:{stamp[1] or stamp[2]}") if stamp else header
