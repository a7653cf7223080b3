"""What passes between the server and a query worker."""

from typing import NamedTuple

from pyoxigraph import QueryBoolean, QueryResultsFormat, RdfFormat, parse, parse_query_results, serialize

from kgbuild.rdf.vocabulary import PREFIXES
from kgbuild.results import QueryResult
from kgbuild.stores.values import TRIPLE_COLUMNS, answer, table


class QueryLimits(NamedTuple):
    seconds: float
    rows: int


class Question(NamedTuple):
    sparql: str
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()


class Failure(NamedTuple):
    status: int  # of HTTP
    message: str


class Answer(NamedTuple):
    """As N-Triples or TSV, in which a row is a line, so that they can be cut."""

    lines: bytes
    is_graph: bool
    cut_at: int | None  # the number of rows, if there were more

    def written(self, wanted: RdfFormat | QueryResultsFormat) -> bytes:
        if isinstance(wanted, RdfFormat):
            prefixes = PREFIXES if wanted == RdfFormat.TURTLE else None
            return serialize(parse(self.lines, RdfFormat.N_TRIPLES), format=wanted, prefixes=prefixes) or b""
        return parse_query_results(self.lines, QueryResultsFormat.TSV).serialize(format=wanted) or b""

    def result(self) -> QueryResult:
        if self.is_graph:
            return table(TRIPLE_COLUMNS, (quad.triple for quad in parse(self.lines, RdfFormat.N_TRIPLES)))
        found = parse_query_results(self.lines, QueryResultsFormat.TSV)
        if isinstance(found, QueryBoolean):
            return answer(bool(found))
        return table(tuple(variable.value for variable in found.variables), found)
