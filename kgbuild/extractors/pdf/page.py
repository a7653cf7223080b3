"""Words, lines and pages. Lengths are in points, and y runs down the page."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple


class Font(NamedTuple):
    name: str
    bold: bool
    italic: bool
    mathematical: bool


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: Font


class Line:
    """Words on one baseline. Its size, baseline and font are those of most of its letters."""

    def __init__(self, words: list[Word], page: int) -> None:
        self.words = words
        self.page = page
        self.text = " ".join([word.text for word in words])
        self.left, self.right = words[0].left, words[-1].right
        letters: dict[tuple[float, float, Font], int] = {}
        for word in words:
            letters[word[3:]] = letters.get(word[3:], 0) + len(word.text)
        self.baseline, self.size, self.font = max(letters, key=letters.__getitem__)
        self.gaps = [after.left - before.right for before, after in pairwise(words)]
        self.column = 0  # 1 for the right of two

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right

    def is_under(self, other: "Line", sizes: float) -> bool:
        """Whether this line is below the other, by at most so many times the font's size."""
        drop = self.baseline - other.baseline
        return self.page == other.page and 0.5 * self.size < drop <= sizes * self.size and self.overlaps(other)

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) <= 0.06 * size


@dataclass
class Page:
    width: float
    height: float
    lines: list[Line]  # in the order of drawing
    sideways_text: str


def commonest_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def looks_like_a_slide(page: Page) -> bool:
    return page.width > page.height and commonest_size(page.lines) > 13
