"""The one interface through which a finished graph is read."""

from typing import Protocol

from kgbuild.results import QueryResult


class Store(Protocol):
    def query(self, sparql: str) -> QueryResult:
        """The vocabulary's prefixes need not be declared."""
