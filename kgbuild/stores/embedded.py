"""SPARQL over an output folder's files, in an Oxigraph store in memory."""

import math
from pathlib import Path

import pyoxigraph
from pyoxigraph import Literal, QueryBoolean, QuerySolutions, RdfFormat

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.rdf.turtle import EVIDENCE_FILE, GRAPH_FILE
from kgbuild.rdf.vocabulary import PREFIXES
from kgbuild.results import QueryResult, Value

_XSD = PREFIXES["xsd"]


def graph_files(source: Path, evidence: bool) -> list[Path]:
    """`source` is an output folder, or a Turtle file in one."""
    graph = source if source.is_file() else source / GRAPH_FILE
    if not graph.is_file():
        raise KgbuildError(f"{graph} does not exist; `kgbuild run PAPERS -o {source}` makes it")
    quotes = graph.with_name(EVIDENCE_FILE)
    return [graph, quotes] if evidence and quotes.is_file() else [graph]


class EmbeddedStore:
    def __init__(self, source: Path, evidence: bool) -> None:
        self._store = pyoxigraph.Store()
        for file in graph_files(source, evidence):
            try:
                with file.open("rb") as turtle:
                    turtle.seek(3 if turtle.read(3) == b"\xef\xbb\xbf" else 0)
                    self._store.load(turtle, RdfFormat.TURTLE)
            except (SyntaxError, OSError) as error:
                raise KgbuildError(f"cannot read {file} as Turtle: {error}") from error

    def query(self, sparql: str) -> QueryResult:
        try:
            answer = self._store.query(sparql, prefixes=PREFIXES)
            if isinstance(answer, QueryBoolean):
                return QueryResult(columns=("answer",), rows=({"answer": bool(answer)},))
            if isinstance(answer, QuerySolutions):
                columns = tuple(variable.value for variable in answer.variables)
            else:
                columns = ("subject", "predicate", "object")
            rows = tuple(dict(zip(columns, map(_value, row), strict=True)) for row in answer)
        except SyntaxError as error:
            raise UsageError(f"not a valid SPARQL query (updates are not accepted): {str(error)[:300]}") from error
        except (OSError, RuntimeError) as error:
            raise KgbuildError(f"the query failed: {error}") from error
        return QueryResult(columns=columns, rows=rows)


def _value(term: object) -> Value:
    if not isinstance(term, Literal):
        return None if term is None else str(getattr(term, "value", term))
    datatype = term.datatype.value.removeprefix(_XSD)
    try:
        if datatype == "integer":
            return int(term.value)
        if datatype in ("decimal", "double", "float") and math.isfinite(float(term.value)):
            return float(term.value)
    except ValueError:
        return term.value
    return term.value in ("true", "1") if datatype == "boolean" else term.value
