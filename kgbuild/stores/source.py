"""The store that a SOURCE argument stands for."""

from pathlib import Path

from kgbuild.errors import UsageError
from kgbuild.stores.embedded import EmbeddedStore
from kgbuild.stores.store import Store


def is_endpoint(source: str) -> bool:
    return source.lstrip().lower().startswith(("http://", "https://"))


def open_store(source: str, graph: str | None = None, *, evidence: bool = False) -> Store:
    """`graph` names a graph at an endpoint. `evidence` says that the quotes will be asked for."""
    if is_endpoint(source):
        from kgbuild.stores.addresses import query_endpoint
        from kgbuild.stores.connection import Connection
        from kgbuild.stores.remote import RemoteStore

        connection = Connection()
        return RemoteStore(query_endpoint(source, connection), graph, connection)
    if graph is not None:
        raise UsageError(f"--graph names a graph at a SPARQL endpoint, and {source} is not a URL")
    return EmbeddedStore(Path(source), evidence)


def why_no_papers(endpoint: Store, graph: str | None) -> str | None:
    """The usual cause of an empty answer from an endpoint. None if it has papers."""
    if endpoint.query("ASK { ?paper :sourceFile ?file }").rows[0]["answer"]:
        return None
    if graph:
        return f"The endpoint has no papers in <{graph.strip('<>')}>; `kgbuild load` writes them."
    return "The endpoint's default graph has no papers; name the graph with --graph IRI."
