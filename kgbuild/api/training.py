"""Training and scoring models."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path

from kgbuild.api.arguments import PathLike, several, writing_to
from kgbuild.errors import KgbuildError, UsageError
from kgbuild.results import QueryResult

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_ROUNDS = 2

_TRAINING_PACKAGES = (
    "torch",
    "transformers",
    "sklearn",
    "skl2onnx",
    "lightgbm",
    "onnxmltools",
    "sklearn_crfsuite",
    "gensim",
)


def train(
    data: PathLike,
    output: PathLike,
    *,
    labels: PathLike | Iterable[PathLike] = (),
    keep: str | Iterable[str] = (),
    encoder: str = DEFAULT_ENCODER,
    effort: float = 1.0,
) -> None:
    """Train a set of models on the folder `data` and write it to `output`, ready for `run(model=output)`.

    `labels` are further files of labels. `keep` names stages not to train, as in "tagger=default". `effort` scales
    the length of training. Progress goes to the logger "kgbuild".
    """
    _check_training(effort)
    from kgbuild.training.commands import train_default_models

    with writing_to(output):
        train_default_models(Path(data), Path(output), list(map(Path, several(labels))), several(keep), encoder, effort)


def train_from_seeds(
    papers: PathLike | Iterable[PathLike],
    output: PathLike,
    seeds: Mapping[str, PathLike],
    *,
    rounds: int = DEFAULT_ROUNDS,
    known_names: PathLike | None = None,
    grobid: str | None = None,
    encoder: str = DEFAULT_ENCODER,
    effort: float = 1.0,
) -> None:
    """Train TSE-NER on unlabelled `papers`. `seeds` gives, for each entity type, a file with one name a line."""
    _check_training(effort)
    from kgbuild.training.commands import train_seeded_names

    files = {entity_type: Path(file) for entity_type, file in seeds.items()}
    known = None if known_names is None else Path(known_names)
    with writing_to(output):
        train_seeded_names(
            list(map(Path, several(papers))), Path(output), files, known, rounds, grobid, encoder, effort
        )


def train_classifier(
    data: PathLike,
    output: PathLike,
    classifier: str,
    *,
    context: bool = False,
    encoder: str = DEFAULT_ENCODER,
    effort: float = 1.0,
) -> None:
    """Train a published usage classifier: "tfidf-forest", "embedding-forest", "fine-tuned" or "embedding-cnn"."""
    _check_training(effort)
    from kgbuild.training.commands import train_published_classifier

    with writing_to(output):
        train_published_classifier(Path(data), Path(output), classifier, context, encoder, effort)


def train_cantor(
    papers: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    labels: PathLike | Iterable[PathLike] = (),
    grobid: str | None = None,
    effort: float = 1.0,
) -> None:
    """Train CANTOR on unlabelled `papers`, or on those of a training folder. Their tables give the labels.

    The papers of the files in `labels` stay out, so that a later `train` on those meets them unseen.
    """
    _check_training(effort)
    from kgbuild.training.commands import train_cantor_model

    with writing_to(output):
        train_cantor_model(
            list(map(Path, several(papers))), Path(output), list(map(Path, several(labels))), grobid, effort
        )


def evaluate(
    data: PathLike,
    *,
    only: str | Iterable[str] = (),
    model: PathLike | Iterable[PathLike] = (),
    encoder: str = DEFAULT_ENCODER,
    effort: float = 1.0,
    plot: PathLike | None = None,
) -> QueryResult:
    """Train the published methods on `data` and score them beside `model`.

    `only` chooses tables: "names", "usage", "comparisons". `plot` is a file for the last one's curves.
    """
    _check_training(effort)
    from kgbuild.training.commands import evaluation

    with writing_to(plot or data):
        return evaluation(Path(data), several(only), several(model), encoder, effort, Path(plot) if plot else None)


def _check_training(effort: float) -> None:
    if not 0 < effort <= 100:
        raise UsageError(f"the effort must be above 0 and at most 100, not {effort}")
    if missing := [name for name in _TRAINING_PACKAGES if not find_spec(name)]:
        raise KgbuildError(f'this needs {missing[0]}; in the kgbuild checkout, run: pip install ".[train]"')
