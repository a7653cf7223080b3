"""The title, and the cover sheets that hide it."""

import re

from kgbuild.extractors.pdf.layout import Layout, reads_as_prose, word_count
from kgbuild.extractors.pdf.page import Line, Page

ABSTRACT = re.compile(
    r"(?:Abstract|ABSTRACT|A B S T R A C T|a b s t r a c t|Summary|SUMMARY)(?: ?[.:—–-]+ ?| (?=[A-Z])|$)"
)
_COVER = re.compile(
    r"see discussions, stats|to cite this (?:version|article)|terms (?:and|&) conditions of use"
    r"|citation for (?:the )?published"
    r"|(?:recommended|suggested) citation|take-?down policy|general rights"
    r"|follow this and additional|citable link"
    r"|this is (?:an?|the) (?:author|accepted|repository|peer)|downloaded from|please cite",
    re.IGNORECASE,
)
_BANNER = re.compile(
    r"^(?:journal of|proceedings of|published|under review|accepted|to appear|preprint|arxiv:|contents lists"
    r"|available online"
    r"|technical report|(?:research|original|review) (?:article|paper|research)$)|\btransactions on\b|www\.|https?:",
    re.IGNORECASE,
)
_MASTHEAD = re.compile(r"journal homepage|contents lists available", re.IGNORECASE)


def is_cover_sheet(page: Page, following: Page) -> bool:
    """A repository's page, in front of one that opens with a title of its own."""
    text = " ".join(line.text for line in page.lines)
    if not _COVER.search(text) or any(re.fullmatch(r"(?i)[1I]?\.? ?introduction", line.text) for line in page.lines):
        return False
    return bool(following.lines) and sum(len(line.text) for line in page.lines if reads_as_prose(line)) < 2200


def title_lines(page: Page, layout: Layout) -> list[Line]:
    """The largest type in the page's upper part, with the lines that continue it."""
    lines = sorted(page.lines, key=lambda line: line.baseline)
    masthead = max((line.baseline for line in lines[:8] if _MASTHEAD.search(line.text)), default=0)
    abstract = min((line.baseline for line in lines if ABSTRACT.match(line.text)), default=page.height)
    upper = [line for line in lines if masthead < line.baseline < min(abstract, 0.6 * page.height)]
    candidates = [line for line in upper if _could_open_a_title(line)]
    if not candidates:
        return []
    largest = max(map(_height, candidates))
    if largest < 1.05 * layout.size:
        candidates = [line for line in candidates if line.font.bold] or candidates
        largest = _height(candidates[0])
    title = [next(line for line in candidates if _height(line) > 0.95 * largest)]
    for line in upper[upper.index(title[0]) + 1 :]:
        last = title[-1]
        is_alike = abs(_height(line) - largest) < 0.06 * largest and line.font.bold == last.font.bold
        is_small_capitals = line.text.isupper() and last.text.isupper() and 0.75 * largest < _height(line) < largest
        is_subtitle = last.text.endswith(":") and _height(line) > 1.15 * layout.size
        if line.baseline - last.baseline > 2 * largest or len(title) == 5:
            break
        if is_alike or is_small_capitals or is_subtitle:
            title.append(line)
    return title


def _height(line: Line) -> float:
    """That of the capitals, where the others are small capitals."""
    return max(word.size for word in line.words) if line.text.isupper() else line.size


def _could_open_a_title(line: Line) -> bool:
    return (
        sum(map(str.isalpha, line.text)) > 2
        and not _BANNER.search(line.text)
        and (word_count(line) > 0 or len(line.text) > 4)
    )


def without_note_marks(line: Line) -> Line:
    words = [word for word in line.words if not (re.fullmatch(r"[*†‡§⋆✩☆?]+", word.text) and word.size < line.size)]
    return Line(words or line.words, line.page)
