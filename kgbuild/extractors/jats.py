"""A JATS or NLM article, as PubMed Central, bioRxiv and journals give it. Every element is optional."""

from collections.abc import Iterator, Mapping

from kgbuild.errors import PaperError
from kgbuild.extractors.draft import Draft, Section, Table, Text
from kgbuild.extractors.heading_words import NO_CONTENT, numbers_by_depth, split_number
from kgbuild.extractors.jats_header import jats_header, jats_reference
from kgbuild.extractors.jats_text import FLOATS, marked, plain
from kgbuild.extractors.paper_size import MOST_REFERENCES, refuse_past
from kgbuild.extractors.spanned_tables import marked_up_rows
from kgbuild.extractors.xml import Element
from kgbuild.paper import Source

_SECTIONS = ("sec", "app")
_NOT_PROSE = FLOATS | {"ack", "fn-group", "glossary", "notes", "bio", "title", "label"}
_BACK_MATTER = ("funding", "additional-information", "coi", "contributions", "supplementary-material")


def article_in(root: Element) -> Element | None:
    """PubMed Central's services wrap an article in a list or a reply."""
    articles = [one for one in root.iter("article") if one.find("front") is not None or one.find("body") is not None]
    if len(articles) > 1:
        raise PaperError(f"a set of {len(articles)} JATS articles; save each in a file of its own")
    return articles[0] if articles else None


def jats_draft(article: Element) -> Draft:
    # Sub-articles are left out: they hold the reviews and the authors' replies.
    parts = [part for part in article if part.tag in ("body", "back", "floats-group", "floats-wrap")]
    entries = [entry for part in parts for entry in part.iter("ref")]
    refuse_past(MOST_REFERENCES, len(entries), "references")
    places = {name: index for index, entry in enumerate(entries) for one in entry.iter() if (name := one.get("id"))}
    draft = Draft(Source.JATS, jats_header(article), references=list(map(jats_reference, entries)))
    abstracts = article.findall("front/article-meta/abstract")
    if abstracts:
        main = min(abstracts, key=lambda one: "abstract-type" in one.attrib)
        draft.abstract = [marked(one, places) for one in _paragraphs(main) or [main]]
    for part in parts:
        if part.tag in ("body", "back"):
            draft.sections += _sections(part, places)
        draft.tables += [_table(wrap, places) for wrap in part.iter("table-wrap")]
        draft.figure_captions += [marked(caption, places) for caption in part.iterfind(".//fig/caption")]
        draft.footnotes += [
            marked(one, places) for note in part.iter("fn") if _is_remark(note) for one in _paragraphs(note)
        ]
    if pictures := sum(not table.rows for table in draft.tables):
        draft.warnings.append(f"tables given only as pictures, whose cells are not read: {pictures}")
    return draft


def _sections(part: Element, places: Mapping[str, int]) -> Iterator[Section]:
    found = list(_walk(part, -1))
    counted = numbers_by_depth(depth for depth, element in found if element.tag in _SECTIONS)
    section = Section(appendix=part.tag == "back")
    open_depth = -1
    for depth, element in found:
        if element.tag in _SECTIONS:
            yield section
            number, heading = split_number(plain(element.find("title")))
            count = next(counted)
            printed = plain(element.find("label")).rstrip(".") or number
            section, open_depth = Section(heading, printed or count, appendix=section.appendix), depth
        else:
            if depth < open_depth:  # text after a subsection has ended
                yield section
                section, open_depth = Section(appendix=section.appendix), depth
            section.paragraphs.append(marked(element, places))
    yield section


def _walk(parent: Element, depth: int) -> Iterator[tuple[int, Element]]:
    """Sections and paragraphs in reading order, each with the depth of its section."""
    for child in parent:
        if child.tag == "p":
            yield depth, child
        elif child.tag in _SECTIONS:
            kind = child.get("sec-type", "").lower()
            if not kind.startswith(_BACK_MATTER) and not NO_CONTENT.match(plain(child.find("title"))):
                yield depth + 1, child
                yield from _walk(child, depth + 1)
        elif child.tag not in _NOT_PROSE:
            yield from _walk(child, depth)


def _paragraphs(parent: Element) -> list[Element]:
    return [element for _, element in _walk(parent, 0) if element.tag == "p"]


def _is_remark(note: Element) -> bool:
    """Typed notes declare interests, funds and the like."""
    return note.get("fn-type", "other") == "other"


def _table(wrap: Element, places: Mapping[str, int]) -> Table:
    caption = wrap.find("caption")
    words: Text = "" if caption is None else marked(caption, places)
    grids = [*wrap.iterfind("table"), *wrap.findall("alternatives/table")[:1]]
    return Table(plain(wrap.find("label")), words, [row for grid in grids for row in marked_up_rows(grid, plain)])
