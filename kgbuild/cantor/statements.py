"""Sentences that may say that one method is built on another."""

import re
from typing import NamedTuple

from kgbuild.cantor.spots import Methods, Spot, marked_pair, spot_pairs
from kgbuild.inference.marked import Marked
from kgbuild.names import name_key
from kgbuild.ner.features import cue_patterns
from kgbuild.usage.decided import Decided

CUES = cue_patterns(
    extend=r"\bexten[ds]|\bgenerali[sz]",
    variant=r"\bvaria[nt]|\bversion|\bspecial case|\bsuccessor|\bcounterpart",
    build=r"\bbuil[dt]|\bon top of|\bupon\b|\bderived",
    based=r"\bbased on|-based\b|\bbase(line)? (model|network|architecture)",
    improve=r"\bimprov|\benhanc|\baugment|\bfurther",
    modify=r"\bmodif|\badapt|\bsimplif|\breplac",
    add=r"\badd(s|ed|ing)?\b|\bincorporat|\bintegrat|\bcombin|\bequip",
    propose=r"\bpropos|\bintroduc|\bcall|\bnamed",
    follow=r"\bfollow|\binspired",
)
_FIRST_PERSON = re.compile(r"\b(?:we|our|the proposed|this (?:paper|work))\b", re.IGNORECASE)


class Statement(NamedTuple):
    first: Spot  # in the order of the text
    second: Spot
    marked: Marked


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
        cued = len(spots) > 1 and any(cue.search(methods.paper.passages[index].text) for cue in CUES.values())
        for a, b in spot_pairs(spots):
            first, second = methods.names[a.method], methods.names[b.method]
            named = not (a.stand_in or b.stand_in)
            if cued or (named and (is_named_after(first, second) or is_named_after(second, first))):
                found.append(Statement(a, b, marked_pair(methods.paper, a, b, spots)))
    return found
