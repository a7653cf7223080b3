"""Train the role classifier and the per-paper decision."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from kgbuild.findings import Kind, Role
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import Marked, MarkedClassifier, mark
from kgbuild.inference.trees import Features
from kgbuild.ner.candidates import Candidate, name_candidates
from kgbuild.ner.stream import Stream
from kgbuild.ner.tagger import Tagger
from kgbuild.training import public_sets
from kgbuild.training.cards import Scores, describe
from kgbuild.training.corpus import EITHER, Corpus, Label, LabelledPaper
from kgbuild.training.export import fit_trees
from kgbuild.training.marked import Bag, MarkedTrainer
from kgbuild.training.scoring import f_score, label_of
from kgbuild.usage.decision import BORDERLINE, MEMORY, NO_NAME, Decided, UsageModel
from kgbuild.usage.features import name_features
from kgbuild.usage.memory import Memory, digest
from kgbuild.usage.roles import ROLES, marked_mentions, mention_roles

log = logging.getLogger(__name__)

FOLDS = 4
_THRESHOLDS = {"name": 0.5, "borderline": 0.55, "used": 0.5, "introduced": 0.45}
_EPOCHS = 8


@dataclass(frozen=True)
class Example:
    labelled: LabelledPaper
    candidates: list[Candidate]
    labels: list[Label | None]
    mentions: list[list[Marked]]

    @classmethod
    def of(cls, labelled: LabelledPaper, tagger: Tagger) -> "Example":
        candidates = name_candidates(labelled.paper, tagger(Stream.of(labelled.paper.passages)))
        labels = [label_of(candidate.spellings, labelled) for candidate in candidates]
        return cls(labelled, candidates, labels, marked_mentions(labelled.paper, candidates))


def train_usage(
    corpus: Corpus, examples: Sequence[Example], trainer: MarkedTrainer, folder: Path, checkpoints: Path
) -> tuple[ModelFolder, list[list[Decided]]]:
    """The model, and each training paper's names as decided by a model that did not train on that paper.

    A stage that learnt from its predecessor's answers on seen papers would trust them too much.
    """
    public = [
        Bag([_marked(one)], (0, 1, 0) if one.used else (1, 0, 1)) for one in public_sets.usage_examples(corpus, "train")
    ]
    folders = [*(checkpoints / f"usage-fold-{fold}" for fold in range(FOLDS)), folder]
    seen = [[index for index in range(len(examples)) if index % FOLDS != fold] for fold in range(FOLDS + 1)]
    classifiers = []
    memories = [_memory([examples[index] for index in indices]) for indices in seen]
    for fold, path in enumerate(folders):
        log.info("usage: role classifier %d of %d", fold + 1, len(folders))
        bags = public + [bag for index in seen[fold] for bag in _bags(examples[index])]
        trainer.train(bags, _role_loss, _EPOCHS, path / "mention_role.onnx", checkpoints / f"roles-{fold}.pt")
        (path / MEMORY).write_text(json.dumps(memories[fold], sort_keys=True, separators=(",", ":")))
        classifiers.append(MarkedClassifier(describe(path, "usage", {}), "mention_role"))
    features = [
        name_features(
            one.labelled.paper,
            one.candidates,
            mention_roles(classifiers[index % FOLDS], one.mentions),
            memories[index % FOLDS],
        )
        for index, one in enumerate(examples)
    ]
    log.info("usage: per-paper decision")
    models = [
        _fit_decision(
            [(row, label) for i in indices for row, label in zip(features[i], examples[i].labels, strict=True)], path
        )
        for path, indices in zip(folders, seen, strict=True)
    ]
    held_out = [UsageModel(model) for model in models[:FOLDS]]
    return models[-1], [held_out[i % FOLDS](one.labelled.paper, one.candidates) for i, one in enumerate(examples)]


def _marked(example: public_sets.UsageExample) -> Marked:
    passage = example.sentence.as_passage(example.section)
    names = [span[:2] for span in example.sentence.spans if not passage.text[span.start : span.end].islower()]
    return mark(passage, [example.mention[:2]], names)


def _bags(example: Example) -> list[Bag]:
    mentions: dict[Label, list[Marked]] = {}
    for label, marked in zip(example.labels, example.mentions, strict=True):
        if label and label.role != EITHER:
            mentions.setdefault(label, []).extend(marked)
    return [Bag(marked, tuple(float(label.role == role) for role in ROLES)) for label, marked in mentions.items()]


def _role_loss(log_odds: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """The public "not used" label allows two roles, so the answer is a set."""
    probabilities = torch.nn.functional.pad(log_odds, (1, 0)).softmax(-1)
    return -((probabilities * allowed).sum(-1) + 1e-6).log().mean()


def _kind_of(label: Label | None) -> str:
    return NO_NAME if not label else BORDERLINE if label.role == EITHER else label.kind


def _memory(examples: Sequence[Example]) -> Memory:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        found = zip(example.candidates, example.labels, strict=True)
        kinds = {digest(candidate.spellings[0]): _kind_of(label) for candidate, label in found}
        kinds |= {digest(name): _kind_of(label) for label in example.labelled.labels for name in label.names}
        for name, kind in kinds.items():
            counts[name][kind] += 1
    return {name: kinds for name, kinds in counts.items() if kinds != {NO_NAME: 1}}


def _fit_decision(rows: Sequence[tuple[Features, Label | None]], folder: Path) -> ModelFolder:
    kinds = [_kind_of(label) for _, label in rows]
    named = [(row, label.role) for row, label in rows if label and label.role != EITHER]
    settings = fit_trees([row for row, _ in rows], kinds, folder / "kind.onnx", 250)
    settings |= fit_trees([row for row, _ in named], [role for _, role in named], folder / "role.onnx", 150)
    return describe(folder, "usage", {"thresholds": _THRESHOLDS, **settings})


def score_usage(papers: Sequence[LabelledPaper], decided: Sequence[list[Decided]], split: str) -> Scores:
    scores = {}
    for title, kinds, role in (
        ("Used methods", [Kind.METHOD], Role.USED),
        ("Used datasets", [Kind.DATASET], Role.USED),
        ("Introduced methods and datasets", [Kind.METHOD, Kind.DATASET], Role.INTRODUCED),
    ):
        found: set[tuple[str, object]] = set()
        wanted = {(p.id, label) for p in papers for label in p.labels if label.kind in kinds and label.role == role}
        for paper, names in zip(papers, decided, strict=True):
            for name in (one.name for one in names if one.name.kind in kinds and one.name.role is role):
                label = label_of(name.spellings, paper)
                if not label or label.kind is not name.kind:
                    found.add((paper.id, name))
                elif label.role == role or label.role not in (EITHER, Role.INTRODUCED):
                    found.add((paper.id, label))
        scores[f"{title}, {split}"] = f_score(found, wanted)
    return scores


def score_mention_roles(corpus: Corpus, folder: ModelFolder) -> Scores:
    examples = list(public_sets.usage_examples(corpus, "test"))
    roles = mention_roles(MarkedClassifier(folder, "mention_role"), [[_marked(one)] for one in examples])
    scores = {}
    for kind in (Kind.METHOD, Kind.DATASET):
        of_kind = [index for index, one in enumerate(examples) if one.mention.kind is kind]
        found = {index for index in of_kind if ROLES[roles[index].argmax()] is Role.USED}
        wanted = {index for index in of_kind if examples[index].used}
        scores[f"Single {kind} mentions that are uses, test split of Färber et al."] = f_score(found, wanted)
    return scores
