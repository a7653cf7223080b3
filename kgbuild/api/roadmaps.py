"""One method's roadmap."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from kgbuild.api.arguments import PathLike, writing_to
from kgbuild.errors import UsageError
from kgbuild.lineage.defaults import DEFAULT_DEPTH, DEFAULT_NODES

if TYPE_CHECKING:
    import networkx


def roadmap(
    source: PathLike,
    name: str,
    *,
    output: PathLike | None = None,
    graph: str | None = None,
    depth: int = DEFAULT_DEPTH,
    min_confidence: float = 0.0,
    min_papers: int = 1,
    max_nodes: int = DEFAULT_NODES,
    evidence: bool = True,
) -> "networkx.DiGraph[str]":
    """The most telling predecessors and successors of the method `name`, also written to `output` if that is given.

    The other arguments are as the command's options. `max_nodes=0` keeps every method and arrow within `depth`.
    """
    from kgbuild.lineage.atlas import Atlas
    from kgbuild.lineage.choice import Limits
    from kgbuild.lineage.files import writer_for
    from kgbuild.lineage.roadmap import roadmap_of
    from kgbuild.stores.source import open_store

    if depth < 1 or min_papers < 1 or max_nodes < 0 or not 0 <= min_confidence <= 1:
        raise UsageError("the depth and the papers must be at least 1, the nodes at least 0, and the confidence 0 to 1")
    if not name.strip():
        raise UsageError("give the name of a method")
    if output is not None and Path(output).resolve() == Path(source, "report.json").resolve():
        raise UsageError(f"{os.fspath(output)} is the run's report; choose another file")
    write = None if output is None else writer_for(Path(output))
    atlas = Atlas(open_store(os.fspath(source), graph, evidence=evidence))
    found = roadmap_of(atlas, name.strip(), Limits(depth, min_confidence, min_papers, max_nodes), evidence)
    if write and output is not None:
        with writing_to(output):
            Path(output).parent.mkdir(parents=True, exist_ok=True)
            Path(output).write_bytes(write(found))
    return found
