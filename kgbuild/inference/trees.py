"""Boosted trees over named features."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from kgbuild.inference.folder import ModelFolder

Features = Mapping[str, float]
Probabilities = Mapping[str, float]  # by class


def feature_matrix(rows: Sequence[Features], names: Sequence[str]) -> NDArray[np.float32]:
    """A model lists the features that it was trained on, so new features never break old models."""
    values = chain.from_iterable(map(row.get, names, repeat(0.0)) for row in rows)
    return np.fromiter(values, np.float64).astype(np.float32).reshape(-1, len(names))


def softened(probabilities: NDArray[np.floating], temperature: float) -> NDArray[np.float64]:
    """Calibration: trees are surer on new papers than they should be."""
    powers = np.clip(probabilities.astype(np.float64), 1e-9, 1) ** (1 / temperature)
    calibrated: NDArray[np.float64] = powers / powers.sum(1, keepdims=True)
    return calibrated


class Trees:
    def __init__(self, folder: ModelFolder, name: str) -> None:
        self._session = folder.session(name)
        self._features: list[str] = folder.setting(f"{name}_features")
        self._classes: list[str] = folder.setting(f"{name}_classes")
        self._temperature: float = folder.setting(f"{name}_temperature")

    def __call__(self, rows: Sequence[Features]) -> list[Probabilities]:
        """Each row's probability for each class that training met."""
        if not rows:
            return []
        (probabilities,) = self._session.run(["probabilities"], {"features": feature_matrix(rows, self._features)})
        return [
            dict(zip(self._classes, row, strict=True)) for row in softened(probabilities, self._temperature).tolist()
        ]
