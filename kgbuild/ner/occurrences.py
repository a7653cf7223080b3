"""Every place where known names occur in a text, whatever the hyphens and spacing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"[^\W_]+|[+*#]")
_GAP = re.compile(r"(?: ?[-‐‑–_/.&'’(]? ?|\) ?|(?<=\d),)")


class Occurrence(NamedTuple):
    start: int
    end: int
    name: str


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
                self._prefixes.update(folded[:length] for length in range(1, len(folded) + 1))

    def find(self, text: str) -> Iterator[Occurrence]:
        tokens = list(_TOKEN.finditer(text))
        free = 0
        for first, token in enumerate(tokens):
            inside_a_match = token.start() < free
            if not inside_a_match and _fold(token[0]) in self._prefixes and (found := self._at(text, tokens, first)):
                free = found.end
                yield found

    def _at(self, text: str, tokens: list[re.Match[str]], first: int) -> Occurrence | None:
        letters, longest = "", None
        start = tokens[first].start()
        for last in range(first, len(tokens)):
            if last > first and not _GAP.fullmatch(text, tokens[last - 1].end(), tokens[last].start()):
                break
            letters += tokens[last][0]
            folded = _fold(letters)
            if folded not in self._prefixes:
                break
            end = tokens[last].end()
            unclosed = text.count("(", start, end) - text.count(")", start, end)
            if unclosed < 0 or text.endswith(("'s", "’s"), start, end):
                continue
            if unclosed:
                if text[end : end + 1] != ")":
                    continue
                end += 1
            fitting = [
                (name != text[start:end], form != letters, name)
                for form, name in self._spellings.get(folded, ())
                if _same_case(form, letters, name)
            ]
            if fitting and not text.startswith("++", end):
                longest = Occurrence(start, end, min(fitting)[2])
        return longest


def _fold(letters: str) -> str:
    return letters.lower() if letters.isascii() else unicodedata.normalize("NFKC", letters).casefold()


def _same_case(known: str, seen: str, name: str) -> bool:
    if known == seen or (len(known) >= 8 and " " in name):
        return True
    if known.islower():
        return len(known) > 3
    return len(known) > 4 and not seen[1:].islower() and not known[1:].islower()
