"""Give each paper the rows that are about it."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

from kgbuild.linking.citations import is_among
from kgbuild.linking.likeness import authors_agree, is_boilerplate, is_telling, title_key, titles_agree
from kgbuild.linking.papers import Reading, filled_header, filled_listing, winners
from kgbuild.metadata.entries import Entry
from kgbuild.metadata.files import summarised
from kgbuild.metadata.paths import Paths
from kgbuild.paper import Header


class _By(IntEnum):
    """The surest first."""

    FILE = 0
    ID = 1
    TITLE = 2


class _Match(NamedTuple):
    by: _By
    entry: Entry
    readings: list[int]


def with_metadata(readings: Sequence[Reading], entries: Sequence[Entry]) -> tuple[list[Reading], list[str]]:
    """The readings with the entries' values in place of their own, and warnings on entries that were not used."""
    if not entries:
        return list(readings), []
    corpus = _Corpus(readings)
    of_paper: dict[int, list[_Match]] = defaultdict(list)
    unused: dict[str, list[str]] = defaultdict(list)

    def leave_out(entry: Entry, reason: str) -> None:
        name = os.path.basename(entry.origin)
        unused[name].append(f"{name}, {entry.place}: '{entry.label[:100]}' {reason}")

    for entry in entries:
        match = corpus.match(entry)
        papers = {corpus.paper_of[index] for index in match.readings}
        if len(papers) == 1:
            of_paper[papers.pop()].append(match)
        elif papers:
            files = ", ".join(sorted(readings[index].file_name for index in papers)[:3])
            leave_out(entry, f"matches {len(papers):,} papers ({files}) and was left out; give its file's path")
        else:
            leave_out(entry, "matches no paper")

    result = list(readings)
    used: set[int] = set()
    for index, reading in enumerate(readings):
        if matches := of_paper.get(corpus.paper_of[index]):
            first, *others = sorted(matches, key=lambda match: _trust(match, index, reading.findings.header))
            agreeing = [first, *(one for one in others if not _conflict(first.entry.header, one.entry.header))]
            used.update(id(one.entry) for one in agreeing)
            is_named = first.by is _By.FILE and index in first.readings
            result[index] = _overruled(reading, [one.entry for one in agreeing], is_named)
    for paper, matches in of_paper.items():
        for match in matches:
            if id(match.entry) not in used:
                leave_out(match.entry, f"was left out, as another row says otherwise of {readings[paper].file_name}")
    return result, [line for name, lines in unused.items() for line in summarised(lines, name, "unused rows")]


class _Corpus:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self.paper_of = winners(readings)
        self._readings = readings
        self._headers = [reading.findings.header for reading in readings]
        self._paths = Paths(readings)
        self._with: dict[str | None, list[int]] = defaultdict(list)
        for index, header in enumerate(self._headers):
            for mark in filter(None, (header.arxiv_id, header.doi, title_key(header.title))):
                self._with[mark].append(index)

    def match(self, entry: Entry) -> _Match:
        row = entry.header
        by_arxiv, by_doi, titled = (self._with.get(mark, []) for mark in (row.arxiv_id, row.doi, title_key(row.title)))
        if by_file := self._paths.meant_by(entry):
            return _Match(_By.FILE, entry, self._narrowed(by_file, row, {*by_arxiv, *by_doi, *titled}))
        if by_arxiv:
            return _Match(_By.ID, entry, by_arxiv)
        by_title = [index for index in titled if _may_be(row, self._headers[index])]
        if by_doi := [index for index in by_doi if self._owns_doi(index, row, bool(by_title))]:
            return _Match(_By.ID, entry, self._narrowed(by_doi, row, set(titled)))
        return _Match(_By.TITLE, entry, self._narrowed(by_title, row, set()))

    def _narrowed(self, found: list[int], row: Header, confirmed: set[int]) -> list[int]:
        """Of several papers, those that the rest of the row points to."""
        if len(found) > 1:
            found = [index for index in found if index in confirmed] or found
        if len(found) > 1:
            found = [index for index in found if authors_agree(row.authors, self._headers[index].authors)] or found
        return found

    def _owns_doi(self, index: int, row: Header, title_is_taken: bool) -> bool:
        """The DOI read from a paper may be that of a work which it cites."""
        header = self._headers[index]
        if titles_agree(row.title, header.title):
            return True
        is_cited = is_among(row, self._readings[index].findings.cited)
        return not (title_is_taken or is_cited or authors_agree(row.authors, header.authors) is False)


def _may_be(row: Header, header: Header) -> bool:
    """Whether a paper with the row's title is the row's paper."""
    if row.arxiv_id and header.arxiv_id:
        return row.arxiv_id == header.arxiv_id
    same_authors = authors_agree(row.authors, header.authors)
    if is_boilerplate(row.title) or (row.doi and header.doi and row.doi != header.doi):
        return same_authors is True
    return is_telling(row.title) or same_authors is not False


def _trust(match: _Match, index: int, header: Header) -> tuple[bool, _By, bool, bool]:
    """The lowest is believed first. Of equals, that is the one listed first."""
    row = match.entry.header
    other_title = bool(row.title) and not titles_agree(row.title, header.title)
    return index not in match.readings, match.by, other_title, authors_agree(row.authors, header.authors) is False


def _conflict(first: Header, second: Header) -> bool:
    if first.arxiv_id and second.arxiv_id:
        return first.arxiv_id != second.arxiv_id
    if first.doi and second.doi:
        return first.doi != second.doi
    other_title = bool(first.title and second.title) and not titles_agree(first.title, second.title)
    return other_title or authors_agree(first.authors, second.authors) is False


def _overruled(reading: Reading, entries: Sequence[Entry], is_named: bool) -> Reading:
    own = reading.findings.header
    given = reduce(filled_header, (entry.header for entry in entries))
    # A version is a fact about one file, and the file knows it best.
    if not is_named or (own.arxiv_id == given.arxiv_id and own.arxiv_version):
        given = replace(given, arxiv_version=None)
    header = filled_header(given, own)
    if given.arxiv_id and not given.year and given.arxiv_id != own.arxiv_id:
        digits = int(given.arxiv_id.rpartition("/")[2][:2])
        year = digits + (1900 if digits > 90 else 2000)
        header = replace(header, year=year, date=header.date if header.year == year else None)
    listing = reduce(filled_listing, (entry.listing for entry in entries))
    return replace(reading.with_header(header), given=given, listing=listing)
