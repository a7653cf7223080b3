"""kgbuild evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from kgbuild.api import training as api
from kgbuild.cli.formats import Format, show
from kgbuild.cli.options import EffortOption, EncoderOption, ModelOption
from kgbuild.cli.terminal import say, show_log


def evaluate(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="Papers and labels, laid out as in docs/training.md.")],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="TABLES", help="Only these tables: names, usage or comparisons. Repeatable."),
    ] = None,
    model: ModelOption = None,
    encoder: EncoderOption = api.DEFAULT_ENCODER,
    effort: EffortOption = 1.0,
    output_format: Annotated[
        Format, typer.Option("--format", help="How to print the rows.", case_sensitive=False)
    ] = Format.TABLE,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the comparisons' precision-recall curves, as .png or .svg."),
    ] = None,
) -> None:
    """Train and score the published methods, beside the default models and the published figures.

    Needs the `train` extra.
    """
    show_log()
    result = api.evaluate(data, only=only or (), model=model or (), encoder=encoder, effort=effort, plot=plot)
    show(result, output_format)
    if "published_f1" in result.columns:
        say(f"The published F1 is for SciBERT; the encoder here is {encoder}.")
        say("f1_low and f1_high are the ends of a 95% interval, from a bootstrap over papers.")
    if "published_auc" in result.columns:
        say("The published AUC is for other papers and for pairs that people judged; these labels come from tables.")
