"""The per-paper decision on which candidates are methods or datasets."""

from collections.abc import Sequence
from dataclasses import dataclass

from kgbuild.findings import Kind
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.trees import Features, Probabilities, Trees
from kgbuild.ner.candidates import Candidate, name_candidates
from kgbuild.ner.features import name_features
from kgbuild.ner.memory import MEMORY
from kgbuild.ner.tagger import Tagged
from kgbuild.paper import Paper

BORDERLINE = "borderline"  # "attention", "PyTorch", ablation labels: not wrong, but of little worth
NO_NAME = "none"


@dataclass(frozen=True)
class Named:
    candidate: Candidate
    kind: Kind
    confidence: float
    features: Features  # for the later stages
    own_type: str | None = None  # the user's word for a Kind.OTHER


class NameModel:
    def __init__(self, folder: ModelFolder) -> None:
        self._kinds = Trees(folder, "kind")
        self._memory = folder.table(MEMORY)
        self._thresholds: dict[str, float] = folder.setting("thresholds")

    def __call__(self, paper: Paper, tagged: Tagged) -> list[Named]:
        candidates = name_candidates(paper, tagged)
        rows = name_features(paper, candidates, self._memory)
        return accepted(candidates, rows, self._kinds(rows), self._thresholds)


def accepted(
    candidates: Sequence[Candidate], rows: Sequence[Features], kinds: Sequence[Probabilities], thresholds: Features
) -> list[Named]:
    names = []
    for candidate, row, of_kind in zip(candidates, rows, kinds, strict=True):
        kind = Kind.METHOD if of_kind.get(Kind.METHOD, 0) >= of_kind.get(Kind.DATASET, 0) else Kind.DATASET
        borderline = of_kind.get(BORDERLINE, 0)
        is_name = min(1.0, of_kind.get(kind, 0) / max(1e-6, 1 - borderline))
        if is_name >= thresholds["name"] and borderline <= thresholds["borderline"]:
            features = {**row, "is_name": is_name, "borderline": borderline, "is_dataset": kind is Kind.DATASET}
            names.append(Named(candidate, kind, is_name, features))
    return names
