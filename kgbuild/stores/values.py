"""RDF terms as the plain values of a result, the same from every store."""

import math
from collections.abc import Iterable

from pyoxigraph import Literal, NamedNode

from kgbuild.rdf.vocabulary import PREFIXES
from kgbuild.results import QueryResult, Value

TRIPLE_COLUMNS = ("subject", "predicate", "object")

_XSD = PREFIXES["xsd"]
_STRING = NamedNode(f"{_XSD}string")
_INTEGERS = frozenset(("integer", "int", "long", "short", "byte", "nonNegativeInteger", "positiveInteger"))


def answer(truth: bool) -> QueryResult:
    return QueryResult(columns=("answer",), rows=({"answer": truth},))


def table(columns: tuple[str, ...], rows: Iterable[Iterable[object]]) -> QueryResult:
    return QueryResult(columns=columns, rows=tuple(dict(zip(columns, map(value, row), strict=True)) for row in rows))


def value(term: object) -> Value:
    if isinstance(term, Literal):
        if term.datatype == _STRING:  # by far the commonest
            return term.value
        return literal_value(term.value, term.datatype.value)
    return None if term is None else str(getattr(term, "value", term))


def literal_value(text: str, datatype_iri: str) -> Value:
    datatype = datatype_iri.removeprefix(_XSD)
    try:
        if datatype in _INTEGERS:
            return int(text)
        if datatype in ("decimal", "double", "float") and math.isfinite(float(text)):
            return float(text)
    except ValueError:
        return text
    return text in ("true", "1") if datatype == "boolean" else text
