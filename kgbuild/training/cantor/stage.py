"""The cantor stage of a set of models, with its card."""

from pathlib import Path

from kgbuild.inference.folder import ModelFolder
from kgbuild.training.cantor.evaluation import network_scorer, outcomes
from kgbuild.training.cantor.examples import Examples
from kgbuild.training.cantor.network import Design
from kgbuild.training.cantor.trainer import train_network, write_model
from kgbuild.training.cards import Card

_EPOCHS, _MOST_EPOCHS = 6, 16
_PAIRS_PER_EPOCH = 33_000


def train_cantor(examples: Examples, effort: float, work: Path, card: Card) -> ModelFolder:
    epochs = max(1, min(_MOST_EPOCHS, round(_EPOCHS * effort)))
    per_epoch = round(_PAIRS_PER_EPOCH * _EPOCHS * effort / epochs)
    network, threshold = train_network(examples, Design(), epochs, per_epoch, work / f"cantor-{examples.digest}.pt")
    folder = write_model(network, threshold, examples, work / "cantor")
    positives = int(examples.pairs.positive[examples.training].sum())
    lines = [
        f"The best of {epochs} epochs, each of up to {per_epoch:,} pairs, drawn from {len(examples.training):,} "
        f"training pairs ({positives:,} positive) in {len(examples.pairs.papers):,} papers. Scores are against the "
        "weak labels, before quantising, on a random sample of all co-occurring pairs.",
        "",
        "| Split | Pairs | Positive | Precision | Recall | F1 | AUC | Average precision |",
        "| --- | --- | --- | --- | --- | --- | --- | --- |",
    ]
    for one in outcomes(examples, "CANTOR", network_scorer(examples, network)):
        cells = [
            one.split,
            f"{len(one.positive):,}",
            f"{one.positive.sum():,}",
            *map("{:.3f}".format, one.measures.values()),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    card.write(folder, {}, own_scores=lines)
    return folder
