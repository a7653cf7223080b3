"""Every place where known names occur in a text, whatever the hyphens and spacing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, compress, count
from typing import NamedTuple

_TOKEN = re.compile(r"([^\W_]+|[+*#])")
_GAP = re.compile(r"(?: ?[-‐‑–_/.&'’(]? ?|\) ?|(?<=\d),)")


class Occurrence(NamedTuple):
    start: int
    end: int
    name: str


class _Tokens(NamedTuple):
    words: list[str]
    folded: list[str]
    starts: list[int]
    ends: list[int]


class NameFinder:
    """Finds the longest name at each place. A single word must keep its capitals: "past" is not PAST."""

    def __init__(self, names: Iterable[str]) -> None:
        self._spellings: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._prefixes: set[str] = set()
        for name in sorted(set(names)):
            letters = "".join(_TOKEN.findall(name))
            forms = [letters] if letters[-1:].isdigit() else [letters, letters + "s"]
            if len(letters) > 3 and re.search(r"[A-Z]s$|\s\w+[^s]s$", name):
                forms.append(letters[:-1])
            for form in filter(None, forms if len(letters) > 1 else forms[:1]):
                folded = _fold(form)
                self._spellings[folded].append((form, name))
                self._prefixes.update(accumulate(folded))

    def find(self, text: str) -> Iterator[Occurrence]:
        tokens = _tokens(text)
        free = 0
        for first in compress(count(), map(self._prefixes.__contains__, tokens.folded)):
            if tokens.starts[first] >= free and (found := self._at(text, tokens, first)):
                free = found.end
                yield found

    def _at(self, text: str, tokens: _Tokens, first: int) -> Occurrence | None:
        words, _, starts, ends = tokens
        letters, longest = "", None
        start = starts[first]
        for last in range(first, len(words)):
            letters += words[last]
            folded = _fold(letters)
            if folded not in self._prefixes:
                break
            if last > first and not _GAP.fullmatch(text, ends[last - 1], starts[last]):
                break
            if folded not in self._spellings:
                continue
            end = ends[last]
            unclosed = text.count("(", start, end) - text.count(")", start, end)
            if unclosed < 0 or text.endswith(("'s", "’s"), start, end):
                continue
            if unclosed:
                if text[end : end + 1] != ")":
                    continue
                end += 1
            fitting = [
                (name != text[start:end], form != letters, name)
                for form, name in self._spellings[folded]
                if _same_case(form, letters, name)
            ]
            if fitting and not text.startswith("++", end):
                longest = Occurrence(start, end, min(fitting)[2])
        return longest


@lru_cache(maxsize=1)  # several finders search the same paper
def _tokens(text: str) -> _Tokens:
    gaps_and_words = _TOKEN.split(text)
    edges = list(accumulate(map(len, gaps_and_words)))
    words = gaps_and_words[1::2]
    return _Tokens(words, list(map(_fold, words)), edges[:-1:2], edges[1::2])


def _fold(letters: str) -> str:
    return letters.lower() if letters.isascii() else unicodedata.normalize("NFKC", letters).casefold()


def _same_case(known: str, seen: str, name: str) -> bool:
    if known == seen or (len(known) >= 8 and " " in name):
        return True
    if known.islower():
        return len(known) > 3
    return len(known) > 4 and not seen[1:].islower() and not known[1:].islower()
