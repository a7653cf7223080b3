"""The CANTOR network, and the parts of it that serve as baselines and ablations."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from kgbuild.cantor.instances import CHARACTERS, FARTHEST
from kgbuild.training.cantor.examples import VECTOR_SIZE
from kgbuild.training.cantor.weak_labels import TYPES

_POSITION_SIZE = 10
_WIDTH = VECTOR_SIZE + 2 * _POSITION_SIZE
_FILTERS, _FILTER_WIDTH = 200, 7
_CHARACTER_SIZE = 50
_HEADS = 4
_DROPOUT = 0.3


class Design(NamedTuple):
    pcnn_reads_all: bool = False  # also the instances of several sentences
    attention: bool = True
    abbreviations: bool = True
    typing: bool = True
    characters: bool = True


def _windows(states: Tensor, width: int) -> Tensor:
    """Convolutions are written as matrix products, because those run fast in int8."""
    wide = nn.functional.pad(states, (0, 0, width // 2, width // 2))
    return torch.cat([wide[..., shift : shift - width + 1 or None, :] for shift in range(width)], -1)


class Tokens(nn.Module):
    """A word's vector, and a position vector for its distance to each candidate."""

    def __init__(self) -> None:
        super().__init__()
        self.positions = nn.Embedding(2 * (2 * FARTHEST + 1), _POSITION_SIZE)
        self.register_buffer("offsets", torch.tensor([0, 2 * FARTHEST + 1]))

    def forward(self, vectors: Tensor, distances: Tensor) -> Tensor:
        return torch.cat([vectors, self.positions(distances + self.get_buffer("offsets")).flatten(2)], -1)


