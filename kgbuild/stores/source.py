"""The store that a SOURCE argument stands for."""

from pathlib import Path

from kgbuild.errors import UsageError
from kgbuild.stores.embedded import EmbeddedStore
from kgbuild.stores.store import Store


def open_store(source: str, graph: str | None = None, *, evidence: bool = False) -> Store:
    """`graph` names a graph at an endpoint. `evidence` says that the quotes will be asked for."""
    if graph or source.startswith(("http://", "https://")):
        raise UsageError("this version queries output folders only; --print gives a query to paste into a store")
    return EmbeddedStore(Path(source), evidence)
