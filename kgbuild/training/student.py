"""Distil the teacher into the small tagger, on unlabelled papers."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgbuild.errors import KgbuildError
from kgbuild.findings import Kind
from kgbuild.ner.stream import Stream
from kgbuild.ner.tagger import CHANNELS
from kgbuild.training.corpus import Corpus
from kgbuild.training.fitting import batches_of_like_length, fit
from kgbuild.training.networks import Student, reduced
from kgbuild.training.teacher import HEADS, Teacher
from kgbuild.training.windows import Annotated, Window, begin_tag, padded, windows_of

log = logging.getLogger(__name__)

# Each channel learns the mean of these heads' answers for one kind.
_SOURCES = {
    "method": (Kind.METHOD, ["papers"]),
    "dataset": (Kind.DATASET, ["papers"]),
    "task": (Kind.TASK, ["scier", "scirex", "tdmsci"]),
    "metric": (Kind.METRIC, ["scirex", "tdmsci"]),
    "loose_method": (Kind.METHOD, ["scier"]),
    "loose_dataset": (Kind.DATASET, ["scier"]),
}
_WINDOWS_PER_PAPER = 14  # a little of many papers shows more names than all of a few
_EPOCHS = 4
_SHARD = 4096

Taught = tuple[Window, NDArray[np.float16]]


def distil(corpus: Corpus, teacher: Teacher, tokenizer: Tokenizer, effort: float, checkpoints: Path) -> Student:
    windows = _sample(corpus, tokenizer, effort)
    log.info("student: %d word pieces of unlabelled papers", sum(len(window.ids) for window in windows))
    taught: list[Taught] = []
    for start in range(0, len(windows), _SHARD):
        taught += _taught(teacher, windows[start : start + _SHARD], checkpoints)
        log.info("teacher: answered %d of %d windows", len(taught), len(windows))
    torch.manual_seed(0)
    student = Student(reduced(teacher.words.weight))

    def loss_of(batch: list[Taught]) -> torch.Tensor:
        ids, shapes = padded([window.ids for window, _ in batch]), padded([window.shapes for window, _ in batch])
        targets = padded([answers for _, answers in batch]).float()  # zero where padded
        return -(targets * student.logits(ids, shapes).log_softmax(-1)).sum() / targets.sum()

    batches = batches_of_like_length(taught, 32, _EPOCHS, lambda example: len(example[0].ids))
    fit(student, batches, loss_of, 2e-3, checkpoints / "student.pt")
    return student


def _sample(corpus: Corpus, tokenizer: Tokenizer, effort: float) -> list[Window]:
    """Windows rich in capitals are likelier to be drawn, since names are there."""
    random = np.random.default_rng(0)
    drawn: list[Window] = []
    for number, paper in enumerate(corpus.unlabelled_papers()):
        if number % max(1, round(1 / effort)):
            continue
        windows = list(windows_of(Annotated(Stream.of(paper.passages)), tokenizer))
        capitals = np.array([np.isin(window.shapes // 2, (1, 2, 3)).sum() for window in windows])
        weights = np.minimum(capitals, 16) + 1.0
        count = min(len(windows), round(_WINDOWS_PER_PAPER * max(1, effort)))
        for index in random.choice(len(windows), count, replace=False, p=weights / weights.sum()) if windows else []:
            window = windows[index]
            drawn.append(Window(window.ids.copy(), window.shapes.copy(), window.tags[:0].copy()))  # frees the paper
    if not drawn:
        raise KgbuildError(f"{corpus.folder / 'papers/tei'} holds no unlabelled paper to distil on")
    return sorted(drawn, key=lambda window: len(window.ids))


def _taught(teacher: Teacher, windows: Sequence[Window], checkpoints: Path) -> list[Taught]:
    digest = hashlib.sha256(b"".join(window.ids.tobytes() for window in windows)).hexdigest()
    checkpoint = checkpoints / f"taught-{digest[:12]}.npy"
    if not checkpoint.exists():
        answers = []
        with torch.inference_mode():
            for start in range(0, len(windows), 16):
                batch = windows[start : start + 16]
                targets = _targets(teacher(batch).softmax(-1)).half().numpy()
                answers += [target[: len(window.ids)] for target, window in zip(targets, batch, strict=True)]
        np.save(checkpoint.with_name("partial.npy"), np.concatenate(answers))
        checkpoint.with_name("partial.npy").replace(checkpoint)
    ends = np.cumsum([len(window.ids) for window in windows])
    return list(zip(windows, np.split(np.load(checkpoint), ends[:-1]), strict=True))


def _targets(probabilities: torch.Tensor) -> torch.Tensor:
    channels = []
    for channel in CHANNELS:
        kind, heads = _SOURCES[channel]
        tags = probabilities[:, :, [HEADS.index(head) for head in heads], begin_tag(kind) : begin_tag(kind) + 2].mean(2)
        channels.append(torch.cat([1 - tags.sum(-1, keepdim=True), tags], -1))
    return torch.stack(channels, 2)
