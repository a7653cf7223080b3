"""Abbreviations that a sentence defines, as "long form (SHORT)" or "SHORT (long form)"."""

import re
from collections.abc import Iterator
from functools import cache

from kgbuild.paper import Passage

_BRACKETED = re.compile(r"\(([^()\[\],;]{2,90})[^()]*\)")
_SHORT = re.compile(r"(?=.*[A-Z].*[A-Z\d]|[a-z\d]+-?[A-Z])(?![IVX]+$)\w[\w+*&/.-]{1,15}(?: [A-Z][\w-]{1,6})?")
_WORD = re.compile(r"[^\W_]+")
_BARRIER = re.compile(r".*(?:[()\[\],;:=•]|\. )")
_LINKING_WORDS = frozenset(
    ["a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "via", "with"]
)
_CLAUSE_WORDS = frozenset(
    ["we", "our", "is", "are", "was", "were", "which", "that", "this", "such", "called", "proposes"]
)


def definitions(passage: Passage) -> Iterator[tuple[str, str]]:
    """(short form, long form) pairs."""
    if "(" not in passage.text:
        return
    text = passage.text
    for citation in passage.citations:  # "(Hinton, 2006)" defines nothing
        text = text[: citation.start] + " " * (citation.end - citation.start) + text[citation.end :]
    for bracket in _BRACKETED.finditer(text):
        inside = bracket[1].strip(" \"'“”")
        before = _BARRIER.sub("", text[max(0, bracket.start() - 150) : bracket.start()], count=1).strip(" \"'“”")
        if _SHORT.fullmatch(inside) and (long_form := _long_form(inside, before)):
            yield inside, long_form
        elif before and _SHORT.fullmatch(short := before.split()[-1]) and _long_form(short, inside) == inside:
            yield short, inside


def _long_form(short: str, before: str) -> str | None:
    """The end of `before` whose words best spell `short`: ideally one initial per word."""
    letters = "".join(_WORD.findall(re.sub(r"(?<=[A-Z])s$", "", short))).lower()
    words = list(_WORD.finditer(before))[-min(len(letters) + 4, 10) :]
    options = []
    for first, word in enumerate(words):
        spelled = tuple(later[0].lower() for later in words[first:])
        phrase = before[word.start() :]
        starts_a_word = word.start() == 0 or before[word.start() - 1] in " \"'“"
        if spelled[0][0] != letters[0] or spelled[0] in _LINKING_WORDS or _CLAUSE_WORDS & set(spelled):
            continue
        if len(spelled) > 1 and len(phrase) > len(short) + 3 and letters not in spelled and "  " not in phrase:
            options.append((_spelling_cost(letters, spelled) + 0.5 * (not starts_a_word), len(phrase), phrase))
    cost, _, phrase = min(options, default=(99.0, 0, ""))
    return phrase if cost <= 0.8 + 0.25 * len(letters) and phrase[-1].isalnum() else None


def _spelling_cost(letters: str, words: tuple[str, ...]) -> float:
    """Letters taken from inside a word cost a little, words that give no letter cost more."""

    @cache
    def cost(letter: int, word: int, position: int) -> float:
        if word == len(words):
            return 0.0 if letter == len(letters) else 99.0
        skipped = 0.0 if position else 0.1 if words[word] in _LINKING_WORDS else 1.0
        best = skipped + cost(letter, word + 1, 0) if letter else 99.0
        if letter < len(letters) and (found := words[word].find(letters[letter], position)) >= 0:
            step = 0.0 if found == 0 else 0.1 if found == position else 0.5 if position else 1.0
            best = min(best, step + cost(letter + 1, word, found + 1))
        return best

    return cost(0, 0, 0)
