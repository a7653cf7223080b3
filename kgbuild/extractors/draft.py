"""What the extractor of a format other than TEI gives: a paper's structure, before sentences are split."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgbuild.extractors.tables import RawRow
from kgbuild.paper import Header, Reference, Source


class Cite(NamedTuple):
    """A citation mark that the format ties to its reference. Plain "[3]" and "Lee et al. 2019" are found anyway."""

    text: str
    reference: int | None  # index into Draft.references


Text = str | Sequence[str | Cite]


@dataclass
class Section:
    heading: str = ""
    number: str = ""  # as printed: "3", "3.1", "IV"
    paragraphs: list[Text] = field(default_factory=list)
    appendix: bool = False


@dataclass
class Table:
    label: str = ""  # "Table 2"
    caption: Text = ""
    rows: list[RawRow] = field(default_factory=list)


@dataclass
class Draft:
    source: Source
    header: Header = field(default_factory=lambda: Header(""))
    abstract: list[Text] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    figure_captions: list[Text] = field(default_factory=list)
    footnotes: list[Text] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)  # a plain "[n]" points to the n-th
    warnings: list[str] = field(default_factory=list)
