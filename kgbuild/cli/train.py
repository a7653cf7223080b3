"""kgbuild train"""

import logging
import shlex
from pathlib import Path
from typing import Annotated

import typer

from kgbuild import api


def train(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="Papers and labels, laid out as in docs/training.md.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODELS", help="The folder for the new models.")],
    encoder: Annotated[
        str, typer.Option(metavar="NAME_OR_DIR", help="The Hugging Face encoder that teaches the tagger.")
    ] = api.DEFAULT_ENCODER,
    effort: Annotated[float, typer.Option(help="Scales the length of training; try 0.02 first.")] = 1.0,
    tagger: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_DIR", help="Keep this tagger ('default' or a folder); train only the later stages."
        ),
    ] = None,
) -> None:
    """Train a set of models. Needs the `train` extra.

    An interrupted training goes on from its checkpoints when the same command is given again.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log = logging.getLogger("kgbuild")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    api.train(data, output, encoder=encoder, effort=effort, tagger=tagger)
    print(f"The models are in {output}, each with its scores in a README.md. To use them:")
    print(f"  kgbuild run PAPERS -o OUT --model {shlex.quote(str(output))}")
