"""The transformer tagger that teaches the small one. It has a head per set, since their conventions differ."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModel, AutoTokenizer

from kgbuild.errors import KgbuildError
from kgbuild.findings import ROLES, Kind
from kgbuild.ner.stream import SHAPES, Pieces, Stream
from kgbuild.ner.tagger import ROLE_CHANNEL, Tagged
from kgbuild.training import public_sets
from kgbuild.training.corpus import Corpus
from kgbuild.training.fitting import batches_of_like_length, fast_arithmetic, fit, shuffled_batches
from kgbuild.training.windows import (
    IGNORED,
    TAGS,
    Window,
    annotated_document,
    begin_tag,
    padded,
    paper_layers,
    span_layer,
    windows_of,
)

log = logging.getLogger(__name__)

HEADS = ["papers", "borderline", "roles", "topics", "scier", "gsap-ner", "scirex", "scinlp", "tdmsci"]

# Each of the tagger's channels learns the mean of these heads' answers for one kind.
_SOURCES = {
    "method": (Kind.METHOD, ["papers"]),
    "dataset": (Kind.DATASET, ["papers"]),
    "borderline": (Kind.METHOD, ["borderline"]),
    "task": (Kind.TASK, ["scier", "scirex", "tdmsci"]),
    "metric": (Kind.METRIC, ["scirex", "tdmsci"]),
    "own_task": (Kind.TASK, ["topics"]),
    "own_metric": (Kind.METRIC, ["topics"]),
    "scier_method": (Kind.METHOD, ["scier"]),
    "scier_dataset": (Kind.DATASET, ["scier"]),
    "scier_task": (Kind.TASK, ["scier"]),
    "scirex_method": (Kind.METHOD, ["scirex"]),
    "scirex_dataset": (Kind.DATASET, ["scirex"]),
}
TAUGHT_CHANNELS = [*_SOURCES, ROLE_CHANNEL]

# Passes over each source. The whole-paper labels define the product, so they come last and get the most text.
_FIRST_ROUND = {"scier": 3.0, "gsap-ner": 0.45, "scirex": 0.35, "scinlp": 0.5, "tdmsci": 2.0}
_SECOND_ROUND = {"papers": 1.25, "scier": 2.0, "scirex": 0.2, "tdmsci": 0.5}
_LOSS_WEIGHTS = {"borderline": 0.3, "roles": 0.5, "topics": 0.5}
_MOST_PAPERS = 312  # the rest are left to the later stages, which then also meet papers that no network has seen
_SHARE_OF_EMPTY_WINDOWS = 0.35
_BATCH = 12


def load_tokenizer(encoder: str) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_str(AutoTokenizer.from_pretrained(encoder).backend_tokenizer.to_str())
    except (OSError, ValueError) as error:
        raise KgbuildError(f"cannot load the encoder {encoder}: {error}") from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


class Teacher(nn.Module):
    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(encoder)
        for module in self.encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0  # on a CPU it costs a fifth of the time, which buys more as further text
        self.words = self.encoder.get_input_embeddings().requires_grad_(False)
        self.shapes = nn.Embedding(SHAPES, self.encoder.config.hidden_size)
        nn.init.normal_(self.shapes.weight, std=0.01)
        self.heads = nn.Linear(self.encoder.config.hidden_size, len(HEADS) * TAGS)

    def states(self, windows: Sequence[Window]) -> torch.Tensor:
        ids, shapes = padded([window.ids for window in windows]), padded([window.shapes for window in windows])
        mask = padded([np.ones_like(window.ids) for window in windows])
        states: torch.Tensor = self.encoder(inputs_embeds=self.words(ids) + self.shapes(shapes), attention_mask=mask)[0]
        return states

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        """Logits by window, piece, head and tag."""
        logits: torch.Tensor = self.heads(self.states(windows)).unflatten(-1, (len(HEADS), TAGS))
        return logits.float()


def answers_of(teacher: Teacher, windows: Sequence[Window]) -> NDArray[np.float16]:
    """Probabilities by piece, in the windows' order, and by channel, as the small tagger is to give them."""
    answers = []
    with torch.inference_mode(), fast_arithmetic():
        for start in range(0, len(windows), 16):
            batch = windows[start : start + 16]
            channels = _channels(teacher(batch)).half().numpy()
            answers += [answer[: len(window.ids)] for answer, window in zip(channels, batch, strict=True)]
    return np.concatenate(answers)


