"""Train the classifier of single mentions: a transformer on the labels, then a small network on its answers."""

import logging
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from kgbuild.findings import ROLES, Role
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import Span, mark
from kgbuild.ner.occurrences import NameFinder
from kgbuild.ner.stream import Stream
from kgbuild.ner.tagger import Tagger
from kgbuild.paper import Part, Passage
from kgbuild.training.cards import Scores, describe
from kgbuild.training.corpus import Corpus
from kgbuild.training.marked import Bag, MarkedTrainer
from kgbuild.training.role_teacher import RoleSentence, role_answers, train_role_teacher
from kgbuild.training.teacher import Teacher
from kgbuild.training.usage_head import encoded, score_ensemble, score_teacher
from kgbuild.training.usage_set import UsageExample, split_scores, usage_examples
from kgbuild.training.windows import IGNORED
from kgbuild.usage.roles import PROSE, RoleModel

log = logging.getLogger(__name__)

_TEACHER_EPOCHS = 1.7
_PUBLIC_REPEATS = 2
_STUDENT_EPOCHS = 4
_SENTENCES_PER_PAPER = 8
# Sentences in which a name stands beside a verb of use and is not used. They are rare, so they are drawn first.
_HARD = re.compile(r"(?i)\b(unlike|instead of|rather than|could|future work|replac\w+|(do|did) not|they use)\b")


def train_roles(
    corpus: Corpus, teacher: Teacher, tagger: Tagger, tokenizer: Tokenizer, trainer: MarkedTrainer, checkpoints: Path
) -> tuple[ModelFolder, Scores]:
    public = usage_examples(corpus)
    labelled = corpus.labelled_sentences() or list(_projected_sentences(corpus))
    sentences = [
        RoleSentence.of(passage, list(roles), tokenizer, [(ROLES.index(role), IGNORED) for role in roles.values()])
        for passage, roles in labelled
    ]
    # Both splits' test rows stay out, so that one model can be scored on both.
    sentences += [encoded(one, tokenizer) for one in public if not one.tested_in] * _PUBLIC_REPEATS
    network = train_role_teacher(teacher, sentences, _TEACHER_EPOCHS * trainer.effort, checkpoints / "role-teacher.pt")
    scores = score_teacher(network, public, tokenizer)
    scores |= score_ensemble(network, public, tokenizer, trainer.effort, corpus.labelled_copies("scirex"))

    drawn = list(_unlabelled_sentences(corpus, tagger, trainer.effort))
    log.info("roles: the teacher answers %d sentences", len(drawn))
    answers = role_answers(network, [RoleSentence.of(passage, spans, tokenizer) for passage, spans in drawn])
    bags = [
        Bag([mark(passage, [span], spans)], tuple(row[: len(ROLES)].tolist()))
        for (passage, spans), rows in zip(drawn, answers, strict=True)
        for span, row in zip(spans, rows, strict=True)
    ]
    bags += [
        Bag([mark(passage, [span], roles)], tuple(float(role is one) for one in ROLES))
        for passage, roles in labelled
        for span, role in roles.items()
    ]
    folder = checkpoints / "roles"
    trainer.train(bags, _loss, _STUDENT_EPOCHS, folder / "mention_role.onnx", checkpoints / "roles.pt", plenty=True)
    model = describe(folder, "roles", {})
    return model, scores | split_scores("Shipped", public, partial(called_used, model=RoleModel(model)))


def _projected_sentences(corpus: Corpus) -> Iterator[tuple[Passage, dict[Span, Role]]]:
    """In place of labelled mentions: each name's role in its paper, except in the parts that survey other work."""
    for paper in corpus.training_papers():
        roles = paper.roles
        finder = NameFinder(roles)
        for passage in (one for one in paper.paper.passages if one.form in PROSE):
            surveys = passage.part in (Part.INTRODUCTION, Part.RELATED_WORK)
            found = {(start, end): roles[name] for start, end, name in finder.find(passage.text)}
            if spans := {span: role for span, role in found.items() if not (surveys and role is Role.USED)}:
                yield passage, spans


def _unlabelled_sentences(corpus: Corpus, tagger: Tagger, effort: float) -> Iterator[tuple[Passage, list[Span]]]:
    random = np.random.default_rng(0)
    for paper in corpus.unlabelled_papers(share=effort, apart_from="scirex"):
        prose = [one for one in paper.passages if one.form in PROSE and len(one.text) < 450]
        prose = [prose[index] for index in random.permutation(len(prose))]
        pool = list(dict.fromkeys([one for one in prose if _HARD.search(one.text)][:4] + prose[:24]))
        tagged = tagger(Stream.of(pool))
        spans: dict[int, list[Span]] = {}
        for start, end in tagged.spans(["method", "dataset", "borderline"], 0.4):
            segment = tagged.stream.segment_at(start)
            spans.setdefault(segment.passage, []).append((start - segment.start, end - segment.start))
        yield from ((pool[index], spans[index]) for index in list(spans)[:_SENTENCES_PER_PAPER])


def _loss(log_odds: torch.Tensor, probabilities: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.cross_entropy(torch.nn.functional.pad(log_odds.float(), (1, 0)), probabilities)


def called_used(examples: list[UsageExample], model: RoleModel) -> list[bool]:
    """Their labels have no class for a paper's own method, and mostly call it used."""
    return [bool(roles[0] < 0.5) for roles in model.of_marked([one.marked for one in examples])]
