"""The two Turtle files of an output folder."""

from collections.abc import Iterable
from typing import BinaryIO

from pyoxigraph import RdfFormat, Triple, serialize

from kgbuild.rdf.iris import Iris
from kgbuild.rdf.vocabulary import PREFIXES

GRAPH_FILE = "graph.ttl"
EVIDENCE_FILE = "evidence.ttl"


def write_turtle(triples: Iterable[Triple], iris: Iris, file: BinaryIO) -> None:
    serialize(triples, file, RdfFormat.TURTLE, prefixes=PREFIXES | iris.prefixes)
