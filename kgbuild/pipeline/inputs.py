"""The files that a run's inputs stand for."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kgbuild.errors import KgbuildError, PaperError
from kgbuild.extractors.formats import LARGEST_INPUT, is_pdf, read_paper, unpacked
from kgbuild.extractors.grobid import Grobid
from kgbuild.paper import Paper
from kgbuild.pipeline.outputs import OUTPUT_FILES

log = logging.getLogger(__name__)

_PAPER_ENDINGS = (".xml", ".tei", ".pdf", ".gz", ".tgz", ".xz", ".bz2", ".zip", ".tar")


def printable(text: str) -> str:
    """File names need not be valid Unicode."""
    return text.encode(errors="replace").decode()


@dataclass(frozen=True)
class Input:
    path: Path
    named: bool  # by the user, rather than found in a folder

    @property
    def name(self) -> str:
        return printable(self.path.name)

    @property
    def key(self) -> bytes:
        return os.fsencode(os.path.realpath(self.path.parent / "_")[:-1] + self.path.name)

    @property
    def claims_to_be_a_paper(self) -> bool:
        """Only such files can fail; the other contents of a folder are skipped if they cannot be read."""
        return self.named or (self.name.lower().endswith(_PAPER_ENDINGS) and not self.name.startswith("."))

    def content(self) -> bytes:
        try:
            if self.path.is_dir():
                raise PaperError("the folder cannot be listed" if self._is_locked() else "the folder holds no files")
            if self.path.exists() and not self.path.is_file():
                raise PaperError("not a regular file")
            with self.path.open("rb") as file:
                return unpacked(file.read(LARGEST_INPUT + 1))
        except OSError as error:
            raise PaperError(f"cannot open it: {error.strerror}") from error

    def _is_locked(self) -> bool:
        return not os.access(self.path, os.R_OK | os.X_OK)


def as_tei(content: bytes, grobid: Grobid | None) -> bytes:
    if not is_pdf(content):
        return content
    if not grobid:
        raise PaperError("a PDF needs a GROBID server: add --grobid URL (docs/input.md says how to start one)")
    return grobid.tei(content)


def paper_in(file: Input, grobid: Grobid | None) -> Paper:
    """For commands that keep no state."""
    try:
        if file.path.is_dir():
            raise PaperError("a folder, where a paper was expected")
        return read_paper(as_tei(file.content(), grobid), file.name)
    except PaperError as error:
        raise KgbuildError(f"{printable(str(file.path))}: {error}") from error


def readable_papers(paths: Iterable[Path], output: Path, grobid: Grobid | None) -> Iterator[Paper]:
    for file in find_inputs(paths, output):
        try:
            yield paper_in(file, grobid)
        except KgbuildError as error:
            if file.claims_to_be_a_paper:
                log.warning("left out %s", error)


def find_inputs(paths: Iterable[Path], output: Path) -> list[Input]:
    """Each file once. Hidden folders and the output folder are not searched."""
    found: dict[bytes, Input] = {}
    for path in paths:
        files = [Input(file, named=False) for file in _files_in(path, output.resolve())] if path.is_dir() else []
        for one in files or [Input(path, named=True)]:
            found.setdefault(one.key, one)
    return list(found.values())


def _files_in(folder: Path, output: Path) -> Iterator[Path]:
    visited = {folder.resolve()}
    unlisted: list[OSError] = []
    for parent, folders, files in os.walk(folder, followlinks=True, onerror=unlisted.append):
        for name in sorted(folders):
            real = Path(parent, name).resolve()
            if name.startswith(".") or name == "__MACOSX" or real == output or real in visited:
                folders.remove(name)
            visited.add(real)
        folders.sort()
        own = OUTPUT_FILES if Path(parent).resolve() == output else ()
        yield from (Path(parent, name) for name in sorted(files) if name not in own)
    yield from (Path(error.filename) for error in unlisted)
