"""What a file is, when it is no paper: the cause that its refusal names."""

import csv
import re
from collections import Counter

_SIGNATURES = [
    (re.compile(pattern, re.DOTALL), kind)
    for pattern, kind in (
        (
            rb"PK\x03\x04|\xfd7zXZ|BZh\d1AY|7z\xbc\xaf|Rar!\x1a|\xd0\xcf\x11\xe0|.{257}ustar",
            "an archive or office document",
        ),
        (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|%!PS", "an image"),
        (rb"\{\\rtf", "an RTF document"),
        (rb"\x1f\x8b", "gzip data"),
        (rb"%PDF-", "a PDF"),
    )
]
_SAMPLE = 20_000  # characters
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_BIBTEX = re.compile(r"(?:\s*+%.*+)*+\s*+@[A-Za-z]+ ?[{(]")
_TAGGED_RECORD = re.compile(r"^(?:TY  ?- [A-Z]|PMID- \d|%0 [A-Z])", re.MULTILINE)
_FENCED = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.MULTILINE | re.DOTALL)
_LOG_LINE = re.compile(
    r"\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:|(?:\w{3} +\d\d? )?\d\d:\d\d:\d\d|(?:DEBUG|INFO|WARN(?:ING)?|ERROR)\b"
    r"|(?i:epoch|step|iter(?:ation)?)\W{1,3}\d)|\S+ \S+ \S+ \[\d\d/"
)
_CODE_LINE = re.compile(
    r"import [\w.{\"]|from [\w.]+ import |(?:def|class|fn|func|function) \w+ ?[(:{]|#(?:include|define)\b|return\b"
    r"|(?:const|let|var|export) \w+ ?=|[\w.\[\]]{2,60} ?(?:[-+:]?=|<-) ?\S|[\w.]{2,60}\(\S|[})\]]+[;,]?$"
    r"|\\(?:documentclass|usepackage|begin|end|newcommand|def)\b|@prefix |.{0,200}(?:\);|\{)$"
)
_SENTENCE = re.compile(r"(?:[^\W\d_]{1,30},? ){3}[^\W\d_]")


def binary_kind(content: bytes) -> str | None:
    return next((kind for signature, kind in _SIGNATURES if signature.match(content)), None)


def is_binary(text: str) -> bool:
    """Text taken from a PDF has a few control characters, where its formulas were."""
    sample = text[:_SAMPLE]
    return len(_CONTROL.findall(sample)) > len(sample) / 25


def other_text_kind(text: str, file_name: str) -> str | None:
    sample = text[:_SAMPLE]
    if _BIBTEX.match(sample):
        return "a BibTeX bibliography"
    if _TAGGED_RECORD.search(sample[:500]):
        return "a RIS or similar bibliography"
    lines = [line.strip() for line in _FENCED.sub("", sample).split("\n") if line.strip()]
    if sum(bool(_LOG_LINE.match(line)) for line in lines) > len(lines) / 2:
        return "a log"
    if text.startswith("#!") or sum(len(line) for line in lines if _CODE_LINE.match(line)) > sum(map(len, lines)) / 4:
        return "source code or settings"
    if _is_delimited(sample, file_name.lower().endswith((".csv", ".tsv"))):
        return "a CSV or TSV table"
    return None if _SENTENCE.search(text[: 10 * _SAMPLE]) else "a file without running text"


def _is_delimited(sample: str, named_so: bool) -> bool:
    """Nearly all rows have the same number of fields. The ending decides where there are too few rows to tell."""
    for delimiter in "\t;,":
        try:
            rows = [row for row in csv.reader(sample.splitlines(keepends=True), delimiter=delimiter) if row]
        except csv.Error:
            continue
        width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        if width > 1 and count >= (1 if named_so else 3) and count >= (0.5 if named_so else 0.75) * len(rows):
            return True
    return False
