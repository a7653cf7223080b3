"""GROBID TEI, of any version, to a Paper. Every element and attribute is optional."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, groupby

from kgbuild.errors import PaperError
from kgbuild.extractors import tables
from kgbuild.extractors.citations import find_citations, printed_year
from kgbuild.extractors.identifiers import with_file_name
from kgbuild.extractors.parts import section_parts
from kgbuild.extractors.sentences import sentence_spans
from kgbuild.extractors.tei_header import read_header, read_reference
from kgbuild.extractors.xml import XML_ID, Element, text_of
from kgbuild.paper import Citation, Form, Paper, Part, Passage, Source

_BLANKS = re.compile(r"\s\s+|[^\S ]")  # a single blank is left alone
_BLOCKS = {"s", "p", "div", "item", "lb"}
_TABLE_LABEL = re.compile(r"\btable ?(\d+|[IVX]+\b)", re.IGNORECASE)
_FILE_ENDINGS = re.compile(r"(\.(grobid|tei|n?xml|pdf|tex|jsonl?|md|txt|tar|t?gz|xz|zip))+$", re.IGNORECASE)
_SHORT_BODY = 500  # characters


def read_tei(root: Element, file_name: str) -> Paper:
    body = _Body(root)
    passages = list(body.passages())
    converter = root.find("teiHeader/encodingDesc/appInfo/application[@ident='kgbuild']")
    source = next((one for one in Source if converter is not None and converter.get("type") == one), Source.TEI)
    if not passages:
        raise PaperError(f"the {'TEI' if source is Source.TEI else 'paper'} holds no text")
    header = with_file_name(read_header(root), file_name, body.references)
    warnings = list(map(text_of, root.iterfind("teiHeader//note[@type='kgbuild-warning']")))
    if sum(len(passage.text) for passage in passages if passage.part is not Part.ABSTRACT) < _SHORT_BODY:
        warnings.append("the body is very short; most of the paper may be missing")
    if header.title:
        passages.insert(0, Passage(header.title, Form.TITLE, Part.TITLE, "Title"))
    else:
        header = replace(header, title=_FILE_ENDINGS.sub("", file_name) or file_name)
        warnings.append("no title; the file name stands in for it")
    if not header.year:
        warnings.append("no year; put it, or the arXiv id, at the start of the file name")
    return Paper(header, tuple(passages), body.references, tuple(warnings), source)


class _Body:
    """Reads the text of one document, resolving citation marks against its reference list."""

    def __init__(self, root: Element) -> None:
        self._root = root
        entries = root.findall("text//listBibl/biblStruct")
        self.references = tuple(map(read_reference, entries))
        self._by_target = {f"#{entry.get(XML_ID)}": index for index, entry in enumerate(entries)}
        self._by_number = self._printed_numbers()
        self._stray_tables = count(len(root.findall("text//figure")))  # numbered after the figures

    def passages(self) -> Iterator[Passage]:
        for abstract in self._root.iterfind("teiHeader/profileDesc/abstract"):
            for paragraph in abstract.findall(".//p") or [abstract]:
                yield from self._sentences(paragraph, Form.SENTENCE, Part.ABSTRACT, "Abstract")
        yield from self._sections(self._root.findall("text/body") + self._root.findall("text/body//div"), None)
        for back in self._root.iterfind("text/back/div"):
            if back.get("type") not in ("references", "acknowledgement", "funding"):
                yield from self._sections(list(back.iter("div")), Part.APPENDIX)
        for note in self._root.iterfind("text//note[@place='foot']"):
            yield from self._sentences(note, Form.SENTENCE, Part.FOOTNOTE, "Footnote")
        for number, figure in enumerate(self._root.iterfind("text//figure")):
            if figure.get("type") == "table" or figure.find("table") is not None:
                yield from self._table(figure, number)
            elif (caption := figure.find("figDesc")) is not None:
                yield from self._sentences(caption, Form.CAPTION, Part.FIGURE, "Figure caption")

    def _sections(self, divisions: list[Element], fixed_part: Part | None) -> Iterator[Passage]:
        heads = [division.find("head") for division in divisions]
        headings = [("", "") if head is None else (head.get("n", ""), text_of(head)) for head in heads]
        section = "Appendix" if fixed_part else "Body"
        for division, (_, heading), named_part in zip(divisions, headings, section_parts(headings), strict=True):
            part = fixed_part or named_part
            if heading:
                section = heading[:120].rstrip()
                for start, end in sentence_spans(heading):
                    yield Passage(heading[start:end], Form.HEADING, part, section)
            for block in division:
                if block.tag in ("p", "list"):
                    yield from self._paragraph(block, part, section)

    def _paragraph(self, block: Element, part: Part, section: str) -> Iterator[Passage]:
        sentences = self._sentences(block, Form.SENTENCE, part, section)
        for is_table, some in groupby(sentences, lambda one: tables.is_a_table(one.text)):
            if is_table:  # a name with a full stop in it does not end a table
                rows = tables.rows_of_bare_text(" ".join(one.text for one in some))
                yield from self._rows(rows, section, next(self._stray_tables))
            else:
                yield from some

    def _table(self, figure: Element, number: int) -> Iterator[Passage]:
        caption = figure.find("figDesc")
        label = _TABLE_LABEL.search(f"{text_of(figure.find('head'))} {text_of(caption)[:20]}")
        section = f"Table {label[1]}" if label else "Table"
        in_caption: list[tables.RawRow] = []  # GROBID often takes a table's last rows for the start of its caption
        if caption is not None:
            for sentence in self._sentences(caption, Form.CAPTION, Part.TABLE, section):
                if tables.is_a_table(sentence.text):
                    in_caption += tables.rows_of_bare_text(sentence.text)
                else:
                    yield replace(sentence, table=number)
        rows = [[(text_of(cell), _width(cell)) for cell in row.iter("cell")] for row in figure.iter("row")]
        bare_text = "" if rows else text_of(figure.find("table"))
        if bare_text and bare_text not in text_of(caption):
            rows = list(tables.rows_of_bare_text(bare_text))
        yield from self._rows([*rows, *in_caption], section, number)

    def _rows(self, rows: Iterable[tables.RawRow], section: str, number: int) -> Iterator[Passage]:
        for row in rows:
            text, cells = tables.lay_out(row)
            if text:
                marks = tuple(find_citations(text, self.references, self._by_number))
                yield Passage(text, Form.ROW, Part.TABLE, section, marks, number, cells)

    def _sentences(self, block: Element, form: Form, part: Part, section: str) -> Iterator[Passage]:
        """GROBID's own <s> boundaries are not used, so that a paper reads alike with and without them."""
        text, marks = self._marked_text(block)
        for plain in find_citations(text, self.references, self._by_number):
            if not any(mark.start < plain.end and plain.start < mark.end for mark in marks):
                marks.append(plain)
        marks.sort(key=lambda mark: mark.start)
        for start, end in sentence_spans(text, [(mark.start, mark.end) for mark in marks]):
            inside = tuple(
                Citation(mark.start - start, min(mark.end, end) - start, mark.reference, mark.year)
                for mark in marks
                if start <= mark.start < end
            )
            yield Passage(text[start:end], form, part, section, inside)

    def _marked_text(self, block: Element) -> tuple[str, list[Citation]]:
        text = ""
        marks = []

        def add(piece: str | None) -> None:
            nonlocal text
            piece = _BLANKS.sub(" ", piece or "")
            text += piece.lstrip() if not text or text.endswith(" ") else piece

        def walk(element: Element) -> None:
            add(" " if element.tag in _BLOCKS else "")
            start = len(text)
            add(element.text)
            for child in element:
                walk(child)
                add(child.tail)
            if element.tag == "ref" and element.get("type") == "bibr" and text[start:].strip():
                index = self._by_target.get(element.get("target", ""))
                year = printed_year(text[start:]) or (None if index is None else self.references[index].year)
                marks.append(Citation(start, len(text.rstrip()), index, year))

        walk(block)
        return text.rstrip(), marks

    def _printed_numbers(self) -> dict[int, int]:
        """Cells cite by printed number, and GROBID's list can be shifted against those numbers."""
        linked = {}
        for mark in self._root.iterfind("text//ref[@type='bibr']"):
            number = re.fullmatch(r"\[?(\d{1,3})[\],;]*", text_of(mark))
            if number and mark.get("target") in self._by_target:
                linked[int(number[1])] = self._by_target[mark.get("target", "")]
        shifts = Counter(number - index for number, index in linked.items())
        if set(shifts) <= {1}:
            return {index + 1: index for index in range(len(self.references))}
        return linked


def _width(cell: Element) -> int:
    columns = cell.get("cols", "")
    return max(1, int(columns)) if re.fullmatch(r"[0-9]{1,3}", columns) else 1
