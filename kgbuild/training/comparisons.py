"""Train the sentence model and the decision on pairs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import torch

from kgbuild.cantor.decision import (
    COMPARED,
    NOT_COMPARED,
    ComparisonModel,
    by_cantor_alone,
    cantor_verdicts,
    sentence_scores,
)
from kgbuild.cantor.features import pair_features
from kgbuild.cantor.model import Cantor
from kgbuild.cantor.pairs import Pair, meeting_pairs
from kgbuild.cantor.spots import Methods
from kgbuild.findings import Kind, Link
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import MarkedClassifier, mark
from kgbuild.training import public_sets
from kgbuild.training.boosting import fit_trees
from kgbuild.training.cards import Scores, describe
from kgbuild.training.corpus import Corpus, Label, LabelledPaper
from kgbuild.training.label_files import EITHER
from kgbuild.training.marked import Bag, MarkedTrainer
from kgbuild.training.scoring import Counts, Score, label_of, score
from kgbuild.usage.decided import Decided

_THRESHOLD = 0.5
_EPOCHS = 4
_UNKNOWN = -1.0


def train_comparisons(
    corpus: Corpus, decided: Sequence[list[Decided]], cantor: Cantor, trainer: MarkedTrainer, folder: Path
) -> ModelFolder:
    """`decided` holds the names of each training paper."""
    papers = corpus.training_papers()
    methods = [Methods(paper.paper, names) for paper, names in zip(papers, decided, strict=True)]
    pairs = list(map(meeting_pairs, methods))
    answers = [_answers(*of_paper) for of_paper in zip(papers, decided, pairs, strict=True)]
    documents = [one for name in ("scier", "scinlp", "scierc") for one in public_sets.documents(corpus, name)]
    public = [bag for document in documents for bag in _public_bags(document)]
    bags = [
        [
            Bag([meeting.marked for meeting in pair.sentences], (_UNKNOWN, float(answer)))
            for pair, answer in zip(*of_paper, strict=True)
            if answer is not None and pair.sentences
        ]
        for of_paper in zip(pairs, answers, strict=True)
    ]
    classifiers = trainer.cross_train(bags, public * 2, _loss, _EPOCHS, folder, "comparisons")
    examples = []
    for index, of_paper in enumerate(methods):
        scores = sentence_scores(classifiers[index], pairs[index])
        classes = [None if answer is None else COMPARED if answer else NOT_COMPARED for answer in answers[index]]
        rows = pair_features(of_paper, pairs[index], scores, cantor_verdicts(cantor, of_paper, pairs[index]))
        examples.append(list(zip(rows, classes, strict=True)))
    boosted = fit_trees(examples, folder / "pair.onnx", 300)
    return describe(folder, "comparisons", {"threshold": _THRESHOLD, **boosted.settings})


def _answers(paper: LabelledPaper, names: Sequence[Decided], pairs: Sequence[Pair]) -> list[bool | None]:
    labels = [label_of(one.name.spellings, paper.labels) for one in names]
    return [_is_compared(paper, labels[pair.first], labels[pair.second]) for pair in pairs]


def _is_compared(paper: LabelledPaper, first: Label | None, second: Label | None) -> bool | None:
    """None where the labels do not say."""
    if not first or not second:
        return False
    if first == second or EITHER in (first.role, second.role):
        return None
    return frozenset((first.names[0], second.names[0])) in paper.compared


def _public_bags(document: Sequence[public_sets.Sentence]) -> Iterator[Bag]:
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


def _dev_score(corpus: Corpus, decided: Sequence[list[Decided]], model: Callable[[Methods], list[Link]]) -> Score:
    papers = []
    for paper, names in zip(corpus.dev_papers(), decided, strict=True):
        scored = {label.names[0] for label in paper.labels if label.role != EITHER}
        labels = [label_of(one.name.spellings, paper.labels) for one in names]
        found: set[object] = set()
        for comparison in model(Methods(paper.paper, names)):
            first, second = labels[comparison.first], labels[comparison.second]
            answer = _is_compared(paper, first, second)
            if answer is not None:
                found.add(frozenset((first.names[0], second.names[0])) if first and second else comparison)
        papers.append(Counts.of(found, {pair for pair in paper.compared if len(pair & scored) == 2}))
    return score(papers)


def score_comparisons(corpus: Corpus, decided: Sequence[list[Decided]], cantor: Cantor, folder: ModelFolder) -> Scores:
    """`decided` holds the names of each dev paper."""
    classifier, documents = MarkedClassifier(folder, "sentence"), []
    for document in public_sets.documents(corpus, "scier", "dev"):
        bags = list(_public_bags(document))
        stated = np.flatnonzero(classifier([bag.sentences[0] for bag in bags])[:, 0] > 0)
        documents.append(Counts.of(set(stated.tolist()), {index for index, bag in enumerate(bags) if bag.answer[0]}))
    return {
        "Compared pairs, dev papers (recall over all pairs)": _dev_score(
            corpus, decided, ComparisonModel(folder, cantor)
        ),
        "The same by CANTOR alone": _dev_score(corpus, decided, partial(by_cantor_alone, cantor)),
        "Comparisons stated in one sentence, given the names, SciER dev": score(documents),
    }
