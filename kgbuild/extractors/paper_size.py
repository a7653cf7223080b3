"""Limits on what one paper holds, far above any real one. They bound the time that reading takes."""

import re

from kgbuild.errors import PaperError
from kgbuild.extractors.xml import Element

LONGEST_TEXT = 5_000_000  # characters
MOST_PARTS = 100_000  # paragraphs, headings and table rows
MOST_REFERENCES = 10_000
MOST_MARKS_IN_A_PARAGRAPH = 3_000

_MAYBE_A_MARK = re.compile(r"\[ ?\d|[^\W\d]\.?,? ?[(\[]?(?:19|20)\d\d")


def refuse_past(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise PaperError(f"more than the limit of {limit:,} {what}")


def check_size(tei: Element) -> None:
    refuse_past(LONGEST_TEXT, sum(len(piece.strip()) for piece in tei.itertext()), "characters of text")
    refuse_past(MOST_PARTS, sum(1 for _ in tei.iter("p", "head", "row")), "paragraphs, headings and table rows")
    refuse_past(MOST_REFERENCES, sum(1 for _ in tei.iter("biblStruct")) - 1, "references")
    for block in tei.iter("p", "list", "note", "figDesc", "abstract"):
        text = "".join(map(str, block.itertext()))
        if len(text) > MOST_MARKS_IN_A_PARAGRAPH:
            marks = max(len(_MAYBE_A_MARK.findall(text)), len(block.findall(".//ref")))
            refuse_past(MOST_MARKS_IN_A_PARAGRAPH, marks, "citation marks in one paragraph")
