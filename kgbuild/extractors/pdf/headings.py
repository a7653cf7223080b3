"""Section headings, told by their type, their number and the space around them."""

import re

from kgbuild.extractors.pdf.layout import Layout
from kgbuild.extractors.pdf.page import Line

_NUMBERED = re.compile(r"(?P<number>(?:[1-9]\d?|[A-H])(?:\.\d{1,2}){0,3}\.?|[IVX]{1,5}\.) (?P<name>[\"(]?[^\W_].*)")
_CLASSIC = re.compile(
    r"abstract|introduction|related works?|conclusions?|acknowledge?ments?|references|bibliography|appendi(?:x|ces)",
    re.IGNORECASE,
)
_NO_HEADING = re.compile(
    r"(?:algorithm|theorem|lemma|definition|proposition|corollary|proof|input|output)\b(?: \d|[:.]|$)", re.I
)
_LETTERS = re.compile(r"[^\W\d_]{3}")


def number_and_name(text: str) -> tuple[str, str]:
    """A Roman number or a letter stays in the name, as in GROBID's headings."""
    found = _NUMBERED.fullmatch(text)
    return (found["number"], found["name"]) if found and text[0].isdigit() else ("", text)


def is_numbered_heading(line: Line, layout: Layout) -> bool:
    found = _NUMBERED.fullmatch(line.text)
    if not found or (found["name"][0].islower() and "." not in found["number"]) or not _could_be_one(line, layout):
        return False
    if _is_prominent(line, layout):
        return True
    is_styled = found["name"].isupper() or all(word.font.italic or word.font.mathematical for word in line.words[1:])
    return is_styled and (len(found["number"]) > 1 or line.gaps[0] > 0.7 * line.size)


def is_heading(line: Line, before: Line | None, layout: Layout) -> bool:
    if _CLASSIC.fullmatch(line.text.rstrip(":.")) and line.text[0].isupper() and line.size > 0.75 * layout.size:
        return True
    if before and line.is_under(before, layout.spacing + 0.1) and line.has_size(before.size) and not before.font.bold:
        return False
    if is_numbered_heading(line, layout):
        return True
    if not _could_be_one(line, layout) or not line.text[0].isupper() or line.text[-1] in ".,;":
        return False
    is_sized = line.size > 1.08 * layout.size or (line.has_size(layout.size) and line.width < 0.9 * layout.width)
    return is_sized and _is_prominent(line, layout)


def continues_heading(line: Line, before: Line, layout: Layout) -> bool:
    alike = line.font == before.font and line.text.isupper() == before.text.isupper()
    is_styled = (
        line.text.isupper() or all(word.font != layout.font for word in line.words) or line.size > layout.size + 1
    )
    close = line.is_under(before, 1.45) and (line.has_size(before.size) or line.text.isupper())
    return alike and is_styled and close and before.width > 0.55 * layout.width and not _NUMBERED.fullmatch(line.text)


def _could_be_one(line: Line, layout: Layout) -> bool:
    return (
        len(line.words) <= 16
        and max(word.size for word in line.words) > 0.88 * layout.size
        and all(gap < 1.1 * line.size for gap in line.gaps[1:])
        and all(gap < 3 * line.size for gap in line.gaps[:1])
        and not line.font.mathematical
        and bool(_LETTERS.search(line.text))
        and not _NO_HEADING.match(line.text)
    )


def _is_prominent(line: Line, layout: Layout) -> bool:
    words = [word for word in line.words if not word.font.mathematical and _LETTERS.search(word.text)]
    if not words:
        return False
    if all(word.font.bold for word in words) and not layout.font.bold:
        return True
    return all(word.size > 1.12 * layout.size for word in words)
