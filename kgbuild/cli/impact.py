"""kgbuild impact"""

from typing import Annotated

import typer

from kgbuild.api import analysing as api
from kgbuild.cli.answers import FormatOption, show_with_hint
from kgbuild.cli.formats import Format
from kgbuild.cli.options import GraphOption, SourceArgument


def impact(
    source: SourceArgument,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Methods or datasets. Default: the highest.")
    ] = None,
    kind: Annotated[str | None, typer.Option(metavar="method|dataset", help="Only this kind.")] = None,
    citations: Annotated[
        str | None,
        typer.Option(
            metavar="corpus|metadata",
            help="Count citations among the graph's papers, or take the metadata's counts. "
            "Default: the metadata if it covers half of the papers.",
        ),
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="Rows to print when no name is given; 0 for all.")] = 20,
    output_format: FormatOption = Format.TABLE,
    graph: GraphOption = None,
) -> None:
    """Rank methods and datasets by h-index: h papers use it, each cited at least h times."""
    result = api.impact(source, names or (), kind=kind, citations=citations, limit=limit, graph=graph)
    show_with_hint(result, output_format)
