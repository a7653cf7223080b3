"""The public functions. Each imports its machinery when called, so that importing kgbuild stays quick."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.results import QueryResult, RunResult

PathLike = str | os.PathLike[str]

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def run(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    grobid: str | None = None,
    model: PathLike | Iterable[PathLike] = (),
    base_iri: str | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> RunResult:
    """Add the papers in `inputs` (files or folders) to the graph in the folder `output`.

    `grobid`, `model` and `base_iri` take what the command's options take, and `output` remembers them.
    `progress` is called with the number of papers done and their total. An input that cannot be read raises
    nothing: it is listed in the result's `papers`.
    """
    from kgbuild.pipeline.run import run_pipeline

    return run_pipeline(
        [Path(path) for path in _several(inputs)],
        Path(output),
        grobid=grobid,
        models=_several(model),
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


def train(
    data: PathLike,
    output: PathLike,
    *,
    encoder: str = DEFAULT_ENCODER,
    effort: float = 1.0,
    tagger: PathLike | None = None,
) -> None:
    """Train a set of models on the folder `data` and write it to `output`, ready for `run(model=output)`.

    `effort` scales the length of training. `tagger` is a model to keep ("default" or a folder), so that only the
    later stages are trained. Progress goes to the logger "kgbuild".
    """
    if not 0 < effort <= 100:
        raise UsageError(f"the effort must be above 0 and at most 100, not {effort}")
    if missing := [name for name in ("torch", "transformers", "sklearn", "skl2onnx") if not find_spec(name)]:
        raise KgbuildError(f'training needs {missing[0]}; in the kgbuild checkout, run: pip install ".[train]"')
    from kgbuild.pipeline.models import chosen_models, open_models
    from kgbuild.training.recipe import train_models

    kept = None if tagger is None else open_models(chosen_models([f"tagger={os.fspath(tagger)}"]))["tagger"]
    train_models(Path(data), Path(output), encoder, effort, kept)


def _several(paths: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
