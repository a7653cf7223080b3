"""An output folder into a triple store."""

from collections.abc import Callable
from pathlib import Path

from kgbuild.api.arguments import PathLike, writing_to
from kgbuild.errors import KgbuildError
from kgbuild.results import LoadResult


def load(
    output: PathLike,
    url: str,
    graph: str,
    *,
    evidence: bool = False,
    replace: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> LoadResult:
    """Write the graph in the folder `output` to the named graph `graph` of the store at `url`, and count it there.

    A graph that holds anything is overwritten only if `replace` is set. `progress(sent, total)` is called with bytes.
    """
    from tempfile import TemporaryFile, gettempdir

    from kgbuild.loading.graphs import Graphs
    from kgbuild.loading.loader import Loader, target_graph
    from kgbuild.loading.upload import Upload
    from kgbuild.stores.addresses import locate
    from kgbuild.stores.connection import Connection, shown
    from kgbuild.stores.files import count_distinct, opened_in_full, statements

    target, connection = target_graph(graph), Connection()
    with opened_in_full(Path(output), evidence) as files, writing_to(gettempdir()), TemporaryFile() as scratch:
        endpoints = locate(url, connection)
        triples = count_distinct(statements(files))  # also finds bad Turtle before any is sent
        if not triples:
            raise KgbuildError(f"{files[0].name} holds no triples")
        Loader(Graphs(endpoints, connection), Upload(statements(files), scratch, progress), triples).load(
            target, replace
        )
    return LoadResult(graph=target.value, triples=triples, endpoint=endpoints.query and shown(endpoints.query))
