"""Train the marked-sentence network on bags: sentences of which at least one bears the label out."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from kgbuild.errors import KgbuildError
from kgbuild.inference.folder import TOKENIZER
from kgbuild.inference.marked import MARKS, Encoded, Marked, MarkedClassifier, encode, network_inputs
from kgbuild.training.cards import describe
from kgbuild.training.export import export_network
from kgbuild.training.fitting import batches_of_like_length, fit
from kgbuild.training.networks import WORD_SIZE, MarkedNetwork

log = logging.getLogger(__name__)

_LARGEST_BAG = 10
_BAGS_PER_BATCH = 32
_MOST_BAGS = 100_000  # seen in all epochs together
_FOLDS = 2

Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


@dataclass(frozen=True)
class Bag:
    sentences: Sequence[Marked]
    answer: tuple[float, ...]  # in the form that the loss expects


class MarkedTrainer:
    def __init__(self, tokenizer: Tokenizer, word_vectors: torch.Tensor, effort: float) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.add_special_tokens(list(MARKS))
        marks = torch.randn(len(MARKS), WORD_SIZE, generator=torch.Generator().manual_seed(0))
        self._vectors = torch.cat([word_vectors[: tokenizer.get_vocab_size()], marks])
        self.effort = effort

    def cross_train(
        self,
        papers: Sequence[Sequence[Bag]],
        public: Sequence[Bag],
        loss: Loss,
        epochs: float,
        folder: Path,
        stage: str,
    ) -> list[MarkedClassifier]:
        """Write sentence.onnx to `folder`, and give each paper a classifier that has not seen it."""
        classifiers = []
        for fold, path in enumerate([*(folder.with_name(f"{stage}-fold-{one}") for one in range(_FOLDS)), folder]):
            log.info("%s: sentence model %d of %d", stage, fold + 1, _FOLDS + 1)
            bags = [*public, *(bag for at, bags in enumerate(papers) if at % _FOLDS != fold for bag in bags)]
            passes = min(epochs, _MOST_BAGS / max(1, len(bags)))
            self.train(bags, loss, passes, path / "sentence.onnx", folder.with_name(f"{stage}-{fold}.pt"))
            classifiers.append(MarkedClassifier(describe(path, stage, {}), "sentence"))
        return [classifiers[at % _FOLDS] for at in range(len(papers))]

    def train(
        self,
        bags: Sequence[Bag],
        loss: Loss,
        epochs: float,
        file: Path,
        checkpoint: Path,
        plenty: bool = False,
    ) -> None:
        """`loss` gets each bag's two log odds, which are those of its sentences with the odds added up.

        With `plenty` of examples, as in distillation, the network is larger and its word vectors are tuned too.
        """
        torch.manual_seed(0)
        random = np.random.default_rng(0)
        network = MarkedNetwork(self._vectors.clone(), plenty)
        encoded = [(encode(bag.sentences, self._tokenizer), bag.answer) for bag in bags if bag.sentences]

        if not encoded:
            raise KgbuildError(f"too few labels to train the {file.parent.name} model: no sentence bears on them")

        def loss_of(batch: list[tuple[list[Encoded], tuple[float, ...]]]) -> torch.Tensor:
            drawn = [[bag[i] for i in random.permutation(len(bag))[:_LARGEST_BAG]] for bag, _ in batch]
            log_odds = network(**_tensors([sentence for bag in drawn for sentence in bag]))
            pooled = torch.stack([part.logsumexp(0) for part in log_odds.split([len(bag) for bag in drawn])])
            return loss(pooled.float(), torch.tensor([answer for _, answer in batch]))

        size = _BAGS_PER_BATCH * (4 if plenty else 1)
        batches = batches_of_like_length(
            encoded, size, epochs * self.effort, lambda bag: max(len(one.ids) for one in bag[0])
        )
        fit(network, batches, loss_of, 2e-3, checkpoint)
        export_network(network, _tensors([bag[0] for bag, _ in encoded[:2]]), file)
        self._tokenizer.save(str(file.with_name(TOKENIZER)), pretty=False)


def _tensors(batch: Sequence[Encoded]) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in network_inputs(batch).items()}
