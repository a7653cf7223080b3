"""A folder of PDFs from arXiv, with the table that describes them. It only ever grows."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from kgbuild.encodings import decode
from kgbuild.errors import KgbuildError, PaperError, UsageError
from kgbuild.metadata.values import arxiv_id, arxiv_mention
from kgbuild.results import FetchResult
from kgbuild.services.arxiv import MOST_RESULTS, Arxiv, Preprint
from kgbuild.services.web import ServiceError

_TABLE = "metadata.csv"
_COLUMNS = ["file", "arxiv_id", "title", "authors", "date", "doi", "fields"]
_PRIVATE_FOLDER = ".arxiv"  # hidden, so that a run does not search it
_FAILURES_IN_A_ROW = 3  # then the service is down, not the paper


def harvest(terms: Sequence[str], folder: Path, limit: int, progress: Callable[[int, int], None]) -> FetchResult:
    if not 1 <= limit <= MOST_RESULTS:
        raise UsageError(f"the limit must be from 1 to {MOST_RESULTS:,}, not {limit}")
    ids = _ids(terms)
    listed = _listed_files(folder / _TABLE)
    (folder / _PRIVATE_FOLDER).mkdir(parents=True, exist_ok=True)
    files: list[Path] = []
    with closing(Arxiv(folder / _PRIVATE_FOLDER / "answers.sqlite")) as arxiv:
        preprints, warnings = _find(arxiv, ids, " ".join(terms), limit)
        failures = 0
        for done, preprint in enumerate(preprints):
            progress(done, len(preprints))
            file = folder / f"{preprint.id.replace('/', '_')}.pdf"
            try:
                if not file.is_file() or not file.stat().st_size:
                    draft = folder / _PRIVATE_FOLDER / "download"
                    draft.write_bytes(arxiv.pdf(preprint.id))
                    draft.replace(file)
                    failures = 0
            except (PaperError, ServiceError) as error:
                warnings.append(f"{preprint.id}: {error}")
                failures += isinstance(error, ServiceError)
                if failures == _FAILURES_IN_A_ROW:
                    warnings.append(f"stopped after {done + 1:,} of {len(preprints):,} papers; fetch again to go on")
                    break
                continue
            if file.name not in listed:
                _add_row(folder / _TABLE, file.name, preprint)
            files.append(file)
        else:
            progress(len(preprints), len(preprints))
    return FetchResult(files=tuple(files), metadata=folder / _TABLE, warnings=tuple(warnings))


def _ids(terms: Sequence[str]) -> list[str]:
    """Empty if the terms are a query."""
    words = [word for term in terms for word in re.split(r"[\s,;]+", re.sub(r"(?i)arxiv:\s+", "arXiv:", term)) if word]
    if not words:
        raise UsageError("give a query, such as 'cat:cs.CL AND ti:parsing', or arXiv ids, such as 1706.03762")
    found = [arxiv_id(word) or arxiv_mention(word) for word in words]
    if any(found) or all(re.fullmatch(r"(?i)(arxiv:)?\d+\.[\dv]+", word) for word in words):
        for word, one in zip(words, found, strict=True):
            if not one:
                raise UsageError(f"'{word}' is not an arXiv id like 1706.03762; give either ids or a query")
    return list(dict.fromkeys(f"{name}v{version}" if version else name for name, version in filter(None, found)))


def _query(text: str) -> str:
    """Plain words must all occur. arXiv's own syntax is passed on."""
    if re.search(r"\b(ti|au|abs|co|jr|cat|rn|id|all|\w+Date):\S|\b(AND|OR|ANDNOT)\b", text):
        return text
    return " AND ".join(f"all:{word}" for word in re.findall(r'"[^"]+"|\w[\w.+-]*', text)) or text


def _find(arxiv: Arxiv, ids: Sequence[str], text: str, limit: int) -> tuple[list[Preprint], list[str]]:
    found: dict[str, Preprint] = {}
    try:
        for preprint in arxiv.by_ids(ids) if ids else arxiv.search(_query(text), limit):
            found[preprint.id] = preprint
    except ServiceError as error:
        return list(found.values()), [f"{error}, so the list of papers is incomplete; fetch again to go on"]
    known = {*found, *(re.sub(r"v\d+$", "", name) for name in found)}
    warnings = [f"{name}: arXiv has no such paper" for name in ids if name not in known]
    if not ids and not found:
        warnings.append(f"arXiv has no paper for the query {_query(text)}")
    elif not ids and arxiv.total > limit:
        warnings.append(f"these are the first {limit:,} of {arxiv.total:,} results; --limit gives more")
    return list(found.values()), warnings


def _listed_files(table: Path) -> set[str]:
    content = table.read_bytes() if table.exists() else b""
    if not content:
        return set()
    text = decode(content)
    try:
        header, *rows = csv.reader(io.StringIO(text, newline=None))
    except (csv.Error, ValueError):
        header, rows = [], []
    if header[: len(_COLUMNS)] != _COLUMNS or not content.endswith(text.encode()):
        raise KgbuildError(f"{table} is not as fetch writes it, so no rows can be added; rename it")
    return {row[0] for row in rows if row}


def _add_row(table: Path, file_name: str, preprint: Preprint) -> None:
    authors, fields = "; ".join(preprint.authors), "; ".join(preprint.categories)
    cells = [file_name, f"arXiv:{preprint.id}", preprint.title, authors, preprint.date, preprint.doi, fields]
    lines = io.StringIO()
    with table.open("a+b") as file:
        if not file.tell():
            lines.write(f"\ufeff{','.join(_COLUMNS)}\r\n")  # the mark tells a spreadsheet the encoding
        elif file.seek(-1, io.SEEK_END) and file.read(1) != b"\n":
            lines.write("\r\n")
        # A spreadsheet would run a title that starts like a formula.
        csv.writer(lines).writerow(re.sub(r"^(?=[=+@-])", "'", cell) for cell in cells)
        file.write(lines.getvalue().encode())
