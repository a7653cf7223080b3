"""Search over names, aliases and titles, for text that is still being typed."""

import math
import re
import unicodedata
from collections import defaultdict
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from kgbuild.explorer.catalogue import Catalogue, Node, Thing
from kgbuild.names import name_key, spelling_key

_CANDIDATES = 400  # of the best known, besides all exact matches
_KNOWN_FOR_TYPOS = 3000
_LONGEST_TEXT = 300
_EXACT, _START = 5.0, 1.5  # beside the logarithm of the number of papers
_ACCENTS = re.compile("[\u0300-\u036f]")


class Hit(NamedTuple):
    node: Node
    alias: str | None = None  # where that matched, and the label did not


class _Name(NamedTuple):
    key: str
    text: str
    thing: Thing


class Search:
    def __init__(self, catalogue: Catalogue) -> None:
        things = sorted(catalogue.things.values(), key=lambda thing: -len(thing.mentioning))
        self._names = [_Name(_key(text), text, thing) for thing in things for text in thing.names]
        self._exact: dict[str, list[_Name]] = defaultdict(list)
        for name in self._names:
            self._exact[name.key].append(name)
        self._known = {_key(thing.label): thing for thing in reversed(things[:_KNOWN_FOR_TYPOS])}
        self._titles = [(f"{_key(paper.label)} {_key(paper.key)}", paper) for paper in catalogue.newest]

    def things(self, text: str) -> list[Hit]:
        """Those with a name that holds every word, the best first."""
        whole, words = _key(text), _words(text)
        if not words:
            return []
        exact = [name for key in dict.fromkeys((whole, name_key(text))) for name in self._exact.get(key, ())]
        partial = (name for name in self._names if words[0] in name.key and all(word in name.key for word in words))

        def merit(name: _Name) -> float:
            match = _EXACT if name in exact else _START if name.key.startswith(whole) else 0
            return match + (name.text == name.thing.label) + math.log1p(len(name.thing.mentioning))

        hits: dict[Thing, Hit] = {}
        for _, alias, thing in sorted([*exact, *islice(partial, _CANDIDATES)], key=merit, reverse=True):
            hits.setdefault(thing, Hit(thing, None if whole in _key(thing.label) else alias))
        return [hit._replace(alias=None) if hit.alias == hit.node.label else hit for hit in hits.values()]

    def papers(self, text: str) -> list[Hit]:
        """By title or identifier: first those that start so, then those that hold the words in a row."""
        whole, words = _key(text), _words(re.sub(r"(?<=\d{4})v\d+\s*$", "", text))
        found = [one for one in self._titles if words and words[0] in one[0] and all(word in one[0] for word in words)]
        found.sort(key=lambda one: (not one[0].startswith(whole), whole not in one[0]))
        return [Hit(paper) for _, paper in found]

    def spelt_like(self, text: str) -> list[Hit]:
        return [Hit(self._known[key]) for key in get_close_matches(_key(text), self._known, 4, 0.75)]


def _key(text: str) -> str:
    return spelling_key(_ACCENTS.sub("", unicodedata.normalize("NFD", text[:_LONGEST_TEXT])))


def _words(text: str) -> list[str]:
    """The longest first, which rules out most."""
    return sorted(filter(None, map(_key, text[:_LONGEST_TEXT].split())), key=len, reverse=True)
