"""The JSON of S2ORC's 2019 to 2021 releases and of doc2json. They differ in where the same fields lie."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from kgbuild.errors import PaperError
from kgbuild.extractors.draft import Cite, Draft, Section, Table, Text
from kgbuild.extractors.heading_words import NO_CONTENT, split_number
from kgbuild.extractors.identifiers import clean_doi, with_arxiv_id, with_file_name
from kgbuild.extractors.json_values import Record, integer, record, records, string
from kgbuild.extractors.paper_size import MOST_REFERENCES, refuse_past
from kgbuild.extractors.spanned_tables import marked_up_rows, parse_html
from kgbuild.extractors.written_dates import year_and_day
from kgbuild.extractors.xml import text_of
from kgbuild.paper import Header, Reference, Source

_PARSES = ("latex_parse", "jats_parse", "pdf_parse", "grobid_parse")  # the most faithful first
_PLACEHOLDER = re.compile(r"\b(?:EQUATION|(?:INLINE|DISPLAY)FORM\d+|(?:FIG|TAB|SEC|EQ|FOOT)REF\d+)\b")


def is_s2orc(document: Record) -> bool:
    return any(key in document for key in ("body_text", *_PARSES))


def s2orc_draft(document: Record) -> Draft:
    parses = [*(record(document.get(key)) for key in _PARSES), document]
    parse = max(parses, key=lambda one: (bool(records(one.get("body_text"))), bool(records(one.get("abstract")))))
    fields = document | record(document.get("metadata"))
    entries = {key: record(entry) for key, entry in record(parse.get("bib_entries")).items()}
    refuse_past(MOST_REFERENCES, len(entries), "references")
    # Tools that sort keys put BIBREF10 before BIBREF2.
    keys = sorted(entries, key=lambda key: (len(key), key) if key.startswith("BIBREF") else (0, ""))
    places = {key: index for index, key in enumerate(keys)}
    draft = Draft(Source.S2ORC, _header(fields), references=[_reference(entries[key]) for key in keys])
    summaries = records(parse.get("abstract"))
    draft.abstract = [_marked(one, places) for one in summaries] or [string(fields.get("abstract"))]
    draft.sections += _sections(records(parse.get("body_text")), places, appendix=False)
    # doc2json puts the footnotes after the last section, without a heading.
    if "pdf_parse" in document and len(draft.sections) > 2 and not draft.sections[-1].heading:
        draft.footnotes += draft.sections.pop().paragraphs
    draft.sections += _sections(records(parse.get("back_matter")), places, appendix=True)
    for key, entry in record(parse.get("ref_entries")).items():
        _add_float(draft, key, record(entry))
    if not draft.sections and not any(draft.abstract):
        raise PaperError("the S2ORC record holds no text")
    return draft


def _header(fields: Record) -> Header:
    identifiers = _identifiers(fields | record(fields.get("identifiers")))
    people = [one for one in records(fields.get("authors")) if string(one.get("last"))]
    names = (" ".join(string(one.get(part)) for part in ("first", "middle", "last")) for one in people)
    # doc2json's id is the file name up to its first dot: "2020" for 2020.acl-main.207.pdf.
    stem = string(fields.get("paper_id")) if "pdf_parse" in fields else ""
    year, day = year_and_day(string(fields.get("year")) or (stem if len(stem) == 4 else ""))
    title = string(fields.get("title"))
    header = Header(title, tuple(" ".join(name.split()) for name in names), year, day, doi=identifiers[0])
    if not year:
        header = with_file_name(header, string(fields.get("acl_id")) or stem, ())
    return with_arxiv_id(header, identifiers[1])


def _identifiers(fields: Record) -> tuple[str | None, str]:
    """The DOI, and the text that may hold an arXiv id."""
    lower = {key.lower(): value for key, value in fields.items()}
    return clean_doi(string(lower.get("doi"))), string(lower.get("arxiv_id")) or string(lower.get("arxiv"))


def _reference(entry: Record) -> Reference:
    doi, arxiv = _identifiers(record(entry.get("other_ids")))
    surnames = tuple(filter(None, (string(one.get("last")) for one in records(entry.get("authors")))))
    year = year_and_day(string(entry.get("year")))[0]
    return Reference(string(entry.get("title")), surnames, year, doi, with_arxiv_id(Header(""), arxiv).arxiv_id)


def _sections(paragraphs: list[Record], places: Mapping[str, int], appendix: bool) -> Iterator[Section]:
    opened = ""
    for (given, path), group in groupby(paragraphs, _heading_of):
        # LaTeX and JATS parses write a subsection as "Results::Ablations".
        printed, heading = split_number(path.rpartition("::")[2].strip(": "))
        number = given.rstrip(".") or printed
        top = number.partition(".")[0]
        if top.isdigit() and top != opened:
            number = opened = top  # a section with no text of its own is missing, so its first subsection opens it
        if not NO_CONTENT.match(heading):
            yield Section(
                "" if heading == "annex" else heading, number, [_marked(one, places) for one in group], appendix
            )


def _heading_of(paragraph: Record) -> tuple[str, str]:
    return string(paragraph.get("sec_num")), string(paragraph.get("section"))


def _marked(paragraph: Record, places: Mapping[str, int]) -> Text:
    text = string(paragraph.get("text"))
    pieces: list[str | Cite] = []
    done = 0
    for span in sorted(records(paragraph.get("cite_spans")), key=lambda span: integer(span.get("start"), -1)):
        start, end = integer(span.get("start"), -1), integer(span.get("end"), -1)
        mark, key = text[start:end], string(span.get("ref_id"))
        # A mark at the wrong offset would date the wrong name.
        if done <= start < end <= len(text) and (mark == key or string(span.get("text")) in ("", mark)):
            index = places.get(key)
            printed = f"[{index + 1}]" if mark == key and index is not None else mark
            pieces += [_PLACEHOLDER.sub("", text[done:start]), Cite(printed, index)]
            done = end
    return [*pieces, _PLACEHOLDER.sub("", text[done:])]


def _add_float(draft: Draft, key: str, entry: Record) -> None:
    kind = string(entry.get("type_str")) or string(entry.get("type"))
    caption = _PLACEHOLDER.sub("", string(entry.get("text")))
    if kind == "table" or key.startswith("TABREF"):
        markup = string(entry.get("html")) or string(entry.get("content"))
        grid = parse_html(markup).find(".//table")
        number = string(entry.get("num"))
        rows = [] if grid is None else marked_up_rows(grid, text_of)
        draft.tables.append(Table(f"Table {number}" if number else "", caption, rows))
    elif kind == "figure" or key.startswith("FIGREF"):
        draft.figure_captions.append(caption)
    elif kind == "footnote":
        draft.footnotes.append(caption)
