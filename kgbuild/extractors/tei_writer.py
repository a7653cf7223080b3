"""A draft as TEI. Every format takes this way, so all are read alike and an output folder stores just one."""

import re

from lxml import etree

from kgbuild.extractors.draft import Cite, Draft, Section, Table, Text
from kgbuild.extractors.xml import XML_ID, Element
from kgbuild.paper import Header, Reference

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def is_converted(tei: bytes) -> bool:
    return b'<application ident="kgbuild"' in tei


def written_as_tei(draft: Draft) -> bytes:
    root = etree.Element("TEI")
    front = _add(root, "teiHeader")
    description = _add(front, "fileDesc")
    _add_header(description, draft.header)
    for warning in draft.warnings:
        _add(description, "notesStmt/note", warning, type="kgbuild-warning")
    _add(front, "encodingDesc/appInfo/application", ident="kgbuild", type=draft.source)
    abstract = _add(front, "profileDesc/abstract")
    for paragraph in draft.abstract:
        _add(abstract, "p", paragraph)

    text = _add(root, "text")
    body, back = _add(text, "body"), _add(text, "back")
    annex = _add(back, "div", type="annex")
    for section in draft.sections:
        _add_section(annex if section.appendix else body, section)
    for caption in draft.figure_captions:
        _add(body, "figure/figDesc", caption)
    for table in draft.tables:
        _add_table(body, table)
    for footnote in draft.footnotes:
        _add(body, "note", footnote, place="foot")
    works = _add(_add(back, "div", type="references"), "listBibl")
    for index, reference in enumerate(draft.references):
        _add_reference(works, index, reference)
    return etree.tostring(root, encoding="utf-8")


def _add(parent: Element, path: str, text: Text = "", **attributes: str) -> Element:
    """New elements along `path`; the last gets the text and the attributes."""
    for tag in path.split("/"):
        parent = etree.SubElement(parent, tag)
    for name, value in attributes.items():
        parent.set(name, _NOT_IN_XML.sub(" ", value))
    mark = None
    for piece in [text] if isinstance(text, str) else text:
        if isinstance(piece, Cite):
            target = {} if piece.reference is None else {"target": f"#b{piece.reference}"}
            mark = _add(parent, "ref", piece.text, type="bibr", **target)
        elif mark is None:
            parent.text = (parent.text or "") + _NOT_IN_XML.sub(" ", piece)
        else:
            mark.tail = (mark.tail or "") + _NOT_IN_XML.sub(" ", piece)
    return parent


def _add_header(description: Element, header: Header) -> None:
    _add(description, "titleStmt/title", header.title)
    if header.year:
        _add(description, "publicationStmt/date", when=header.date or str(header.year))
    work = _add(description, "sourceDesc/biblStruct")
    article = _add(work, "analytic")
    for author in header.authors:
        _add(article, "author/persName", author)
    version = f"v{header.arxiv_version}" if header.arxiv_version else ""
    _add_identifiers(work, header.doi, header.arxiv_id and header.arxiv_id + version)


def _add_identifiers(work: Element, doi: str | None, arxiv_id: str | None) -> None:
    if doi:
        _add(work, "idno", doi, type="DOI")
    if arxiv_id:
        _add(work, "idno", f"arXiv:{arxiv_id}", type="arXiv")


def _add_section(parent: Element, section: Section) -> None:
    division = _add(parent, "div")
    if section.heading:
        _add(division, "head", section.heading, n=section.number)
    for paragraph in section.paragraphs:
        _add(division, "p", paragraph)


def _add_table(body: Element, table: Table) -> None:
    figure = _add(body, "figure", type="table")
    _add(figure, "head", table.label)
    _add(figure, "figDesc", table.caption)
    grid = _add(figure, "table")
    for cells in table.rows:
        row = _add(grid, "row")
        for text, width in cells:
            _add(row, "cell", text, **({"cols": str(width)} if width > 1 else {}))


def _add_reference(works: Element, index: int, reference: Reference) -> None:
    work = _add(works, "biblStruct")
    work.set(XML_ID, f"b{index}")
    book = _add(work, "monogr")
    _add(book, "title", reference.title)
    for surname in reference.surnames:
        _add(book, "author/persName/surname", surname)
    if reference.year:
        _add(book, "imprint/date", when=str(reference.year))
    _add_identifiers(work, reference.doi, reference.arxiv_id)
