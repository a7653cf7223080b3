"""The first page: cover sheets, the title and the authors."""

import re

from kgbuild.extractors.pdf.layout import Layout, reads_as_prose, word_count
from kgbuild.extractors.pdf.page import Line, Page, Word

ABSTRACT = re.compile(
    r"(?:Abstract|ABSTRACT|A B S T R A C T|a b s t r a c t|Summary|SUMMARY)(?: ?[.:—–-]+ ?| (?=[A-Z])|$)"
)
_COVER = re.compile(
    r"see discussions, stats|to cite this (?:version|article)|terms (?:and|&) conditions of use|citation for (?:the )?published"
    r"|(?:recommended|suggested) citation|take-?down policy|general rights|follow this and additional|citable link"
    r"|this is (?:an?|the) (?:author|accepted|repository|peer)|downloaded from|please cite",
    re.IGNORECASE,
)
_BANNER = re.compile(
    r"^(?:journal of|proceedings of|published|under review|accepted|to appear|preprint|arxiv:|contents lists|available online"
    r"|technical report|(?:research|original|review) (?:article|paper|research)$)|\btransactions on\b|www\.|https?:",
    re.IGNORECASE,
)
_MASTHEAD = re.compile(r"journal homepage|contents lists available", re.IGNORECASE)
_INSTITUTION = re.compile(
    r"univ|institut|depart|dept|school|college|facult|laborator|\blabs?\b|research|cent(?:er|re)\b|academy|scien|technolog"
    r"|engineering|\b(?:inc|ltd|corp|corporation|group|team|member|fellow|anonymous|authors?)\b|intelligence|comput|google|@",
    re.IGNORECASE,
)
_NAME_PART = re.compile(r"[^\W\d_a-z](?:[^\W\d_]|[.'-])*|v[ao]n|de[nrl]?|d[aiou]s?|l[ae]")
_MARKS = re.compile(r"[\d*†‡§¶⋆♯♭♮♦♣♠♥]+")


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


def authors_in(lines: list[Line]) -> tuple[str, ...]:
    """Names in the type of the first one. `lines` lie between the title and the abstract."""
    authors: list[str] = []
    first = None
    for line in lines:
        if first and (line.font != first.font or not line.has_size(first.size)):
            continue
        parts = _parts(line)
        names = [part for part in parts if _is_a_name(part)]
        is_beside_names = first is None or abs(line.baseline - first.baseline) < 2
        is_an_address = any(_INSTITUTION.search(part) for part in parts) or len(names) < len(parts)
        if names and (is_beside_names or not (is_an_address or _is_under_a_name(line, lines, authors, names))):
            first = first or line
            authors += names
    return tuple(dict.fromkeys(authors))


def _is_under_a_name(line: Line, lines: list[Line], authors: list[str], names: list[str]) -> bool:
    """A lone pair of capitalised words directly under other text is more likely a place or a firm."""
    above = [other for other in lines if line.is_under(other, 1.5)]
    return bool(above) and not all(
        any(name in other.text for name in authors) and (len(_parts(other)) > 1 or len(names) > 1) for other in above
    )


def _parts(line: Line) -> list[str]:
    def shown(word: Word, gap: float) -> str:
        is_mark = word.size < 0.85 * line.size and word.baseline < line.baseline - 1
        return "," if is_mark else ", " * (gap > 0.7 * line.size) + word.text

    text = " ".join(map(shown, line.words, [0, *line.gaps]))
    text = re.sub(r"\([^)]*\)|(?:(?:Senior|Student|Life) )?(?:Member|Fellow) ?, IEEE|\S*@\S*", ",", text)
    return [name for part in re.split(r"[,;&·•]|\b(?:and|AND)\b", _MARKS.sub(",", text)) if (name := part.strip())]


def _is_a_name(text: str) -> bool:
    words = text.split()
    if not 2 <= len(words) <= 5 or len(text) > 45 or _INSTITUTION.search(text):
        return False
    return all(len(word) < 22 and _NAME_PART.fullmatch(word) for word in words)
