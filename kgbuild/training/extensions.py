"""Train the sentence model and the decision on "this method extends that one"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import torch

from kgbuild.cantor.extensions import EXTENDS, UNRELATED, direction_features, directions, extensions
from kgbuild.cantor.reader import READER, Reader
from kgbuild.cantor.spots import Methods
from kgbuild.cantor.statements import Statement, statements
from kgbuild.findings import Link
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import mark
from kgbuild.training.boosting import fit_trees
from kgbuild.training.cards import Scores, describe
from kgbuild.training.corpus import Label, LabelledPaper, LabelledStatement
from kgbuild.training.label_files import EITHER
from kgbuild.training.marked import Bag, MarkedTrainer
from kgbuild.training.scoring import Counts, label_of, score
from kgbuild.usage.decided import Decided

_THRESHOLD = 0.37
_EPOCHS = 4


def train_extensions(
    papers: Sequence[LabelledPaper],
    decided: Sequence[list[Decided]],
    sentences: Sequence[LabelledStatement],
    trainer: MarkedTrainer,
    folder: Path,
) -> tuple[ModelFolder, Scores]:
    """Uses the reader in `folder`, if there is one. Its `sentences` must be from other papers than these."""
    methods = [Methods(one.paper, names) for one, names in zip(papers, decided, strict=True)]
    labels = [_labels(*one) for one in zip(papers, decided, strict=True)]
    bags = [list(_bags(*one)) for one in zip(papers, labels, map(statements, methods), strict=True)]
    further = [bag for one in sentences for bag in _sentence_bags(one)]
    loss = torch.nn.functional.binary_cross_entropy_with_logits
    classifiers = trainer.cross_train(bags, further, loss, _EPOCHS, folder, "extensions")
    reader = Reader(ModelFolder(folder, "extensions")) if (folder / f"{READER}.onnx").exists() else None
    found = [directions(*one, reader) for one in zip(methods, classifiers, strict=True)]
    examples = []
    for paper, its_methods, of_names, of_paper in zip(papers, methods, labels, found, strict=True):
        answers = [_extends(paper, of_names[one.newer], of_names[one.base]) for one in of_paper]
        classes = [None if answer is None else EXTENDS if answer else UNRELATED for answer in answers]
        examples.append(list(zip(direction_features(its_methods, of_paper), classes, strict=True)))
    boosted = fit_trees(examples, folder / "direction.onnx", 200)
    held_out = [
        extensions(one.paper, of_paper, answers, _THRESHOLD)
        for one, of_paper, answers in zip(papers, found, boosted.held_out, strict=True)
    ]
    model = describe(folder, "extensions", {"threshold": _THRESHOLD, **boosted.settings})
    return model, score_extensions(papers, decided, held_out, "cross-validated on training papers")


def _labels(paper: LabelledPaper, names: Sequence[Decided]) -> list[Label | None]:
    return [label_of(one.name.spellings, paper.labels) for one in names]


def _extends(paper: LabelledPaper, newer: Label | None, base: Label | None) -> bool | None:
    """None where the labels do not say."""
    if not newer or not base:
        return False
    if newer == base or EITHER in (newer.role, base.role):
        return None
    return (newer.names[0], base.names[0]) in paper.extends


def _bags(paper: LabelledPaper, labels: Sequence[Label | None], said: Sequence[Statement]) -> Iterator[Bag]:
    by_order = defaultdict(list)
    for statement in said:
        by_order[statement.first.method, statement.second.method].append(statement.marked)
    for (first, second), sentences in by_order.items():
        forward, backward = (
            _extends(paper, labels[first], labels[second]),
            _extends(paper, labels[second], labels[first]),
        )
        if forward is not None and backward is not None:
            yield Bag(sentences, (float(forward), float(backward)))


def _sentence_bags(labelled: LabelledStatement) -> Iterator[Bag]:
    spots = sorted((start, end, method) for method, spans in enumerate(labelled.methods) for start, end in spans)
    by_order = defaultdict(list)
    for a, b in combinations(spots, 2):
        if a[2] != b[2] and a[1] <= b[0]:
            by_order[a[2], b[2]].append(mark(labelled.passage, [a[:2], b[:2]], [spot[:2] for spot in spots]))
    for pair, sentences in by_order.items():
        yield Bag(sentences, (float(labelled.extends.get(pair, 0)), float(labelled.extends.get(pair[::-1], 0))))


def score_extensions(
    papers: Sequence[LabelledPaper], decided: Sequence[list[Decided]], links: Sequence[list[Link]], split: str
) -> Scores:
    counts = []
    for paper, names, of_paper in zip(papers, decided, links, strict=True):
        labels, found = _labels(paper, names), set[object]()
        for link in of_paper:
            newer, base = labels[link.first], labels[link.second]
            if _extends(paper, newer, base) is not None:
                found.add((newer.names[0], base.names[0]) if newer and base else link)
        scored = {label.names[0] for label in paper.labels if label.role != EITHER}
        counts.append(Counts.of(found, {pair for pair in paper.extends if set(pair) <= scored}))
    return {f"Extensions, {split}": score(counts)}
