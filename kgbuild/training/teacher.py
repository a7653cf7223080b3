"""The transformer tagger that teaches the small one. It has a head per set, since their conventions differ."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModel, AutoTokenizer

from kgbuild.errors import KgbuildError
from kgbuild.ner.stream import SHAPES
from kgbuild.training import public_sets
from kgbuild.training.corpus import Corpus
from kgbuild.training.fitting import fit, shuffled_batches
from kgbuild.training.windows import IGNORED, TAGS, Window, annotated_document, annotated_paper, padded, windows_of

log = logging.getLogger(__name__)

# Passes over each set's windows. The whole-paper labels define the product, so they get the most.
EPOCHS = {"papers": 3.0, "scier": 2.0, "gsap-ner": 0.35, "scirex": 0.15, "scinlp": 0.4, "tdmsci": 2.0}
HEADS = list(EPOCHS)

_SHARE_OF_EMPTY_WINDOWS = 0.35
_BATCH = 8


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
        self.encoder = AutoModel.from_pretrained(encoder, attention_probs_dropout_prob=0.0)
        self.words = self.encoder.get_input_embeddings().requires_grad_(False)
        self.shapes = nn.Embedding(SHAPES, self.encoder.config.hidden_size)
        nn.init.normal_(self.shapes.weight, std=0.01)
        self.heads = nn.Linear(self.encoder.config.hidden_size, len(HEADS) * TAGS)

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        """Logits by window, piece, head and tag."""
        ids, shapes = padded([window.ids for window in windows]), padded([window.shapes for window in windows])
        mask = padded([np.ones_like(window.ids) for window in windows])
        states = self.encoder(inputs_embeds=self.words(ids) + self.shapes(shapes), attention_mask=mask)[0]
        logits: torch.Tensor = self.heads(states).unflatten(-1, (len(HEADS), TAGS))
        return logits


def train_teacher(corpus: Corpus, encoder: str, tokenizer: Tokenizer, effort: float, checkpoint: Path) -> Teacher:
    torch.manual_seed(0)
    teacher = Teacher(encoder)
    batches = _batches(corpus, tokenizer, effort)

    def loss_of(batch: list[tuple[int, Window]]) -> torch.Tensor:
        heads, windows = zip(*batch, strict=True)
        logits = teacher(windows)[torch.arange(len(batch)), :, torch.tensor(heads)]
        tags = padded([window.tags for window in windows], IGNORED)
        return nn.functional.cross_entropy(logits.flatten(0, 1), tags.flatten(), ignore_index=IGNORED)

    fit(teacher, batches, loss_of, 0.1 / teacher.encoder.config.hidden_size, checkpoint)
    return teacher


def _batches(corpus: Corpus, tokenizer: Tokenizer, effort: float) -> list[list[tuple[int, Window]]]:
    random = np.random.default_rng(0)
    examples = []
    for head, name in enumerate(HEADS):
        if name == "papers":
            texts = list(map(annotated_paper, corpus.training_papers()))
        else:
            texts = list(map(annotated_document, public_sets.documents(corpus, name)))
        windows = [window for text in texts for window in windows_of(text, tokenizer)]
        drawn = [
            window
            for (window,) in shuffled_batches(windows, 1, EPOCHS[name] * effort)
            if (window.tags > 0).any() or random.random() < _SHARE_OF_EMPTY_WINDOWS
        ]
        log.info("teacher: %d word pieces from %s", sum(len(window.ids) for window in drawn), name)
        examples += [(head, window) for window in drawn]
    batches = []
    for pool in shuffled_batches(examples, _BATCH * 32, 1):  # like lengths together, for less padding
        pool.sort(key=lambda example: len(example[1].ids))
        batches += [pool[start : start + _BATCH] for start in range(0, len(pool), _BATCH)]
    return [batches[index] for index in random.permutation(len(batches))]
