"""CANTOR against the five published baselines, and its ablation."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics

from kgbuild.cantor.instances import Integers
from kgbuild.results import Value
from kgbuild.training.cantor.examples import Examples, Pairs
from kgbuild.training.cantor.network import Design, Network
from kgbuild.training.cantor.trainer import VALIDATION_PAIRS, best_f1, probabilities, train_network

log = logging.getLogger(__name__)

CANTOR_COLUMNS = ("auc", "average_precision", "published_auc", "training_pairs")

_EPOCHS, _PAIRS_PER_EPOCH = 2, 16_000
_MOST_TESTED = 20_000  # drawn at random, so positives are as rare as among all pairs

_PCNN = Design(attention=False, abbreviations=False, typing=False, characters=False)
# Each with its AUC on NeurIPS papers in Zha et al. (2019), on a sample that people judged.
_NETWORKS = {
    "PCNN, single sentences": (_PCNN, 0.73),
    "PCNN, also across sentences": (_PCNN._replace(pcnn_reads_all=True), 0.75),
    "ablation: self-attention": (Design(abbreviations=False, typing=False, characters=False), 0.77),
    "ablation: with abbreviation attention": (Design(typing=False, characters=False), 0.78),
    "ablation: with typing": (Design(characters=False), 0.78),
    "CANTOR": (Design(), 0.82),
}

Scorer = Callable[[Pairs, Integers], NDArray[np.float32]]


class Outcome(NamedTuple):
    split: str
    system: str
    positive: NDArray[np.bool_]
    scores: NDArray[np.float32]
    threshold: float  # the best on the validation pairs

    @property
    def measures(self) -> dict[str, float]:
        found = metrics.precision_recall_fscore_support(
            self.positive, self.scores >= self.threshold, average="binary", zero_division=0
        )
        values = dict(zip(("precision", "recall", "f1"), found, strict=False))
        values["auc"] = metrics.roc_auc_score(self.positive, self.scores)
        values["average_precision"] = metrics.average_precision_score(self.positive, self.scores)
        values["f1_low"], values["f1_high"] = self._f1_interval()
        return {name: round(float(value), 3) for name, value in values.items()}

    def _f1_interval(self) -> NDArray[np.float64]:
        """95%, from a bootstrap over pairs. Drawing the numbers of the four outcomes is the same, and quicker."""
        counts = np.bincount(self.positive + 2 * (self.scores >= self.threshold), minlength=4)
        _, missed, wrong, found = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), 1000).T
        return np.percentile(2 * found / np.maximum(1, 2 * found + missed + wrong), [2.5, 97.5])


def outcomes(examples: Examples, system: str, scorer: Scorer) -> Iterator[Outcome]:
    validation = examples.validation[:VALIDATION_PAIRS]
    _, threshold = best_f1(examples.pairs.positive[validation], scorer(examples.pairs, validation))
    for split, pairs, tested in (
        ("held-out pairs", examples.pairs, examples.held_out),
        (
            "papers kept apart",
            examples.kept_apart,
            np.random.default_rng(0).permutation(len(examples.kept_apart.positive)),
        ),
    ):
        positive = pairs.positive[tested[:_MOST_TESTED]]
        if positive.any() and not positive.all():
            yield Outcome(split, system, positive, scorer(pairs, tested[:_MOST_TESTED]), threshold)


def network_scorer(examples: Examples, network: Network) -> Scorer:
    return lambda pairs, tested: probabilities(network, examples.text, pairs.bags, tested)


def comparisons_table(examples: Examples, effort: float, plot: Path | None) -> list[dict[str, Value]]:
    """Every network trains equally long, on the same pairs."""
    counted: dict[str, tuple[Scorer, float]] = {
        "co-occurrence in a sentence": (lambda pairs, tested: pairs.shared_sentences[tested].astype(np.float32), 0.68),
        "co-occurrence in a paper": (partial(_shared_papers, examples), 0.57),
        "word-vector similarity": (partial(_similarity, examples), 0.62),
    }
    found = [one for system, (scorer, _) in counted.items() for one in outcomes(examples, system, scorer)]
    per_epoch = min(round(_PAIRS_PER_EPOCH * effort), 6 * int(examples.pairs.positive[examples.training].sum()))
    for system, (design, _) in _NETWORKS.items():
        log.info("cantor: training %s", system)
        network, _ = train_network(examples, design, _EPOCHS, per_epoch)
        found += outcomes(examples, system, network_scorer(examples, network))
    found.sort(key=lambda one: one.split)
    if plot:
        _draw(found, plot)
    return [
        {
            "table": f"comparisons, {one.split}",
            "type": "pair",
            "system": one.system,
            **one.measures,
            "published_auc": (counted.get(one.system) or _NETWORKS[one.system])[1],
            "training_pairs": _EPOCHS * per_epoch if one.system in _NETWORKS else None,
        }
        for one in found
    ]


def _shared_papers(examples: Examples, pairs: Pairs, tested: Integers) -> NDArray[np.float32]:
    papers = defaultdict(set)
    for paper, (start, end) in enumerate(pairs.papers):
        for name in np.unique(examples.text.names[start:end]).tolist():
            papers[name].add(paper)
    ends = (divmod(key, 2**32) for key in pairs.bags.keys[tested].tolist())
    return np.array([len(papers[first] & papers[second]) for first, second in ends], np.float32)


def _similarity(examples: Examples, pairs: Pairs, tested: Integers) -> NDArray[np.float32]:
    """The vectors are of one length, so their product ranks as the cosine does."""
    vectors = examples.text.vectors[examples.text.words[pairs.bags.places[pairs.bags.bounds[tested]]]]
    products: NDArray[np.float32] = (vectors[:, 0] * vectors[:, 1]).sum(1)
    return products


def _draw(found: Sequence[Outcome], file: Path) -> None:
    from matplotlib.figure import Figure

    by_split = {split: list(group) for split, group in groupby(found, lambda one: one.split)}
    figure = Figure(figsize=(5.5 * len(by_split), 4.8), layout="constrained")
    for axes, (split, group) in zip(figure.subplots(1, len(by_split), squeeze=False)[0], by_split.items(), strict=True):
        for one in group:
            precision, recall, _ = metrics.precision_recall_curve(one.positive, one.scores, drop_intermediate=True)
            style = {"color": "black", "linewidth": 2} if one.system == "CANTOR" else {"linewidth": 1}
            dashes = "--" if one.system.startswith("ablation") else "-"
            label = f"{one.system} ({one.measures['average_precision']:.2f})"
            axes.step(recall[:-1], precision[:-1], dashes, where="post", label=label, **style)
        title = f"{split.capitalize()}: {len(group[0].positive):,} pairs, {group[0].positive.mean():.1%} positive"
        axes.set(title=title, xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
        axes.legend(title="Average precision", fontsize="small")
    figure.savefig(file, dpi=110)
