"""A document as a flat run of blocks: what Docling, Markdown and plain text have in common."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import Enum, auto

from kgbuild.extractors.tables import RawRow

CAPTION_LABEL = re.compile(
    r"(?i:(?P<table>tab(?:le|\.))|fig(?:ure|\.)?) ?(?:[A-Z]?\.?\d{1,3}(?:\.\d{1,2})?|[IVX]{1,6}\b)"
    r"(?: ?[:|—–]|\.(?!\d)| (?=[A-Z])|$) ?"
)
CITED_KEYS = re.compile(r"(\[-?@[^\[\]]{1,300}\])")  # pandoc's citation marks
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xad": "", "\u200b": ""})


class Role(Enum):
    TITLE = auto()
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    TABLE = auto()  # its text is its caption, where the format ties the two
    TABLE_CAPTION = auto()
    FIGURE_CAPTION = auto()
    FOOTNOTE = auto()
    MARGIN = auto()  # running heads and stamps


@dataclass
class Block:
    role: Role
    text: str = ""
    level: int = 0  # of a heading
    rows: list[RawRow] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.text = tidy(self.text)


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_LIGATURES).split())


def prose_or_caption(text: str, otherwise: Role = Role.PARAGRAPH) -> Block:
    block = Block(otherwise, text)
    if label := CAPTION_LABEL.match(block.text):
        block.role = Role.TABLE_CAPTION if label["table"] else Role.FIGURE_CAPTION
    return block
