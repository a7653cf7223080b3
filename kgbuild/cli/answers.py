"""What the commands that analyse a graph share."""

from typing import Annotated

import typer

from kgbuild.cli.formats import Format, show
from kgbuild.cli.terminal import say
from kgbuild.results import QueryResult

FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.", case_sensitive=False)]


def show_with_hint(result: QueryResult, output_format: Format) -> None:
    show(result, output_format)
    if result.hint:
        say(result.hint)
