"""kgbuild trends"""

from pathlib import Path
from typing import Annotated

import typer

from kgbuild.api import analysing as api
from kgbuild.cli.answers import FormatOption, show_with_hint
from kgbuild.cli.formats import Format
from kgbuild.cli.options import GraphOption, SourceArgument
from kgbuild.cli.terminal import say


def trends(
    source: SourceArgument,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Methods or datasets. Default: the five most used.")
    ] = None,
    study: Annotated[
        str | None,
        typer.Option(
            metavar="mentions|field|datasets",
            help="The share of mentions that are uses (default), the share of papers that use it "
            "(default with --field), or papers per dataset.",
        ),
    ] = None,
    field: Annotated[str | None, typer.Option(metavar="NAME", help="Only the papers of this field or task.")] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Also draw a chart, as .png or .svg.")
    ] = None,
    output_format: FormatOption = Format.TABLE,
    graph: GraphOption = None,
) -> None:
    """Show the use of methods and datasets year by year."""
    show_with_hint(api.trends(source, names or (), study=study, field=field, output=output, graph=graph), output_format)
    if output:
        say(f"Wrote {output}.")
