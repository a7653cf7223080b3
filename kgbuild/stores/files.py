"""Reading the Turtle files of an output folder."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import compress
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
def opened_in_full(source: Path, evidence: bool) -> Iterator[list[BinaryIO]]:
    """For a copy of the graph, which must not lack quotes that were asked for."""
    with opened(source, evidence) as files:
        if evidence and len(files) == 1:
            raise KgbuildError(f"there are no quotes: {EVIDENCE_FILE} is not beside {files[0].name}")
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


def distinct_statements(files: Sequence[BinaryIO]) -> Iterator[Quad]:
    """Reads the files twice, which takes far less memory than a set of the statements."""
    yield from compress(statements(files), _is_first(statements(files)))


def count_distinct(content: Iterable[Quad]) -> int:
    return _is_first(content).count(1)


def _is_first(content: Iterable[Quad]) -> bytes:
    import numpy  # slow to import, and a query does without

    hashes = numpy.fromiter(map(hash, content), numpy.int64)
    is_first = numpy.zeros(len(hashes), numpy.uint8)
    is_first[numpy.unique(hashes, return_index=True)[1]] = 1
    return is_first.tobytes()
