"""The order of a load, chosen so that a failure costs nothing that the server held."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from pyoxigraph import NamedNode

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.loading.graphs import Graphs
from kgbuild.loading.upload import EMPTY_TURTLE, Upload
from kgbuild.stores.clauses import graph_iri

# The names by which Fuseki, RDF4J and GraphDB mean the default graph, or all graphs.
_NOT_NAMED_GRAPHS = (
    "urn:x-arq:",
    "http://www.openrdf.org/schema/sesame#",
    "http://rdf4j.org/schema/rdf4j#",
    "http://www.ontotext.com/",
)

_log = logging.getLogger("kgbuild")


def target_graph(given: str) -> NamedNode:
    graph = graph_iri(given)
    if graph.value.startswith(_NOT_NAMED_GRAPHS):
        raise UsageError(f"{graph} has a special meaning in some stores; choose an IRI of your own")
    return graph


class Loader:
    def __init__(self, graphs: Graphs, upload: Upload, triples: int) -> None:
        self._graphs = graphs
        self._upload = upload
        self._triples = triples

    def load(self, graph: NamedNode, replace: bool) -> None:
        held = self._graphs.count(graph)
        if not held:
            self._create(graph)
        elif replace:
            self._replace(graph, held)
        else:
            raise KgbuildError(f"{graph} already holds {held:,} triples; --replace overwrites them")

    def _create(self, graph: NamedNode) -> None:
        self._graphs.put(graph, EMPTY_TURTLE)  # settles login and permission before the large upload
        try:
            self._graphs.put(graph, self._upload)
            self._verify(graph)
        except BaseException:
            self._discard(graph)
            raise

    def _replace(self, graph: NamedNode, held: int) -> None:
        """The old graph is not touched until the server has shown, in a new graph, that it keeps every triple."""
        trial = NamedNode(f"{graph.value}/kgbuild-trial-{secrets.token_hex(4)}")
        with _adding(f"{graph} is unchanged."):
            if self._graphs.count(trial):
                raise KgbuildError("the server does not tell graphs apart at this address, so a load would replace all")
            self._create(trial)
        try:
            if self._graphs.writes_atomically:
                self._discard(trial)
                self._graphs.put(graph, self._upload)
            else:
                self._graphs.copy(trial, graph)
            self._verify(graph)
        except KgbuildError as error:
            raise KgbuildError(f"{error}\n{self._after_failure(graph, held, trial)}") from error
        except KeyboardInterrupt:
            if not self._graphs.writes_atomically:
                _log.warning("The server may still be copying %s to %s; drop the first afterwards.", trial, graph)
            raise
        if not self._graphs.writes_atomically:
            self._discard(trial)

    def _after_failure(self, graph: NamedNode, held: int, trial: NamedNode) -> str:
        try:
            now = self._graphs.count(graph)
        except KgbuildError:
            now = None
        state = f"{graph} held {held:,} triples and now " + ("cannot be counted." if now is None else f"holds {now:,}.")
        if self._graphs.writes_atomically:
            return state
        return f"{state} The new triples are complete in {trial}; drop that graph when you no longer need it."

    def _verify(self, graph: NamedNode) -> None:
        found = self._graphs.count(graph)
        if found != self._triples:
            raise KgbuildError(f"{self._triples:,} triples were sent, but the server counts {found:,}")

    def _discard(self, graph: NamedNode) -> None:
        try:
            self._graphs.delete(graph)
        except KgbuildError as error:
            _log.warning("Drop the graph %s yourself; this load made it and could not delete it: %s", graph, error)


@contextmanager
def _adding(sentence: str) -> Iterator[None]:
    try:
        yield
    except KgbuildError as error:
        raise KgbuildError(f"{error}\n{sentence}") from error
