"""JSON Lines files, which hold a paper to a line, read as a stream."""

import io
import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from kgbuild.extractors.json_values import LARGEST_JSON

HEAD_SIZE = 4 * 2**20  # bytes that `holds_json_lines` needs
_ENDINGS = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz", ".jsonl.xz")
_BLANK = " \t\r\n\x1a\ufeff"


def holds_json_lines(head: bytes, file_name: str) -> bool:
    """One JSON document does not count, whether it takes one line or many."""
    text = head.decode(json.detect_encoding(head), errors="replace").replace("\r", "\n").strip(_BLANK)
    named_so = file_name.lower().endswith(_ENDINGS)
    first, _, rest = text.partition("\n")
    if not rest:
        return named_so and first.startswith("{") and len(head) >= HEAD_SIZE and not _is_object(first)
    if first.strip() == "{" or first.startswith("[") or not (named_so or first.startswith("{")):
        return False
    later = [line.strip(_BLANK) for line in rest.lstrip(_BLANK).split("\n", 10)[:10]]
    if _is_object(first):
        return named_so or any(line.startswith("{") for line in later)
    return any(map(_is_object, later if named_so else later[:1])) and not _is_object(text)


def json_papers(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number. One past the limit is cut there, so that reading it fails."""
    head = stream.read(4)
    encoding = json.detect_encoding(head)
    narrow = encoding.startswith("utf-8")
    # Latin-1 hands each byte on as it is, so that a line in another encoding can still be decoded later.
    lines = io.TextIOWrapper(io.BufferedReader(_Rejoined(head, stream)), "latin-1" if narrow else encoding, "replace")
    number = 0
    while line := lines.readline(LARGEST_JSON + 1):
        number += 1
        rest = line
        while len(rest) > LARGEST_JSON and not rest.endswith("\n"):
            rest = lines.readline(LARGEST_JSON + 1)
        content = line.encode("latin-1" if narrow else "utf-8")
        if rest is line:
            content = content.removeprefix("\ufeff".encode()).strip(b" \t\n\x1a")
        if content:
            yield number, content


def _is_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text, strict=False), dict)
    except (ValueError, RecursionError):
        return False


class _Rejoined(io.RawIOBase):
    """A stream that cannot seek, with its first bytes put back. Closing it leaves the stream open."""

    def __init__(self, head: bytes, stream: BinaryIO) -> None:
        self._head, self._stream = io.BytesIO(head), stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._head.read(len(buffer)) or self._stream.read(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)
