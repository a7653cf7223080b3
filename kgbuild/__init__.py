"""Scientific papers to an RDF knowledge graph of the methods and datasets that they use.

The names in `__all__` are the whole public interface. Every submodule is private.
"""

from kgbuild.api.building import annotate, run
from kgbuild.api.querying import query, query_text
from kgbuild.api.training import evaluate, train, train_cantor, train_classifier, train_from_seeds
from kgbuild.errors import KgbuildError, UsageError
from kgbuild.resources import VERSION
from kgbuild.results import PaperReport, QueryResult, RunResult

__version__ = VERSION
__all__ = [
    "KgbuildError",
    "PaperReport",
    "QueryResult",
    "RunResult",
    "UsageError",
    "__version__",
    "annotate",
    "evaluate",
    "query",
    "query_text",
    "run",
    "train",
    "train_cantor",
    "train_classifier",
    "train_from_seeds",
]
