"""A PDF to a draft: the stages, wired together."""

import re

from kgbuild.extractors.draft import Draft, Section, Table, Text
from kgbuild.extractors.pdf import front
from kgbuild.extractors.pdf.columns import gutter_of, in_reading_order, untangle
from kgbuild.extractors.pdf.document import pages_of
from kgbuild.extractors.pdf.floats import LABEL, take_floats
from kgbuild.extractors.pdf.flow import Block, paragraphs_of, take_footnotes
from kgbuild.extractors.pdf.grid import rows_of
from kgbuild.extractors.pdf.headings import number_and_name
from kgbuild.extractors.pdf.hyphens import Spelling
from kgbuild.extractors.pdf.imprint import with_imprint
from kgbuild.extractors.pdf.layout import Layout
from kgbuild.extractors.pdf.marks import Marks
from kgbuild.extractors.pdf.opening import split_opening
from kgbuild.extractors.pdf.page import Line, Page
from kgbuild.extractors.pdf.references import take_references
from kgbuild.extractors.pdf.running_heads import drop_running_heads
from kgbuild.extractors.printed_reference import printed_reference
from kgbuild.paper import Header, Source

_THANKS = re.compile(r"acknowledge?ment|funding", re.IGNORECASE)


def read_pdf(content: bytes) -> Draft:
    """Not safe to call from several threads, as pdfium is not."""
    pages, warnings = pages_of(content)
    pages = [page for page in pages if page.lines]
    if len(pages) > 1 and front.is_cover_sheet(*pages[:2]):
        del pages[0]
    for page in pages:
        untangle(page)
    layout = Layout.of(pages)
    spelling = Spelling(line for page in pages for line in page.lines)
    first_page = list(pages[0].lines)
    title = front.title_lines(pages[0], layout)
    drop_running_heads(pages)
    floats = take_floats(pages, layout)
    lines, footnotes = _in_order(pages, layout)
    byline, abstract, blocks = split_opening(lines, title, layout)
    body, entries, appendix = take_references(blocks, layout)

    printed = [spelling.joined(entry) for entry in entries]
    draft = Draft(Source.PDF, references=list(map(printed_reference, printed)), warnings=warnings)
    marks = Marks(draft.references, printed)

    def text_of(lines: list[Line], label: re.Pattern[str] | None = None) -> Text:
        text = spelling.joined(lines)
        found = label and label.match(text)
        return marks(text[found.end() :].lstrip() if found else text)

    running = {line for paragraph in abstract + entries for line in paragraph}
    for blocks, is_appendix in ((body, False), (appendix, True)):
        for heading, paragraphs in _sections(blocks, layout):
            running.update(line for paragraph in paragraphs for line in paragraph if line.has_size(layout.size))
            number, name = number_and_name(spelling.joined(heading))
            if not _THANKS.search(name):
                draft.sections.append(Section(name, number, list(map(text_of, paragraphs)), is_appendix))
    draft.abstract = [text_of(paragraph, front.ABSTRACT) for paragraph in abstract]
    draft.footnotes = [text_of([Line(note[0].words[1:], note[0].page), *note[1:]]) for note in footnotes]
    draft.figure_captions = [text_of(one.caption, LABEL) for one in floats if not one.label]
    draft.tables = [Table(one.label, text_of(one.caption, LABEL), rows_of(one.body)) for one in floats if one.label]
    header = Header(spelling.joined(map(front.without_note_marks, title)).rstrip("*"), front.authors_in(byline))
    draft.header = with_imprint(header, pages[0].sideways_text, [line for line in first_page if line not in running])
    return draft


def _in_order(pages: list[Page], layout: Layout) -> tuple[list[Line], list[list[Line]]]:
    """All lines but those of footnotes, and the footnotes."""
    lines, footnotes = [], []
    for page in pages:
        rest, notes = take_footnotes(in_reading_order(page.lines, gutter_of(page, layout)), layout)
        lines += rest
        footnotes += notes
    return lines, footnotes


def _sections(blocks: list[Block], layout: Layout) -> list[tuple[list[Line], list[list[Line]]]]:
    """Each heading with its paragraphs."""
    sections: list[tuple[list[Line], list[Block]]] = []
    for block in blocks:
        if block.is_heading or not sections:
            sections.append((block.lines if block.is_heading else [], []))
        if not block.is_heading:
            sections[-1][1].append(block)
    return [(heading, paragraphs_of(under, layout)) for heading, under in sections]
