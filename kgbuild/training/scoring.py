"""Matching found names to labels, and the scores that go on a model's card."""

from collections.abc import Hashable, Iterable, Set

from kgbuild.names import name_key
from kgbuild.training.corpus import Label, LabelledPaper


def label_of(spellings: Iterable[str], labelled: LabelledPaper) -> Label | None:
    for spelling in spellings:
        for form in (str, name_key):
            for label in labelled.labels:
                if form(spelling) in map(form, label.names):
                    return label
    return None


def f_score(found: Set[Hashable], wanted: Set[Hashable]) -> dict[str, float]:
    right = len(found & wanted)
    return {
        "precision": round(right / max(1, len(found)), 3),
        "recall": round(right / max(1, len(wanted)), 3),
        "f1": round(2 * right / max(1, len(found) + len(wanted)), 3),
    }
