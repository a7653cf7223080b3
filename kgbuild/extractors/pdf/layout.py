"""How a paper's running text is set, and which lines belong to it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from statistics import median

from kgbuild.extractors.pdf.page import Font, Line, Page, commonest_size

_WORD = re.compile(r"[(\[\"']*[^\W\d_]{2,}(?:[-'/][^\W_]+)*[-.,;:?!)\]\"']*")
_NUMBER = re.compile(r"[-+−(]?\d[\d.,]*[%)]?")
_remembered = lru_cache(maxsize=4096)  # several stages ask about each line


@dataclass(frozen=True)
class Layout:
    size: float
    font: Font
    spacing: float  # from baseline to baseline, in font sizes
    width: float  # of a column

    @classmethod
    def of(cls, pages: list[Page]) -> "Layout":
        """Judged by the first pages, since references and appendices may outweigh the rest."""
        every = [line for page in pages for line in page.lines]
        lines = [line for line in every if reads_as_prose(line)][:400] or every
        size = commonest_size(lines)
        lines = [line for line in lines if line.has_size(size)]
        drops = [(low.baseline - high.baseline) / size for high, low in pairwise(lines) if low.is_under(high, 2.6)]
        font = Counter(line.font for line in lines).most_common(1)[0][0]
        return cls(size, font, median(drops or [1.2]), median(line.width for line in lines))

    def follows(self, line: Line, before: Line) -> bool:
        """Whether the line comes directly under the other, as within a paragraph."""
        return line.is_under(before, self.spacing + 0.2) and line.has_size(before.size)

    def is_full(self, line: Line) -> bool:
        """Whether this is a whole line of running text."""
        return line.has_size(self.size) and line.width > 0.85 * self.width and reads_as_prose(line)


@_remembered
def word_count(line: Line) -> int:
    """Of the words made of letters, outside formulas."""
    return sum(1 for word in line.words if not word.font.mathematical and _WORD.fullmatch(word.text))


@_remembered
def is_gapped(line: Line) -> bool:
    """Whether the line falls into cells. A justified line has wide gaps too, but all alike."""
    if not line.gaps or max(line.gaps) < 0.7 * line.size:
        return False
    usual = max(1.8 * min(median(line.gaps), 0.55 * line.size), 0.7 * line.size)
    spaced = zip(line.words, line.gaps, line.words[1:], strict=False)
    set_off = [word for before, gap, word in spaced if gap > usual and before.text[-1] not in ".:?"]
    return len(set_off) > 1 or max(line.gaps) > 1.6 * line.size or any(_NUMBER.fullmatch(word.text) for word in set_off)


def score_count(line: Line) -> int:
    return sum(1 for word in line.words if _NUMBER.fullmatch(word.text))


@_remembered
def reads_as_prose(line: Line) -> bool:
    if len(line.words) < 4 or is_gapped(line):
        return False
    words = word_count(line)
    return words >= 3 and words > score_count(line)
