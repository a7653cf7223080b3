"""Bytes to text, however an editor saved them."""

import codecs
import re

_DECLARED_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding=[\"']([\w.-]+)")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (b"<\x00", "utf-16-le"),
    (b"\x00<", "utf-16-be"),
)


def decode(content: bytes) -> str:
    """Editors change the encoding and leave an XML declaration, so the bytes are believed first."""
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding, errors="replace")
    lenient = content.decode("utf-8-sig", errors="replace")
    broken = lenient.count("\ufffd") - content.count("\ufffd".encode())
    if not broken or len(lenient) - len(lenient.encode("ascii", errors="ignore")) > 2 * broken:
        return lenient
    declared = _DECLARED_ENCODING.match(content)
    try:
        return content.decode(declared[1].decode() if declared else "utf-8")
    except (LookupError, UnicodeError):
        return content.decode("cp1252", errors="replace")
