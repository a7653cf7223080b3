"""kgbuild train"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from kgbuild.api import training as api
from kgbuild.cli.options import EffortOption, EncoderOption, GrobidOption, assignments
from kgbuild.cli.terminal import show_log
from kgbuild.errors import UsageError


def train(
    data: Annotated[
        Path,
        typer.Argument(
            metavar="DATA", help="Papers and labels as in docs/training.md; with --seeds or --cantor, just papers."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODELS", help="The folder for the new models.")],
    encoder: EncoderOption = api.DEFAULT_ENCODER,
    effort: EffortOption = 1.0,
    labels: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="More labels of papers or mentions. Repeatable.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STAGE=NAME_OR_DIR", help="Keep this tagger, roles or cantor model, as in tagger=default."
        ),
    ] = None,
    seeds: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE=FILE", help="Train TSE-NER from these names, one on each line. Repeatable."),
    ] = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="Rounds of TSE-NER. Default: 2.")] = None,
    known_names: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Names that TSE-NER's filter lets through.")
    ] = None,
    grobid: GrobidOption = None,
    classifier: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Train a published usage classifier: tfidf-forest, embedding-forest, fine-tuned or embedding-cnn.",
        ),
    ] = None,
    context: Annotated[
        bool, typer.Option("--context", help="The classifier also reads the two neighbouring sentences.")
    ] = False,
    cantor: Annotated[bool, typer.Option("--cantor", help="Train CANTOR alone, from the papers' own tables.")] = False,
) -> None:
    """Train the default models, or a published one (--seeds, --classifier, --cantor). Needs the `train` extra.

    An interrupted training of the default models goes on from its checkpoints when the same command is given again.
    """
    modes = {
        "--seeds": seeds or rounds is not None or known_names or (grobid and not cantor),
        "--cantor": cantor,
        "--classifier": classifier or context,
        "--labels or --keep": (labels and not cantor) or keep,
    }
    if len(chosen := [mode for mode, given in modes.items() if given]) > 1:
        raise UsageError(f"the options for {chosen[0]} and for {chosen[1]} train different models; use two commands")
    show_log()
    if modes["--seeds"]:
        files = assignments("--seeds", "TYPE=FILE", seeds or [])
        count = api.DEFAULT_ROUNDS if rounds is None else rounds
        api.train_from_seeds(
            data, output, files, rounds=count, known_names=known_names, grobid=grobid, encoder=encoder, effort=effort
        )
    elif cantor:
        api.train_cantor(data, output, labels=labels or (), grobid=grobid, effort=effort)
    elif modes["--classifier"]:
        api.train_classifier(data, output, classifier or "", context=context, encoder=encoder, effort=effort)
    else:
        api.train(data, output, labels=labels or (), keep=keep or (), encoder=encoder, effort=effort)
    print(f"The models are in {output}, each with a card in its README.md. To use them:")
    print(f"  kgbuild run PAPERS -o OUT --model {shlex.quote(str(output))}" + " --model majority" * bool(classifier))
