"""Train the per-paper decisions on which candidates are methods, datasets, or the paper's own tasks and metrics."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kgbuild.findings import Kind
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.trees import Features, Probabilities
from kgbuild.ner.candidates import Candidate, name_candidates, topic_candidates
from kgbuild.ner.decision import BORDERLINE, NO_NAME, Named, accepted
from kgbuild.ner.features import name_features
from kgbuild.ner.memory import MEMORY, Memory, digest, head_digest
from kgbuild.ner.stream import Stream
from kgbuild.ner.tagger import Tagger
from kgbuild.paper import Paper
from kgbuild.training.boosting import FOLDS, Boosted, fit_trees
from kgbuild.training.cards import Scores, describe
from kgbuild.training.corpus import Label, LabelledPaper
from kgbuild.training.label_files import EITHER
from kgbuild.training.scoring import Counts, label_of, score
from kgbuild.usage.topics import TOPIC_MEMORY

_THRESHOLDS = {"name": 0.5, "borderline": 0.6, "topic": 0.5}
_MEMORY_FOLDS = 2 * FOLDS


@dataclass(frozen=True)
class _Example:
    paper: Paper
    labels: Sequence[Label]
    candidates: list[Candidate]
    answers: list[Label | None]

    @classmethod
    def of(cls, paper: Paper, labels: Sequence[Label], candidates: list[Candidate]) -> "_Example":
        return cls(paper, labels, candidates, [label_of(candidate.spellings, labels) for candidate in candidates])


def train_names(
    papers: Sequence[LabelledPaper], tagger: Tagger, folder: Path
) -> tuple[ModelFolder, list[list[Named]], Scores]:
    """The model; each paper's names as found by trees that did not train on it; and the scores of those."""
    names, topics = [], []
    for one in papers:
        tagged = tagger(Stream.of(one.paper.passages))
        names.append(_Example.of(one.paper, one.labels, name_candidates(one.paper, tagged)))
        if one.topics is not None:
            topics.append(_Example.of(one.paper, one.topics, topic_candidates(one.paper, tagged)))
    rows, kinds = _fit(names, folder / "kind.onnx", folder / MEMORY, 300)
    held_out = [
        accepted(one.candidates, row, answers, _THRESHOLDS)
        for one, row, answers in zip(names, rows, kinds.held_out, strict=True)
    ]
    scores = score_names(papers, held_out, "cross-validated on training papers")
    settings = {"thresholds": _THRESHOLDS, **kinds.settings}
    if any(any(one.answers) for one in topics):
        _, own = _fit(topics, folder / "topic.onnx", folder / TOPIC_MEMORY, 200)
        settings |= own.settings
        for kind in (Kind.TASK, Kind.METRIC):
            counts = [_topic_counts(*one, kind) for one in zip(topics, own.held_out, strict=True)]
            scores[f"A paper's own {kind}s, cross-validated on training papers"] = score(counts)
    return describe(folder, "names", settings), held_out, scores


def _fit(
    examples: Sequence[_Example], file: Path, memory_file: Path, rounds: int
) -> tuple[list[list[Features]], Boosted]:
    """Each paper meets the memory of the other folds.

    Leaving out just that paper would give its label away: a common name's count would drop by one, or not.
    """
    parts = list(map(_memory_of, examples))
    memories = [
        _summed(part for at, part in enumerate(parts) if at % _MEMORY_FOLDS != fold) for fold in range(_MEMORY_FOLDS)
    ]
    rows = [name_features(one.paper, one.candidates, memories[at % _MEMORY_FOLDS]) for at, one in enumerate(examples)]
    answers = [
        list(zip(row, map(_class_of, one.answers), strict=True)) for one, row in zip(examples, rows, strict=True)
    ]
    boosted = fit_trees(answers, file, rounds)
    memory_file.write_text(json.dumps(_summed(parts), sort_keys=True, separators=(",", ":")))
    return rows, boosted


def _summed(parts: Iterable[dict[str, str]]) -> Memory:
    """A candidate that was rejected just once is forgotten, which halves the file."""
    memory: dict[str, Counter[str]] = defaultdict(Counter)
    for part in parts:
        for key, name in part.items():
            memory[key][name] += 1
    return {key: counts for key, counts in memory.items() if counts != {NO_NAME: 1}}


def _memory_of(example: _Example) -> dict[str, str]:
    found = list(zip(example.candidates, example.answers, strict=True))
    classes = {digest(candidate.spellings[0]): _class_of(label) for candidate, label in found}
    classes |= {digest(name): _class_of(label) for label in example.labels for name in label.names}
    classes |= {head_digest(candidate.spellings): _class_of(label) for candidate, label in found}
    return classes


def _class_of(label: Label | None) -> str:
    return NO_NAME if not label else BORDERLINE if label.role == EITHER else label.kind


def _topic_counts(example: _Example, answers: Sequence[Probabilities], kind: Kind) -> Counts:
    found = {
        label or candidate.spellings
        for candidate, label, own in zip(example.candidates, example.answers, answers, strict=True)
        if own.get(kind, 0) >= _THRESHOLDS["topic"]
    }
    return Counts.of(found, {label for label in example.labels if label.kind is kind})


def score_names(papers: Sequence[LabelledPaper], names: Sequence[Sequence[Named]], split: str) -> Scores:
    scores = {}
    for kind in (Kind.METHOD, Kind.DATASET):
        counts = []
        for paper, of_paper in zip(papers, names, strict=True):
            labels = [label for label in paper.labels if label.kind is kind]
            spellings = [named.candidate.spellings for named in of_paper if named.kind is kind]
            unscored = {label for label in labels if label.role == EITHER}
            found = {label_of(one, labels) or one for one in spellings}
            counts.append(Counts.of(found - unscored, set(labels) - unscored))
        scores[f"Named {kind}s, {split}"] = score(counts)
    return scores
