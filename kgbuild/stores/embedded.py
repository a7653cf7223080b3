"""SPARQL over an output folder's files, through their index on disk or else in memory."""

import weakref
from pathlib import Path

import pyoxigraph
from pyoxigraph import QueryBoolean, QuerySolutions, RdfFormat

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.rdf.vocabulary import PREFIXES
from kgbuild.results import QueryResult
from kgbuild.stores.files import as_turtle, opened
from kgbuild.stores.index import open_index
from kgbuild.stores.values import TRIPLE_COLUMNS, answer, table


class EmbeddedStore:
    """Answers from the files as they were when it was opened."""

    def __init__(self, source: Path, evidence: bool) -> None:
        with opened(source, evidence) as files:
            if index := open_index(files):
                self._store = index.store
                weakref.finalize(self, index.lease.close)
                return
            self._store = pyoxigraph.Store()
            for file in files:
                with as_turtle(file) as turtle:
                    self._store.load(turtle, RdfFormat.TURTLE)

    def query(self, sparql: str) -> QueryResult:
        try:
            found = self._store.query(sparql, prefixes=PREFIXES)
            if isinstance(found, QueryBoolean):
                return answer(bool(found))
            if isinstance(found, QuerySolutions):
                return table(tuple(variable.value for variable in found.variables), found)
            return table(TRIPLE_COLUMNS, found)
        except SyntaxError as error:
            raise UsageError(f"not a valid SPARQL query (updates are not accepted): {str(error)[:300]}") from error
        except (OSError, RuntimeError) as error:
            damage = "; deleting .kgbuild/index in the output folder is safe" if ".sst" in str(error) else ""
            raise KgbuildError(f"the query failed: {error}{damage}") from error
