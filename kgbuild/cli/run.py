"""kgbuild run"""

import shlex
import shutil
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from kgbuild.api import building as api
from kgbuild.cli.options import GrobidOption, ModelOption
from kgbuild.cli.terminal import counted, harmless, reading_progress, say
from kgbuild.results import RunResult

_PROBLEMS_SHOWN = 10


def run(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="The folder to create or add to.")],
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUT...",
            help="Papers (PDF, TEI, JATS, LaTeX, JSON, Markdown, text), folders or archives. "
            "With none, the graph of OUT's papers is written again.",
            readable=False,
        ),
    ] = None,
    grobid: GrobidOption = None,
    model: ModelOption = None,
    corrections: Annotated[
        str | None, typer.Option(metavar="FILE", help="Merges, splits and other corrections; see docs/corrections.md.")
    ] = None,
    metadata: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Titles, years, venues and ids as BibTeX, RIS, CSV or TSV. Repeatable."),
    ] = None,
    enrich: Annotated[
        bool | None, typer.Option("--enrich/--no-enrich", help="Ask OpenAlex for dates, authors, venues and fields.")
    ] = None,
    dating: Annotated[
        str | None,
        typer.Option(metavar="RULE", help="'origin' (the default), or 'published': first appearance, then frequency."),
    ] = None,
    base_iri: Annotated[str | None, typer.Option(metavar="IRI", help="The namespace of papers and entities.")] = None,
    device: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where the models run: 'cpu' (the default) or 'cuda'.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Papers in hand at once. Default: one per core, at most 8.")
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Analyse on the Ray cluster at HOST:PORT, or 'auto'.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if any input fails.")] = False,
) -> None:
    """Read papers and write their graph to OUT.

    Running again on the same OUT adds and updates papers. OUT remembers --grobid, --model, --corrections,
    --metadata, --enrich, --dating, --base-iri and --device.
    """
    with resumable(), redirect_stdout(sys.stderr), reading_progress() as progress:  # Ray prints its warnings
        result = api.run(
            inputs or (),
            output,
            grobid=grobid,
            model=model or (),
            corrections=corrections,
            metadata=metadata or None,
            enrich=enrich,
            dating=dating,
            base_iri=base_iri,
            device=device,
            workers=workers,
            ray=ray,
            progress=progress,
        )
    statuses = Counter[str](paper.status for paper in result.papers)
    _show_problems(result)
    if inputs and not statuses["ok"] + statuses["duplicate"]:
        say("Error: no input could be read.")
        raise typer.Exit(1)
    print(harmless(_summary(result, statuses)))
    if strict and statuses["failed"]:
        raise typer.Exit(1)


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Interrupted. The papers analysed so far are kept, and the same command goes on from there.")
        raise typer.Exit(128 + signal.SIGINT) from None


def _show_problems(result: RunResult) -> None:
    problems = [
        *(f"Failed: {paper.file}: {paper.reason}" for paper in result.papers if paper.status == "failed"),
        *(f"Warning: {warning}" for warning in result.warnings),
        *(f"Skipped: {paper.file}: {paper.reason}" for paper in result.papers if paper.status == "skipped"),
        *(f"Warning: {paper.file}: {warning}" for paper in result.papers for warning in paper.warnings),
    ]
    for problem in problems[:_PROBLEMS_SHOWN]:
        say(problem)
    if len(problems) > _PROBLEMS_SHOWN:
        say(f"... and {len(problems) - _PROBLEMS_SHOWN:,} more, all in {result.output / 'report.json'}")


def _summary(result: RunResult, statuses: Counter[str]) -> str:
    counts = result.counts
    others = [f"{statuses[status]:,} {status}" for status in ("failed", "duplicate", "skipped") if statuses[status]]
    holds = [counted(counts[f"{noun}s"], noun) for noun in ("paper", "method", "dataset")]
    holds += [f"{counts['other_entities']:,} of your own types"] if counts["other_entities"] else []
    holds += [counted(counts["compared_pairs"], "compared pair"), counted(counts["roadmap_edges"], "roadmap edge")]
    query = [_own_command(), "query", str(result.output)]
    lines = [
        *([f"Read {', '.join([counted(statuses['ok'], 'paper'), *others])}."] if statuses else []),
        f"{result.output / 'graph.ttl'} holds {', '.join(holds)}.",
        "",
        "Try next:",
        f"  {shlex.join([*query, 'top-methods'])}",
    ]
    if result.most_used_method:
        lines.append(f"  {shlex.join([*query, 'papers-using', '--param', f'name={result.most_used_method}'])}")
    return "\n".join(lines)


def _own_command() -> str:
    """As the user must type it, also from a virtual environment that is not activated."""
    return sys.argv[0] if Path(sys.argv[0]).stem == "kgbuild" and not shutil.which("kgbuild") else "kgbuild"
