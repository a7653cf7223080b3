"""A PDF to a draft: the stages, wired together."""

import re
from dataclasses import dataclass, replace

from kgbuild.extractors.draft import Draft, Section, Table, Text
from kgbuild.extractors.pdf.authors import authors_in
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
from kgbuild.extractors.pdf.page import Line, Page, looks_like_a_slide
from kgbuild.extractors.pdf.references import take_references
from kgbuild.extractors.pdf.running_heads import drop_running_heads
from kgbuild.extractors.pdf.title import ABSTRACT, is_cover_sheet, title_lines, without_note_marks
from kgbuild.extractors.printed_reference import printed_reference
from kgbuild.paper import Header, Source

_THANKS = re.compile(r"(?:[IVXA-H]+\.? )?(?:acknowledge?ment|funding$)", re.IGNORECASE)


@dataclass
class _Chapter:
    heading: list[Line]
    paragraphs: list[list[Line]]
    is_appendix: bool


def read_pdf(content: bytes) -> Draft:
    """Not safe to call from several threads, as pdfium is not."""
    pages, warnings = pages_of(content)
    pages = [page for page in pages if page.lines]
    if len(pages) > 1 and is_cover_sheet(pages[0], pages[1]):
        del pages[0]
    for page in pages:
        untangle(page)
    layout = Layout.of(pages)
    spelling = Spelling(line for page in pages for line in page.lines)
    title = title_lines(pages[0], layout)
    header = Header(spelling.joined(map(without_note_marks, title)).rstrip("*"))
    if 2 * sum(map(looks_like_a_slide, pages)) > len(pages):
        # Slides often bear the title, the authors and the id of the paper that they discuss.
        warnings.append("these are slides, not a paper; no authors, year or id are taken from them")
        return Draft(Source.PDF, header, sections=[_as_printed(pages, title)], warnings=warnings)
    draft = _paper([replace(page) for page in pages], title, header, layout, spelling)
    if not draft.abstract and not any(section.paragraphs for section in draft.sections):
        warnings.append("no running text was recognised; each line is read by itself")
        draft.sections = [_as_printed(pages, title)]
    return replace(draft, warnings=warnings)


def _as_printed(pages: list[Page], title: list[Line]) -> Section:
    return Section(paragraphs=[line.text for page in pages for line in page.lines if line not in title])


def _paper(pages: list[Page], title: list[Line], header: Header, layout: Layout, spelling: Spelling) -> Draft:
    """Each stage takes its lines out of the pages."""
    first_page = pages[0].lines
    drop_running_heads(pages)
    floats = take_floats(pages, layout)
    lines, footnotes = _in_order(pages, layout)
    byline, abstract, blocks = split_opening(lines, title, layout)
    body, entries, appendix = take_references(blocks, layout)
    chapters = _chapters(body, layout, is_appendix=False) + _chapters(appendix, layout, is_appendix=True)

    printed = [spelling.joined(entry) for entry in entries]
    references = list(map(printed_reference, printed))
    marks = Marks(references, printed)

    def text_of(lines: list[Line], label: re.Pattern[str] | None = None) -> Text:
        text = spelling.joined(lines)
        found = label.match(text) if label else None
        return marks(text[found.end() :].lstrip() if found else text)

    sections = []
    for chapter in chapters:
        number, name = number_and_name(spelling.joined(chapter.heading))
        if not _THANKS.match(name):
            sections.append(Section(name, number, list(map(text_of, chapter.paragraphs)), chapter.is_appendix))
    running = {line for lines in (title, *abstract, *entries, *(one.caption for one in floats)) for line in lines}
    running |= {line for one in chapters for lines in one.paragraphs for line in lines if line.has_size(layout.size)}
    running |= {line for note in footnotes if note[0].text[0].isdigit() for line in note[:2]}
    margins = [line for line in first_page if line not in running]
    return Draft(
        Source.PDF,
        with_imprint(replace(header, authors=authors_in(byline)), pages[0].sideways_text, margins),
        abstract=[text_of(paragraph, ABSTRACT) for paragraph in abstract],
        sections=sections,
        tables=[Table(one.label, text_of(one.caption, LABEL), rows_of(one.body)) for one in floats if one.label],
        figure_captions=[text_of(one.caption, LABEL) for one in floats if not one.label],
        footnotes=[text_of([Line(first.words[1:], first.page), *rest]) for first, *rest in footnotes],
        references=references,
    )


def _in_order(pages: list[Page], layout: Layout) -> tuple[list[Line], list[list[Line]]]:
    """All lines but those of footnotes, and the footnotes."""
    lines, footnotes = [], []
    for page in pages:
        rest, notes = take_footnotes(in_reading_order(page.lines, gutter_of(page, layout)), layout)
        lines += rest
        footnotes += notes
    return lines, footnotes


def _chapters(blocks: list[Block], layout: Layout, *, is_appendix: bool) -> list[_Chapter]:
    groups: list[tuple[list[Line], list[Block]]] = []
    for block in blocks:
        if block.is_heading or not groups:
            groups.append((block.lines if block.is_heading else [], []))
        if not block.is_heading:
            groups[-1][1].append(block)
    return [_Chapter(heading, paragraphs_of(under, layout), is_appendix) for heading, under in groups]
