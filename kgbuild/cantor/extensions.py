"""Which method a paper says is built on which."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbuild.cantor.pairs import Spot, marked_pair, own_method, spot_pairs, spots_by_sentence
from kgbuild.findings import QUOTES_PER_CLAIM, Link, Quote
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import Marked, MarkedClassifier
from kgbuild.inference.trees import Features, Probabilities, Trees
from kgbuild.names import name_key
from kgbuild.ner.features import cue_patterns
from kgbuild.paper import Paper
from kgbuild.usage.decided import Decided

EXTENDS = "extends"
UNRELATED = "unrelated"

_CUES = cue_patterns(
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
_FIRST_PERSON = re.compile(r"\b(?:we|our)\b", re.IGNORECASE)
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


class Statement(NamedTuple):
    """A sentence that may say that one of two methods extends the other."""

    first: Spot  # in the order of the text
    second: Spot
    marked: Marked


class Direction(NamedTuple):
    newer: int
    base: int
    statements: list[Statement]
    support: NDArray[np.float32]  # by statement: for this direction, and for the opposite one


def _keys(one: Decided) -> set[str]:
    return {key for key in map(name_key, one.name.spellings) if len(key) > 2}


def _is_named_after(newer: Decided, base: Decided) -> bool:
    return any(part in key for key in _keys(newer) for part in _keys(base))


def statements(paper: Paper, names: Sequence[Decided]) -> list[Statement]:
    """Where a sentence does not name the paper's own method, "we" stands for it."""
    own, found = own_method(names), []
    for index, spots in spots_by_sentence(paper, names):
        passage = paper.passages[index]
        cued = any(cue.search(passage.text) for cue in _CUES.values())
        if own is not None and all(spot.method != own for spot in spots) and (we := _FIRST_PERSON.search(passage.text)):
            spots = sorted([*spots, Spot(own, index, *we.span(), False, True)], key=lambda spot: spot.start)
        for a, b in spot_pairs(spots):
            first, second = names[a.method], names[b.method]
            named = not (a.stand_in or b.stand_in)
            if cued or (named and (_is_named_after(first, second) or _is_named_after(second, first))):
                found.append(Statement(a, b, marked_pair(paper, a, b, spots)))
    return found


def directions(found: Sequence[Statement], classifier: MarkedClassifier) -> list[Direction]:
    """The classifier says whether the first in the text extends the second, and whether the second the first."""
    scores = 1 / (1 + np.exp(-classifier([statement.marked for statement in found])))
    by_pair = defaultdict(list)
    for statement, score in zip(found, scores, strict=True):
        by_pair[statement.first.method, statement.second.method].append((statement, score))
        by_pair[statement.second.method, statement.first.method].append((statement, score[::-1]))
    return [
        Direction(*pair, [statement for statement, _ in scored], np.array([score for _, score in scored]))
        for pair, scored in sorted(by_pair.items())
    ]


def direction_features(paper: Paper, names: Sequence[Decided], found: Sequence[Direction]) -> list[Features]:
    own = own_method(names)
    best: dict[int, float] = defaultdict(float)
    for one in found:
        best[one.newer] = max(best[one.newer], float(one.support[:, 0].max()))
    rows: list[Features] = []
    for one in found:
        newer, base = names[one.newer], names[one.base]
        clearest = one.statements[int(one.support[:, 0].argmax())]
        passage = paper.passages[clearest.first.passage]
        between = passage.text[clearest.first.end : clearest.second.start]
        years = newer.name.cited_year, base.name.cited_year
        rows.append(
            {
                **{f"newer_{name}": newer.features.get(name, 0) for name in _OF_EACH_NAME},
                **{f"base_{name}": base.features.get(name, 0) for name in _OF_EACH_NAME},
                **{f"cue_{name}": bool(cue.search(passage.text)) for name, cue in _CUES.items()},
                **{f"between_{name}": bool(cue.search(between)) for name, cue in _CUES.items()},
                **Counter(f"in_{paper.passages[said.first.passage].part}" for said in one.statements),
                "support": float(one.support[:, 0].max()),
                "sum_support": float(one.support[:, 0].sum()),
                "opposite_support": float(one.support[:, 1].max()),
                "behind_best_base": best[one.newer] - float(one.support[:, 0].max()),
                "statements": len(one.statements),
                "gap": len(between),
                "newer_comes_first": clearest.first.method == one.newer,
                "by_stand_in": clearest.first.stand_in or clearest.second.stand_in,
                "newer_is_own": one.newer == own,
                "named_after_base": _is_named_after(newer, base),
                "base_named_after_newer": _is_named_after(base, newer),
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
            order = np.argsort(-one.support[:, 0], kind="stable")
            telling = [at for at in order if one.support[at, 0] >= one.support[order[0], 0] / 2]
            passages = (paper.passages[one.statements[at].first.passage] for at in telling)
            quotes = tuple(dict.fromkeys(Quote(passage.section, passage.text) for passage in passages))
            links.append(Link(one.newer, one.base, round(confidence, 2), quotes[:QUOTES_PER_CLAIM]))
    return links


class ExtensionModel:
    def __init__(self, folder: ModelFolder) -> None:
        self._sentences = MarkedClassifier(folder, "sentence")
        self._directions = Trees(folder, "direction")
        self._threshold: float = folder.setting("threshold")

    def __call__(self, paper: Paper, names: Sequence[Decided]) -> list[Link]:
        found = directions(statements(paper, names), self._sentences)
        return extensions(paper, found, self._directions(direction_features(paper, names, found)), self._threshold)
