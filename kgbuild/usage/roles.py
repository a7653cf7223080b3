"""The role of each single mention: used, introduced or only mentioned."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kgbuild.findings import Role
from kgbuild.inference.marked import Marked, MarkedClassifier, Span, mark
from kgbuild.ner.candidates import Candidate
from kgbuild.paper import Paper

ROLES = (Role.MENTIONED, Role.USED, Role.INTRODUCED)  # the network gives the odds of the last two against the first


def tagged_spans(candidates: Sequence[Candidate]) -> dict[int, list[Span]]:
    """The names to hide in each passage."""
    spans = defaultdict(list)
    for candidate in candidates:
        for mention in candidate.mentions:
            if mention.tagged:
                spans[mention.passage].append((mention.start, mention.end))
    return spans


def marked_mentions(paper: Paper, candidates: Sequence[Candidate]) -> list[list[Marked]]:
    names = tagged_spans(candidates)
    return [
        [mark(paper.passages[m.passage], [(m.start, m.end)], names[m.passage]) for m in candidate.mentions]
        for candidate in candidates
    ]


def mention_roles(classifier: MarkedClassifier, mentions: Sequence[Sequence[Marked]]) -> list[NDArray[np.float32]]:
    """For each name, a row of probabilities per mention, in the order of ROLES."""
    odds = np.exp(np.pad(classifier([one for name in mentions for one in name]), ((0, 0), (1, 0))))
    probabilities = odds / odds.sum(1, keepdims=True)
    return np.split(probabilities, np.cumsum([len(name) for name in mentions]))[:-1]
