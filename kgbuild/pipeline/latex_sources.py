"""Which files of a folder or an archive make up a paper's LaTeX source."""

import os
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from kgbuild.errors import PaperError
from kgbuild.extractors.latex.limits import MAX_FILE_BYTES, most_bytes
from kgbuild.extractors.latex.reader import SOURCE_ENDINGS, is_main_file
from kgbuild.pipeline.packing import LARGEST_FILE

LatexFiles = dict[str, bytes]  # by relative path

_DEEPEST = 4  # folders below the main file
_MOST_FOLDERS = 500
_OTHER_CLASS = re.compile(
    rb"^[ \t]*\\documentclass\s*(?:\[[^]]*\]\s*)?\{\s*(?:beamer|letter|scrlttr2|exam|resume|[\w-]*(?:cv|poster))\s*\}",
    re.MULTILINE,
)


def is_source(name: str) -> bool:
    return name.lower().endswith(SOURCE_ENDINGS)


def root_of(path: str, roots: Collection[str]) -> str | None:
    """The innermost of these folders that holds the path; the top of an archive is ""."""
    while path:
        path = path.rpartition("/")[0]
        if path in roots:
            return path
    return None


def check_total(files: LatexFiles) -> None:
    if sum(map(len, files.values())) > LARGEST_FILE:
        raise PaperError(f"the LaTeX source holds more than the limit of {LARGEST_FILE // 2**20} MB")


def is_main(path: Path) -> bool:
    return is_source(path.name) and is_main_file(_start(path, MAX_FILE_BYTES))


def is_other_document(main: bytes) -> bool:
    return bool(_OTHER_CLASS.search(main))


def parts_in(folder: Path) -> LatexFiles:
    """On disk each whole document is a paper, together with these parts, which lie beside and below it."""
    parts: LatexFiles = {}
    for path in _source_files(folder):
        # One byte past the limit is enough for the reader to refuse a file that the paper needs.
        if not is_main_file(content := _start(path, most_bytes(path.name) + 1)):
            parts[path.relative_to(folder).as_posix()] = content
            check_total(parts)
    return parts


def _source_files(folder: Path) -> Iterator[Path]:
    """Links are not followed, so nothing outside the source is read."""
    for parent, folders, files in islice(os.walk(folder), _MOST_FOLDERS):
        too_deep = len(Path(parent).relative_to(folder).parts) >= _DEEPEST
        folders[:] = [] if too_deep else sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(files) if is_source(name))
        yield from (path for path in paths if not path.is_symlink())


def _start(path: Path, size: int) -> bytes:
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_FILE:
            return b""
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""
