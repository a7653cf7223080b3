"""One stage's model folder: model.json, a card, ONNX files and a tokenizer."""

import hashlib
import json
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgbuild.errors import KgbuildError

FORMAT = 1
DESCRIPTION = "model.json"
TOKENIZER = "tokenizer.json"
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


@lru_cache(maxsize=4)
def _shared_tokenizer(content: bytes) -> Tokenizer:
    """Stages with the same tokenizer load it once, and share the words that it has seen."""
    return Tokenizer.from_buffer(content)


class ModelFolder:
    def __init__(self, path: Path, stage: str, device: str = "cpu") -> None:
        self.path = path
        self._provider = PROVIDERS[device]
        self.stage = stage
        try:
            self._description = json.loads((path / DESCRIPTION).read_text(encoding="utf-8-sig"))
            found_format, found_stage = int(self._description["format"]), self._description["stage"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise KgbuildError(f"{path} is not a {stage} model: cannot read {DESCRIPTION} ({error})") from error
        if found_format > FORMAT:
            raise KgbuildError(f"{path} has model format {found_format}, which needs a newer kgbuild")
        if found_stage != stage:
            raise KgbuildError(f"{path} holds a {found_stage} model, not a {stage} model")

    @property
    def architecture(self) -> str | None:
        """None for the stage's default design."""
        found: str | None = self._description.get("settings", {}).get("architecture")
        return found

    def setting(self, name: str) -> Any:
        try:
            return self._description["settings"][name]
        except (KeyError, TypeError) as error:
            raise KgbuildError(f"{self.path / DESCRIPTION} lacks the setting '{name}'") from error

    @cached_property
    def version(self) -> str:
        """A digest of all that affects results."""
        digest = hashlib.sha256(json.dumps(self._description.get("settings"), sort_keys=True).encode())
        for file in sorted(self.path.iterdir()):
            if file.suffix in (".onnx", ".json", ".crfsuite", ".npy") and file.name != DESCRIPTION:
                digest.update(file.read_bytes())
        return digest.hexdigest()[:12]

    def has(self, name: str) -> bool:
        return (self.path / name).is_file()

    def session(self, name: str) -> onnxruntime.InferenceSession:
        """Single-threaded, so that results do not depend on the number of cores; papers run side by side."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # each session would keep the memory of its largest input for good
        file = self.path / f"{name}.onnx"
        if self._provider not in onnxruntime.get_available_providers():
            raise KgbuildError("--device cuda needs the package onnxruntime-gpu in place of onnxruntime")
        try:
            session = onnxruntime.InferenceSession(file.read_bytes(), options, providers=[self._provider])
        except Exception as error:  # onnxruntime's errors share no narrower base class
            raise KgbuildError(f"cannot load {file}: {error}") from error
        if self._provider not in session.get_providers():  # it would go on with the processor
            raise KgbuildError("onnxruntime could not start CUDA; check the GPU's driver, or use --device cpu")
        return session

    def table(self, name: str) -> Any:
        try:
            return json.loads((self.path / name).read_bytes())
        except (OSError, ValueError) as error:
            raise KgbuildError(f"cannot load {self.path / name}: {error}") from error

    def array(self, name: str) -> NDArray[Any]:
        try:
            return np.asarray(np.load(self.path / name))
        except (OSError, ValueError, EOFError) as error:
            raise KgbuildError(f"cannot load {self.path / name}: {error}") from error

    def tokenizer(self) -> Tokenizer:
        try:
            return _shared_tokenizer((self.path / TOKENIZER).read_bytes())
        except Exception as error:  # tokenizers raises Exception itself
            raise KgbuildError(f"cannot load {self.path / TOKENIZER}: {error}") from error
