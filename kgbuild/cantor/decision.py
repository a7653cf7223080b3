"""Which pairs of methods a paper sets against each other, and the passages that show it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kgbuild.cantor.features import pair_features
from kgbuild.cantor.model import Cantor, Verdict
from kgbuild.cantor.pairs import Pair, meeting_pairs
from kgbuild.cantor.spots import Methods
from kgbuild.findings import QUOTES_PER_CLAIM, Link, Quote, Role
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import MarkedClassifier
from kgbuild.inference.trees import Trees
from kgbuild.paper import Paper

COMPARED = "compared"
NOT_COMPARED = "apart"


def sentence_scores(classifier: MarkedClassifier, pairs: Sequence[Pair]) -> list[NDArray[np.float32]]:
    """Per sentence of each pair: does it state a comparison, and does it suggest that the paper holds one?"""
    scores = 1 / (1 + np.exp(-classifier([meeting.marked for pair in pairs for meeting in pair.sentences])))
    return np.split(scores, np.cumsum([len(pair.sentences) for pair in pairs]))[:-1]


def cantor_verdicts(cantor: Cantor, methods: Methods, pairs: Sequence[Pair]) -> dict[tuple[int, int], Verdict]:
    """Only on plausible pairs: two methods that the paper merely mentions are hardly ever compared."""
    idle = [one.name.role is Role.MENTIONED for one in methods.names]
    return cantor(methods, [pair.key for pair in pairs if not (idle[pair.first] and idle[pair.second])])


def by_cantor_alone(cantor: Cantor, methods: Methods) -> list[Link]:
    """As published: every pair within the window that is above the threshold. Tables play no part."""
    return [
        Link(*pair, round(verdict.probability, 2), _quoted(methods.paper, verdict.passages))
        for pair, verdict in cantor(methods).items()
        if verdict.probability >= cantor.threshold
    ]


class ComparisonModel:
    def __init__(self, folder: ModelFolder, cantor: Cantor) -> None:
        self._sentences = MarkedClassifier(folder, "sentence")
        self._cantor = cantor
        self._pairs = Trees(folder, "pair")
        self._threshold: float = folder.setting("threshold")

    def __call__(self, methods: Methods) -> list[Link]:
        pairs = meeting_pairs(methods)
        scores = sentence_scores(self._sentences, pairs)
        decisions = self._pairs(pair_features(methods, pairs, scores, cantor_verdicts(self._cantor, methods, pairs)))
        return [
            Link(pair.first, pair.second, round(decision[COMPARED], 2), _quotes(methods.paper, pair, score))
            for pair, score, decision in zip(pairs, scores, decisions, strict=True)
            if decision.get(COMPARED, 0) >= self._threshold
        ]


def _quotes(paper: Paper, pair: Pair, scores: NDArray[np.float32]) -> tuple[Quote, ...]:
    """The two rows of the clearest table, then the most telling sentences."""
    support = scores.max(1)
    passages = []
    if pair.tables:
        passages += [entry.place.passage for entry in max(pair.tables, key=lambda meeting: meeting.clarity)]
    for index in np.argsort(-support, kind="stable"):
        if support[index] >= 0.5 or not passages:
            passages.append(pair.sentences[index].passage)
    return _quoted(paper, passages)


def _quoted(paper: Paper, passages: Sequence[int]) -> tuple[Quote, ...]:
    quotes = dict.fromkeys(Quote(paper.passages[index].section, paper.passages[index].text) for index in passages)
    return tuple(quotes)[:QUOTES_PER_CLAIM]
