"""The command line. Each command parses, calls one public function and prints."""

import io
import sys
from typing import Annotated

import typer

from kgbuild.cli.annotate import annotate
from kgbuild.cli.evaluate import evaluate
from kgbuild.cli.export import export
from kgbuild.cli.fetch import fetch
from kgbuild.cli.impact import impact
from kgbuild.cli.load import load
from kgbuild.cli.query import query
from kgbuild.cli.recommend import recommend
from kgbuild.cli.remove import remove
from kgbuild.cli.roadmap import roadmap
from kgbuild.cli.run import run
from kgbuild.cli.serve import serve
from kgbuild.cli.terminal import say
from kgbuild.cli.train import train
from kgbuild.cli.trends import trends
from kgbuild.errors import KgbuildError, UsageError
from kgbuild.resources import VERSION

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
_ON_PAPERS = (run, remove, fetch, annotate)
_ON_A_GRAPH = (query, roadmap, trends, impact, recommend, serve, load, export)
for command in (*_ON_PAPERS, *_ON_A_GRAPH, train, evaluate):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"kgbuild {VERSION}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Turn scientific papers into an RDF graph of the methods and datasets that they use and compare."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # names hold Greek letters, whatever the locale
    try:
        app(prog_name="kgbuild")
    except KgbuildError as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
