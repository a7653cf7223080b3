"""CANTOR's instances: the shortest spans of text that hold both candidates of a pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]

WINDOW = 20  # sentences
LONGEST = 160  # words
FARTHEST = 60  # distances to a candidate are told apart up to this many words
CHARACTERS = 128
_LONGEST_NAME = 20  # characters
_INSTANCES = 2  # for each pair, of one sentence and of several; more would cost time in proportion
_MARGIN = 30  # words kept outside the candidates when a span is cut
_MOST_MENTIONS_APART = 120  # bounds the work on a page that is all abbreviations


@dataclass(frozen=True)
class Text:
    """One paper's words or a whole corpus's, with the separator that closes each sentence."""

    words: Integers  # rows of `vectors`
    abbreviated: NDArray[np.bool_]
    names: Integers  # which candidate a word is, or -1
    starts: Integers  # of each sentence, and then the end
    vectors: NDArray[np.float32]
    spellings: Integers  # the characters of each candidate

    def sentence_of(self, places: Integers) -> Integers:
        return np.searchsorted(self.starts, places, side="right") - 1


def spelled(names: Sequence[str]) -> Integers:
    letters = b"".join(name[:_LONGEST_NAME].encode("ascii", "replace").ljust(_LONGEST_NAME, b"\0") for name in names)
    return np.frombuffer(letters, np.uint8).reshape(-1, _LONGEST_NAME)


def pair_key(first: Integers, second: Integers) -> Integers:
    keys: Integers = np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)
    return keys


def instances(text: Text, start: int, end: int) -> Integers:
    """The places of two mentions between `start` and `end` that have no mention of either candidate between them."""
    places = start + np.flatnonzero(text.names[start:end] >= 0)
    names, sentences, order = text.names[places], text.sentence_of(places), np.arange(len(places))
    by_name = np.argsort(names, kind="stable")
    repeats = names[by_name[1:]] == names[by_name[:-1]]
    previous, following = np.full(len(places), -1), np.full(len(places), len(places))
    previous[by_name[1:][repeats]], following[by_name[:-1][repeats]] = by_name[:-1][repeats], by_name[1:][repeats]
    ends = np.minimum(following, np.searchsorted(sentences, sentences + WINDOW))
    counts = np.minimum(ends - order - 1, _MOST_MENTIONS_APART)
    first, second = np.repeat(order, counts), _ranges(order + 1, counts)
    return places[np.stack([first, second], 1)[previous[second] < first]]


class Bags(NamedTuple):
    """Instances by pair."""

    keys: Integers
    bounds: Integers  # each pair's first row in `places`, and then the end
    places: Integers
    within: NDArray[np.bool_]  # the instance is one sentence

    @classmethod
    def of(cls, text: Text, places: Integers) -> "Bags":
        """Keeps each pair's shortest instances of one sentence, and of several."""
        keys = pair_key(*text.names[places].T)
        within = text.sentence_of(places[:, 0]) == text.sentence_of(places[:, 1])
        order = np.lexsort((places[:, 1] - places[:, 0], ~within, keys))
        opens = (np.diff(keys[order], prepend=-1) != 0) | np.diff(within[order], prepend=False)
        rows = np.arange(len(order))
        kept = order[rows - np.maximum.accumulate(rows * opens) < _INSTANCES]
        distinct, firsts = np.unique(keys[kept], return_index=True)
        return cls(distinct, np.append(firsts, len(kept)), places[kept], within[kept])

    def rows(self, pairs: Integers) -> tuple[Integers, Integers]:
        """The instances of these pairs, and for each its pair's place in `pairs`."""
        counts = self.bounds[pairs + 1] - self.bounds[pairs]
        return _ranges(self.bounds[pairs], counts), np.repeat(np.arange(len(pairs)), counts)


def _ranges(starts: Integers, counts: Integers) -> Integers:
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def network_inputs(text: Text, places: Integers, with_abbreviations: bool) -> dict[str, NDArray[Any]]:
    """Whole sentences, cut to LONGEST words by leaving out the middle."""
    first, second = places.astype(np.int64).T
    start, end = text.starts[text.sentence_of(first)], text.starts[text.sentence_of(second) + 1]
    too_long = end - start > LONGEST
    start = np.where(too_long, np.maximum(start, first - _MARGIN), start)
    end = np.where(too_long, np.minimum(end, second + _MARGIN), end)
    left_out = np.maximum(end - start - LONGEST, 0)
    steps = np.arange((end - start - left_out).max())
    words = start[:, None] + steps + (steps >= LONGEST // 2) * left_out[:, None]
    real = words < end[:, None]
    words = np.where(real, words, start[:, None])
    inputs = _sequence(text, words, real, places)
    if with_abbreviations:
        kept = text.abbreviated[words] & real
        order = np.argsort(~kept, axis=1, kind="stable")[:, : kept.sum(1).max()]
        only = _sequence(text, np.take_along_axis(words, order, 1), np.take_along_axis(kept, order, 1), places)
        inputs |= {f"abbreviation_{name}": array for name, array in only.items()}
        inputs["characters"] = text.spellings[text.names[places]].astype(np.int64)
    return inputs


def _sequence(text: Text, words: Integers, real: NDArray[np.bool_], places: Integers) -> dict[str, NDArray[Any]]:
    distances = (words[:, :, None] - places[:, None, :]).clip(-FARTHEST, FARTHEST) + FARTHEST
    return {"vectors": text.vectors[text.words[words]], "mask": real.astype(np.float32), "distances": distances}
