"""One node per paper: duplicates found, and an identifier derived from content."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kgbuild.findings import Findings
from kgbuild.names import spelling_key
from kgbuild.paper import Header

_TELLING_TITLE = 4  # words; shorter titles are too often generic


@dataclass(frozen=True)
class Reading:
    """The findings from one input file."""

    file_name: str
    findings: Findings
    is_gone: bool = False  # the file no longer exists


@dataclass(frozen=True)
class PaperNode:
    id: str
    file_name: str
    findings: Findings


def marks_of_identity(header: Header) -> Iterator[tuple[str, ...]]:
    """Readings that share any of these are one paper. A DOI alone is not enough: GROBID often takes a wrong one."""
    if header.arxiv_id:
        yield "arxiv", header.arxiv_id
    if header.doi:
        yield "doi", header.doi, spelling_key(header.title)
    if header.authors and len(header.title.split()) >= _TELLING_TITLE:
        yield "title", spelling_key(header.title), spelling_key(header.authors[0].split()[-1])


def winners(readings: Sequence[Reading]) -> list[int]:
    """For each reading, the index of the one that stands for its paper: the latest version, then the richest."""
    winner_with: dict[tuple[str, ...], int] = {}
    chosen = {}
    for index in sorted(range(len(readings)), key=lambda index: _rank(readings[index])):
        findings = readings[index].findings
        marks = [("text", findings.text_digest), *marks_of_identity(findings.header)]
        own_id = findings.header.arxiv_id
        matches = [winner_with[mark] for mark in marks if mark in winner_with]
        # Two arXiv ids are two papers, whatever else they share.
        chosen[index] = next((m for m in matches if own_id in (None, readings[m].findings.header.arxiv_id)), index)
        for mark in marks:
            winner_with.setdefault(mark, chosen[index])
    return [chosen[index] for index in range(len(readings))]


def paper_nodes(readings: Sequence[Reading]) -> list[PaperNode]:
    """Readings of different papers as nodes, in an order that does not depend on theirs."""
    ids = [_identifier(reading.findings) for reading in readings]
    uses = Counter(ids)
    nodes = [
        PaperNode(f"{plain}-{one.findings.text_digest[:8]}" if uses[plain] > 1 else plain, one.file_name, one.findings)
        for plain, one in zip(ids, readings, strict=True)
    ]
    return sorted(nodes, key=lambda node: node.id)


def _rank(reading: Reading) -> tuple[bool, int, bool, bool, int, str, str]:
    findings, header = reading.findings, reading.findings.header
    standing = not header.arxiv_id, -(header.arxiv_version or 0), reading.is_gone, not header.year
    return *standing, -len(findings.names) - len(findings.comparisons), reading.file_name, findings.text_digest


def _identifier(findings: Findings) -> str:
    header = findings.header
    words = [*_words(header.title)[:14], *(_words(header.authors[0])[-1:] if header.authors else [])]
    return header.arxiv_id or header.doi or "-".join(words) or findings.text_digest[:8]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
