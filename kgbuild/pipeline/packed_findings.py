"""Findings as the state stores them. The quotes, which are most of the bytes, can be unpacked on their own."""

import json
import zlib
from dataclasses import astuple
from functools import lru_cache
from sys import intern
from typing import Any

from kgbuild.findings import Findings, Kind, Link, Name, Quotes, Role
from kgbuild.paper import Header, Source

_LENGTH = 4  # bytes at the start that say where the quotes begin
_KINDS, _ROLES = {kind.value: kind for kind in Kind}, {role.value: role for role in Role}


def packed(findings: Findings) -> bytes:
    names = [
        (
            *(one.kind, one.spellings, one.short_form, one.long_form, one.role, one.name_confidence),
            *(one.role_confidence, one.cited_year, one.cited_author, one.own_type, one.mentions),
        )
        for one in findings.names
    ]
    links = [
        [(one.first, one.second, one.confidence) for one in some]
        for some in (findings.comparisons, findings.extensions)
    ]
    about = astuple(findings.header), findings.text_digest, findings.warnings, findings.source, findings.cited
    facts, quotes = (
        zlib.compress(json.dumps(part, separators=(",", ":")).encode())
        for part in ((*about, names, *links), Quotes.of(findings))
    )
    return len(facts).to_bytes(_LENGTH) + facts + quotes


def without_quotes(content: bytes) -> Findings:
    """Values that recur from paper to paper are shared, since a whole corpus of these is held at once."""
    facts = json.loads(zlib.decompress(content[_LENGTH : _start_of_quotes(content)]))
    (title, authors, *header), digest, warnings, source, cited, names, *links = facts
    comparisons, extensions = (tuple(Link(first, second, sure, ()) for first, second, sure in some) for some in links)
    return Findings(
        header=Header(title, tuple(authors), *header),
        text_digest=digest,
        names=tuple(map(_name, names)),
        comparisons=comparisons,
        extensions=extensions,
        warnings=tuple(warnings),
        source=Source(source),
        cited=tuple(map(intern, cited)),
    )


def only_quotes(content: bytes) -> Quotes:
    return Quotes(*json.loads(zlib.decompress(content[_start_of_quotes(content) :])))


def _start_of_quotes(content: bytes) -> int:
    return _LENGTH + int.from_bytes(content[:_LENGTH])


def _name(row: list[Any]) -> Name:
    kind, spellings, short, long, role, name_confidence, role_confidence, year, author, own_type, mentions = row
    return Name(
        _KINDS[kind],
        _shared(tuple(spellings)),
        short and intern(short),
        long and intern(long),
        _ROLES[role],
        name_confidence,
        role_confidence,
        _shared(year),
        (),
        author and intern(author),
        own_type,
        mentions,
    )


@lru_cache(maxsize=2**16)
def _shared(value: Any) -> Any:
    return value
