"""The explorer and its SPARQL endpoint."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kgbuild.api.arguments import PathLike
from kgbuild.errors import UsageError

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
DEFAULT_SECONDS = 30
DEFAULT_ROWS = 100_000

_MOST_SECONDS = 86_400


def serve(
    output: PathLike,
    *,
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    time_limit: float = DEFAULT_SECONDS,
    row_limit: int = DEFAULT_ROWS,
    ready: Callable[[str], object] | None = None,
) -> None:
    """Serve an output folder as a web site, with a read-only SPARQL endpoint at /sparql, until Ctrl-C.

    `ready` is called with the site's URL once it answers; `port=0` takes any free port. The limits hold for each
    SPARQL query, the first in seconds.
    """
    from kgbuild.explorer.answers import QueryLimits
    from kgbuild.explorer.server import running
    from kgbuild.stores.source import is_endpoint

    if is_endpoint(os.fspath(output)):
        raise UsageError("the explorer shows the output folder of a run, not a SPARQL endpoint")
    if not host.strip() or not 0 <= port <= 65535:
        raise UsageError("the host must be a name or an address of this machine, and the port 0 to 65535")
    if not 0 < time_limit <= _MOST_SECONDS or row_limit < 1:
        raise UsageError(f"the time limit must be above 0 and at most {_MOST_SECONDS} s, and the row limit at least 1")
    limits = QueryLimits(time_limit, int(row_limit))
    with running(Path(output), host.strip().strip("[]"), port, limits) as server, suppress(KeyboardInterrupt):
        if ready:
            ready(server.url)
        while server.thread.is_alive():
            server.thread.join(0.5)  # on Windows, Ctrl-C does not end a longer wait
