"""The blocks under "References" to a list in which the n-th entry is the one printed as [n]."""

import re
from collections.abc import Sequence

from kgbuild.extractors.blocks import Block
from kgbuild.extractors.paper_size import MOST_REFERENCES, refuse_past
from kgbuild.extractors.printed_reference import printed_reference
from kgbuild.paper import Reference

ENTRY_NUMBER = re.compile(r"(?:\d{1,3}\. )?\[(\d{1,3})\] ?|(\d{1,3})[.)] ")
_LONGEST_ENTRY = 3000  # characters that are looked at
_FUSED = re.compile(r" (?=\[\d{1,3}\] [A-Z])")


def listed_references(blocks: Sequence[Block]) -> list[Reference]:
    """Converters cut entries in two, fuse them, swap them and lose some."""
    texts = [text for block in blocks for text in _FUSED.split(block.text)]
    refuse_past(MOST_REFERENCES, len(texts), "references")
    labels = [ENTRY_NUMBER.match(text) for text in texts]
    numbers = [int(label[1] or label[2]) for label in labels if label]
    entries: dict[int, str] = {}
    # Markdown lets every item of a list be "1.".
    by_number = 3 * len(set(numbers)) > len(texts) and numbers.count(1) <= 2
    current = 0
    for text, label in zip(texts, labels, strict=True):
        if by_number and label:
            current = int(label[1] or label[2])
            current = -1 if current in entries else current  # a second list does not replace the first
        elif not by_number and (label or not current or not _continues(entries[current], text)):
            current += 1
        entries[current] = f"{entries.get(current, '')} {text[label.end() if label else 0 :]}"[:_LONGEST_ENTRY].strip()
    listed = (entries.get(number) for number in range(1, max(entries, default=0) + 1))
    return [printed_reference(text) if text else Reference("", (), None) for text in listed]


def _continues(entry: str, text: str) -> bool:
    return entry.endswith((",", "-", " and", " In")) or (text[0].islower() and not entry.endswith("."))
