"""One node per paper: duplicates found, and an identifier derived from content."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kgbuild.findings import Findings
from kgbuild.linking.likeness import authors_agree, is_boilerplate, is_telling, surnames, title_key, titles_agree
from kgbuild.names import name_key
from kgbuild.paper import Header, Listing, Source

WORK_DIGEST = 8  # characters at the start of each key in Findings.cited that stand for the work

_MOST_NAMESAKES = 20  # compared with a reading, so that a title shared by thousands takes linear time
_RICHNESS = {source: place for place, source in enumerate(Source)}
_NO_LISTING = Listing()


@dataclass(frozen=True)
class Reading:
    """The findings from one input file, and what other sources add to them."""

    file_name: str
    findings: Findings
    is_gone: bool = False  # the file no longer exists
    path: str = ""  # absolute; for a member of an archive, the archive's path and then the member's
    listing: Listing = _NO_LISTING
    given: Header | None = None  # by the user's metadata, and already part of the findings' header
    other_titles: tuple[str, ...] = ()  # under which the paper may be cited
    id: str | None = None  # fixed before the header gained what must not rename the paper
    key: bytes = b""  # under which its quotes are stored

    def with_header(self, header: Header) -> "Reading":
        """Drops the warnings that the new header answers."""
        old = self.findings.header
        answered = ("no year;",) * bool(header.year) + ("no title;",) * (header.title != old.title)
        warnings = tuple(one for one in self.findings.warnings if not one.startswith(answered))
        titles = self.other_titles + (old.title,) * (header.title != old.title)
        return replace(self, findings=replace(self.findings, header=header, warnings=warnings), other_titles=titles)


@dataclass(frozen=True)
class PaperNode:
    id: str
    file_name: str
    findings: Findings
    listing: Listing = _NO_LISTING
    other_titles: tuple[str, ...] = ()
    key: bytes = b""


def marks_of_identity(header: Header) -> Iterator[tuple[str, ...]]:
    """Readings that share any of these are one paper. A DOI alone is not enough: GROBID often takes a wrong one."""
    if header.arxiv_id:
        yield "arxiv", header.arxiv_id
    if header.doi:
        yield "doi", header.doi, title_key(header.title)
    if is_telling(header.title) and (first := surnames(header.authors[:1])):
        yield "title", title_key(header.title), first[0]


def winners(readings: Sequence[Reading]) -> list[int]:
    """For each reading, the index of the one that stands for its paper: the latest version, then the richest."""
    chosen = [0] * len(readings)
    for copies in _papers(readings):
        latest = max(readings[index].findings.header.arxiv_version or 0 for index in copies)
        winner = min(copies, key=lambda index: _preference(readings[index], latest))
        for index in copies:
            chosen[index] = winner
    return chosen


def united(winner: Reading, losers: Sequence[Reading]) -> Reading:
    """The winner with what only its duplicates know, and with its identifier fixed."""
    whole = winner
    for loser in sorted(losers, key=_standing):
        ours, theirs = whole.findings.header, loser.findings.header
        if whole.given is None and theirs.arxiv_id and not ours.arxiv_id and ours.year != theirs.year:
            ours = replace(ours, year=None, date=None)  # the id's year outranks a date read off the page
        whole = whole.with_header(filled_header(ours, theirs))
        titles = tuple(dict.fromkeys((*whole.other_titles, theirs.title, *loser.other_titles)))
        whole = replace(whole, listing=filled_listing(whole.listing, loser.listing), other_titles=titles)
    # Adding a copy in another format must not rename a paper that came as TEI.
    as_tei = [one for one in (winner, *losers) if one.findings.source is Source.TEI]
    return replace(whole, id=_identifier(min(as_tei, key=_standing, default=whole).findings))


def filled_header(ours: Header, theirs: Header) -> Header:
    year, arxiv_id = ours.year or theirs.year, ours.arxiv_id or theirs.arxiv_id
    return Header(
        title=ours.title or theirs.title,
        authors=ours.authors or theirs.authors,
        year=year,
        date=ours.date or (theirs.date if theirs.year == year else None),
        arxiv_id=arxiv_id,
        arxiv_version=ours.arxiv_version or (theirs.arxiv_version if theirs.arxiv_id == arxiv_id else None),
        doi=ours.doi or theirs.doi,
    )


def filled_listing(ours: Listing, theirs: Listing) -> Listing:
    return Listing(
        venue=ours.venue or theirs.venue,
        fields=ours.fields or theirs.fields,
        citation_count=theirs.citation_count if ours.citation_count is None else ours.citation_count,
        mag_id=ours.mag_id or theirs.mag_id,
        openalex_id=ours.openalex_id or theirs.openalex_id,
    )


def paper_nodes(readings: Sequence[Reading]) -> list[PaperNode]:
    """Readings of different papers as nodes, in an order that does not depend on theirs."""
    ids = [reading.id or _identifier(reading.findings) for reading in readings]
    uses = Counter(ids)
    nodes = []
    for plain, one in zip(ids, readings, strict=True):
        unique = f"{plain}-{one.findings.text_digest[:8]}" if uses[plain] > 1 else plain
        nodes.append(PaperNode(unique, one.file_name, one.findings, one.listing, one.other_titles, one.key))
    return sorted(nodes, key=lambda node: node.id)


def _papers(readings: Sequence[Reading]) -> list[list[int]]:
    """The indices of each paper's readings. Those with an arXiv id go first, so a paper's first has its id."""
    first_with: dict[tuple[str, ...], int] = {}
    namesakes: dict[str, list[tuple[int, Findings]]] = defaultdict(list)
    papers: dict[int, list[int]] = defaultdict(list)
    for index in sorted(range(len(readings)), key=lambda index: _standing(readings[index])):
        findings = readings[index].findings
        header = findings.header
        marks = [("text", findings.text_digest), *marks_of_identity(header)]
        hints = [hint for hint in (title_key(header.title), header.doi) if hint]
        matches = [first_with[mark] for mark in marks if mark in first_with]
        if not matches:
            likely = {first for hint in hints for first, other in namesakes[hint] if _look_alike(findings, other)}
            matches = list(likely) if len(likely) == 1 else []
        # Two arXiv ids are two papers, whatever else they share.
        first = next((m for m in matches if header.arxiv_id in (None, readings[m].findings.header.arxiv_id)), index)
        papers[first].append(index)
        for mark in marks:
            first_with.setdefault(mark, first)
        for hint in hints:
            if len(namesakes[hint]) < _MOST_NAMESAKES:
                namesakes[hint].append((first, findings))
    return list(papers.values())


def _look_alike(first: Findings, second: Findings) -> bool:
    """For readings with one title or DOI. The less their headers prove, the more their content must."""
    if first.source is second.source is Source.TEI:
        return False  # joining these would take away an IRI that earlier releases gave
    ours, theirs = first.header, second.header
    if is_boilerplate(ours.title) or not titles_agree(ours.title, theirs.title):
        return False
    same_authors = authors_agree(ours.authors, theirs.authors)
    works = _overlap(*({key[:WORK_DIGEST] for key in one.cited} for one in (first, second)), at_least=5)
    names = [{name_key(name.spellings[0]) for name in one.names} for one in (first, second)]
    if title_key(ours.title) != title_key(theirs.title):
        return same_authors is not False and max(works, _overlap(*names, at_least=3)) >= 0.5
    if same_authors is False or (ours.doi and theirs.doi and not same_authors):
        return works >= 0.5
    if is_telling(ours.title):
        return same_authors or max(works, _overlap(*names, at_least=1)) >= 0.3
    return max(works, _overlap(*names, at_least=3 if same_authors else 10)) >= 0.5


def _overlap(first: set[str], second: set[str], *, at_least: int) -> float:
    shared = len(first & second)
    return shared / len(first | second) if shared >= at_least else 0


def _preference(reading: Reading, latest_version: int) -> tuple[bool, int, tuple[int | str, ...]]:
    """A copy that names no version may well be the latest."""
    is_superseded = (reading.findings.header.arxiv_version or latest_version) < latest_version
    return is_superseded, _RICHNESS[reading.findings.source], _standing(reading)


def _standing(reading: Reading) -> tuple[int | str, ...]:
    findings, header = reading.findings, reading.findings.header
    known = not header.arxiv_id, -(header.arxiv_version or 0), reading.is_gone, not header.year
    return *known, -len(findings.names) - len(findings.comparisons), reading.file_name, findings.text_digest


def _identifier(findings: Findings) -> str:
    header = findings.header
    words = [*_words(header.title)[:14], *(_words(header.authors[0])[-1:] if header.authors else [])]
    return header.arxiv_id or header.doi or "-".join(words) or findings.text_digest[:8]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
