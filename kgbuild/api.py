"""The public functions. Each imports its machinery when called, so that importing kgbuild stays quick."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.results import QueryResult, RunResult

PathLike = str | os.PathLike[str]

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_ROUNDS = 2

_TRAINING_PACKAGES = ("torch", "transformers", "sklearn", "skl2onnx", "lightgbm", "onnxmltools", "sklearn_crfsuite")


def run(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    grobid: str | None = None,
    model: PathLike | Iterable[PathLike] = (),
    corrections: PathLike | None = None,
    base_iri: str | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> RunResult:
    """Add the papers in `inputs` (files or folders) to the graph in the folder `output`.

    `grobid`, `model`, `corrections` and `base_iri` are as the command's options, and `output` remembers them.
    `progress` is called with the number of papers done and their total. An input that cannot be read raises
    nothing: it is listed in the result's `papers`.
    """
    from kgbuild.pipeline.run import run_pipeline

    return run_pipeline(
        [Path(path) for path in _several(inputs)],
        Path(output),
        grobid=grobid,
        models=_several(model),
        corrections=None if corrections is None else os.fspath(corrections),
        base_iri=base_iri,
        workers=workers,
        progress=progress or (lambda done, total: None),
    )


def query(source: PathLike, query: PathLike, params: Mapping[str, str] | None = None) -> QueryResult:
    """Ask the graph in the folder `source` a named query, a query file or SPARQL text.

    Each of `params` replaces `$name` in the query as a string literal.
    """
    from kgbuild.stores.embedded import EmbeddedStore
    from kgbuild.stores.hints import why_no_rows
    from kgbuild.stores.library import find_query

    if os.fspath(source).startswith(("http://", "https://")):
        raise UsageError("this version queries output folders only; --print gives a query to paste into a store")
    found = find_query(os.fspath(query))
    sparql = found.bound(params or {})
    store = EmbeddedStore(Path(source), found.needs_evidence)
    result = store.query(sparql)
    return (
        replace(result, hint=why_no_rows(store, found, params or {}))
        if found.is_shipped and not result.rows
        else result
    )


def query_text(query: PathLike, params: Mapping[str, str] | None = None) -> str:
    """The SPARQL that `query()` would run, complete enough for any store."""
    from kgbuild.stores.library import find_query, with_prefixes

    return with_prefixes(find_query(os.fspath(query)).bound(params or {}))


def annotate(file: PathLike, *, model: PathLike | Iterable[PathLike] = (), grobid: str | None = None) -> dict[str, Any]:
    """One paper's entities, mentions and comparisons, as `kgbuild annotate --format json` prints them."""
    from kgbuild.extractors.grobid import Grobid
    from kgbuild.pipeline.analyser import Analyser
    from kgbuild.pipeline.annotation import annotation
    from kgbuild.pipeline.inputs import Input, paper_in
    from kgbuild.pipeline.models import chosen_models, open_models

    analyser = Analyser(open_models(chosen_models(_several(model))))
    paper = paper_in(Input(Path(file), named=True), Grobid(grobid) if grobid else None)
    return annotation(Path(file), paper, analyser)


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

    with _writing_to(output):
        train_default_models(
            Path(data), Path(output), list(map(Path, _several(labels))), _several(keep), encoder, effort
        )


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
    with _writing_to(output):
        train_seeded_names(
            list(map(Path, _several(papers))), Path(output), files, known, rounds, grobid, encoder, effort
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

    with _writing_to(output):
        train_published_classifier(Path(data), Path(output), classifier, context, encoder, effort)


def evaluate(
    data: PathLike,
    *,
    only: str | Iterable[str] = (),
    model: PathLike | Iterable[PathLike] = (),
    encoder: str = DEFAULT_ENCODER,
    effort: float = 1.0,
) -> QueryResult:
    """Train the published method on `data` and score it beside `model`. `only` chooses tables: "names", "usage"."""
    _check_training(effort)
    from kgbuild.training.commands import evaluation

    return evaluation(Path(data), _several(only), _several(model), encoder, effort)


def _check_training(effort: float) -> None:
    if not 0 < effort <= 100:
        raise UsageError(f"the effort must be above 0 and at most 100, not {effort}")
    if missing := [name for name in _TRAINING_PACKAGES if not find_spec(name)]:
        raise KgbuildError(f'this needs {missing[0]}; in the kgbuild checkout, run: pip install ".[train]"')


@contextmanager
def _writing_to(output: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KgbuildError(f"cannot use {error.filename or os.fspath(output)}: {error.strerror or error}") from error


def _several(paths: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
