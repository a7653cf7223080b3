"""Trained networks and trees to ONNX files."""

import logging
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.ensemble import GradientBoostingClassifier

from kgbuild.errors import KgbuildError
from kgbuild.inference.trees import Features, feature_matrix


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporters give general advice, through the root logger, that users cannot act on."""
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.root.removeHandler(placeholder)


def export_network(network: torch.nn.Module, example: Mapping[str, torch.Tensor], file: Path) -> None:
    """As int8. Inputs are indexed by batch, then by piece."""
    axes = {name: dict(enumerate(["batch", "pieces"][: tensor.ndim])) for name, tensor in example.items()}
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, _quietly():
        full = Path(scratch) / "full.onnx"
        # The tracing exporter, since the newer one records source paths in the file.
        torch.onnx.export(
            network.eval(), tuple(example.values()), full, input_names=list(example), dynamic_axes=axes, dynamo=False
        )
        # Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
        quantize_dynamic(full, file, op_types_to_quantize=["MatMul", "Gather"], per_channel=True, reduce_range=True)


def fit_trees(rows: Sequence[Features], answers: Sequence[str], file: Path, rounds: int) -> dict[str, Any]:
    """Write boosted trees to `file`, and return the settings that they need to run."""
    if len(set(answers)) < 2:
        raise KgbuildError(f"too few labels to train the '{file.stem}' decision: it needs examples of two classes")
    names = sorted({name for row in rows for name in row})
    trees = GradientBoostingClassifier(
        n_estimators=rounds,
        learning_rate=0.04,
        max_depth=5,
        min_samples_leaf=min(15, 1 + len(rows) // 50),
        subsample=0.7,
        max_features=0.15,
        random_state=0,
    ).fit(feature_matrix(rows, names), list(map(str, answers)))
    inputs = [("features", FloatTensorType([None, len(names)]))]
    onnx.save(convert_sklearn(trees, file.stem, inputs, options={"zipmap": False}), file)
    return {f"{file.stem}_features": names, f"{file.stem}_classes": trees.classes_.tolist()}
