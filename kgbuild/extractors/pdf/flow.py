"""Lines in reading order to headings, paragraphs and footnotes, without formulas and the text inside figures."""

import re
from dataclasses import dataclass

from kgbuild.extractors.pdf.headings import continues_heading, is_heading, is_numbered_heading
from kgbuild.extractors.pdf.layout import Layout, is_gapped, reads_as_prose, word_count
from kgbuild.extractors.pdf.page import Line

_SENTENCE_END = re.compile(r"[.!?:][\"')\]]*(?: \d{1,2})?$")
_ITEM = re.compile(r"[•◦▪–*·] |\(?\d{1,2}[.)] ")
_EQUATION_NUMBER = re.compile(r"\(\d{1,3}[a-z]?\)")
_IMPRINT = re.compile(r"^Proceedings of|©|[Cc]opyright|Permission to|Creative Commons|Manuscript received|\bISBN\b")
_NOTE_MARK = re.compile(r"\d{1,2}|[*†‡§¶⋆?]+")


@dataclass
class Block:
    lines: list[Line]
    is_heading: bool = False


def with_headings(lines: list[Line], layout: Layout) -> list[Block]:
    """Headings, and between them runs of lines that stand close together."""
    blocks: list[Block] = []
    families = {_family(line) for line in lines if is_numbered_heading(line, layout) or layout.is_full(line)}
    for line, before in zip(lines, [None, *lines], strict=False):
        after_heading = bool(blocks) and blocks[-1].is_heading
        if before and after_heading and len(blocks[-1].lines) < 3 and continues_heading(line, before, layout):
            blocks[-1].lines.append(line)
        elif is_heading(line, None if after_heading else before, layout) and (
            _family(line) in families or line.text.lower().startswith(("references", "appendix", "abstract"))
        ):
            blocks.append(Block([line], is_heading=True))
        elif before and not after_heading and layout.follows(line, before):
            blocks[-1].lines.append(line)
        else:
            blocks.append(Block([line]))
    return blocks


def _family(line: Line) -> str:
    """The labels inside a figure are seldom in a typeface that the paper itself uses."""
    return line.font.name[:2] if line.font.name.startswith(("CM", "SF", "LM")) else line.font.name[:7]


def take_footnotes(lines: list[Line], layout: Layout) -> tuple[list[Line], list[list[Line]]]:
    """Of one page's lines in reading order: the others, and the notes at the foot of each column."""
    notes: list[list[Line]] = []
    for column in (0, 1):
        own = [line for line in lines if line.column == column]
        start = len(own)
        while start and own[start - 1].size < 0.95 * layout.size:
            start -= 1
        first = next((index for index in range(start, len(own)) if _opens_a_note(own[index])), len(own))
        for line in own[first:]:
            if _opens_a_note(line):
                notes.append([])
            notes[-1].append(line)
    taken = {line for note in notes for line in note}
    return [line for line in lines if line not in taken], notes


def _opens_a_note(line: Line) -> bool:
    mark = line.words[0]
    is_raised = mark.baseline < line.baseline - 0.15 * line.size
    return bool(_NOTE_MARK.fullmatch(mark.text)) and is_raised and len(line.words) > 1 and not is_gapped(line)


def paragraphs_of(blocks: list[Block], layout: Layout, size: float | None = None) -> list[list[Line]]:
    """A paragraph goes on across columns, pages, floats and formulas until a sentence and its line end."""
    size = size or layout.size
    paragraphs: list[list[Line]] = []
    open_ones: dict[bool, list[Line]] = {}  # small print between two lines does not break their paragraph
    for block in blocks:
        is_main = block.lines[0].has_size(size)
        if is_main:
            open_ones.pop(False, None)
        elif _IMPRINT.search(" ".join(line.text for line in block.lines)):
            continue
        for line in _running_text(block.lines, layout, size):
            if is_main not in open_ones or _opens_a_paragraph(line, open_ones[is_main], layout):
                open_ones[is_main] = []
                paragraphs.append(open_ones[is_main])
            open_ones[is_main].append(line)
    return paragraphs


def _running_text(lines: list[Line], layout: Layout, size: float) -> list[Line]:
    first = lines[0]
    if not first.has_size(size):
        whole = [line for line in lines if line.width > 0.7 * layout.width and reads_as_prose(line)]
        if first.size < 0.78 * size or len(whole) < max(2, len(lines) / 2):
            return []
    is_prose = any(reads_as_prose(line) and line.width > 0.35 * layout.width for line in lines)
    if not is_prose and not (first.has_size(size) and first.font == layout.font and _is_a_remnant(first)):
        return []
    return [line for line in lines if not _is_displayed(line, layout)]


def _is_a_remnant(line: Line) -> bool:
    """The few words that end a sentence on a new page, or lead to a formula."""
    return 2 * word_count(line) >= len(line.words) and (line.text[-1] in ".:" or bool(_ITEM.match(line.text)))


def _is_displayed(line: Line, layout: Layout) -> bool:
    if is_gapped(line):
        return bool(_EQUATION_NUMBER.fullmatch(line.words[-1].text)) or 2 * word_count(line) < len(line.words)
    if line.width > 0.9 * layout.width or not any(word.font.mathematical for word in line.words):
        return False
    return 6 * word_count(line) < len(line.words) and "=" in line.text


def _opens_a_paragraph(line: Line, paragraph: list[Line], layout: Layout) -> bool:
    before = paragraph[-1]
    is_close = layout.follows(line, before)
    if not _SENTENCE_END.search(before.text):
        is_short = before.width < 0.8 * layout.width and not is_close
        return (bool(_ITEM.match(line.text)) and (line.text[0] == "•" or before.width < 0.9 * layout.width)) or (
            is_short and line.text[0].isupper()
        )
    if is_close:
        return line.left > before.left + 0.6 * line.size or before.right < line.right - 2 * line.size
    return not line.text[0].islower()
