"""Papers from arXiv."""

from collections.abc import Callable, Iterable
from pathlib import Path

from kgbuild.api.arguments import PathLike, several, writing_to
from kgbuild.results import FetchResult

DEFAULT_LIMIT = 20


def fetch(
    query_or_ids: str | Iterable[str],
    output: PathLike,
    *,
    limit: int = DEFAULT_LIMIT,
    progress: Callable[[int, int], None] | None = None,
) -> FetchResult:
    """Download the PDFs of an arXiv query, or of arXiv ids, to the folder `output`, with a table of their metadata.

    `limit` bounds the results of a query. Files that are there already are kept. A paper that cannot be had, or a
    service that is down, raises nothing: the result's `warnings` say so.
    """
    from kgbuild.metadata.harvest import harvest

    with writing_to(output):
        return harvest(several(query_or_ids), Path(output), limit, progress or (lambda done, total: None))
