"""Classify a sentence for one marked name or a marked pair.

Names are hidden behind marks, so the answer rests on what the sentence says and carries over to unseen names.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.wordpieces import word_pieces
from kgbuild.paper import Part, Passage

FIRST, SECOND, OTHER_NAME, CITATION = MARKS = ("⟦A⟧", "⟦B⟧", "⟦N⟧", "⟦C⟧")
FARTHEST = 20  # distances to a mark are told apart up to this many pieces
PARTS = list(Part)

_CONTEXT = 24  # pieces kept before the first mark and after the last
_BATCH = 32

Span = tuple[int, int]


class Marked(NamedTuple):
    text: str
    part: Part


class Encoded(NamedTuple):
    ids: list[int]
    first: int  # places of the marks; the same where there is one
    second: int
    part: int


def mark(passage: Passage, targets: Sequence[Span], names: Iterable[Span]) -> Marked:
    """Where spans overlap, targets go before citations, and those before other names."""
    wanted = [
        *zip(sorted(targets), (FIRST, SECOND), strict=False),
        *(((citation.start, citation.end), CITATION) for citation in passage.citations),
        *((span, OTHER_NAME) for span in names),
    ]
    placed: list[tuple[Span, str]] = []
    taken = bytearray(len(passage.text))
    for (start, end), sign in wanted:
        if 1 not in taken[start:end]:
            taken[start:end] = b"\1" * (end - start)
            placed.append(((start, end), sign))
    source = passage.text.replace("⟦", "[")
    words: list[str] = []
    position = 0
    for (start, end), sign in sorted(placed):
        between = source[position:start].strip()
        if between or sign != CITATION or words[-1:] != [CITATION]:
            words += [between, sign]
        position = end
    return Marked(" ".join([*words, source[position:]]), passage.part)


def encode(sentences: Sequence[Marked], tokenizer: Tokenizer) -> list[Encoded]:
    pieces = word_pieces(tokenizer)
    first_id, second_id = pieces.ids(FIRST + SECOND)
    encoded = []
    for sentence in sentences:
        ids = pieces.ids(sentence.text)
        first = ids.index(first_id)
        second = ids.index(second_id) if second_id in ids else first
        start = max(0, first - _CONTEXT)
        part = PARTS.index(sentence.part)
        encoded.append(Encoded(ids[start : second + _CONTEXT + 1], first - start, second - start, part))
    return encoded


def network_inputs(batch: Sequence[Encoded]) -> dict[str, NDArray[np.int64]]:
    length = max(len(sentence.ids) for sentence in batch)
    places = np.arange(length, dtype=np.int64)
    marks = np.array([(sentence.first, sentence.second) for sentence in batch], dtype=np.int64)
    return {
        "ids": np.array([sentence.ids + [0] * (length - len(sentence.ids)) for sentence in batch], dtype=np.int64),
        "mask": (places < np.array([[len(sentence.ids)] for sentence in batch])).astype(np.int64),
        "distances": (places[None, :, None] - marks[:, None, :]).clip(-FARTHEST, FARTHEST) + FARTHEST,
        "parts": np.array([sentence.part for sentence in batch], dtype=np.int64),
    }


class MarkedClassifier:
    def __init__(self, folder: ModelFolder, name: str) -> None:
        self._session = folder.session(name)
        self._tokenizer = folder.tokenizer()

    def __call__(self, sentences: Sequence[Marked]) -> NDArray[np.float32]:
        """Two log odds per sentence; the stage says what they stand for."""
        encoded = encode(sentences, self._tokenizer)
        by_length = sorted(range(len(encoded)), key=lambda index: len(encoded[index].ids))
        log_odds = np.zeros((len(encoded), 2), dtype=np.float32)
        for start in range(0, len(encoded), _BATCH):
            batch = by_length[start : start + _BATCH]
            (log_odds[batch],) = self._session.run(None, network_inputs([encoded[index] for index in batch]))
        return log_odds
