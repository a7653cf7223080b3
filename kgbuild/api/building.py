"""From papers to a graph."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from kgbuild.api.arguments import PathLike, several
from kgbuild.results import RemoveResult, RunResult


def run(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    grobid: str | None = None,
    model: PathLike | Iterable[PathLike] = (),
    corrections: PathLike | None = None,
    metadata: PathLike | Iterable[PathLike] | None = None,
    enrich: bool | None = None,
    dating: str | None = None,
    base_iri: str | None = None,
    device: str | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> RunResult:
    """Add the papers in `inputs` (files or folders) to the graph in the folder `output`.

    The other arguments are as the command's options, and `output` remembers all but `workers` and `ray`. `progress` is
    called with the number of papers done and their total. An input that cannot be read raises nothing: it is listed in
    the result's `papers`.
    """
    from kgbuild.pipeline.run import run_pipeline

    return run_pipeline(
        [Path(path) for path in several(inputs)],
        Path(output),
        grobid=grobid,
        models=several(model),
        corrections=None if corrections is None else os.fspath(corrections),
        metadata=None if metadata is None else several(metadata),
        enrich=enrich,
        dating=dating,
        base_iri=base_iri,
        device=device,
        workers=workers,
        ray=ray,
        progress=progress or (lambda done, total: None),
    )


def remove(
    output: PathLike, papers: PathLike | Iterable[PathLike], *, progress: Callable[[int, int], None] | None = None
) -> RemoveResult:
    """Take papers out of the folder `output`, with every copy of them and all that was derived from them.

    Each of `papers` is a file, folder or archive, or a file name, arXiv id, DOI, title or IRI. If one fits no paper, or
    a name fits several, nothing is removed. `progress` is as for `run`: after an upgrade, papers are analysed again.
    """
    from kgbuild.pipeline.removal import remove_papers

    return remove_papers(Path(output), several(papers), progress or (lambda done, total: None))


def annotate(file: PathLike, *, model: PathLike | Iterable[PathLike] = (), grobid: str | None = None) -> dict[str, Any]:
    """One paper's entities, mentions and comparisons, as `kgbuild annotate --format json` prints them."""
    from kgbuild.extractors.grobid import Grobid
    from kgbuild.pipeline.analyser import Analyser
    from kgbuild.pipeline.annotation import annotation
    from kgbuild.pipeline.loose_papers import paper_in
    from kgbuild.pipeline.models import chosen_models, open_models

    analyser = Analyser(open_models(chosen_models(several(model))))
    paper = paper_in(Path(file), Grobid(grobid) if grobid else None)
    return annotation(Path(file), paper, analyser)
