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
from kgbuild.ner.stream import Pieces, Stream
from kgbuild.training.corpus import Corpus
from kgbuild.training.fitting import batches_of_like_length, fit, shuffled_batches
from kgbuild.training.networks import Student, reduced
from kgbuild.training.teacher import TAUGHT_CHANNELS, Teacher, answers_of, labelled_windows
from kgbuild.training.windows import Window, padded, windows_of

log = logging.getLogger(__name__)

_WINDOWS_PER_PAPER = 15  # a little of many papers shows more names than all of a few
_PUBLIC_PASSES = {"scier": 2.0, "scirex": 0.2}  # their text is written a little differently
_WEIGHTS = {"method": 4.0, "dataset": 4.0, "own_task": 2.0, "own_metric": 2.0, "scier_method": 1.5}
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
    student = Student(reduced(teacher.words.weight), len(TAUGHT_CHANNELS))
    weights = torch.tensor([_WEIGHTS.get(channel, 1.0) for channel in TAUGHT_CHANNELS])[:, None]

    def loss_of(batch: list[Taught]) -> torch.Tensor:
        ids, shapes = padded([window.ids for window, _ in batch]), padded([window.shapes for window, _ in batch])
        targets = padded([answers for _, answers in batch]).float()  # zero where padded
        targets[:, :, -1] *= 2 * targets[:, :, :2, 1:].sum((2, 3))[..., None]  # only a name has a role
        return -(weights * targets * student.logits(ids, shapes).log_softmax(-1)).sum() / ids.numel()

    batches = batches_of_like_length(taught, 32, _EPOCHS, lambda example: len(example[0].ids))
    fit(student, batches, loss_of, 2.5e-3, checkpoints / "student.pt")
    return student


def _sample(corpus: Corpus, tokenizer: Tokenizer, effort: float) -> list[Window]:
    """Windows rich in capitals are likelier to be drawn, since names are there."""
    random = np.random.default_rng(0)
    drawn: list[Window] = []
    for paper in corpus.unlabelled_papers(share=effort):
        stream = Stream.of(paper.passages)
        windows = list(windows_of(stream, Pieces.of(stream.text, tokenizer), {}))
        capitals = np.array([np.isin(window.shapes // 2, (1, 2, 3)).sum() for window in windows])
        weights = np.minimum(capitals, 16) + 1.0
        count = min(len(windows), round(_WINDOWS_PER_PAPER * max(1, effort)))
        for index in random.choice(len(windows), count, replace=False, p=weights / weights.sum()) if windows else []:
            window = windows[index]
            drawn.append(Window(window.ids.copy(), window.shapes.copy(), {}))  # frees the paper
    if not drawn:
        raise KgbuildError(f"{corpus.folder / 'papers/tei'} holds no unlabelled paper to distil on")
    for source, passes in _PUBLIC_PASSES.items():
        public = labelled_windows(corpus, tokenizer, source)
        drawn += [window for (window,) in shuffled_batches(public, 1, passes * effort)]
    return sorted(drawn, key=lambda window: len(window.ids))


def _taught(teacher: Teacher, windows: Sequence[Window], checkpoints: Path) -> list[Taught]:
    digest = hashlib.sha256(b"".join(window.ids.tobytes() for window in windows)).hexdigest()
    checkpoint = checkpoints / f"taught-{digest[:12]}.npy"
    if not checkpoint.exists():
        np.save(checkpoint.with_name("partial.npy"), answers_of(teacher, windows))
        checkpoint.with_name("partial.npy").replace(checkpoint)
    ends = np.cumsum([len(window.ids) for window in windows])
    return list(zip(windows, np.split(np.load(checkpoint), ends[:-1]), strict=True))
