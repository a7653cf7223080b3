"""Trained networks to ONNX files."""

import logging
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic

from kgbuild.training.windows_in_int8 import quantise_before_windows


@contextmanager
def quietly() -> Iterator[None]:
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
    axes = {name: dict(enumerate(["batch", f"{name}_length"][: tensor.ndim])) for name, tensor in example.items()}
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, quietly():
        full = Path(scratch) / "full.onnx"
        # The tracing exporter, since the newer one records source paths in the file.
        torch.onnx.export(
            network.eval(), tuple(example.values()), full, input_names=list(example), dynamic_axes=axes, dynamo=False
        )
        # Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
        quantize_dynamic(full, file, op_types_to_quantize=["MatMul", "Gather"], per_channel=True, reduce_range=True)
    quantise_before_windows(file)
