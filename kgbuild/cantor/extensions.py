"""Which method a paper says is built on which."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbuild.cantor.reader import READER, Reader
from kgbuild.cantor.spots import Methods
from kgbuild.cantor.statements import CUES, Statement, cues_in, is_named_after, statements
from kgbuild.findings import QUOTES_PER_CLAIM, Link, Quote
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import MarkedClassifier
from kgbuild.inference.trees import Features, Probabilities, Trees
from kgbuild.paper import Paper
from kgbuild.usage.decided import Decided

EXTENDS = "extends"
UNRELATED = "unrelated"

_OF_EACH_NAME = (
    "is_name",
    "is_used",
    "is_introduced",
    "borderline",
    "mentions",
    "rank_mentions",
    "cited",
    "leading_cells",
    "in_title",
    "in_abstract",
    "share_in_related-work",
    "share_lower_case",
    "share_before_applied",
    "remembered",
)


class Direction(NamedTuple):
    newer: int
    base: int
    statements: list[Statement]
    support: NDArray[np.float32]  # by statement: for this direction, and for the opposite one
    reading: NDArray[np.float32]  # the same from the reader

    @property
    def telling(self) -> NDArray[np.float32]:
        """How well each statement bears this direction out."""
        return (self.reading if self.reading.any() else self.support)[:, 0]


def directions(methods: Methods, classifier: MarkedClassifier, reader: Reader | None) -> list[Direction]:
    """The classifier says whether the first in the text extends the second, and whether the second the first."""
    found = statements(methods)
    support = 1 / (1 + np.exp(-classifier([statement.marked for statement in found])))
    scores = np.stack([support, reader(methods, found, support) if reader else np.zeros_like(support)], 1)
    by_pair = defaultdict(list)
    for number, statement in enumerate(found):
        by_pair[statement.first.method, statement.second.method].append((statement, scores[number]))
        by_pair[statement.second.method, statement.first.method].append((statement, scores[number, :, ::-1]))
    return [
        Direction(*pair, [statement for statement, _ in scored], *np.stack([score for _, score in scored], 1))
        for pair, scored in sorted(by_pair.items())
    ]


def direction_features(methods: Methods, found: Sequence[Direction]) -> list[Features]:
    paper, names, own = methods.paper, methods.names, methods.own
    best: dict[int, float] = defaultdict(float)
    best_read: dict[int, float] = defaultdict(float)
    for one in found:
        best[one.newer] = max(best[one.newer], float(one.support[:, 0].max()))
        best_read[one.newer] = max(best_read[one.newer], float(one.reading[:, 0].max()))
    rows: list[Features] = []
    for one in found:
        newer, base = names[one.newer], names[one.base]
        clearest = one.statements[int(one.telling.argmax())]
        passage = paper.passages[clearest.first.passage]
        between = passage.text[clearest.first.end : clearest.second.start]
        years = newer.name.cited_year, base.name.cited_year
        rows.append(
            {
                **{f"newer_{name}": newer.features.get(name, 0) for name in _OF_EACH_NAME},
                **{f"base_{name}": base.features.get(name, 0) for name in _OF_EACH_NAME},
                **{f"cue_{name}": name in cues_in(passage.text) for name in CUES},
                **{f"between_{name}": name in cues_in(between) for name in CUES},
                **Counter(f"in_{paper.passages[said.first.passage].part}" for said in one.statements),
                "support": float(one.support[:, 0].max()),
                "sum_support": float(one.support[:, 0].sum()),
                "opposite_support": float(one.support[:, 1].max()),
                "behind_best_base": best[one.newer] - float(one.support[:, 0].max()),
                "reading": float(one.reading[:, 0].max()),
                "sum_reading": float(one.reading[:, 0].sum()),
                "opposite_reading": float(one.reading[:, 1].max()),
                "behind_best_read": best_read[one.newer] - float(one.reading[:, 0].max()),
                "statements": len(one.statements),
                "gap": len(between),
                "newer_comes_first": clearest.first.method == one.newer,
                "by_stand_in": clearest.first.stand_in or clearest.second.stand_in,
                "newer_is_own": one.newer == own,
                "named_after_base": is_named_after(newer, base),
                "base_named_after_newer": is_named_after(base, newer),
                "shared_words": len(_words(newer) & _words(base)),
                "years_apart": years[0] - years[1] if years[0] and years[1] else -99,
            }
        )
    return rows


def _words(one: Decided) -> set[str]:
    return {
        word.lower() for name in one.name.spellings for word in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])", name)
    }


def extensions(
    paper: Paper, found: Sequence[Direction], answers: Sequence[Probabilities], threshold: float
) -> list[Link]:
    confidences = {one[:2]: answer.get(EXTENDS, 0) for one, answer in zip(found, answers, strict=True)}
    links = []
    for one in found:
        confidence = confidences[one.newer, one.base]
        if confidence >= threshold and confidence > confidences[one.base, one.newer]:
            order = np.argsort(-one.telling, kind="stable")
            telling = order[one.telling[order] >= one.telling.max() / 2]
            passages = (paper.passages[one.statements[at].first.passage] for at in telling)
            quotes = tuple(dict.fromkeys(Quote(passage.section, passage.text) for passage in passages))
            links.append(Link(one.newer, one.base, round(confidence, 2), quotes[:QUOTES_PER_CLAIM]))
    return links


class ExtensionModel:
    def __init__(self, folder: ModelFolder) -> None:
        self._sentences = MarkedClassifier(folder, "sentence")
        self._reader = Reader(folder) if folder.has(f"{READER}.onnx") else None
        self._directions = Trees(folder, "direction")
        self._threshold: float = folder.setting("threshold")

    def __call__(self, methods: Methods) -> list[Link]:
        found = directions(methods, self._sentences, self._reader)
        return extensions(methods.paper, found, self._directions(direction_features(methods, found)), self._threshold)
