"""kgbuild serve"""

from typing import Annotated

import typer

from kgbuild.api import serving as api
from kgbuild.cli.terminal import say


def serve(
    output: Annotated[str, typer.Argument(metavar="OUT", help="The output folder of a run.")],
    port: Annotated[int, typer.Option(metavar="N", help="0 takes any free port.")] = api.DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 opens the site to your network, with no password.")
    ] = api.DEFAULT_HOST,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="Stop a SPARQL query after this long.")
    ] = api.DEFAULT_SECONDS,
    row_limit: Annotated[
        int, typer.Option(metavar="N", help="Cut a SPARQL answer after this many rows.")
    ] = api.DEFAULT_ROWS,
) -> None:
    """Explore a graph in the browser, and answer SPARQL at /sparql."""
    from kgbuild.explorer.hosts import is_local

    def announce(url: str) -> None:
        print(url, flush=True)
        say(f"Open that address in a browser. The SPARQL endpoint is {url}sparql. Ctrl-C stops the server.")
        if not is_local(host.strip("[]")):
            say("Anyone who can reach this machine can read the graph and its quotes.")

    say(f"Reading {output}")
    api.serve(output, host=host, port=port, time_limit=time_limit, row_limit=row_limit, ready=announce)
