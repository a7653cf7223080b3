"""The transformer that gives each mention in a sentence its role, and teaches that to the small classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import nn

from kgbuild.findings import ROLES
from kgbuild.inference.marked import Span
from kgbuild.ner.stream import Pieces
from kgbuild.paper import Passage
from kgbuild.training.fitting import batches_of_like_length, fast_arithmetic, fit
from kgbuild.training.teacher import Teacher
from kgbuild.training.windows import IGNORED, Window

_LONGEST = 160  # pieces
_BATCH = 20


@dataclass(frozen=True)
class RoleSentence:
    window: Window
    mentions: list[slice]  # of the window's pieces
    answers: list[tuple[int, int]]  # the index in ROLES, and whether Färber et al. call it used; or IGNORED

    @classmethod
    def of(
        cls, passage: Passage, spans: Sequence[Span], tokenizer: Tokenizer, answers: Sequence[tuple[int, int]] = ()
    ) -> "RoleSentence":
        heading = f"{passage.part}: {passage.section[:50]} ¶ "
        pieces = Pieces.of(heading + passage.text, tokenizer)
        mentions = [pieces.covering(len(heading) + start, len(heading) + end) for start, end in spans]
        last = max(_LONGEST, *(mention.stop + 8 for mention in mentions))
        first = max(0, last - 2 * _LONGEST)
        window = Window(pieces.ids[first:last], pieces.shapes[first:last], {})
        return cls(window, [slice(max(0, one.start - first), one.stop - first) for one in mentions], list(answers))


class RoleTeacher(nn.Module):
    """Answers from the states at the mention, so that "we use A instead of B" gives two answers in one pass."""

    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self.teacher = teacher
        self.answer = nn.Linear(2 * teacher.encoder.config.hidden_size, len(ROLES) + 2)

    def forward(self, sentences: Sequence[RoleSentence]) -> tuple[torch.Tensor, torch.Tensor]:
        """By mention: logits of the roles, and of "used" by the conventions of Färber et al."""
        states = self.teacher.states([sentence.window for sentence in sentences])
        weights = torch.zeros(len(sentences), max(len(one.mentions) for one in sentences), 2, states.shape[1])
        for row, sentence in enumerate(sentences):
            for column, mention in enumerate(sentence.mentions):
                weights[row, column, 0, mention] = weights[row, column, 1, : len(sentence.window.ids)] = 1
        pooled = (weights / weights.sum(-1, keepdim=True).clamp(min=1)).flatten(1, 2) @ states
        logits = self.answer(pooled.view(*weights.shape[:2], -1)[weights[:, :, 1, 0] > 0]).float()
        roles = logits[:, : len(ROLES)]
        # Their labels are few, so their head only corrects the roles' answer.
        return roles, torch.stack([roles[:, 0], roles[:, 1:].logsumexp(1)], 1) + logits[:, len(ROLES) :]


def train_role_teacher(
    teacher: Teacher, sentences: Sequence[RoleSentence], epochs: float, checkpoint: Path | None
) -> RoleTeacher:
    """Goes on from the tagger's teacher, which already knows the field's language, and changes it."""
    torch.manual_seed(0)
    network = RoleTeacher(teacher)

    def loss_of(batch: list[RoleSentence]) -> torch.Tensor:
        answers = torch.tensor([answer for sentence in batch for answer in sentence.answers])
        roles, used = (
            nn.functional.cross_entropy(logits, answers[:, head], ignore_index=IGNORED, reduction="sum")
            for head, logits in enumerate(network(batch))
        )
        return (roles + used) / len(answers)

    batches = batches_of_like_length(sentences, _BATCH, epochs, lambda sentence: len(sentence.window.ids))
    fit(network, batches, loss_of, 0.06 / teacher.encoder.config.hidden_size, checkpoint)
    return network


def role_answers(network: RoleTeacher, sentences: Sequence[RoleSentence]) -> list[NDArray[np.float32]]:
    """Per sentence, a row for each mention: the probabilities of ROLES, then that of "used" for Färber et al."""
    order = sorted(range(len(sentences)), key=lambda index: len(sentences[index].window.ids))
    answers: dict[int, NDArray[np.float32]] = {}
    with torch.inference_mode(), fast_arithmetic():
        for start in range(0, len(order), 32):
            batch = [sentences[index] for index in order[start : start + 32]]
            roles, used = network(batch)
            both = torch.cat([roles.softmax(1), used.softmax(1)[:, 1:]], 1)
            rows = torch.split(both, [len(one.mentions) for one in batch])
            answers |= {index: row.numpy() for index, row in zip(order[start : start + 32], rows, strict=True)}
    return [answers[index] for index in range(len(sentences))]
