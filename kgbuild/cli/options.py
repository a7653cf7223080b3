"""Options that several commands share."""

from collections.abc import Sequence
from typing import Annotated

import typer

from kgbuild.errors import UsageError

SourceArgument = Annotated[
    str, typer.Argument(metavar="SOURCE", help="The output folder of a run, or the URL of a SPARQL endpoint.")
]
GraphOption = Annotated[str | None, typer.Option(metavar="IRI", help="The named graph at a SPARQL endpoint.")]
ModelOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[STAGE=]NAME_OR_DIR",
        help="A folder of trained models, or one stage (tagger, names, roles, usage, cantor, comparisons, "
        "extensions). 'default' is the shipped set; 'usage=majority' and 'comparisons=cantor' decide as published. "
        "Repeatable.",
    ),
]
GrobidOption = Annotated[
    str | None, typer.Option(metavar="URL", help="A GROBID server for PDFs, such as http://localhost:8070.")
]
EncoderOption = Annotated[str, typer.Option(metavar="NAME_OR_DIR", help="A Hugging Face encoder, such as SciBERT.")]
EffortOption = Annotated[float, typer.Option(help="Scales the length of training; try 0.02 first.")]


def assignments(option: str, form: str, given: Sequence[str]) -> dict[str, str]:
    """The values of a repeatable NAME=VALUE option."""
    values = {}
    for assignment in given:
        name, separator, value = assignment.partition("=")
        if not separator:
            example = form.partition("=")[0].lower()
            raise UsageError(f"{option} takes {form}, as in {option} {example}={assignment}")
        if name.strip() in values:
            raise UsageError(f"{option} {name} is given twice")
        values[name.strip()] = value.strip()
    return values
