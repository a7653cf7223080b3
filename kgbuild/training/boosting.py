"""Train boosted trees, calibrated by cross-validation over papers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import onnx
from numpy.typing import NDArray
from onnxmltools import convert_lightgbm
from onnxmltools.convert.common.data_types import FloatTensorType

from kgbuild.errors import KgbuildError
from kgbuild.inference.trees import Features, Probabilities, feature_matrix, softened
from kgbuild.training.export import quietly

FOLDS = 4

Examples = Sequence[tuple[Features, str | None]]  # of one paper; None where the labels do not say


class Boosted(NamedTuple):
    settings: dict[str, Any]  # what the trees need to run
    held_out: list[list[Probabilities]]  # for each example, from trees that did not see its paper


def fit_trees(papers: Sequence[Examples], file: Path, rounds: int) -> Boosted:
    """The next stage learns from `held_out`: answers on papers that the trees have seen would look too good."""
    rows = [row for examples in papers for row, _ in examples]
    classes = sorted({str(answer) for examples in papers for _, answer in examples if answer is not None})
    if len(classes) < 2:
        raise KgbuildError(f"too few labels to train the '{file.stem}' decision: it needs examples of two classes")
    names = sorted({name for row in rows for name in row})
    features = feature_matrix(rows, names)
    answers = np.array([-1 if one is None else classes.index(one) for examples in papers for _, one in examples])
    folds = np.repeat(np.arange(len(papers)) % FOLDS, [len(examples) for examples in papers])
    known = answers >= 0

    held_out = np.full((len(rows), len(classes)), 1 / len(classes))
    for fold in range(FOLDS):
        seen, unseen = known & (folds != fold), folds == fold
        if unseen.any() and len(set(answers[seen])) > 1:
            trees = _fitted(features[seen], answers[seen], rounds)
            held_out[unseen] = 0
            held_out[np.ix_(unseen, trees.classes_)] = trees.predict_proba(features[unseen])
    temperature = min(
        np.arange(0.8, 2.5, 0.05).round(2).tolist(),
        key=lambda one: -np.log(softened(held_out, one)[known, answers[known]]).mean(),
    )
    _export(_fitted(features[known], answers[known], rounds), len(names), file)
    settings = {"features": names, "classes": classes, "temperature": temperature}
    calibrated = (dict(zip(classes, row, strict=True)) for row in softened(held_out, temperature).tolist())
    return Boosted(
        {f"{file.stem}_{name}": value for name, value in settings.items()},
        [[next(calibrated) for _ in examples] for examples in papers],
    )


def _fitted(features: NDArray[np.float32], answers: NDArray[np.int64], rounds: int) -> Any:
    return lightgbm.LGBMClassifier(
        n_estimators=rounds,
        learning_rate=0.04,
        num_leaves=31,
        min_child_samples=min(30, 1 + len(answers) // 50),
        colsample_bytree=0.25,
        reg_lambda=min(10.0, len(answers) / 500),
        max_bin=63,
        random_state=0,
        deterministic=True,
        force_col_wise=True,
        verbose=-1,
    ).fit(features, answers)


def _export(trees: Any, width: int, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with quietly():
        model = convert_lightgbm(trees, file.stem, [("features", FloatTensorType([None, width]))], zipmap=False)
    onnx.save(model, file)
