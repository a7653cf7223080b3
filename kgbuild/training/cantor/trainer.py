"""Train a CANTOR network on weak labels, and write it as a model folder."""

import copy
import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.metrics import precision_recall_curve
from torch import nn

from kgbuild.cantor.instances import FARTHEST, Bags, Integers, Text, network_inputs
from kgbuild.cantor.model import VECTORS, WORDS
from kgbuild.inference.folder import ModelFolder
from kgbuild.training.cantor.examples import UNTYPED, Examples
from kgbuild.training.cantor.network import Batch, Design, Network
from kgbuild.training.cards import describe
from kgbuild.training.export import export_network
from kgbuild.training.fitting import fast_arithmetic, save_checkpoint

log = logging.getLogger(__name__)

_BATCH = 32
_NEGATIVES = 5  # for each positive
_LEARNING_RATE = 0.001
_TYPING_WEIGHT, _CONSTRAINT_WEIGHT = 0.3, 0.1  # the relation's is 1; the paper gives none
_SHARE_UNKNOWN = 0.15  # of instances whose candidates lose their word vectors, as new names will
VALIDATION_PAIRS = 6000
_LENGTHS = (50, 100)
_SHIPPED_WORDS = 50_000


def train_network(
    examples: Examples, design: Design, epochs: int, pairs_per_epoch: int, checkpoint: Path | None = None
) -> tuple[Network, float]:
    """The network of the epoch with the best validation F1, and the threshold that gave it."""
    torch.manual_seed(0)
    network = Network(design)
    optimiser = torch.optim.Adam(network.parameters(), _LEARNING_RATE, fused=True)
    state: dict[str, Any] = {"epoch": 0, "f1": -1.0, "threshold": 0.5, "best": None}
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
    validation = examples.validation[:VALIDATION_PAIRS]
    for epoch in range(state["epoch"], epochs):
        network.train()
        drawn = _drawn(examples, epoch, pairs_per_epoch)
        for start in range(0, len(drawn), _BATCH):
            torch.autograd.backward(_loss(network, examples, drawn[start : start + _BATCH]))
            optimiser.step()
            optimiser.zero_grad()
        scores = probabilities(network, examples.text, examples.pairs.bags, validation)
        f1, threshold = best_f1(examples.pairs.positive[validation], scores)
        log.info("cantor: epoch %d of %d, validation F1 %.3f", epoch + 1, epochs, f1)
        if f1 > state["f1"]:
            state |= {"f1": f1, "threshold": threshold, "best": copy.deepcopy(network.state_dict())}
        state |= {"epoch": epoch + 1, "network": network.state_dict(), "optimiser": optimiser.state_dict()}
        if checkpoint:
            save_checkpoint(state, checkpoint)
    network.load_state_dict(state["best"])
    return network.eval(), state["threshold"]


def _drawn(examples: Examples, epoch: int, most: int) -> Integers:
    """Each epoch goes on through the positives where the last one stopped, with fresh negatives."""
    random = np.random.default_rng(epoch)
    is_positive = examples.pairs.positive[examples.training]
    positives, negatives = examples.training[is_positive], examples.training[~is_positive]
    count = min(len(positives), max(1, most // (1 + _NEGATIVES)))
    turn = positives.take(np.arange(epoch * count, (epoch + 1) * count), mode="wrap")
    return random.permutation(np.concatenate([turn, random.choice(negatives, _NEGATIVES * count)]))


def _batch(network: Network, text: Text, bags: Bags, pairs: Integers) -> Batch:
    def tensors(places: Integers, across: bool) -> dict[str, torch.Tensor]:
        inputs = {name: torch.from_numpy(array) for name, array in network_inputs(text, places, across).items()}
        if network.training:
            hidden = torch.rand(len(places), 1, 2) < _SHARE_UNKNOWN
            for prefix in ("", "abbreviation_")[: 1 + across]:
                inputs[f"{prefix}vectors"][((inputs[f"{prefix}distances"] == FARTHEST) & hidden).any(-1)] = 0
        return inputs

    rows, owners = bags.rows(pairs)
    read = bags.within[rows] | network.design.pcnn_reads_all
    # The PCNN is the costly part, so short sentences are not padded to the length of long ones.
    first, last = text.sentence_of(bags.places[rows].T)
    sizes = np.digitize(text.starts[last + 1] - text.starts[first], _LENGTHS)
    groups = [read & (sizes == size) for size in np.unique(sizes[read])]
    within = [(tensors(bags.places[rows[group]], False), torch.from_numpy(owners[group])) for group in groups]
    across = tensors(bags.places[rows], True) if network.design.attention else None
    return Batch(len(pairs), within, across, torch.from_numpy(owners))


def _loss(network: Network, examples: Examples, pairs: Integers) -> torch.Tensor:
    bags = examples.pairs.bags
    batch = _batch(network, examples.text, bags, pairs)
    with fast_arithmetic():
        logits, types = network(batch)
    positive = torch.from_numpy(examples.pairs.positive[pairs])
    loss = nn.functional.cross_entropy(logits, positive.long())
    if not network.design.typing:
        return loss
    answers = torch.from_numpy(examples.types[examples.text.names[bags.places[bags.rows(pairs)[0]]]]).flatten()
    typing = nn.functional.cross_entropy(types.flatten(0, 1), answers, ignore_index=UNTYPED, reduction="sum")
    first, second = types[positive[batch.across_pairs]].log_softmax(-1).unbind(1)
    # A pair has no order, so the divergence is taken both ways.
    divergence: torch.Tensor = ((first.exp() - second.exp()) * (first - second)).sum() / 2
    return loss + _TYPING_WEIGHT * typing / len(answers) + _CONSTRAINT_WEIGHT * divergence / max(1, len(first))


def probabilities(network: Network, text: Text, bags: Bags, pairs: Integers) -> NDArray[np.float32]:
    network.eval()
    with torch.inference_mode(), fast_arithmetic():
        batches = (_batch(network, text, bags, pairs[start : start + _BATCH]) for start in range(0, len(pairs), _BATCH))
        return torch.cat([network(batch)[0].softmax(1)[:, 1] for batch in batches]).numpy()


def best_f1(positive: NDArray[np.bool_], scores: NDArray[np.float32]) -> tuple[float, float]:
    """Of the positive class, with its threshold."""
    precision, recall, thresholds = precision_recall_curve(positive, scores)
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-9))[:-1]
    best = int(f1.argmax())
    return float(f1[best]), float(thresholds[max(0, best - 1) : best + 1].mean())


def write_model(network: Network, threshold: float, examples: Examples, folder: Path) -> ModelFolder:
    places = examples.pairs.bags.places[:2]
    for name, module in (("within", network.within), ("across", network.across)):
        inputs = network_inputs(examples.text, places, name == "across")
        export_network(module, {key: torch.from_numpy(array) for key, array in inputs.items()}, folder / f"{name}.onnx")
    vectors = examples.text.vectors[:_SHIPPED_WORDS]
    scale = float(np.abs(vectors).max()) / 127
    np.save(folder / VECTORS, (vectors / scale).round().astype(np.int8))
    (folder / WORDS).write_text(
        json.dumps(examples.vocabulary[:_SHIPPED_WORDS], separators=(",", ":")), encoding="utf-8"
    )
    settings = {"threshold": round(threshold, 3), "vector_scale": scale, "mixture": network.mixture.tolist()}
    return describe(folder, "cantor", settings)
