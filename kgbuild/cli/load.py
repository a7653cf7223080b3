"""kgbuild load"""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from kgbuild.api import loading as api
from kgbuild.api.querying import query_text
from kgbuild.cli.terminal import counted, harmless, say

_FIRST_QUERY = "top-methods"


def load(
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of a run.")],
    url: Annotated[str, typer.Argument(metavar="URL", help="The store, as your browser shows its address.")],
    graph: Annotated[str, typer.Option(metavar="IRI", help="The named graph to write.")],
    evidence: Annotated[bool, typer.Option("--evidence", help="Load the quotes too.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the graph if it holds anything.")] = False,
) -> None:
    """Load a graph into Fuseki, GraphDB, RDF4J, Virtuoso, Oxigraph or any Graph Store Protocol server.

    A login is read from KGBUILD_STORE_USER and KGBUILD_STORE_PASSWORD, or from KGBUILD_STORE_TOKEN.
    """
    with _upload_progress() as progress:
        result = api.load(output, url, graph, evidence=evidence, replace=replace, progress=progress)
    lines = [f"Loaded {counted(result.triples, 'triple')} into <{result.graph}>, and counted as many there.", ""]
    if result.endpoint:
        command = ["kgbuild", "query", result.endpoint, _FIRST_QUERY, "--graph", result.graph]
        lines += ["Try next:", f"  {shlex.join(command)}", ""]
    lines += ["To paste into the store's console:", "", query_text(_FIRST_QUERY, graph=result.graph).rstrip()]
    print(harmless("\n".join(lines)))


@contextmanager
def _upload_progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; in a log, a line for each 50 MB and at the end."""
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    last_step = 0

    def show(sent: int, total: int) -> None:
        nonlocal last_step
        bar.update(task, description="Sending" if sent < total else "The store is working", completed=sent, total=total)
        if bar.disable and (sent == total or sent // 50_000_000 > last_step):
            say(f"Sent {sent / 1e6:,.1f} of {total / 1e6:,.1f} MB")
        last_step = sent // 50_000_000

    columns = (*Progress.get_default_columns(), DownloadColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task("Checking the files", total=None)
    with nullcontext() if bar.disable else bar:
        yield show
