"""Statements in an RDF syntax or as CSV, one at a time."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import BinaryIO

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from kgbuild.exports.cells import inert
from kgbuild.rdf.vocabulary import PREFIXES, term
from kgbuild.stores.values import value

_LABELS = (term("skos:prefLabel"), term("dcterms:title"), term("foaf:name"))
_COLUMNS = ("subject", "subject_label", "predicate", "object", "object_label")


def labels_in(statements: Iterable[Quad]) -> dict[object, str]:
    wanted = set(_LABELS)
    return {
        subject: label.value
        for subject, predicate, label, _ in statements
        if predicate in wanted and isinstance(label, Literal)
    }


def write_rdf(statements: Iterable[Quad], syntax: RdfFormat, graph: NamedNode | None, file: BinaryIO) -> None:
    if graph:
        statements = (Quad(quad.subject, quad.predicate, quad.object, graph) for quad in statements)
    # JSON-LD has no empty prefix.
    prefixes = {prefix: iri for prefix, iri in PREFIXES.items() if prefix or syntax != RdfFormat.JSON_LD}
    serialize(statements, file, syntax, prefixes=prefixes)


def write_typed_strings(statements: Iterable[Quad], graph: NamedNode | None, file: BinaryIO) -> None:
    """MAKG spells out xsd:string, and Virtuoso does not match a plain string with that. Serialisers leave it out."""
    ending = f"^^{term('xsd:string')} {graph} .\n" if graph else f"^^{term('xsd:string')} .\n"
    for quad in statements:
        file.write(f"{quad.subject} {quad.predicate} {quad.object}{ending}".encode())


def write_csv(statements: Iterable[Quad], labels: Mapping[object, str], file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for subject, predicate, target, _ in statements:
        cells = (value(subject), labels.get(subject), value(predicate), value(target), labels.get(target))
        writer.writerow(map(inert, cells))
    text.detach()
