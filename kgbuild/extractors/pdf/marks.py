"""Citation marks in running text, one for each work, cut as GROBID cuts them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from kgbuild.extractors.draft import Cite, Text
from kgbuild.paper import Reference

_NUMBERS = re.compile(r"\[ ?\d{1,3}(?: ?[,;–-] ?\d{1,3})* ?\]")
_ONE_NUMBER = re.compile(r"\[? ?(\d+) ?[,;–\]-] ?")
_NAME = r"(?:(?:[Vv][ao]n|[Dd]e[nrl]?|[Dd][aio]s?|[Ll][ae]) ){0,2}[^\W\d_a-z][^\W\d_]+(?:['-][^\W\d_]+)*"
_AUTHOR_YEAR = re.compile(
    rf"[(\[]?\b(?P<first>{_NAME})(?P<others>,? et\.? ?al\.?|(?:, {_NAME},)? (?:and|&) {_NAME})?"
    r"(?:,? ?(?P<open>[(\[])|,? |,)(?P<year>(?:19|20)\d\d)(?P<letter>[a-z])?\b(?P<close>[)\];])?"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_KEY = re.compile(r"\[?([^\W\d][^\]\d.,]{0,12}\d\d[a-z]?)\b")


class Marks:
    def __init__(self, references: Sequence[Reference], printed: Sequence[str]) -> None:
        self._references = references
        self._numbered = any(re.match(r"[\[(]? ?\d", text) for text in printed[:1])
        self._by_author: dict[tuple[str, int | None], list[int]] = {}
        for index, work in enumerate(references):
            for surname in work.surnames[:1]:
                self._by_author.setdefault((_folded(surname), work.year), []).append(index)
        self._by_key = {_folded(key[1]): index for index, text in enumerate(printed) if (key := _KEY.match(text))}

    def __call__(self, text: str) -> Text:
        pieces: list[str | Cite] = []
        done = 0
        for start, end, cites in sorted(
            [*self._numeric(text), *self._author_year(text), *self._keyed(text)], key=lambda mark: mark[0]
        ):
            if start >= done:
                pieces += [text[done:start], *cites]
                done = end
        return [*pieces, text[done:]] if pieces else text

    def _numeric(self, text: str) -> Iterator[tuple[int, int, list[Cite]]]:
        for found in _NUMBERS.finditer(text) if self._numbered else ():
            numbers = list(_ONE_NUMBER.finditer(found[0]))
            if all(0 < int(one[1]) <= len(self._references) for one in numbers):
                yield *found.span(), [Cite(one[0].replace(" ", ""), int(one[1]) - 1) for one in numbers]

    def _keyed(self, text: str) -> Iterator[tuple[int, int, list[Cite]]]:
        """Marks such as "[LR16, Dam17]"."""
        for found in re.finditer(r"\[[^\[\]]{3,120}\]", text) if self._by_key else ():
            cites = [Cite(key, self._by_key.get(_folded(key))) for key in re.split("(?<=,)", found[0])]
            if any(cite.reference is not None for cite in cites):
                yield *found.span(), cites

    def _author_year(self, text: str) -> Iterator[tuple[int, int, list[Cite]]]:
        for found in _AUTHOR_YEAR.finditer(text) if _YEAR.search(text) else ():
            surname, year = _folded(found["first"].split()[-1]), int(found["year"])
            works = self._by_author.get((surname, year), [])
            if found["others"] or (works and (found["open"] or found["close"] or "," in found[0])):
                place = ord(found["letter"] or "a") - ord("a")
                yield *found.span(), [Cite(found[0], works[place] if place < len(works) else next(iter(works), None))]


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.lower())))
