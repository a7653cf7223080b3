"""Train the four published classifiers of "used or not"."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from torch import nn

from kgbuild.findings import Kind
from kgbuild.inference.folder import TOKENIZER, ModelFolder
from kgbuild.training.cards import Card, describe, install
from kgbuild.training.corpus import Corpus
from kgbuild.training.export import export_network
from kgbuild.training.fitting import batches_of_like_length, fast_arithmetic, fit, shuffled_batches
from kgbuild.training.published.embedder import Embedder, load_encoder
from kgbuild.training.usage_set import AUTHORS_SPLIT, USAGE_KINDS, UsageExample, rows_of, usage_examples, usage_score
from kgbuild.training.windows import padded
from kgbuild.usage.published import EMBEDDING_CNN, FINE_TUNED, TFIDF_FOREST, tfidf_vectors, words_of


class Classifier(Protocol):
    def used(self, texts: Sequence[str]) -> list[bool]: ...

    def export(self, folder: Path, kind: Kind) -> None: ...


class _Whole(nn.Module):
    """The encoder with what reads its states, as one network to export."""

    def __init__(self, encoder: nn.Module, head: nn.Module, softmax: bool) -> None:
        super().__init__()
        self.encoder, self.head, self.softmax = encoder, head, softmax

    def logits(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.head(self.encoder(input_ids=ids, attention_mask=mask)[0], mask)
        return logits.float()

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.logits(ids, mask).softmax(-1) if self.softmax else self.logits(ids, mask)

    def export(self, embedder: Embedder, folder: Path, kind: Kind) -> None:
        example = embedder.inputs(["We use it.", "A longer text makes the tracer see some padding."])
        export_network(self, example, folder / f"{kind}-network.onnx")
        embedder.tokenizer.save(str(folder / TOKENIZER), pretty=False)


class _Mean(nn.Module):
    def __init__(self, then: nn.Module) -> None:
        super().__init__()
        self.then = then

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        answer: torch.Tensor = self.then((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        return answer


class _KimCnn(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Conv1d(width, 100, size, padding=size - 1) for size in (3, 4, 5))
        self.answer = nn.Sequential(nn.Dropout(0.5), nn.Linear(300, 2))

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        channels = (states * mask[..., None]).transpose(1, 2)
        logits: torch.Tensor = self.answer(torch.cat([one(channels).relu().max(2).values for one in self.filters], 1))
        return logits.float()


class _Forest:
    def __init__(self, texts: Sequence[str], used: Sequence[bool], embedder: Embedder | None) -> None:
        self._embedder = embedder
        self._idf: dict[str, float] = {}
        if not embedder:
            counted = TfidfVectorizer(analyzer=words_of).fit(texts)
            self._idf = dict(zip(counted.get_feature_names_out().tolist(), counted.idf_.tolist(), strict=True))
        self._forest = RandomForestClassifier(200, random_state=0).fit(self._vectors(texts), list(map(int, used)))

    def _vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if self._embedder:
            return np.array([states.mean(0, dtype=np.float32) for states in self._embedder.states(texts)])
        return tfidf_vectors(texts, self._idf)

    def used(self, texts: Sequence[str]) -> list[bool]:
        return list(map(bool, self._forest.predict(self._vectors(texts))))

    def export(self, folder: Path, kind: Kind) -> None:
        inputs = [("features", FloatTensorType([None, self._forest.n_features_in_]))]
        forest = convert_sklearn(self._forest, "forest", inputs, options={"zipmap": False})
        onnx.save(forest, folder / f"{kind}-forest.onnx")
        if self._embedder:
            _Whole(self._embedder.encoder, _Mean(nn.Identity()), softmax=False).export(self._embedder, folder, kind)
        else:
            (folder / f"{kind}-idf.json").write_text(json.dumps(self._idf))


class _Convolutional:
    def __init__(self, texts: Sequence[str], used: Sequence[bool], embedder: Embedder, effort: float) -> None:
        self._embedder = embedder
        self._head = _KimCnn(embedder.states(texts)[0].shape[1])

        def loss_of(batch: list[tuple[str, bool]]) -> torch.Tensor:
            logits = self._logits([text for text, _ in batch])
            return nn.functional.cross_entropy(logits, torch.tensor([int(answer) for _, answer in batch]))

        fit(self._head, shuffled_batches(list(zip(texts, used, strict=True)), 32, 6 * effort), loss_of, 1e-3)

    def _logits(self, texts: Sequence[str]) -> torch.Tensor:
        states = self._embedder.states(texts)
        logits: torch.Tensor = self._head(padded(states).float(), padded([np.ones_like(one[:, 0]) for one in states]))
        return logits

    def used(self, texts: Sequence[str]) -> list[bool]:
        self._embedder.states(texts)
        with torch.inference_mode():
            return [bool(self._logits([text]).argmax()) for text in texts]

    def export(self, folder: Path, kind: Kind) -> None:
        _Whole(self._embedder.encoder, self._head, softmax=True).export(self._embedder, folder, kind)


class _FineTuned:
    def __init__(self, texts: Sequence[str], used: Sequence[bool], embedder: Embedder, effort: float) -> None:
        self._embedder = embedder
        width = embedder.states(texts[:1])[0].shape[1]
        self._network = _Whole(load_encoder(embedder.name), _Mean(nn.Linear(width, 2)), softmax=True)

        def loss_of(batch: list[tuple[str, bool]]) -> torch.Tensor:
            logits = self._network.logits(**embedder.inputs([text for text, _ in batch]))
            return nn.functional.cross_entropy(logits, torch.tensor([int(answer) for _, answer in batch]))

        examples = list(zip(texts, used, strict=True))
        fit(
            self._network,
            batches_of_like_length(examples, 16, 2 * effort, lambda one: len(one[0])),
            loss_of,
            0.04 / width,
        )

    def used(self, texts: Sequence[str]) -> list[bool]:
        with torch.inference_mode(), fast_arithmetic():
            batches = (self._embedder.inputs(texts[start : start + 8]) for start in range(0, len(texts), 8))
            return [bool(answer) for batch in batches for answer in self._network(**batch).argmax(1)]

    def export(self, folder: Path, kind: Kind) -> None:
        self._network.export(self._embedder, folder, kind)


def texts_of(examples: Sequence[UsageExample], context: bool) -> list[str]:
    return [f"{one.before} {one.passage.text} {one.after}" if context else one.passage.text for one in examples]


def fitted(name: str, examples: Sequence[UsageExample], context: bool, embedder: Embedder, effort: float) -> Classifier:
    torch.manual_seed(0)
    texts, used = texts_of(examples, context), [one.used for one in examples]
    if name in (FINE_TUNED, EMBEDDING_CNN):
        return (_FineTuned if name == FINE_TUNED else _Convolutional)(texts, used, embedder, effort)
    return _Forest(texts, used, None if name == TFIDF_FOREST else embedder)


def train_classifier(corpus: Corpus, name: str, context: bool, output: Path, effort: float, card: Card) -> None:
    """One for methods and one for datasets, on the authors' training rows."""
    examples, embedder = usage_examples(corpus), Embedder(card.encoder)
    folder = output / ".checkpoints" / name
    folder.mkdir(parents=True, exist_ok=True)
    scores = {}
    for kind in USAGE_KINDS:
        classifier = fitted(name, rows_of(examples, kind, AUTHORS_SPLIT, test=False), context, embedder, effort)
        classifier.export(folder, kind)
        test = rows_of(examples, kind, AUTHORS_SPLIT, test=True)
        scores[f"Used {kind} mentions, {AUTHORS_SPLIT}"] = usage_score(test, classifier.used(texts_of(test, context)))
    model: ModelFolder = describe(folder, "roles", {"architecture": name, "context": context})
    sees = "a sentence and its two neighbours" if context else "one sentence"
    card.write(model, scores, f"The published classifier `{name}`, on {sees}.", ["usage-faerber", "scirex"])
    install(model, output)
