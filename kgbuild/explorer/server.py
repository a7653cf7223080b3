"""The web server, in a thread of its own, so that it also starts where an event loop is running, as in a notebook."""

import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import uvicorn

from kgbuild.errors import KgbuildError
from kgbuild.explorer.answers import QueryLimits
from kgbuild.explorer.app import LONGEST_REQUEST, site
from kgbuild.explorer.snapshot import LiveGraph
from kgbuild.stores.files import graph_files


class Server(NamedTuple):
    url: str
    thread: threading.Thread


@contextmanager
def running(source: Path, host: str, port: int, limits: QueryLimits) -> Iterator[Server]:
    graph_files(source, evidence=False)  # a missing graph and a busy port are told before the slow reading
    with _listening(host, port) as listener, closing(LiveGraph(source.absolute(), limits)) as graph:
        config = uvicorn.Config(
            site(graph, host),
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            h11_max_incomplete_event_size=LONGEST_REQUEST,
            timeout_graceful_shutdown=3,
        )
        server = uvicorn.Server(config)
        address, port = listener.getsockname()[:2]
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, host)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield Server(f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/", thread)
        finally:
            server.should_exit = True
            graph.close()  # running queries would keep it waiting
            thread.join()


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise KgbuildError(f"port {port} is in use; choose another with --port, or 0 for any free one") from error
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise KgbuildError(f"cannot listen on {host}, port {port}: {cause}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an acknowledgement
    return listener
