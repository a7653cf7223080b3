"""Messages and progress, on standard error."""

import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LINES = 10


def harmless(text: str) -> str:
    """Text from papers and file names must not steer the terminal."""
    return _CONTROL.sub(" ", text)


def say(message: str) -> None:
    print(harmless(message), file=sys.stderr)


def show_log() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log = logging.getLogger("kgbuild")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def reading_progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    last_line = float("-inf")

    def show(done: int, total: int) -> None:
        nonlocal last_line
        doing = "Reading papers" if done < total else "Writing the graph"
        bar.update(task, description=doing, completed=done, total=total)
        if bar.disable and (done == total or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES):
            last_line = time.monotonic()
            say(f"{doing}: {done:,}/{total:,}" if done < total else doing)

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task("Loading the models", total=None)
    with nullcontext() if bar.disable else bar:
        yield show
