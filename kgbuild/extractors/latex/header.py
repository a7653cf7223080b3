"""Title, date and authors. An author block sets the names among affiliations and addresses."""

import contextlib
import datetime
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from kgbuild.extractors.identifiers import clean_doi
from kgbuild.extractors.latex import marks
from kgbuild.extractors.latex.printing import Printer
from kgbuild.extractors.latex.tree import Node
from kgbuild.paper import Header

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_DAY_FORMATS = ("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%Y-%m-%d")
_SAMPLE_DOI = "10.1145/1122445.1122456"  # ACM's template comes with it, and with a year to match
_NOTE_MARK = re.compile(f"{marks.SCRIPT}.?|[*∗†‡§¶⋆♠♣♢♡◇]")
_BETWEEN = re.compile(rf"[,;·&{marks.CELL}]|\band\b")
_NAME = re.compile(r"[^\W\d_]+(?:[-.'’ ()]+[^\W\d_]+){1,7}[.)]?")
_INSTITUTION = re.compile(
    r"\b(univ\w*|institut\w*|dep(t|artment)|school|college|lab(s|orator\w*)?|cent(er|re)|research|academy|faculty"
    r"|inc|ltd|corp\w*|sciences?|engineering|technolog\w*|anonymous|authors?|paper|contribution)\b",
    re.IGNORECASE,
)


class AuthorPrinter(Printer):
    def text(self, nodes: list[Node]) -> str:
        """Superscripts point to affiliations, and often are all that separates two names."""
        pieces: list[str] = []
        for piece in filter(None, map(self.of_node, nodes)):
            pieces.append(";;" if pieces and pieces[-1].endswith(marks.SCRIPT) else piece)
        return "".join(pieces)

    def command(self, name: str, given: list[list[Node]]) -> str:
        if name in ("quad", "hspace", "textsuperscript", "thanks", "footnote", "footnotemark", "inst"):
            return ";"
        if name == "email":
            return marks.LINE + "@"
        return marks.PERSON if name == "IEEEauthorblockA" else super().command(name, given)


def header_of(front: Mapping[str, Sequence[str]]) -> Header:
    """`front` has what each command was given. A later title is the supplement's."""

    def first(command: str) -> str:
        return next(filter(None, map(marks.plain, front.get(command, ()))), "")

    title = ": ".join(filter(None, [first("title").rstrip(" :*†"), first("subtitle")]))
    authors = dict.fromkeys(name for block in front.get("author", ()) for name in _people(block))
    doi = clean_doi(first("acmDOI").replace(_SAMPLE_DOI, ""))
    year = _YEAR.search(first("date") or (first("acmYear") if doi else ""))
    return Header(title, tuple(authors), int(year[0]) if year else None, _day(first("date")), doi=doi)


def _day(text: str) -> str | None:
    for form in _DAY_FORMATS:
        with contextlib.suppress(ValueError):
            return datetime.datetime.strptime(text, form).date().isoformat()
    return None


def _people(printed: str) -> list[str]:
    """Names fill the first line of each block, and further lines only where a list of names runs on."""
    names: list[str] = []
    for block in printed.split(marks.PERSON):
        lines = [line for line in block.split(marks.LINE) if _parts(line)] or [""]
        names += filter(_is_name, _parts(lines[0]))
        for before, line in pairwise(lines):
            runs_on = marks.plain(before).endswith(",") or min(len(_parts(before)), len(_parts(line))) > 1
            if not runs_on or not all(map(_is_name, _parts(line))):
                break
            names += _parts(line)
    return names


def _parts(line: str) -> list[str]:
    return list(filter(None, map(marks.plain, _BETWEEN.split(_NOTE_MARK.sub(",", line)))))


def _is_name(text: str) -> bool:
    capitals = not text[0].islower() and not text.split()[-1].islower()
    return capitals and bool(_NAME.fullmatch(text)) and not _INSTITUTION.search(text)
