"""The reference list, cut into entries."""

import re
from itertools import pairwise

from kgbuild.extractors.pdf.flow import Block
from kgbuild.extractors.pdf.layout import Layout
from kgbuild.extractors.pdf.page import Line, commonest_size

_HEADING = re.compile(
    r"(?:[\dIVX]+\.? )?(?:(?:bibliographical )?references?(?: and notes| cited)?|bibliography"
    r"|(?:literature|works) cited)[.:]?",
    re.IGNORECASE,
)
_LABELS = (re.compile(r"\[ ?(\d{1,3}) ?\]"), re.compile(r"\(?(\d{1,3})[.)]? (?=\D)"))
_YEAR = re.compile(r"\b(?:19|20)\d\d")
_MOST_SKIPPED = 3  # numbers in a row that may be missing from a list


def take_references(blocks: list[Block], layout: Layout) -> tuple[list[Block], list[list[Line]], list[Block]]:
    """What comes before the list, the lines of each entry, and what comes after. The n-th entry bears number n."""
    for start in _starts(blocks):
        first, *rest = blocks[start:]
        rest.insert(0, Block(first.lines[1:] if _HEADING.fullmatch(first.lines[0].text) else first.lines))
        size = commonest_size([line for block in rest[:40] for line in block.lines][:15])
        end = _end(rest, size, layout)
        lines = [line for block in rest[:end] for line in block.lines if abs(line.size - size) < 0.12 * size]
        entries = _numbered(lines, layout) or _unnumbered(lines, layout)
        if 2 * sum(any(_YEAR.search(line.text) for line in entry) for entry in entries) >= max(1, len(entries)):
            return blocks[:start], entries, [block for block in rest[end:] if block.lines]
    return blocks, [], []


def _starts(blocks: list[Block]) -> list[int]:
    """Some journals print no heading over the list."""
    headed = [index for index, block in enumerate(blocks) if _HEADING.fullmatch(block.lines[0].text)]
    bare = [index for index, block in enumerate(blocks) if re.match(r"\[1\] |1\. \w+,? [A-Z]\b", block.lines[0].text)]
    return headed or [index for index in bare[-1:] if index > len(blocks) / 2]


def _end(blocks: list[Block], size: float, layout: Layout) -> int:
    for index, block in enumerate(blocks):
        is_larger = sum(line.size > 1.06 * size and layout.is_full(line) for line in block.lines) > 2
        if index > 1 and (block.is_heading or is_larger):
            return index
    return len(blocks)


def _numbered(lines: list[Line], layout: Layout) -> list[list[Line]]:
    label = next(
        (label for label in _LABELS for line in lines[:3] if (one := label.match(line.text)) and one[1] == "1"), None
    )
    entries: list[list[Line]] = []
    for line in lines if label else []:
        found = label and label.match(line.text)
        if found and 0 < int(found[1]) - len(entries) <= _MOST_SKIPPED:
            entries += [[] for _ in range(int(found[1]) - len(entries))]
        if entries and (not entries[-1] or _goes_on(line, entries[-1], layout)):
            entries[-1].append(line)
    return entries


def _goes_on(line: Line, entry: list[Line], layout: Layout) -> bool:
    last = entry[-1]
    in_next_column = line.page != last.page or line.column != last.column
    return len(entry) < 15 and (in_next_column or line.baseline - last.baseline < (layout.spacing + 0.6) * line.size)


def _unnumbered(lines: list[Line], layout: Layout) -> list[list[Line]]:
    """Entries hang out to the left, or else stand apart."""
    margins: dict[tuple[int, int], float] = {}
    for line in lines:
        margins[line.page, line.column] = min(line.left, margins.get((line.page, line.column), line.left))
    indented = {line for line in lines if line.left > margins[line.page, line.column] + 0.4 * line.size}
    hanging = len(indented) > 0.2 * len(lines)
    drops = sorted(low.baseline - high.baseline for high, low in pairwise(lines) if low.is_under(high, 3))
    usual = drops[len(drops) // 5] if drops else 0
    entries = [lines[:1]] if lines else []
    for before, line in pairwise(lines):
        if hanging:
            opens = (line not in indented) == (lines[0] not in indented)
        else:
            has_ended = before.text.endswith(".") and before.width < 0.9 * layout.width
            opens = line.baseline - before.baseline > usual + 1 or (has_ended and not line.text[0].islower())
        if opens:
            entries.append([line])
        elif _goes_on(line, entries[-1], layout):
            entries[-1].append(line)
    return entries
