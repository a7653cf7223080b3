"""A transformer that reads one sentence, names and all, and says which of its methods extends which."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgbuild.cantor.spots import Methods
from kgbuild.cantor.statements import Statement, spots_with_we
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import Span
from kgbuild.ner.stream import Pieces

READER = "reader"
MOST_METHODS = 8  # in one sentence

_LONGEST = 128  # pieces
# It costs far more than the small network, so it reads only what that finds promising.
_MOST_SENTENCES = 10
_LEAST_SUPPORT = 0.04


def reader_inputs(
    text: str, methods: Sequence[Sequence[Span]], own: str, tokenizer: Tokenizer
) -> dict[str, NDArray[np.int64]]:
    """`methods` holds the spans of each. The name of the paper's `own` method goes first, to say who "we" are."""
    opening = f"{own[:40]} ¶ "
    pieces = Pieces.of(opening + text, tokenizer)
    numbers = np.zeros_like(pieces.ids)
    for number, spans in enumerate(methods[:MOST_METHODS], 1):
        for start, end in spans:
            numbers[pieces.covering(len(opening) + start, len(opening) + end)] = number
    inputs = {"ids": pieces.ids, "shapes": pieces.shapes, "mask": np.ones_like(numbers), "methods": numbers}
    return {name: array[:_LONGEST] for name, array in inputs.items()}


class Reader:
    def __init__(self, folder: ModelFolder) -> None:
        self._session = folder.session(READER)
        self._tokenizer = folder.tokenizer()

    def __call__(
        self, methods: Methods, found: Sequence[Statement], support: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        """Like `support`, by statement: does the first extend the second, or the second the first? 0 if unread."""
        by_sentence = defaultdict(list)
        for number, statement in enumerate(found):
            by_sentence[statement.first.passage].append(number)
        best = {index: support[numbers].max() for index, numbers in by_sentence.items()}
        own = "" if methods.own is None else methods.names[methods.own].name.spellings[0]
        answers = np.zeros_like(support)
        for index in sorted(best, key=lambda index: -best[index])[:_MOST_SENTENCES]:
            if best[index] < _LEAST_SUPPORT:
                break
            spans = defaultdict(list)
            for spot in spots_with_we(methods, index):
                spans[spot.method].append((spot.start, spot.end))
            inputs = reader_inputs(methods.paper.passages[index].text, list(spans.values()), own, self._tokenizer)
            (log_odds,) = self._session.run(None, {name: array[None] for name, array in inputs.items()})
            places = {method: place for place, method in enumerate(spans) if place + 1 in inputs["methods"]}
            for number in by_sentence[index]:
                pair = [places.get(spot.method) for spot in found[number][:2]]
                if None not in pair:
                    answers[number] = 1 / (1 + np.exp(-log_odds[0, pair, pair[::-1]]))
        return answers
