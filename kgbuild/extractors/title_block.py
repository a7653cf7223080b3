"""Title, authors, year and identifiers, from the blocks that stand before a paper's first section."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from kgbuild.extractors.blocks import Block, Role
from kgbuild.extractors.heading_words import is_standard, split_number
from kgbuild.extractors.identifiers import clean_doi, with_arxiv_id
from kgbuild.paper import Header

LONGEST_TITLE = 300  # characters
_LONGEST_IMPRINT = 200
_LONGEST_AUTHOR_LINE = 2000

BANNER = re.compile(
    r"arxiv:|https?:|doi\b|©|copyright\b|preprint\b|proceedings of|journal of|under review|to appear|vol\b"
    r"|(?:published|accepted|submitted) (?:as|at|in|to|for)\b|(?:research|original|review) (?:article|paper|research)$",
    re.IGNORECASE,
)
STAMP = re.compile(r"arXiv: ?\S{9,25} ?\[[\w.-]{2,20}\]")
_DATED = re.compile(
    r"(?:©|\([cC]\)|\bCopyright\b|^Published\b|^Proceedings of\b)\D{0,80}(?:\d{1,2}\D{1,80})?\b((?:19|20)\d\d)\b"
)
_OWN_DOI = re.compile(r"(?:^|doi:? ?|digital object identifier )(?:https?://(?:dx\.)?doi\.org/)?10\.\d{4}", re.I)
_ADDRESS = re.compile(r"(?:\{[^{}]{0,200}\} ?|(?<!\S)[^\s@]{1,64})@\S+")
_BETWEEN_NAMES = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[,;&·•|*∗⋆†‡§¶\d¹²³⁴⁵⁶⁷⁸⁹^]|\b(?:and|AND|[Bb]y)\b")
INSTITUTION = re.compile(
    r"univ|institut|research|department|dept\b|school|college|lab(?:s?\b|orator)|cent(?:er|re)\b|academy|faculty"
    r"|inc\b|corp|ltd\b|hospital|group\b|team\b|science|technolog|engineering|google|microsoft|facebook",
    re.IGNORECASE,
)
_PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "dos", "bin", "al", "el"}


def title_place(blocks: Sequence[Block]) -> int | None:
    """A marked title, else a heading above the text, else a short first paragraph."""
    for place, block in enumerate(blocks):
        if block.role is Role.TITLE:
            return place
    first_line = None
    for place, block in enumerate(blocks):
        if block.role not in (Role.HEADING, Role.PARAGRAPH) or BANNER.match(block.text):
            continue
        is_heading = block.role is Role.HEADING
        if is_standard(block.text) or len(block.text) > LONGEST_TITLE:
            break
        if is_heading:
            return first_line if split_number(block.text)[0] in ("1", "I") or block.level > 2 else place
        if block.text.endswith(".") and len(block.text.split()) > 3 and ", " not in block.text:
            break
        first_line = place if first_line is None else first_line
    return first_line


def printed_header(title: str, author_lines: Sequence[str], imprint: Sequence[str]) -> Header:
    """`imprint` is all that stands before the first section, but for the abstract."""
    short = [line for line in imprint if len(line) <= _LONGEST_IMPRINT]
    years = (int(found[1]) for found in map(_DATED.search, short) if found)
    dois = (clean_doi(line) for line in short if _OWN_DOI.search(line))
    authors = tuple(dict.fromkeys(_names(author_lines)))
    header = Header(title.rstrip(" *∗†‡"), authors, next(years, None), doi=next(filter(None, dois), None))
    return with_arxiv_id(header, next((found[0] for found in map(STAMP.search, short) if found), ""))


def _names(lines: Sequence[str]) -> Iterator[str]:
    """What follows an institution is its address, up to the next e-mail address."""
    text = ", ".join(line for line in lines if len(line) <= _LONGEST_AUTHOR_LINE and not BANNER.match(line))
    for stretch in _ADDRESS.split(text):
        for place, piece in enumerate(filter(str.strip, _BETWEEN_NAMES.split(stretch))):
            words = piece.split()
            name = list(takewhile(lambda word: not _is_institution(word, piece), words))  # noqa: B023
            at_institution = len(name) < len(words)
            if (
                at_institution
                and INSTITUTION.match(words[len(name)])
                and words[len(name) + 1 : len(name) + 2] != ["of"]
            ):
                name = [] if place else name[:-1]  # "Stanford" belongs to "University"
            if _is_name(name):
                yield " ".join(name)
            elif len(words) > 1 and not at_institution:
                break
            if at_institution:
                break


def _is_institution(word: str, piece: str) -> bool:
    return bool(INSTITUTION.match(word)) or (
        len(word) > 2 and word.isalpha() and word.isupper() and not piece.isupper()
    )


def _is_name(words: Sequence[str]) -> bool:
    full = [word for word in words if word not in _PARTICLES and not word.endswith(".")]
    well_formed = all(word in _PARTICLES or (word[0].isupper() and re.fullmatch(r"[\w.'’-]+", word)) for word in words)
    return well_formed and 2 <= len(words) <= 5 and 1 <= len(full) <= 3
