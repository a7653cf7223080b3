"""kgbuild export"""

from pathlib import Path
from typing import Annotated

import typer

from kgbuild.api import exporting as api
from kgbuild.cli.terminal import counted, harmless, say


def export(
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of a run.")],
    file: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Ends in .nt, .nq, .jsonld, .ttl, .csv or .graphml; add .gz to pack."
        ),
    ],
    evidence: Annotated[bool, typer.Option("--evidence", help="Write the quotes too.")] = False,
    graph: Annotated[str | None, typer.Option(metavar="IRI", help="The name of the graph in N-Quads.")] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="makg", help="Only usage, as first published: strings on MAG's papers.")
    ] = None,
    namespace: Annotated[
        str | None,
        typer.Option(metavar="HOST", help="For that profile: makg.org (default), ma-graph.org or mag.graph."),
    ] = None,
) -> None:
    """Write a graph as N-Triples, N-Quads, JSON-LD, Turtle, CSV or GraphML."""
    result = api.export(output, file, evidence=evidence, graph=graph, profile=profile, namespace=namespace)
    if result.papers_without_mag_id:
        say(
            f"Left out {counted(result.papers_without_mag_id, 'paper')} with no MAG id; run with --metadata to add ids."
        )
    print(harmless(f"Wrote {result.file} from {counted(result.triples, 'triple')}."))
