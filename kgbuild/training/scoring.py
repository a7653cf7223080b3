"""Matching found names to labels, and precision, recall and F1 with their uncertainty."""

from collections.abc import Hashable, Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbuild.names import name_key
from kgbuild.training.corpus import Label

_RESAMPLES = 1000


class Counts(NamedTuple):
    """Of one paper. The two right counts differ only where partial matches count."""

    right_found: int
    found: int
    right_wanted: int
    wanted: int

    @classmethod
    def of(cls, found: Set[Hashable], wanted: Set[Hashable]) -> "Counts":
        return cls(len(found & wanted), len(found), len(found & wanted), len(wanted))


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float
    low: float  # the ends of F1's 95% interval
    high: float

    def __str__(self) -> str:
        return f"{self.f1:.3f} ({self.low:.2f} to {self.high:.2f})"


def label_of(spellings: Iterable[str], labels: Sequence[Label]) -> Label | None:
    for spelling in spellings:
        same = [label for label in labels if name_key(spelling) in label.keys]
        if same:
            return next((label for label in same if spelling in label.names), same[0])
    return None


def score(by_paper: Sequence[Counts]) -> Score:
    """The bootstrap draws whole papers, since errors within one paper go together."""
    counts = np.array(by_paper, dtype=np.float64).reshape(-1, 4)
    draws = np.random.default_rng(0).integers(max(1, len(counts)), size=(_RESAMPLES, len(counts)))
    low, high = np.percentile(_measures(counts[draws].sum(1))[2], [2.5, 97.5])
    return Score(*(round(float(value), 3) for value in (*_measures(counts.sum(0)), low, high)))


def _measures(totals: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
    precision = totals[..., 0] / np.maximum(1, totals[..., 1])
    recall = totals[..., 2] / np.maximum(1, totals[..., 3])
    return precision, recall, 2 * precision * recall / np.maximum(1e-9, precision + recall)
