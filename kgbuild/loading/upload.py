"""Turtle files as the body of one request."""

import os
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import BinaryIO

from kgbuild.stores.files import as_turtle

Progress = Callable[[int, int], None]

EMPTY_TURTLE = b"@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"

# Virtuoso ignores the media type and guesses it from the first 64 KiB, where a title with "<html>" would mislead it.
_PREAMBLE = EMPTY_TURTLE + (b" " * 1023 + b"\n") * 64


class Upload:
    """Streamed, but with a length: Virtuoso takes a chunked body for an empty one. A Digest login may rewind it."""

    def __init__(self, files: Sequence[BinaryIO], progress: Progress | None) -> None:
        self._progress = progress
        self._position = 0
        self._parts: list[tuple[BinaryIO, int, int]] = []  # each with its first byte and its length
        for file in files:
            separator = b"\n" if self._parts else _PREAMBLE
            self._parts.append((BytesIO(separator), 0, len(separator)))
            with as_turtle(file) as turtle:
                start = turtle.tell()
                self._parts.append((turtle, start, turtle.seek(0, os.SEEK_END) - start))

    def __len__(self) -> int:
        return sum(length for _, _, length in self._parts)

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        self._position = position

    def read(self, size: int) -> bytes:
        offset = self._position
        for file, start, length in self._parts:
            if offset < length:
                file.seek(start + offset)
                block = file.read(min(size, length - offset))
                self._position += len(block)
                if self._progress:
                    self._progress(self._position, len(self))
                return block
            offset -= length
        return b""
