"""Where the byline ends, and where the abstract begins and ends."""

import re
from itertools import pairwise

from kgbuild.extractors.pdf.flow import Block, paragraphs_of, with_headings
from kgbuild.extractors.pdf.layout import Layout, reads_as_prose
from kgbuild.extractors.pdf.page import Line, commonest_size
from kgbuild.extractors.pdf.title import ABSTRACT

_AFTER_ABSTRACT = re.compile(
    r"key ?words|index terms|ccs concepts|categories and subject|general terms|acm reference format", re.IGNORECASE
)
_LONGEST_ABSTRACT = 45  # lines
_FIRST_HEADING = re.compile(r"(?:[1I]\.? )?introduction|1\.? [A-Z].*", re.IGNORECASE)


def split_opening(
    lines: list[Line], title: list[Line], layout: Layout
) -> tuple[list[Line], list[list[Line]], list[Block]]:
    """The lines of the byline, the paragraphs of the abstract, and all that follows."""
    if not lines:
        return [], [], []
    page = title[0].page if title else lines[0].page
    top = title[-1].baseline if title else 0
    lines = [line for line in lines if line.page != page or line.baseline > top + 1]
    labelled = next((line for line in lines if line.page <= page + 1 and ABSTRACT.match(line.text)), None)
    first = labelled or _first_text(lines, page, layout)
    if first is None:
        return [], [], with_headings(lines, layout)
    above = [line for line in lines if (line.page, line.baseline) < (first.page, first.baseline - 2 * line.size)]
    byline = [line for line in above if not _is_beside(line, first, layout)]
    left_out = {*byline, *_side_bar(first, lines, layout)}
    blocks = with_headings([line for line in lines[lines.index(first) :] if line not in left_out], layout)
    end = _end_of_abstract(blocks, first)
    own = [Block(kept) for block in blocks[:end] if (kept := _before_keywords(block.lines))]
    size = commonest_size([line for block in own for line in block.lines][:5])
    abstract = paragraphs_of([block for block in own if block.lines[0].size > size - 0.5], layout, size)
    keywords = next((index for index, block in enumerate(blocks[end:][:25]) if _is_first_heading(block)), 0)
    byline.sort(key=lambda line: (line.page, round(line.baseline), line.left))
    return byline, abstract, blocks[end + keywords :]


def _end_of_abstract(blocks: list[Block], first: Line) -> int:
    """Where no heading follows soon, the abstract is the first paragraph."""
    end = next((index for index, block in enumerate(blocks) if _ends_abstract(block, index, first)), None)
    if end is None or sum(len(block.lines) for block in blocks[:end]) > _LONGEST_ABSTRACT:
        return 2 if ABSTRACT.fullmatch(first.text) and len(blocks[0].lines) == 1 else 1
    return end


def _side_bar(first: Line, lines: list[Line], layout: Layout) -> list[Line]:
    """Some journals set dates and keywords to the left of a wide abstract."""
    page = sorted((line for line in lines if line.page == first.page), key=lambda line: line.baseline)
    last = first
    for line in page:
        if line.is_under(last, 3 if last is first else layout.spacing + 0.3) and abs(line.left - first.left) < 2:
            last = line
    return [line for line in page if line.right < first.left and first.baseline - 2 < line.baseline < last.baseline]


def _is_beside(line: Line, first: Line, layout: Layout) -> bool:
    """The right column may begin higher than the abstract in the left."""
    return (
        line.column > first.column
        and layout.is_full(line)
        and sum(not word.text[0].islower() for word in line.words) < len(line.words) / 2
    )


def _first_text(lines: list[Line], page: int, layout: Layout) -> Line | None:
    for line, after in pairwise(lines):
        if line.page != page:
            break
        if _FIRST_HEADING.fullmatch(line.text) and line.font != layout.font and line.words[0].size >= line.size:
            return line
        if _is_a_sentence(line) and _is_a_sentence(after) and layout.follows(after, line):
            return line
    return None


def _is_a_sentence(line: Line) -> bool:
    return (
        reads_as_prose(line)
        and 2 * sum(word.text.islower() for word in line.words) > len(line.words)
        and "@" not in line.text
    )


def _is_first_heading(block: Block) -> bool:
    return block.is_heading and bool(_FIRST_HEADING.fullmatch(block.lines[0].text))


def _ends_abstract(block: Block, index: int, first: Line) -> bool:
    if not index:
        return _is_first_heading(block)
    is_its_text = index == 1 and len(first.words) == 1 and len(block.lines[0].words) > 4
    return (block.is_heading and not is_its_text) or bool(_AFTER_ABSTRACT.match(block.lines[0].text))


def _before_keywords(lines: list[Line]) -> list[Line]:
    end = next(
        (index for index, line in enumerate(lines) if _AFTER_ABSTRACT.match(line.text) and line.text[0].isupper()), None
    )
    return [line for line in lines[:end] if not ABSTRACT.fullmatch(line.text)]
