"""What stored findings are keyed by. It covers the code as well as the models, so no upgrade leaves stale findings."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from kgbuild.pipeline.models import Models

_ANALYSING_CODE = (
    *(f"{folder}/**/*.py" for folder in ("extractors", "inference", "ner", "usage", "cantor")),
    *(f"{name}.py" for name in ("paper", "findings", "names", "encodings", "linking/citations", "linking/likeness")),
    *(f"pipeline/{name}.py" for name in ("analyser", "reading", "packed_findings")),
)


def analysis_version(models: Models, settings: Mapping[str, str]) -> str:
    digest = hashlib.sha256("".join((*models.versions.values(), settings.get("device", "cpu"))).encode())
    for pattern in _ANALYSING_CODE:
        for source in sorted(Path(__file__).parents[1].glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
