"""Train the transformer that reads a sentence for extensions."""

from collections.abc import Sequence
from itertools import cycle, islice, permutations
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from kgbuild.cantor.reader import MOST_METHODS, reader_inputs
from kgbuild.training.corpus import LabelledStatement
from kgbuild.training.export import export_network
from kgbuild.training.fitting import batches_of_like_length, fit
from kgbuild.training.teacher import Teacher
from kgbuild.training.windows import padded

_EPOCHS = 3
_BATCH = 16
_NEGATIVES = 1.3  # sentences without an extension for each with one, drawn afresh in each epoch
_HIDDEN = 192


class ReaderNetwork(nn.Module):
    """Log odds that each method of a sentence extends each other one."""

    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self.teacher = teacher
        width = teacher.encoder.config.hidden_size
        self.is_method = nn.Parameter(torch.randn(width) * 0.02)
        self.sides = nn.Linear(width, 4 * _HIDDEN)
        self.answer = nn.Linear(2 * _HIDDEN, 1)

    def forward(self, ids: Tensor, shapes: Tensor, mask: Tensor, methods: Tensor) -> Tensor:
        words = self.teacher.words(ids) + self.teacher.shapes(shapes) + (methods > 0)[..., None] * self.is_method
        states = self.teacher.encoder(inputs_embeds=words, attention_mask=mask)[0]
        members = (methods[:, None] == torch.arange(1, MOST_METHODS + 1)[:, None]).float()
        newer, base, left, right = self.sides(members / members.sum(-1, keepdim=True).clamp(min=1) @ states).chunk(
            4, -1
        )
        pairs = [(newer[:, :, None] + base[:, None]).relu(), left[:, :, None] * right[:, None]]
        log_odds: Tensor = self.answer(torch.cat(pairs, -1))[..., 0].float() - 2
        return log_odds


def train_reader(
    teacher: Teacher, labelled: Sequence[LabelledStatement], tokenizer: Tokenizer, effort: float, file: Path
) -> None:
    """Goes on from the tagger's teacher, and changes it."""
    torch.manual_seed(0)
    network = ReaderNetwork(teacher)

    def tensors(batch: Sequence[LabelledStatement]) -> dict[str, Tensor]:
        inputs = [reader_inputs(one.passage.text, one.methods, one.own, tokenizer) for one in batch]
        return {name: padded([one[name] for one in inputs]) for name in inputs[0]}

    def loss_of(batch: list[LabelledStatement]) -> Tensor:
        log_odds = network(**tensors(batch))
        pairs = [
            (row, newer, base)
            for row, one in enumerate(batch)
            for newer, base in permutations(range(min(len(one.methods), MOST_METHODS)), 2)
        ]
        answers = torch.tensor([float(batch[row].extends.get((newer, base), 0)) for row, newer, base in pairs])
        chosen = log_odds[torch.tensor(pairs, dtype=torch.int64).reshape(-1, 3).unbind(1)]
        return nn.functional.binary_cross_entropy_with_logits(chosen, answers, reduction="sum") / len(batch)

    positives, negatives = ([one for one in labelled if bool(one.extends) is wanted] for wanted in (True, False))
    turns = cycle(negatives[index] for index in np.random.default_rng(0).permutation(len(negatives)))
    drawn = positives * _EPOCHS + list(islice(turns, round(_NEGATIVES * _EPOCHS * len(positives))))
    batches = batches_of_like_length(drawn or labelled, _BATCH, effort, lambda one: len(one.passage.text))
    fit(network, batches, loss_of, 0.05 / teacher.encoder.config.hidden_size, file.parent.with_name("reader.pt"))
    export_network(network, tensors([min(labelled, key=lambda one: len(one.passage.text)), *labelled[:2]]), file)
