"""Sentence boundaries in scientific prose."""

import re
from collections.abc import Iterator, Sequence

Span = tuple[int, int]

_BOUNDARY = re.compile(r"""[.!?]["'”’)]* (?=["'“‘(\[•]?[^\W_]|•)| (?=• )""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:al|e\.? ?g|i\.? ?e|vs?|v\.s|cf|c\.f|figs?|eqs?|eqn|secs?|sect|tab|alg|refs?|resp|approx|no|dr|prof"
    r"|w\.r\.t|a\.k\.a|i\.i\.d|s\.t|viz|incl)|^\d{1,2})$",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"(?:^|[,;.] |\()[A-Z]$")
_LONGEST = 1000  # characters; beyond this it is a list or a table that ran into the text


def sentence_spans(text: str, unbreakable: Sequence[Span] = ()) -> Iterator[Span]:
    """Split text whose white space is single blanks, never inside an unbreakable span."""
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        end = boundary.end() - 1
        before = text[max(start, boundary.start() - 12) : boundary.start()]
        next_word = text[end + 1 : end + 30].split(" ", 1)[0]
        if _ABBREVIATION.search(before) or _INITIAL.search(before) or next_word.islower():
            continue
        if any(low < end < high for low, high in unbreakable):
            continue
        yield from _bounded(text, start, end)
        start = end + 1
    yield from _bounded(text, start, len(text))


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > _LONGEST:
        blank = text.rfind(" ", start + 1, start + _LONGEST)
        cut = blank if blank > 0 else start + _LONGEST
        yield start, cut
        start = cut + (blank > 0)
    if end > start:
        yield start, end
