"""A paper as every stage sees it: fixed text that findings point into by offset."""

from dataclasses import dataclass
from enum import StrEnum


class Source(StrEnum):
    """The format that a paper came in, the richest first."""

    JATS = "jats"
    TEI = "tei"
    LATEX = "latex"
    S2ORC = "s2orc"
    DOCLING = "docling"
    PDF = "pdf"
    MARKDOWN = "markdown"
    TEXT = "text"


class Form(StrEnum):
    """What sort of text a passage is."""

    TITLE = "title"
    HEADING = "heading"
    SENTENCE = "sentence"
    CAPTION = "caption"
    ROW = "row"


class Part(StrEnum):
    """The job that a stretch of text does in the paper."""

    TITLE = "title"
    ABSTRACT = "abstract"
    INTRODUCTION = "introduction"
    RELATED_WORK = "related-work"
    APPROACH = "approach"
    EXPERIMENTS = "experiments"
    CONCLUSION = "conclusion"
    APPENDIX = "appendix"
    FOOTNOTE = "footnote"
    FIGURE = "figure"
    TABLE = "table"


@dataclass(frozen=True, slots=True)
class Citation:
    """A citation mark, with the year of the work that it points to where that is known."""

    start: int
    end: int
    reference: int | None = None  # index into Paper.references
    year: int | None = None


@dataclass(frozen=True, slots=True)
class Cell:
    start: int
    end: int
    column: int
    width: int = 1


@dataclass(frozen=True, slots=True)
class Passage:
    """The unit of evidence: one sentence, heading or table row, in the paper's own words."""

    text: str
    form: Form
    part: Part
    section: str
    citations: tuple[Citation, ...] = ()
    table: int | None = None  # shared by a table's caption and rows
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True, slots=True)
class Reference:
    title: str
    surnames: tuple[str, ...]
    year: int | None
    doi: str | None = None
    arxiv_id: str | None = None


@dataclass(frozen=True, slots=True)
class Header:
    """What identifies a paper. Only the title is always there."""

    title: str
    authors: tuple[str, ...] = ()
    year: int | None = None
    date: str | None = None  # ISO, only when the day is known
    arxiv_id: str | None = None
    arxiv_version: int | None = None
    doi: str | None = None


@dataclass(frozen=True, slots=True, order=True)
class Venue:
    name: str
    is_conference: bool  # else a journal


@dataclass(frozen=True, slots=True)
class Listing:
    """What catalogues know of a paper beyond its header."""

    venue: Venue | None = None
    fields: tuple[str, ...] = ()
    citation_count: int | None = None
    mag_id: str | None = None  # digits
    openalex_id: str | None = None  # W and digits


@dataclass(frozen=True, slots=True)
class Paper:
    header: Header
    passages: tuple[Passage, ...]
    references: tuple[Reference, ...] = ()
    warnings: tuple[str, ...] = ()
    source: Source = Source.TEI