class PiecewiseCnn(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokens = Tokens()
        self.filters = nn.Linear(_FILTER_WIDTH * _WIDTH, _FILTERS)
        self.answer = nn.Sequential(nn.Tanh(), nn.Dropout(_DROPOUT), nn.Linear(3 * _FILTERS, 2))

    def forward(self, vectors: Tensor, mask: Tensor, distances: Tensor) -> Tensor:
        states = self.filters(_windows(self.tokens(vectors, distances) * mask[..., None], _FILTER_WIDTH))
        piece = (distances > FARTHEST).sum(-1)  # before the pair, between or after
        outside = [1e4 * (1 - mask * (piece == number)).to(states.dtype)[..., None] for number in range(3)]
        scores: Tensor = self.answer(torch.cat([(states - penalty).max(1).values for penalty in outside], -1))
        return scores


class AttentionBlock(nn.Module):
    """Self-attention, then a convolution, each with a residual and layer normalisation.

    Only <CLS> and the two candidates are read afterwards, so only they and their neighbours are computed. With so few
    queries it is also cheaper to project them back than to project every key and value. The result is the same.
    """

    def __init__(self) -> None:
        super().__init__()
        self.tokens = Tokens()
        self.opening = nn.Parameter(torch.randn(1, 1, _WIDTH) * 0.5)
        self.query, self.merge = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.keys = nn.Parameter(torch.randn(_HEADS, _WIDTH // _HEADS, _WIDTH) * _WIDTH**-0.5)
        self.values = nn.Parameter(torch.randn(_HEADS, _WIDTH, _WIDTH // _HEADS) * _WIDTH**-0.5)
        self.convolution = nn.Linear(3 * _WIDTH, _WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(2))
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, vectors: Tensor, mask: Tensor, distances: Tensor) -> Tensor:
        """The states of <CLS>, the first candidate and the second."""
        states = torch.cat([self.opening.expand(vectors.shape[0], 1, -1), self.tokens(vectors, distances)], 1)
        at_candidates = (distances == FARTHEST) * mask[..., None]
        mask = nn.functional.pad(mask, (1, 0), value=1.0)
        read = nn.functional.pad(nn.functional.pad(at_candidates, (0, 0, 1, 0)), (1, 0))
        read = read + nn.functional.pad(torch.ones_like(mask[:, :1, None]), (0, 2)) * (mask.cumsum(1) == 1)[..., None]
        chosen = (_windows(read, 3) * mask[..., None]).transpose(1, 2)  # right neighbours, themselves, left neighbours
        queries = chosen @ states
        by_head = self.query(queries).reshape(-1, 9, _HEADS, _WIDTH // _HEADS)
        probes = torch.einsum("bqhd,hdw->bqhw", by_head, self.keys).flatten(1, 2) * (_WIDTH // _HEADS) ** -0.5
        weights = (probes @ states.transpose(1, 2) - 1e4 * (1 - mask[:, None])).softmax(-1)
        attended = torch.einsum("bqhw,hwd->bqhd", (weights @ states).reshape(-1, 9, _HEADS, _WIDTH), self.values)
        mixed = self.norms[0](queries + self.dropout(self.merge(attended.flatten(2)))) * chosen.sum(-1, keepdim=True)
        right, middle, left = mixed[:, :3], mixed[:, 3:6], mixed[:, 6:]
        convolved = self.convolution(torch.cat([left, middle, right], -1)).relu()
        found: Tensor = self.norms[1](middle + self.dropout(convolved))
        return found


class AcrossSentences(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        self.words, self.abbreviations = AttentionBlock(), AttentionBlock()
        self.letters = nn.Embedding(CHARACTERS, _CHARACTER_SIZE, padding_idx=0)
        self.spelling = nn.Linear(3 * _CHARACTER_SIZE, _CHARACTER_SIZE)
        self.types = nn.Linear(_WIDTH, len(TYPES))
        width = (3 + 2 * design.abbreviations) * _WIDTH + 2 * design.characters * _CHARACTER_SIZE
        self.answer = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(width, 2))

    def forward(
        self,
        vectors: Tensor,
        mask: Tensor,
        distances: Tensor,
        abbreviation_vectors: Tensor,
        abbreviation_mask: Tensor,
        abbreviation_distances: Tensor,
        characters: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The instance's two scores, and each candidate's type logits."""
        parts = [self.words(vectors, mask, distances)]
        if self.design.abbreviations:
            parts.append(self.abbreviations(abbreviation_vectors, abbreviation_mask, abbreviation_distances)[:, 1:])
        types = self.types(parts[-1][:, -2:])
        if self.design.characters:
            parts.append(self.spelling(_windows(self.letters(characters), 3)).max(2).values.tanh())
        return self.answer(torch.cat([part.flatten(1) for part in parts], -1)), types


class Batch(NamedTuple):
    pairs: int
    within: Sequence[tuple[Mapping[str, Tensor], Tensor]]  # groups of the PCNN's inputs, with each instance's pair
    across: Mapping[str, Tensor] | None
    across_pairs: Tensor


class Network(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        self.within, self.across = PiecewiseCnn(), AcrossSentences(design)
        self.balance = nn.Parameter(torch.zeros(2))
        self.without_instance = nn.Parameter(torch.zeros(2))  # a lone PCNN's answer where it has nothing to read

    @property
    def mixture(self) -> Tensor:
        return self.balance.softmax(0)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """Each pair's logits, and the type logits of each instance that was read across sentences."""
        pooled = torch.zeros(batch.pairs, 2) if batch.across else self.without_instance.expand(batch.pairs, 2)
        if batch.within:
            scores = torch.cat([self.within(**inputs) for inputs, _ in batch.within])
            pooled = _largest(pooled, torch.cat([pairs for _, pairs in batch.within]), scores)
        if not batch.across:
            return pooled, None
        scores, types = self.across(**batch.across)
        across = _largest(torch.zeros(batch.pairs, 2), batch.across_pairs, scores)
        return self.mixture[0] * pooled + self.mixture[1] * across, types.float()


def _largest(default: Tensor, pairs: Tensor, scores: Tensor) -> Tensor:
    return default.scatter_reduce(0, pairs[:, None].expand(-1, 2), scores.float(), "amax", include_self=False)
