"""Sentences that may say that one method is built on another."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgbuild.cantor.spots import Methods, Spot, marked_pair, spot_pairs
from kgbuild.inference.marked import Marked
from kgbuild.names import name_key
from kgbuild.usage.decided import Decided

CUES = {
    "extend": re.compile(r"\bexten[ds]|\bgenerali[sz]"),
    "variant": re.compile(r"\bvaria[nt]|\bversion|\bspecial case|\bsuccessor|\bcounterpart"),
    "build": re.compile(r"\bbuil[dt]|\bon top of|\bupon\b|\bderived"),
    "based": re.compile(r"\bbased on|-based\b|\bbase(line)? (model|network|architecture)"),
    "improve": re.compile(r"\bimprov|\benhanc|\baugment|\bfurther"),
    "modify": re.compile(r"\bmodif|\badapt|\bsimplif|\breplac"),
    "add": re.compile(r"\badd(s|ed|ing)?\b|\bincorporat|\bintegrat|\bcombin|\bequip"),
    "propose": re.compile(r"\bpropos|\bintroduc|\bcall|\bnamed"),
    "follow": re.compile(r"\bfollow|\binspired"),
}
_FIRST_PERSON = re.compile(r"\b(?:we|our|the proposed|this (?:paper|work))\b", re.IGNORECASE)


class Statement(NamedTuple):
    first: Spot  # in the order of the text
    second: Spot
    marked: Marked


@lru_cache(maxsize=512)
def cues_in(text: str) -> frozenset[str]:
    lower = text.lower()
    return frozenset(name for name, cue in CUES.items() if cue.search(lower))


def is_named_after(newer: Decided, base: Decided) -> bool:
    newer_keys, base_keys = ([name_key(name) for name in one.name.spellings] for one in (newer, base))
    return any(len(part) > 2 and part in key for key in newer_keys for part in base_keys)


def spots_with_we(methods: Methods, index: int) -> list[Spot]:
    """Where a sentence does not name the paper's own method, "we" stands for it."""
    spots, own = methods.by_sentence[index], methods.own
    if own is None or any(spot.method == own for spot in spots):
        return spots
    we = _FIRST_PERSON.search(methods.paper.passages[index].text)
    return sorted([*spots, Spot(own, index, *we.span(), False, True)], key=lambda spot: spot.start) if we else spots


def statements(methods: Methods) -> list[Statement]:
    found = []
    for index in methods.by_sentence:
        spots = spots_with_we(methods, index)
        cued = len(spots) > 1 and cues_in(methods.paper.passages[index].text)
        for a, b in spot_pairs(spots):
            first, second = methods.names[a.method], methods.names[b.method]
            named = not (a.stand_in or b.stand_in)
            if cued or (named and (is_named_after(first, second) or is_named_after(second, first))):
                found.append(Statement(a, b, marked_pair(methods.paper, a, b, spots)))
    return found
