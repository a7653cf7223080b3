"""Train the sentence model and the decision on pairs."""

import logging
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import torch

from kgbuild.cantor.decision import COMPARED, NOT_COMPARED, ComparisonModel, sentence_scores
from kgbuild.cantor.features import pair_features
from kgbuild.cantor.pairs import Pair, meeting_pairs
from kgbuild.findings import Kind
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import MarkedClassifier, mark
from kgbuild.training import public_sets
from kgbuild.training.cards import Scores, describe
from kgbuild.training.corpus import EITHER, Corpus, Label, LabelledPaper
from kgbuild.training.export import fit_trees
from kgbuild.training.marked import Bag, MarkedTrainer
from kgbuild.training.scoring import f_score, label_of
from kgbuild.training.usage import FOLDS
from kgbuild.usage.decision import Decided

log = logging.getLogger(__name__)

_THRESHOLD = 0.5
_EPOCHS = 5
_UNKNOWN = -1.0


def train_comparisons(
    corpus: Corpus, decided: Sequence[list[Decided]], trainer: MarkedTrainer, folder: Path, checkpoints: Path
) -> ModelFolder:
    """`decided` holds the names of each training paper."""
    papers = corpus.training_papers()
    pairs = [meeting_pairs(paper.paper, names) for paper, names in zip(papers, decided, strict=True)]
    answers = [_answers(*of_paper) for of_paper in zip(papers, decided, pairs, strict=True)]
    public = [bag for name in ("scier", "scinlp", "scierc") for bag in _public_bags(corpus, name, "train")]
    classifiers = []
    for fold, path in enumerate([*(checkpoints / f"comparisons-fold-{fold}" for fold in range(FOLDS)), folder]):
        log.info("comparisons: sentence model %d of %d", fold + 1, FOLDS + 1)
        bags = [
            Bag([meeting.marked for meeting in pair.sentences], (_UNKNOWN, float(answer)))
            for index in range(len(papers))
            for pair, answer in zip(pairs[index], answers[index], strict=True)
            if index % FOLDS != fold and answer is not None
        ]
        trainer.train(public + bags, _loss, _EPOCHS, path / "sentence.onnx", checkpoints / f"sentences-{fold}.pt")
        classifiers.append(MarkedClassifier(describe(path, "comparisons", {}), "sentence"))
    rows, classes = [], []
    for index, paper in enumerate(papers):
        scores = sentence_scores(classifiers[index % FOLDS], pairs[index])
        for row, answer in zip(
            pair_features(paper.paper, decided[index], pairs[index], scores), answers[index], strict=True
        ):
            if answer is not None:
                rows.append(row)
                classes.append(COMPARED if answer else NOT_COMPARED)
    settings = fit_trees(rows, classes, folder / "pair.onnx", 200)
    return describe(folder, "comparisons", {"threshold": _THRESHOLD, **settings})


def _answers(paper: LabelledPaper, names: Sequence[Decided], pairs: Sequence[Pair]) -> list[bool | None]:
    labels = [label_of(one.name.spellings, paper) for one in names]
    return [_is_compared(paper, labels[pair.first], labels[pair.second]) for pair in pairs]


def _is_compared(paper: LabelledPaper, first: Label | None, second: Label | None) -> bool | None:
    """None where the labels do not say."""
    if not first or not second:
        return False
    if first == second or EITHER in (first.role, second.role):
        return None
    return frozenset((first.names[0], second.names[0])) in paper.compared


def _public_bags(corpus: Corpus, name: str, split: str) -> Iterator[Bag]:
    for document in public_sets.documents(corpus, name, split):
        for sentence in document:
            passage = sentence.as_passage()
            compared = set(map(frozenset, sentence.compared))
            methods = [span for span in sentence.spans if span.kind is Kind.METHOD]
            names = [span[:2] for span in methods]
            for pair in sorted(map(sorted, compared | set(map(frozenset, combinations(methods[:6], 2)))), key=str):
                if len(pair) == 2 and pair[0].end <= pair[1].start:
                    marked = mark(passage, [span[:2] for span in pair], names)
                    yield Bag([marked], (float(frozenset(pair) in compared), _UNKNOWN))


def _loss(log_odds: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
    known = answers != _UNKNOWN
    return torch.nn.functional.binary_cross_entropy_with_logits(log_odds[known], answers[known])


def score_comparisons(corpus: Corpus, decided: Sequence[list[Decided]], folder: ModelFolder) -> Scores:
    """`decided` holds the names of each dev paper."""
    model = ComparisonModel(folder)
    found: set[tuple[str, object]] = set()
    wanted = set()
    for paper, names in zip(corpus.dev_papers(), decided, strict=True):
        scored = {label.names[0] for label in paper.labels if label.role != EITHER}
        wanted |= {(paper.id, pair) for pair in paper.compared if len(pair & scored) == 2}
        for comparison in model(paper.paper, names):
            first, second = (label_of(names[i].name.spellings, paper) for i in (comparison.first, comparison.second))
            answer = _is_compared(paper, first, second)
            if first and second and answer:
                found.add((paper.id, frozenset((first.names[0], second.names[0]))))
            elif answer is not None:
                found.add((paper.id, comparison))
    bags = list(_public_bags(corpus, "scier", "dev"))
    stated = MarkedClassifier(folder, "sentence")([bag.sentences[0] for bag in bags])[:, 0] > 0
    return {
        "Compared pairs, dev papers (recall over all pairs)": f_score(found, wanted),
        "Comparisons stated in one sentence, given the names, SciER dev": f_score(
            {index for index in range(len(bags)) if stated[index]}, {i for i, bag in enumerate(bags) if bag.answer[0]}
        ),
    }
