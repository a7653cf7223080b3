"""Blocks to a draft: which are the title, the abstract, the sections and the reference list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from kgbuild.extractors import heading_words as words
from kgbuild.extractors.blocks import CAPTION_LABEL, CITED_KEYS, Block, Role
from kgbuild.extractors.draft import Cite, Draft, Section, Table, Text
from kgbuild.extractors.paper_size import MOST_PARTS, refuse_past
from kgbuild.extractors.reference_entries import listed_references
from kgbuild.extractors.title_block import STAMP, printed_header, title_place
from kgbuild.paper import Source

# Characters. Past these, the next heading was missed and the text is the body's.
_LONGEST_ABSTRACT = 3500
_LONGEST_ASIDE = 2500

_RUN_IN = re.compile(
    r"(Abstract|ABSTRACT|Key ?[wW]ords|KEYWORDS|Index Terms|Acknowledge?ments?)(?: ?[.:—–-]{1,3} ?| (?=[A-Z]))(?=\S)"
)
_APPENDIX_LETTER = re.compile(r"([A-H]) (?=[A-Z])")


@dataclass
class _Stretch:
    """A heading and the text up to the next."""

    heading: str = ""
    number: str = ""
    level: int = 0
    blocks: list[Block] = field(default_factory=list)


def outlined(blocks: Sequence[Block], source: Source) -> Draft:
    refuse_past(MOST_PARTS, len(blocks), "paragraphs, headings and tables")
    draft = Draft(source, tables=list(_tables(blocks)))
    draft.figure_captions = [_caption(one.text)[1] for one in blocks if one.role is Role.FIGURE_CAPTION]
    draft.footnotes = [_marked(one.text) for one in blocks if one.role is Role.FOOTNOTE]
    margins = [one.text for one in blocks if one.role is Role.MARGIN or STAMP.match(one.text)]
    flowing = (Role.TITLE, Role.HEADING, Role.PARAGRAPH, Role.ITEM)
    text = [
        part for one in blocks if one.text and one.role in flowing and not STAMP.match(one.text) for part in _split(one)
    ]
    place = title_place(text)
    title, banners, rest = ("", [], text) if place is None else (text[place].text, text[:place], text[place + 1 :])
    opening, *stretches = _stretches([one for one in rest if one.text.rstrip(".") != title.rstrip(".")])

    has_abstract = any(words.ABSTRACT.match(one.heading) for one in stretches[:10])
    # Converters take bold author names for headings.
    while has_abstract and not stretches[0].number and not words.is_standard(stretches[0].heading):
        first = stretches.pop(0)
        opening.blocks += [Block(Role.PARAGRAPH, first.heading), *first.blocks]
    byline = list(takewhile(lambda one: not _is_prose(one.text), opening.blocks)) if title else []
    front = takewhile(lambda one: words.ABSTRACT.match(one.heading) or words.NO_CONTENT.match(one.heading), stretches)
    imprint = [*banners, *byline, *(block for one in front for block in one.blocks)]
    draft.header = printed_header(title, [one.text for one in byline], [*margins, *(one.text for one in imprint)])

    opening.blocks = opening.blocks[len(byline) :]
    if not has_abstract and byline and len(opening.blocks) == 1 and stretches:
        opening.heading = "Abstract"
    _add_text(draft, [opening, *stretches])
    return draft


def _split(block: Block) -> Iterator[Block]:
    """ "Abstract. We show" is a heading and a paragraph."""
    if block.role is Role.PARAGRAPH and (found := _RUN_IN.match(block.text)):
        yield Block(Role.HEADING, found[1])
        yield Block(Role.PARAGRAPH, block.text[found.end() :])
    else:
        yield block


def _is_prose(text: str) -> bool:
    small = sum(word.islower() and word.isalpha() and word not in ("and", "of") for word in text.split())
    return small >= (2 if text.endswith(".") else 4) and small > text.count(" ") / 3


def _stretches(blocks: Sequence[Block]) -> list[_Stretch]:
    stretches = [_Stretch()]
    for block in blocks:
        if block.role in (Role.HEADING, Role.TITLE):
            number, heading = words.split_number(block.text)
            stretches.append(_Stretch(heading, number, block.level))
        else:
            stretches[-1].blocks.append(block)
    return stretches


def _add_text(draft: Draft, stretches: list[_Stretch]) -> None:
    entries: list[Block] = []
    appendix = False
    _number_by_level([one for one in stretches if one.level and not words.ABSTRACT.match(one.heading)])
    for stretch in stretches:
        heading, number, blocks = stretch.heading, stretch.number, stretch.blocks
        if words.REFERENCES.match(heading):
            entries += blocks
            appendix = appendix or bool(blocks)
            continue
        if words.ABSTRACT.match(heading) and not draft.abstract:
            count = max(1, _fitting(blocks, _LONGEST_ABSTRACT))
            draft.abstract, heading, number, blocks = _paragraphs(blocks[:count]), "", "", blocks[count:]
        elif words.NO_CONTENT.match(heading):
            heading, number, blocks = "", "", blocks[_fitting(blocks, _LONGEST_ASIDE) :]
        elif words.APPENDIX.match(heading) and draft.sections and "." not in number:
            appendix = True
        elif appendix and not number and (letter := _APPENDIX_LETTER.match(heading)):
            number, heading = letter[1], heading[2:]
        if heading or blocks:
            draft.sections.append(Section(heading, number, _paragraphs(blocks), appendix))
    draft.references = listed_references(entries)


def _number_by_level(stretches: Sequence[_Stretch]) -> None:
    levels = sorted({one.level for one in stretches})
    if len(levels) > 1 and not any(one.number for one in stretches):
        numbers = words.numbers_by_depth(levels.index(one.level) for one in stretches)
        for stretch, number in zip(stretches, numbers, strict=True):
            stretch.number = number


def _fitting(blocks: Sequence[Block], room: int) -> int:
    for count, block in enumerate(blocks):
        room -= len(block.text)
        if room < 0:
            return count
    return len(blocks)


def _paragraphs(blocks: Sequence[Block]) -> list[Text]:
    """A sentence that a page break or a figure cut in two is joined again."""
    runs: list[list[str]] = []
    for block in blocks:
        last = runs[-1][-1] if runs else "."
        if block.role is Role.PARAGRAPH and block.text[0].islower() and (last[-1].isalpha() or last[-1] == ","):
            runs[-1].append(block.text)
        else:
            runs.append([block.text])
    return [_marked(" ".join(run)) for run in runs]


def _marked(text: str) -> Text:
    return [Cite(piece, None) if place % 2 else piece for place, piece in enumerate(CITED_KEYS.split(text))]


def _caption(text: str) -> tuple[str, Text]:
    label = CAPTION_LABEL.match(text)
    return (label[0], _marked(text[label.end() :])) if label else ("", _marked(text))


def _tables(blocks: Sequence[Block]) -> Iterator[Table]:
    """A table without a caption takes the free one above it, else the one below."""
    blocks = [one for one in blocks if one.role is not Role.MARGIN]
    free = {place: one.text for place, one in enumerate(blocks) if one.role is Role.TABLE_CAPTION}
    for place, block in enumerate(blocks):
        if block.role is Role.TABLE:
            yield Table(*_caption(block.text or free.pop(place - 1, "") or free.pop(place + 1, "")), block.rows)
    yield from (Table(*_caption(text)) for text in free.values())
