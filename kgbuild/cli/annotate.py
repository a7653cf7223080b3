"""kgbuild annotate"""

import json
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgbuild.api import building as api
from kgbuild.cli.options import GrobidOption, ModelOption
from kgbuild.cli.terminal import harmless, say

if TYPE_CHECKING:
    from rich.text import Text

_STYLES = {"introduced": "bold magenta", "used": "bold green", "mentioned": "yellow", None: "cyan"}
_OWN_TOPICS = {"task": "Addressed", "metric": "Reported"}


class AnnotationFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def annotate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One paper.", readable=False)],
    output_format: Annotated[
        AnnotationFormat, typer.Option("--format", help="JSON has every passage and offset.", case_sensitive=False)
    ] = AnnotationFormat.TEXT,
    model: ModelOption = None,
    grobid: GrobidOption = None,
) -> None:
    """Show one paper's mentions, their roles, and its comparisons."""
    result = api.annotate(file, model=model or (), grobid=grobid)
    for warning in result["warnings"]:
        say(f"Warning: {file}: {warning}")
    if output_format is AnnotationFormat.JSON:
        print(json.dumps(result, indent=2, ensure_ascii=False))
        return
    from rich.console import Console

    console = Console(soft_wrap=True)
    for line in (*_passages(result), *_verdicts(result)):
        console.print(line)


def _passages(result: dict[str, Any]) -> Iterator["Text"]:
    """Those with a mention. Each role is spelt out as well, for pipes and for readers who do not see the colour."""
    from rich.text import Text

    marks = defaultdict(list)
    for entity in result["entities"]:
        for mention in entity["mentions"]:
            marks[mention["passage"]].append((mention["start"], -mention["end"], mention["role"], entity["type"]))
    section = None
    for index in sorted(marks):
        passage = result["passages"][index]
        if passage["section"] != section:
            section = passage["section"]
            yield Text(f"\n{harmless(section)}", "bold underline")
        text, line, position = harmless(passage["text"]), Text("  "), 0
        for start, negative_end, role, entity_type in sorted(marks[index], key=lambda mark: mark[:2]):
            if start >= position:
                line.append(text[position:start]).append(text[start:-negative_end], _STYLES[role])
                line.append(f" [{role or entity_type}]", "dim")
                position = -negative_end
        yield line.append(text[position:])


def _verdicts(result: dict[str, Any]) -> Iterator["Text"]:
    from rich.text import Text

    entities = result["entities"]
    yield Text(f"\nOver the whole of: {harmless(result['title'])}", "bold underline")
    if not entities:
        yield Text("  No names were found.")
    groups = defaultdict(list)
    for one in sorted(entities, key=lambda one: -one["confidence"]):
        groups[list(_STYLES).index(one["role"]), one["type"]].append(f"{one['name']} ({one['confidence']:.2f})")
    for (rank, entity_type), names in sorted(groups.items()):
        role = str(list(_STYLES)[rank])
        verb = _OWN_TOPICS.get(entity_type, "Used") if role == "used" else role.capitalize()
        yield Text.assemble((f"  {verb} {entity_type}s: ", _STYLES[role]), harmless(", ".join(names)))
    for links, wording in (("comparisons", "Compared {} with: "), ("extensions", "{} extends: ")):
        others = defaultdict(list)
        for link in result[links]:
            first, second = (entities[index]["name"] for index in link["entities"])
            others[first].append(f"{second} ({link['confidence']:.2f})")
        for name, linked in others.items():
            yield Text.assemble("  ", (wording.format(harmless(name)), "bold"), harmless(", ".join(linked)))
