"""The two Turtle files of an output folder. They are written as text, many times faster than triple by triple."""

from collections.abc import Iterable
from itertools import islice
from json.encoder import encode_basestring
from typing import BinaryIO

from kgbuild.rdf.iris import Iris, Node
from kgbuild.rdf.vocabulary import PREFIXES

GRAPH_FILE = "graph.ttl"
EVIDENCE_FILE = "evidence.ttl"

_BLOCKS_AT_ONCE = 256

Value = Node | str | int | None

literal = encode_basestring  # each of JSON's escapes means the same in Turtle, and no line break is left


def describe(subject: Node, *statements: tuple[str, Value]) -> str:
    """One triple on each line."""
    lines = [f"{predicate} {_written(value)}" for predicate, value in statements if value is not None]
    return f"{subject.written} " + " ;\n\t".join(lines) + " .\n"


def _written(value: Node | str | int) -> str:
    if isinstance(value, str):
        return literal(value)
    return value.written if isinstance(value, Node) else f"{value:d}"


def write_turtle(blocks: Iterable[str], iris: Iris, file: BinaryIO) -> None:
    file.write("".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (PREFIXES | iris.prefixes).items()).encode())
    remaining = iter(blocks)
    while some := list(islice(remaining, _BLOCKS_AT_ONCE)):
        file.write("".join(some).encode(errors="replace"))
