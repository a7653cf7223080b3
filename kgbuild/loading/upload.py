"""The body of an upload: Turtle that every store reads in the same way."""

import os
from collections.abc import Callable, Iterable
from typing import IO

from pyoxigraph import Quad, RdfFormat, serialize

from kgbuild.rdf.vocabulary import PREFIXES

Progress = Callable[[int, int], None]

EMPTY_TURTLE = b"@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"

# Virtuoso ignores the media type and guesses it from the first 64 KiB, where a title with "<html>" would mislead it.
_PREAMBLE = EMPTY_TURTLE + (b" " * 1023 + b"\n") * 64
# Instances are written in full, as Virtuoso keeps the backslash of a short name like method:k-means\%2B\%2B.
_PLAIN_VOCABULARIES = {prefix: PREFIXES[prefix] for prefix in ("", "dcterms", "oa", "rdf", "skos")}


class Upload:
    """Streamed, but with a length: Virtuoso takes a chunked body for an empty one. A Digest login may rewind it."""

    def __init__(self, statements: Iterable[Quad], scratch: IO[bytes], progress: Progress | None) -> None:
        scratch.write(_PREAMBLE)
        serialize(statements, scratch, RdfFormat.TURTLE, prefixes=_PLAIN_VOCABULARIES)
        self._length = scratch.seek(0, os.SEEK_END)
        self._file = scratch
        self._progress = progress

    def __len__(self) -> int:
        return self._length

    def tell(self) -> int:
        return self._file.tell()

    def seek(self, position: int) -> None:
        self._file.seek(position)

    def read(self, size: int) -> bytes:
        block = self._file.read(size)
        if block and self._progress:
            self._progress(self.tell(), self._length)
        return block
