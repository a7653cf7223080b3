"""One paper in detail: every mention with its role, and every link between methods."""

from pathlib import Path
from typing import Any

from kgbuild.findings import ROLES, Kind, Link, Quote, Role
from kgbuild.paper import Paper
from kgbuild.pipeline.analyser import Analyser
from kgbuild.pipeline.inputs import printable
from kgbuild.usage.decided import Decided

Json = dict[str, Any]


def annotation(file: Path, paper: Paper, analyser: Analyser) -> Json:
    decided, comparisons, extensions = analyser.in_detail(paper)
    return {
        "file": printable(file.name),
        "title": paper.header.title,
        "warnings": list(paper.warnings),
        "entities": [_entity(one) for one in decided],
        "comparisons": [_link(one) for one in comparisons],
        "extensions": [_link(one) for one in extensions],
        "passages": [{"section": one.section, "form": str(one.form), "text": one.text} for one in paper.passages],
    }


def _entity(decided: Decided) -> Json:
    name = decided.name
    mentions: list[Json] = [
        {"passage": one.passage, "start": one.start, "end": one.end, "text": one.text, "role": None, "confidence": None}
        for one in decided.candidate.mentions
    ]
    if decided.mention_roles is not None:
        # One sentence seldom shows whether what it uses is the paper's own; the decision over the paper does.
        adopted = Role.INTRODUCED if name.role is Role.INTRODUCED else Role.USED
        for mention, only in zip(mentions, decided.mention_roles[:, ROLES.index(Role.MENTIONED)].tolist(), strict=True):
            role = Role.MENTIONED if only >= 0.5 else adopted
            mention |= {"role": str(role), "confidence": round(max(only, 1 - only), 2)}
    return {
        "name": name.spellings[0],
        "aliases": list(name.spellings[1:]),
        "type": name.own_type if name.kind is Kind.OTHER else str(name.kind),
        "role": str(name.role),
        "confidence": name.role_confidence,
        "evidence": _quotes(name.quotes),
        "mentions": mentions,
    }


def _link(one: Link) -> Json:
    return {"entities": [one.first, one.second], "confidence": one.confidence, "evidence": _quotes(one.quotes)}


def _quotes(quotes: tuple[Quote, ...]) -> list[Json]:
    return [{"section": quote.section, "text": quote.text} for quote in quotes]
