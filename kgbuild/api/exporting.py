"""An output folder in other formats."""

from pathlib import Path

from kgbuild.api.arguments import PathLike, writing_to
from kgbuild.results import ExportResult


def export(
    output: PathLike,
    file: PathLike,
    *,
    evidence: bool = False,
    graph: str | None = None,
    profile: str | None = None,
    namespace: str | None = None,
) -> ExportResult:
    """Write the graph in the folder `output` to `file`, in the format that its name ends in.

    `graph` names the graph in N-Quads. The `profile` "makg" writes only usage, as strings on MAG's papers.
    """
    from kgbuild.exports.exporter import Exporter

    with writing_to(file):
        return Exporter(Path(file), evidence, graph, profile, namespace).export(Path(output))
