"""The program that answers users' queries, one after another. Oxigraph cannot be interrupted, but a process can."""

import faulthandler
import io
import pickle
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.explorer.answers import Answer, Failure, QueryLimits, Question
from kgbuild.explorer.guard import refuse_service
from kgbuild.rdf.vocabulary import PREFIXES
from kgbuild.stores.clauses import graph_iri, query_form
from kgbuild.stores.embedded import EmbeddedStore

_MOST_BYTES = 100 * 2**20  # of an answer
_MOST_MEMORY = 2 * 2**30  # besides the graph's
_SECONDS_OF_GRACE = 5


class _FullError(Exception):
    pass


class _Lines(io.BytesIO):
    """Ends the writing, and with it the work, once there are more lines than wanted."""

    def __init__(self, wanted: int) -> None:
        super().__init__()
        self._left = wanted

    def write(self, data: Any) -> int:
        written = super().write(data)
        self._left -= bytes(data).count(b"\n")
        if self._left < 0 or self.tell() > _MOST_BYTES:
            raise _FullError
        return written


class _TermStore(EmbeddedStore):
    """Keeps the datatypes and languages that the protocol's formats need."""

    def answer(self, question: Question, rows: int) -> Answer:
        refuse_service(question.sparql)
        dataset: dict[str, Any] = {}
        if question.default_graphs or question.named_graphs:
            dataset = {
                "default_graph": _graphs(question.default_graphs),
                "named_graphs": _graphs(question.named_graphs),
            }
        found = self._store.query(question.sparql, prefixes=PREFIXES, **dataset)
        heading = int(isinstance(found, QuerySolutions))
        lines = _Lines(heading + rows)
        try:
            if isinstance(found, QueryTriples):
                found.serialize(lines, RdfFormat.N_TRIPLES)
            else:
                found.serialize(lines, QueryResultsFormat.TSV)
        except _FullError:
            kept = lines.getvalue().split(b"\n")[:-1][: heading + rows]
            return Answer(b"".join(line + b"\n" for line in kept), isinstance(found, QueryTriples), len(kept) - heading)
        return Answer(lines.getvalue(), isinstance(found, QueryTriples), None)


def _graphs(iris: tuple[str, ...]) -> list[NamedNode]:
    return list(map(graph_iri, iris))


def _reply(store: _TermStore, question: Question, rows: int) -> Answer | Failure:
    try:
        try:
            return store.answer(question, rows)
        except SyntaxError as error:
            query_form(question.sparql)  # which has the better words for an update
            cause = re.sub(r"^error at (\d+):(\d+)", r"line \1, column \2", error.msg)
            return Failure(400, f"not a valid SPARQL query: {cause[:300]}")
    except UsageError as error:
        return Failure(400, str(error))
    except (OSError, RuntimeError, ValueError) as error:
        return Failure(400, f"the query failed: {error}")


def _limit_memory() -> None:
    """On Linux. Sorting a cross product fills gigabytes well within the time limit."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (held + _MOST_MEMORY,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _send(message: Answer | Failure | None) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def main(source: Path, limits: QueryLimits) -> None:
    try:
        store = _TermStore(source, evidence=True)
    except KgbuildError as error:
        _send(Failure(503, str(error)))
        return
    _limit_memory()
    _send(None)
    with suppress(EOFError):
        while question := pickle.load(sys.stdin.buffer):
            # Ends this process even if the server is no longer there to do it.
            faulthandler.dump_traceback_later(limits.seconds + _SECONDS_OF_GRACE, exit=True)
            _send(_reply(store, question, limits.rows))
            faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main(Path(sys.argv[1]), QueryLimits(float(sys.argv[2]), int(sys.argv[3])))
