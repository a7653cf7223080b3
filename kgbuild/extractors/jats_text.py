"""The running text of a JATS element, with its citation marks."""

import re
from collections.abc import Iterator, Mapping

from kgbuild.extractors.draft import Cite
from kgbuild.extractors.xml import Element

Pieces = list[str | Cite]

FLOATS = frozenset({"fig", "fig-group", "table-wrap", "table-wrap-group", "fn", "supplementary-material", "ref-list"})
_LEFT_OUT = FLOATS | {"disp-formula", "tex-math", "annotation", "object-id", "alt-text", "graphic", "media", "code"}
_SET_APART = {"p", "title", "label", "list-item", "break", "term", "def", "td", "th", "tr"}
_NOTE_MARKS = {"fn", "table-fn", "aff", "corresp", "author-notes"}
_NUMBERS = re.compile(r"\d{1,3}(?: ?[,–-] ?\d{1,3}){0,30}")
_BETWEEN_MARKS = re.compile(r"[\s,;–−-]{0,5}")


def plain(element: Element | None) -> str:
    pieces = [] if element is None else marked(element, {})
    return " ".join("".join(piece if isinstance(piece, str) else piece.text for piece in pieces).split())


def marked(element: Element, references: Mapping[str, int]) -> Pieces:
    """Marks come out as the models know them: with their brackets, and inside their sentence."""
    texts: list[list[str]] = [[]]
    runs: list[Pieces] = []  # runs[n] is the marks that stand together between texts[n] and texts[n + 1]
    for piece in _pieces(element, references):
        if isinstance(piece, str):
            texts[-1].append(piece)
        elif runs and _BETWEEN_MARKS.fullmatch(gap := re.sub(r"\s+", " ", "".join(texts[-1]))):
            runs[-1] += [gap, piece]
            texts[-1] = []
        else:
            runs.append([piece])
            texts.append([])
    pieces: Pieces = ["".join(texts[0])]
    for run, after in zip(runs, texts[1:], strict=True):
        pieces[-1:] = _bracketed(str(pieces[-1]), run, "".join(after))
    return pieces


def _bracketed(before: str, run: Pieces, after: str) -> Pieces:
    marks = [piece for piece in run if isinstance(piece, Cite)]
    opening = closing = ""
    if re.search(r"[(\[][^()\[\]]*$", before[-80:]) and (
        before.rstrip()[-1] in "([" or after.lstrip()[:1] in (")", "]")
    ):
        if before.rstrip()[-1] in "([":
            before, opening = before.rstrip()[:-1], before.rstrip()[-1]
        if after.lstrip()[:1] in (")", "]"):
            closing, after = after.lstrip()[0], after.lstrip()[1:]
    elif all(_NUMBERS.fullmatch(mark.text) for mark in marks):  # superscripts
        before, opening, closing = before.rstrip(), "[", "]"
        if before.endswith((".", ",", ";")) and not before.endswith(" al."):
            before, after = before[:-1], before[-1] + after
        before += " "
        after = after.lstrip() if after.lstrip().startswith((".", ",", ";", ")")) else after
    if len(run) == 1:
        return [before, marks[0]._replace(text=opening + marks[0].text + closing), after]
    first, last = marks[0]._replace(text=opening + marks[0].text), marks[-1]._replace(text=marks[-1].text + closing)
    return [before, first, *run[1:-1], last, after]


def _pieces(element: Element, references: Mapping[str, int]) -> Iterator[str | Cite]:
    yield element.text or ""
    for child in element:
        target = next(iter(child.get("rid", "").split()), "")
        if child.tag == "xref" and (child.get("ref-type") == "bibr" or target in references):
            index = references.get(target)
            # Some publishers leave the number to the style sheet.
            if text := " ".join("".join(map(str, child.itertext())).split()) or (
                "" if index is None else f"{index + 1}"
            ):
                yield Cite(text, index)
        elif child.tag == "xref" and child.get("ref-type") in _NOTE_MARKS:
            pass
        elif child.tag in _LEFT_OUT:
            yield "" if child.tag in ("tex-math", "annotation", "fn") else " "
        elif child.tag == "sup" and child.find("xref") is None:
            yield " "  # else a raised note mark would become part of a name or a score
            yield from _pieces(child, references)
        else:
            gap = " " if child.tag in _SET_APART else ""
            yield gap
            yield from _pieces(child, references)
            yield gap
        yield child.tail or ""
