"""Tell an input's format by its content, and read it."""

import gzip
import io
import zlib

from kgbuild.encodings import decode
from kgbuild.errors import PaperError
from kgbuild.extractors import xml
from kgbuild.extractors.tei import read_tei
from kgbuild.paper import Paper

LARGEST_INPUT = 200 * 2**20  # bytes, packed or unpacked

_ARCHIVE_MARKS = (b"PK\x03\x04", b"\xfd7zXZ", b"BZh")
_EXPECTED = "kgbuild reads GROBID TEI, and PDFs with --grobid"


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024] and b"<TEI" not in content[:1024]


def unpacked(content: bytes) -> bytes:
    """The content itself, or what it holds if it is gzipped."""
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_INPUT + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise PaperError(f"the gzip data is cut off or damaged: {error}") from error
    if len(content) > LARGEST_INPUT:
        raise PaperError(f"the file holds more than the limit of {LARGEST_INPUT // 2**20} MB")
    return content


def read_paper(content: bytes, file_name: str) -> Paper:
    if content.startswith(_ARCHIVE_MARKS) or content[257:262] == b"ustar":
        raise PaperError(f"an archive or office document; unpack archives first ({_EXPECTED})")
    text = decode(content).lstrip("\ufeff").strip()
    if not text:
        raise PaperError("the file is empty")
    if not text.startswith("<"):
        raise PaperError(f"neither XML nor PDF ({_EXPECTED})")
    if text[:20].lower().startswith(("<!doctype html", "<html")):
        raise PaperError(f"a web page, perhaps from a failed download ({_EXPECTED})")
    root = xml.parse(text)
    if root.tag != "TEI":
        raise PaperError(f"XML with the root <{root.tag!s}>, not TEI ({_EXPECTED})")
    return read_tei(root, file_name)
