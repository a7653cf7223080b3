"""Running heads, page numbers and line numbers."""

import re
from collections import Counter

from kgbuild.extractors.pdf.page import Line, Page

_NOT_LETTERS = re.compile(r"[\W\d_]+")
_PAGE_NUMBER = re.compile(r"(?:page |- ?)?\d{1,5}(?: ?-| of \d+)?", re.IGNORECASE)
_FEWEST_LINE_NUMBERS = 15


def drop_running_heads(pages: list[Page]) -> None:
    for page in pages:
        _drop_line_numbers(page)
    edges = [_at_the_edges(page) for page in pages]
    seen = Counter(key for lines in edges for key in {_key(line) for line in lines})
    for page, lines in zip(pages, edges, strict=True):
        dropped = {line for line in lines if _PAGE_NUMBER.fullmatch(line.text) or _repeats(line, seen, len(pages))}
        page.lines = [line for line in page.lines if line not in dropped]


def _key(line: Line) -> tuple[str, int]:
    return _NOT_LETTERS.sub("", line.text), round(line.baseline / 4)


def _repeats(line: Line, seen: Counter[tuple[str, int]], pages: int) -> bool:
    letters, height = _key(line)
    count = sum(seen[letters, height + shift] for shift in (-1, 0, 1))
    return len(letters) > 3 and count >= (2 if pages < 7 else 3) and not letters.lower().startswith(("table", "fig"))


def _at_the_edges(page: Page) -> list[Line]:
    if not page.lines:
        return []
    top, bottom = min(line.baseline for line in page.lines), max(line.baseline for line in page.lines)
    return [
        line
        for line in page.lines
        if line.baseline < min(top + 12, 0.2 * page.height) or line.baseline > max(bottom - 12, 0.8 * page.height)
    ]


def _drop_line_numbers(page: Page) -> None:
    """Manuscripts under review count their lines in the margin."""
    prose = [word for line in page.lines if len(line.words) > 5 for word in line.words if not word.text.isdigit()]
    if not prose:
        return
    left, right = min(word.left for word in prose), max(word.right for word in prose)
    outermost = {word for line in page.lines for word in (line.words[0], line.words[-1]) if word.text.isdigit()}
    numbers = {word for word in outermost if word.right < left - 2 or word.left > right + 2}
    if len(numbers) >= _FEWEST_LINE_NUMBERS:
        kept = [([word for word in line.words if word not in numbers], line.page) for line in page.lines]
        page.lines = [Line(words, index) for words, index in kept if words]