def _channels(logits: torch.Tensor) -> torch.Tensor:
    probabilities = logits.softmax(-1)
    channels = []
    for kind, heads in _SOURCES.values():
        tags = probabilities[:, :, [HEADS.index(head) for head in heads], begin_tag(kind) : begin_tag(kind) + 2].mean(2)
        channels.append(torch.cat([1 - tags.sum(-1, keepdim=True), tags], -1))
    return torch.stack([*channels, logits[:, :, HEADS.index("roles"), : len(ROLES)].softmax(-1)], 2)


def tagged_by(teacher: Teacher, tokenizer: Tokenizer, stream: Stream) -> Tagged:
    pieces = Pieces.of(stream.text, tokenizer)
    answers = answers_of(teacher, list(windows_of(stream, pieces, {})))
    return Tagged.of(stream, pieces, answers.astype(np.float32), TAUGHT_CHANNELS)


def teacher_of_public_sets(
    corpus: Corpus, encoder: str, tokenizer: Tokenizer, effort: float, checkpoints: Path
) -> Teacher:
    """The first round needs no whole-paper labels, so its checkpoint still serves when those change."""
    torch.manual_seed(0)
    teacher = Teacher(encoder)
    _fit_round(teacher, _batches(corpus, tokenizer, _FIRST_ROUND, effort, 0), checkpoints / "teacher-public.pt")
    return teacher


def teach_papers(teacher: Teacher, corpus: Corpus, tokenizer: Tokenizer, effort: float, checkpoints: Path) -> None:
    _fit_round(teacher, _batches(corpus, tokenizer, _SECOND_ROUND, effort, 1), checkpoints / "teacher.pt")


def labelled_windows(corpus: Corpus, tokenizer: Tokenizer, source: str) -> list[Window]:
    if source == "papers":
        papers = corpus.training_papers()[:_MOST_PAPERS]
        texts = [(Stream.of(paper.paper.passages), paper_layers(paper)) for paper in papers]
    else:
        documents = map(annotated_document, public_sets.documents(corpus, source))
        texts = [(text.stream, {source: span_layer(text)}) for text in documents]
    return [one for stream, layers in texts for one in windows_of(stream, Pieces.of(stream.text, tokenizer), layers)]


def _fit_round(teacher: Teacher, batches: list[list[Window]], checkpoint: Path) -> None:
    def loss_of(batch: list[Window]) -> torch.Tensor:
        logits = teacher(batch)
        tags = torch.full(logits.shape[:-1], IGNORED)
        for row, window in enumerate(batch):
            for head, of_head in window.tags.items():
                tags[row, : len(of_head), HEADS.index(head)] = torch.from_numpy(of_head)
        losses = nn.functional.cross_entropy(logits.flatten(0, 2), tags.flatten(), reduction="none").view_as(tags)
        return (losses * torch.tensor([_LOSS_WEIGHTS.get(head, 1.0) for head in HEADS])).sum(-1).mean()

    fit(teacher, batches, loss_of, 0.12 / teacher.encoder.config.hidden_size, checkpoint)


def _batches(
    corpus: Corpus, tokenizer: Tokenizer, passes: Mapping[str, float], effort: float, seed: int
) -> list[list[Window]]:
    random = np.random.default_rng(seed)
    windows = []
    for source, count in passes.items():
        drawn = [
            window
            for (window,) in shuffled_batches(labelled_windows(corpus, tokenizer, source), 1, count * effort, seed)
            if (window.tags[source] > 0).any() or random.random() < _SHARE_OF_EMPTY_WINDOWS
        ]
        log.info("teacher: %d word pieces from %s", sum(len(window.ids) for window in drawn), source)
        windows += drawn
    return batches_of_like_length(windows, _BATCH, 1, lambda window: len(window.ids))
