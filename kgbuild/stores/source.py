"""The store that a SOURCE argument stands for."""

from pathlib import Path

from kgbuild.errors import UsageError
from kgbuild.stores.embedded import EmbeddedStore
from kgbuild.stores.store import Store


def open_store(source: str, graph: str | None = None, *, evidence: bool = False) -> Store:
    """`graph` names a graph at an endpoint. `evidence` says that the quotes will be asked for."""
    if source.lower().startswith(("http://", "https://")):
        from kgbuild.stores.connection import Connection, checked_url
        from kgbuild.stores.remote import RemoteStore

        return RemoteStore(checked_url(source), graph, Connection())
    if graph is not None:
        raise UsageError(f"--graph names a graph at a SPARQL endpoint, and {source} is not a URL")
    return EmbeddedStore(Path(source), evidence)
