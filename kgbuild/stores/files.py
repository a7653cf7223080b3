"""Reading the Turtle files of an output folder."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import Quad, RdfFormat, parse

from kgbuild.errors import KgbuildError
from kgbuild.rdf.turtle import EVIDENCE_FILE, GRAPH_FILE

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def graph_files(source: Path, evidence: bool) -> list[Path]:
    """`source` is an output folder, or a Turtle file in one."""
    graph = source if source.is_file() else source / GRAPH_FILE
    if not graph.is_file():
        raise KgbuildError(f"{graph} does not exist; `kgbuild run PAPERS -o {source}` makes it")
    quotes = graph.with_name(EVIDENCE_FILE)
    return [graph, quotes] if evidence and quotes.is_file() and quotes != graph else [graph]


@contextmanager
def opened(source: Path, evidence: bool) -> Iterator[list[BinaryIO]]:
    """An open file keeps its content while a run renames a new one into its place."""
    with ExitStack() as stack:
        try:
            files: list[BinaryIO] = [stack.enter_context(file.open("rb")) for file in graph_files(source, evidence)]
        except OSError as error:
            raise KgbuildError(f"cannot read {error.filename}: {error.strerror}") from error
        yield files


@contextmanager
def as_turtle(file: BinaryIO) -> Iterator[BinaryIO]:
    file.seek(0)
    file.seek(3 if file.read(3) == _BYTE_ORDER_MARK else 0)
    try:
        yield file
    except SyntaxError as error:
        raise KgbuildError(f"cannot read {file.name} as Turtle: {error}") from error


def statements(files: Sequence[BinaryIO]) -> Iterator[Quad]:
    """Streamed in the files' order. Both files state the confidence of an edge, so some come twice."""
    for file in files:
        with as_turtle(file) as turtle:
            yield from parse(turtle, RdfFormat.TURTLE)
