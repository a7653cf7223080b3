"""Printed text carries its structure as control characters, which no source can hold, until it is cut up here."""

import re
import unicodedata

from kgbuild.extractors.draft import Cite, Text

PARAGRAPH = "\n"
LINE = "\x0e"
CELL = "\x0f"
RUN_IN = "\x10"  # follows a heading that its paragraph may carry on from
SECTION = "\x11"
START = "\x12"  # of the document
ABSTRACT = "\x13"  # where it stood
PERSON = "\x14"  # between authors
SCRIPT = "\x15"  # before a subscript or superscript
SPAN = "\x16"  # around the columns and rows that a cell spans

_CITE = re.compile("\x01(\\d*)\x02([^\x01\x03]*)\x03")
_SPAN = re.compile(f"{SPAN}(\\d+),(-?\\d+){SPAN}")
_SCRIPT_APART = re.compile(f"{SCRIPT}(?=[^\\W_]|[-−]\\d)")
_STRUCTURE = re.compile(r"[\s\x00-\x1f]+")
_RUN_IN = re.compile(f"{RUN_IN}\\s*(?=[a-z(:\x01])")
_LOOSE = re.compile(r" (?=[,;)]|\.(?![\w.]))|(?<=\() ")


def cited(text: str, reference: int | None) -> str:
    return f"\x01{'' if reference is None else reference}\x02{text}\x03"


def spanning(columns: int, rows: int) -> str:
    return f"{SPAN}{columns},{rows}{SPAN}"


def span_of(cell: str) -> tuple[int, int]:
    """The columns, and the rows: negative where the cell reaches upwards."""
    spans = [(int(columns), int(rows)) for columns, rows in _SPAN.findall(cell)] or [(1, 1)]
    return max(1, *(columns for columns, _ in spans)), min(rows for _, rows in spans)


def plain(printed: str) -> str:
    return _clean(_CITE.sub(r"\2", printed)).strip()


def marked(printed: str) -> Text:
    parts = _CITE.split(printed)
    pieces: list[str | Cite] = [_clean(parts[0])]
    for reference, mark, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        if isinstance(before := pieces[-1], str) and before[-1:].isalnum():
            pieces[-1] = before + " "  # papers often have BERT\cite{x}
        pieces += [Cite(mark, int(reference) if reference else None), _clean(after)]
    return pieces


def paragraphs(printed: str) -> list[Text]:
    blocks = _RUN_IN.sub(" ", printed).replace(RUN_IN, PARAGRAPH).split(PARAGRAPH)
    return [marked(block) for block in blocks if any(map(str.isalnum, plain(block)))]


def _clean(printed: str) -> str:
    """A script stands apart, as it does in text taken from a PDF: "BERT large", "10 -4"."""
    text = _SCRIPT_APART.sub(" ", _SPAN.sub("", printed)).replace(SCRIPT, "")
    return unicodedata.normalize("NFC", _LOOSE.sub("", _STRUCTURE.sub(" ", text)))
