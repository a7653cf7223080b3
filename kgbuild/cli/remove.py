"""kgbuild remove"""

from pathlib import Path
from typing import Annotated

import typer

from kgbuild.api import building as api
from kgbuild.cli.run import resumable
from kgbuild.cli.terminal import counted, harmless, reading_progress, say

_FILES_SHOWN = 10


def remove(
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of a run.")],
    papers: Annotated[
        list[str],
        typer.Argument(
            metavar="PAPER...", help="A file, folder or archive, or a file name, arXiv id, DOI, title or IRI."
        ),
    ],
) -> None:
    """Take papers out of OUT, with all that was derived from them.

    Every copy of a paper goes. The papers' own files are not touched.
    """
    with resumable(), reading_progress() as progress:
        result = api.remove(output, papers, progress=progress)
    for warning in result.warnings:
        say(f"Warning: {warning}")
    lines = [f"Removed {counted(result.papers, 'paper')}:", *(f"  {file}" for file in result.files[:_FILES_SHOWN])]
    if len(result.files) > _FILES_SHOWN:
        lines.append(f"  ... and {counted(len(result.files) - _FILES_SHOWN, 'more file')}")
    lines.append(f"{output / 'graph.ttl'} holds {counted(result.counts['papers'], 'paper')}.")
    print(harmless("\n".join(lines)))
