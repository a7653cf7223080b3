"""Compressed files and archives as streams. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from kgbuild.errors import PaperError

LARGEST_FILE = 200 * 2**20  # bytes, unpacked; archives and JSON Lines may be larger, but not the files in an archive

_MOST_GROWTH = 100  # unpacked bytes for each packed one; text grows about tenfold
_ALWAYS_ALLOWED = 2**30
_DECOMPRESSORS: dict[bytes, Any] = {rb"\x1f\x8b": gzip.open, rb"\xfd7zXZ": lzma.open, rb"BZh\d1AY": bz2.open}
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_FORMAT_ERRORS = (zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
_DAMAGE = (*_FORMAT_ERRORS, EOFError, OSError, ValueError, NotImplementedError)


class TooLarge(PaperError):
    """Ends the reading of a whole input, not only of one file in it."""


@dataclass
class Allowance:
    """How many more bytes an input may unpack to, with all the archives inside it."""

    left: int

    @classmethod
    def for_size(cls, packed: int) -> "Allowance":
        return cls(max(_ALWAYS_ALLOWED, _MOST_GROWTH * packed))

    def expect(self, size: int) -> None:
        if size > self.left:
            raise TooLarge(f"it unpacks to more than the limit of {_MOST_GROWTH} times its size")

    def spend(self, size: int) -> None:
        self.expect(size)
        self.left -= size


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto(buffer)
        self._allowance.spend(size)
        return size


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:
            raise PaperError(f"cannot open it: {error.strerror}") from error
        raise PaperError(f"the compressed data is cut off or damaged: {error}") from error


def from_the_start(file: IO[bytes], allowance: Allowance) -> io.BufferedReader:
    """The file's bytes, decompressed if they are compressed. Closing the result leaves the file open."""
    file.seek(0)
    mark = file.read(8)
    file.seek(0)
    opener = next((opener for pattern, opener in _DECOMPRESSORS.items() if re.match(pattern, mark)), None)
    return io.BufferedReader(_Metered(opener(file) if opener else file, allowance))


def whole(stream: IO[bytes], size: int = 0) -> bytes:
    """`size` is what an archive declares, which spares reading too large a file."""
    content = b"" if size > LARGEST_FILE else stream.read(LARGEST_FILE + 1)
    if max(size, len(content)) > LARGEST_FILE:
        raise PaperError(f"the file holds more than the limit of {LARGEST_FILE // 2**20} MB")
    return content


def is_archive(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06")) or head[257:262] == b"ustar"


def members(
    file: IO[bytes], allowance: Allowance, only: tuple[str, ...] = ("",)
) -> Iterator[tuple[str, bytes | PaperError]]:
    """Each regular file with its path, but empty unless it has one of the endings `only`. Links are not followed."""
    stream = from_the_start(file, allowance)
    if stream.peek(2).startswith(b"PK") and stream.peek(262)[257:262] != b"ustar":
        file.seek(0)
        found = _zip_members(file if file.read(2) == b"PK" else io.BytesIO(_again(file, allowance)), allowance, only)
    else:
        found = _tar_members(stream, allowance, only)
    for name, content in found:
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        if parts and not any(part.startswith(".") or part == "__MACOSX" for part in parts):
            yield "/".join(parts), content


def _again(file: IO[bytes], allowance: Allowance) -> bytes:
    """A zip's index is at its end, so one that is compressed once more must be held in memory."""
    return whole(from_the_start(file, allowance))


def _tar_members(
    stream: IO[bytes], allowance: Allowance, only: tuple[str, ...]
) -> Iterator[tuple[str, bytes | PaperError]]:
    with tarfile.open(fileobj=stream, mode="r|", bufsize=2**16) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it would keep every header
            allowance.expect(member.size)
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, _read(content, member.size) if member.name.lower().endswith(only) else b""
    while stream.read(2**20):  # the checksum comes last
        pass


def _zip_members(
    file: IO[bytes], allowance: Allowance, only: tuple[str, ...]
) -> Iterator[tuple[str, bytes | PaperError]]:
    with zipfile.ZipFile(file) as archive:
        if _OFFICE_PARTS.intersection(archive.namelist()):
            raise PaperError("not a paper in a known format but an office document; save it as PDF")
        allowance.spend(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, _unzipped(archive, member) if member.filename.lower().endswith(only) else b""


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes | PaperError:
    try:
        with naming_damage(), archive.open(member) as content:
            return whole(content, member.file_size)
    except PaperError as error:
        return PaperError(str(error))
    except RuntimeError:
        return PaperError("it is encrypted; unpack the archive with its password")


def _read(content: IO[bytes], size: int) -> bytes | PaperError:
    try:
        return whole(content, size)
    except TooLarge:
        raise
    except PaperError as error:
        return error
