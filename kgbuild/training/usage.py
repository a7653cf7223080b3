"""Train the per-paper decision on what the paper did with each name."""

from collections.abc import Sequence
from pathlib import Path

from kgbuild.findings import Kind, Role
from kgbuild.inference.folder import ModelFolder
from kgbuild.ner.decision import Named
from kgbuild.training.boosting import fit_trees
from kgbuild.training.cards import Scores, describe
from kgbuild.training.corpus import Label, LabelledPaper
from kgbuild.training.label_files import EITHER
from kgbuild.training.scoring import Counts, label_of, score
from kgbuild.usage.decided import Decided
from kgbuild.usage.decision import decided, usage_features
from kgbuild.usage.roles import RoleModel

# "role" is for the role given that the name is right; the others are for the whole claim.
_THRESHOLDS = {"role": 0.5, "used": 0.4, "introduced": 0.4}
_CLAIMS = (
    ("Used methods", [Kind.METHOD], Role.USED),
    ("Used datasets", [Kind.DATASET], Role.USED),
    ("Introduced methods and datasets", [Kind.METHOD, Kind.DATASET], Role.INTRODUCED),
)


def train_usage(
    papers: Sequence[LabelledPaper], names: Sequence[Sequence[Named]], role_model: RoleModel, folder: Path
) -> tuple[ModelFolder, list[list[Decided]]]:
    """The model, and each paper's names as decided by trees that did not train on that paper."""
    mentions = [role_model(one.paper, of_paper) for one, of_paper in zip(papers, names, strict=True)]
    examples = []
    for one, of_paper, roles in zip(papers, names, mentions, strict=True):
        labels = [label_of(named.candidate.spellings, one.labels) for named in of_paper]
        answers = [label.role if label and label.role != EITHER else None for label in labels]
        examples.append(list(zip(usage_features(one.paper, of_paper, roles), answers, strict=True)))
    boosted = fit_trees(examples, folder / "role.onnx", 250)
    held_out = [
        [decided(one.paper, named, roles, answer, _THRESHOLDS) for named, roles, answer in zip(*found, strict=True)]
        for one, *found in zip(papers, names, mentions, boosted.held_out, strict=True)
    ]
    return describe(folder, "usage", {"thresholds": _THRESHOLDS, **boosted.settings}), held_out


def score_usage(papers: Sequence[LabelledPaper], names: Sequence[Sequence[Decided]], split: str) -> Scores:
    return {
        f"{title}, {split}": score([_counts(*one, kinds, role) for one in zip(papers, names, strict=True)])
        for title, kinds, role in _CLAIMS
    }


def _counts(paper: LabelledPaper, names: Sequence[Decided], kinds: Sequence[Kind], role: Role) -> Counts:
    found: set[Label | tuple[str, ...]] = set()
    for name in (one.name for one in names if one.name.kind in kinds and one.name.role is role):
        label = label_of(name.spellings, [label for label in paper.labels if label.kind is name.kind])
        if not label or label.role == role or label.role not in (EITHER, Role.INTRODUCED):
            found.add(label or name.spellings)
    return Counts.of(found, {label for label in paper.labels if label.kind in kinds and label.role == role})
