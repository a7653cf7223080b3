"""An encoder's vectors for texts and for spans in them."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from kgbuild.training.fitting import fast_arithmetic
from kgbuild.training.teacher import load_tokenizer
from kgbuild.training.windows import padded
from kgbuild.usage.published import piece_ids


def load_encoder(name: str) -> torch.nn.Module:
    encoder: torch.nn.Module = AutoModel.from_pretrained(name, attn_implementation="eager")  # the kind that exports
    return encoder.eval()


class Embedder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.tokenizer = load_tokenizer(name)
        self.encoder = load_encoder(name).requires_grad_(False)
        self._remembered: dict[str, NDArray[np.float16]] = {}

    def inputs(self, texts: Sequence[str]) -> dict[str, torch.Tensor]:
        ids = [piece_ids(text, self.tokenizer) for text in texts]
        return {"ids": padded(ids), "mask": padded([np.ones_like(one) for one in ids])}

    def stream(self, texts: Sequence[str]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """The index of each text, with a vector per piece; shortest first."""
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        for start in range(0, len(order), 32):
            batch = order[start : start + 32]
            ids, mask = self.inputs([texts[index] for index in batch]).values()
            with torch.inference_mode(), fast_arithmetic():
                states = self.encoder(input_ids=ids, attention_mask=mask)[0].float().numpy()
            yield from ((index, one[: int(real.sum())]) for index, one, real in zip(batch, states, mask, strict=True))

    def states(self, texts: Sequence[str]) -> list[NDArray[np.float16]]:
        """Remembered, since several classifiers read the same texts."""
        new = sorted(set(texts) - self._remembered.keys())
        self._remembered |= {new[index]: states.astype(np.float16) for index, states in self.stream(new)}
        return [self._remembered[text] for text in texts]
