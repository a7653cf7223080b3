"""The small networks that ship."""

import torch
from torch import nn

from kgbuild.inference.marked import FARTHEST, PARTS
from kgbuild.ner.stream import SHAPES

WORD_SIZE = 128


def reduced(word_vectors: torch.Tensor) -> torch.Tensor:
    """An encoder's word vectors on their principal components, at unit variance overall."""
    centred = word_vectors.detach() - word_vectors.detach().mean(0)
    components = centred @ torch.linalg.svd(centred, full_matrices=False).Vh[:WORD_SIZE].T
    return nn.functional.pad(components / components.std(), (0, WORD_SIZE - components.shape[1]))


class Convolution(nn.Module):
    """A residual dilated convolution of width three, written as a matrix product because those run fast in int8."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.mix = nn.Linear(3 * width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        wide = nn.functional.pad(states, (0, 0, self.dilation, self.dilation))
        window = torch.cat([wide[:, : -2 * self.dilation], states, wide[:, 2 * self.dilation :]], -1)
        mixed: torch.Tensor = self.norm(states + self.mix(window).relu())
        return mixed


class Student(nn.Module):
    """The tagger. Each piece sees 18 pieces to either side."""

    def __init__(self, word_vectors: torch.Tensor, channels: int, width: int = 192) -> None:
        super().__init__()
        self.words = nn.Embedding(len(word_vectors), WORD_SIZE, _weight=word_vectors * 0.2)
        self.widen = nn.Linear(WORD_SIZE, width)
        self.shapes = nn.Embedding(SHAPES, width)
        nn.init.normal_(self.shapes.weight, std=0.1)
        self.norm = nn.LayerNorm(width)
        self.layers = nn.Sequential(*(Convolution(width, dilation) for dilation in (1, 2, 4, 8, 2, 1)))
        self.tags = nn.Linear(width, channels * 3)

    def logits(self, ids: torch.Tensor, shapes: torch.Tensor) -> torch.Tensor:
        states = self.layers(self.norm(self.widen(self.words(ids)) + self.shapes(shapes)))
        logits: torch.Tensor = self.tags(states)
        return logits.reshape(ids.shape[0], -1, self.tags.out_features // 3, 3).float()

    def forward(self, ids: torch.Tensor, shapes: torch.Tensor) -> torch.Tensor:
        return self.logits(ids, shapes).softmax(-1)


class MarkedNetwork(nn.Module):
    """Two log odds for a sentence with marks."""

    def __init__(self, word_vectors: torch.Tensor, large: bool) -> None:
        super().__init__()
        width, dilations = (128, (1, 2, 4, 1)) if large else (96, (1, 2))
        self.words = nn.Embedding(len(word_vectors), WORD_SIZE, _weight=word_vectors, _freeze=not large)
        self.narrow = nn.Linear(WORD_SIZE, width)
        self.to_first = nn.Embedding(2 * FARTHEST + 1, width)
        self.to_second = nn.Embedding(2 * FARTHEST + 1, width)
        self.parts = nn.Embedding(len(PARTS), width)
        for table in (self.to_first, self.to_second, self.parts):
            nn.init.normal_(table.weight, std=0.1)
        self.layers = nn.ModuleList(Convolution(width, dilation) for dilation in dilations)
        self.dropout = nn.Dropout(0.1 if large else 0.3)
        self.word_dropout = 0.02 if large else 0.1
        self.answer = nn.Linear(3 * width, 2)

    def forward(
        self, ids: torch.Tensor, mask: torch.Tensor, distances: torch.Tensor, parts: torch.Tensor
    ) -> torch.Tensor:
        real = mask[..., None].float()
        states = self.narrow(self.words(ids)) + self.parts(parts)[:, None]
        if self.training:  # whole words are dropped, so that no single one carries the answer
            states = states * (torch.rand_like(real) > self.word_dropout)
        states = states + self.to_first(distances[..., 0]) + self.to_second(distances[..., 1])
        for layer in self.layers:
            states = layer(states * real)
        at_marks = ((distances == FARTHEST).float().transpose(1, 2) @ states).flatten(1)
        pooled = (states - 100 * (1 - real)).max(1).values
        log_odds: torch.Tensor = self.answer(self.dropout(torch.cat([pooled, at_marks], -1)))
        return log_odds
