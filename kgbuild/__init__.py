"""Scientific papers to an RDF knowledge graph of the methods and datasets that they use.

The names in `__all__` are the whole public interface. Every submodule is private.
"""

# A subpackage takes its name here when it is first imported, so it must come before the function of that name.
import kgbuild.roadmap  # noqa: F401
from kgbuild.api.analysing import impact, recommend, trends
from kgbuild.api.building import annotate, remove, run
from kgbuild.api.exporting import export
from kgbuild.api.fetching import fetch
from kgbuild.api.loading import load
from kgbuild.api.querying import query, query_text
from kgbuild.api.roadmaps import roadmap
from kgbuild.api.serving import serve
from kgbuild.api.training import evaluate, train, train_cantor, train_classifier, train_from_seeds
from kgbuild.errors import KgbuildError, UsageError
from kgbuild.resources import VERSION
from kgbuild.results import ExportResult, FetchResult, LoadResult, PaperReport, QueryResult, RemoveResult, RunResult

__version__ = VERSION
__all__ = [
    "ExportResult",
    "FetchResult",
    "KgbuildError",
    "LoadResult",
    "PaperReport",
    "QueryResult",
    "RemoveResult",
    "RunResult",
    "UsageError",
    "__version__",
    "annotate",
    "evaluate",
    "export",
    "fetch",
    "impact",
    "load",
    "query",
    "query_text",
    "recommend",
    "remove",
    "roadmap",
    "run",
    "serve",
    "train",
    "train_cantor",
    "train_classifier",
    "train_from_seeds",
    "trends",
]
