"""kgbuild fetch"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from kgbuild.api import fetching as api
from kgbuild.cli.terminal import counted, harmless, say


def fetch(
    query_or_ids: Annotated[
        list[str],
        typer.Argument(
            metavar="QUERY_OR_IDS...", help="Words, an arXiv query such as 'cat:cs.CL AND ti:parsing', or arXiv ids."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to create or add to.")],
    limit: Annotated[int, typer.Option(metavar="N", help="The most results of a query.")] = api.DEFAULT_LIMIT,
) -> None:
    """Download papers and their metadata from arXiv.

    arXiv allows one request every three seconds. Fetching again goes on where it stopped.
    """
    result = api.fetch(query_or_ids, output, limit=limit, progress=_show_progress)
    for warning in result.warnings:
        say(f"Warning: {warning}")
    if not result.files:
        say("Error: no paper was fetched.")
        raise typer.Exit(1)
    command = shlex.join(["kgbuild", "run", str(output), "--metadata", str(result.metadata), "-o", "out"])
    print(harmless(f"{counted(len(result.files), 'paper')} in {output}.\n\nTry next:\n  {command}"))


def _show_progress(done: int, total: int) -> None:
    if done < total:
        say(f"Fetching paper {done + 1:,} of {total:,}")
