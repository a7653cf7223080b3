"""BibTeX and BibLaTeX. A bad entry costs only itself."""

import logging
import re
from collections.abc import Iterator

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from kgbuild.metadata.entries import Row
from kgbuild.metadata.headings import meaning
from kgbuild.metadata.values import arxiv_id, person

_PROSE = {"title", "journal", "conference", "venue", "booktitle", "field"}
_LATEX = LatexNodes2Text()

for _library in ("bibtexparser", "pylatexenc"):  # what they would print is reported as a row's fault
    logging.getLogger(_library).addHandler(logging.NullHandler())


def bibtex_rows(text: str) -> Iterator[Row]:
    library = parse_string(re.sub(r"(?m)^[ \t]*%.*", lambda line: _uncommented(line[0]), text))
    strings = {string.key.lower(): string.value for string in library.strings}
    for block in library.blocks:
        place = f"line {(block.start_line or 0) + 1}"
        if isinstance(block, Entry):
            yield _row(place, block)
        elif isinstance(block, ParsingFailedBlock):
            if isinstance(entry := block.ignore_error_block, Entry):  # a repeated key or field does no harm
                for field in entry.fields:
                    field.value = re.sub(r'(?s)^[{"](.*)[}"]$', r"\1", strings.get(field.value.lower(), field.value))
                yield _row(place, entry)
            elif entry is None:
                yield Row(place, {}, fault="the entry is damaged; check its braces and commas")


def _uncommented(line: str) -> str:
    """A line of an abstract may start with a per cent sign too, and close its brace."""
    return line if line.count("}") > line.count("{") and line.strip("% \t") != "}" else ""


def _row(place: str, entry: Entry) -> Row:
    fields = {field.key.lower(): str(field.value) for field in entry.fields}
    if "journaltitle" in fields or "booktitle" in fields:
        fields.pop("venue", None)  # in BibLaTeX, the town
    cells = {found[0]: value for name, value in fields.items() if (found := meaning(name))}
    cells = {fact: _plain(value) if fact in _PROSE else re.sub(r"[{}\\]", "", value) for fact, value in cells.items()}
    cells["type"] = entry.entry_type
    if arxiv_id(fields.get("eprint", "")):
        cells["arXiv id"] = fields["eprint"]
    if {"year", "month", "day"} <= fields.keys():
        cells.setdefault("date", f"{fields['year']} {fields['month']} {fields['day']}")
        if fields["month"].isalpha():
            cells["date"] = f"{fields['day']} {fields['month']} {fields['year']}"
    names = [name for name in split_multiple_persons_names(fields.get("author", "")) if name != "others"]
    authors = [_plain(name) if re.fullmatch(r"\{[^{}]*\}", name) else person(_plain(name)) for name in names]
    return Row(place, cells, authors, _attachments(fields.get("file") or fields.get("pdf", "")))


def _plain(latex: str) -> str:
    if not re.search(r"[\\$~`]|--|''", latex):
        return re.sub("[{}]", "", latex)
    try:
        return str(_LATEX.latex_to_text(re.sub(r"(?<!\\)([%&#])", r"\\\1", latex)))
    except Exception:  # the library fails in many ways on macros that lack their arguments
        return re.sub(r"\\[a-zA-Z]+|[{}\\$]", "", latex)


def _attachments(field: str) -> list[str]:
    """Zotero, JabRef and Mendeley write "description:path:type;...", with backslashes before : ; and \\."""
    paths = []
    for attachment in re.split(r"(?<!\\);", field.replace("$\\backslash$", "\\")):
        parts = re.split(r"(?<!\\):", attachment)
        path = ":".join(parts[1:-1]) if len(parts) > 2 else attachment
        paths.append(re.sub(r"\\([:;\\_&])", r"\1", re.sub(r"\{\\([_&])\}", r"\1", path)))
    return paths
