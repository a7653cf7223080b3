"""kgbuild recommend"""

from pathlib import Path
from typing import Annotated

import typer

from kgbuild.api import analysing as api
from kgbuild.cli.answers import FormatOption, show_with_hint
from kgbuild.cli.formats import Format
from kgbuild.cli.options import GraphOption, GrobidOption, ModelOption, SourceArgument


def recommend(
    source: SourceArgument,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="A task, method or dataset; several narrow it down.")
    ] = None,
    draft: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own paper, in place of names.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="Suggestions of each kind; 0 for all.")] = 10,
    output_format: FormatOption = Format.TABLE,
    model: ModelOption = None,
    grobid: GrobidOption = None,
    graph: GraphOption = None,
) -> None:
    """Suggest the datasets and baselines that similar papers use."""
    result = api.recommend(source, names or (), draft=draft, limit=limit, model=model or (), grobid=grobid, graph=graph)
    show_with_hint(result, output_format)
