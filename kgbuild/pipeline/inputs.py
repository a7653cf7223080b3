"""The files that a run's inputs stand for."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kgbuild.pipeline.outputs import OUTPUT_FILES

WITHIN = b"\0"  # in a key, between an archive's path and what it holds

_PAPER_ENDINGS = (".xml", ".nxml", ".tei", ".pdf", ".jsonl", ".gz", ".tgz", ".xz", ".bz2", ".zip", ".tar")


def printable(text: str) -> str:
    """File names need not be valid Unicode."""
    return text.encode(errors="replace").decode()


def file_of(key: bytes) -> bytes:
    return key.partition(WITHIN)[0]


def shown_key(key: bytes) -> str:
    return printable(os.fsdecode(key.replace(WITHIN, b"/")))


@dataclass(frozen=True, slots=True)
class Input:
    """A file, or something in one that may be a paper."""

    key: bytes  # what an output folder knows it by
    shown: str
    name: str
    named: bool = False  # by the user, rather than found in a folder or an archive
    in_source: bool = False  # it lies among a paper's LaTeX files, so it is probably a figure

    @classmethod
    def of(cls, path: Path, named: bool) -> "Input":
        key = os.fsencode(os.path.realpath(path.parent / "_")[:-1] + path.name)
        return cls(key, printable(str(path)), printable(path.name), named)

    def holding(self, member: str) -> "Input":
        member = printable(member)
        return Input(self.key + WITHIN + member.encode(), f"{self.shown}/{member}", member.rpartition("/")[2])

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(file_of(self.key)))

    @property
    def claims_to_be_a_paper(self) -> bool:
        """Only such files can fail; the other contents of a folder are skipped if they cannot be read."""
        fitting = self.name.lower().endswith(_PAPER_ENDINGS) and not self.name.startswith(".")
        return self.named or (fitting and not self.in_source)


def find_inputs(paths: Iterable[Path], output: Path | None) -> list[Input]:
    """Each file once. Hidden folders and the output folder are not searched."""
    found: dict[bytes, Input] = {}
    for path in paths:
        files = [Input.of(file, False) for file in files_in(path, output and output.resolve())] if path.is_dir() else []
        for one in files or [Input.of(path, True)]:
            if one.named or one.key not in found:
                found[one.key] = one
    return list(found.values())


def files_in(folder: Path, output: Path | None) -> Iterator[Path]:
    visited = {folder.resolve()}
    unlisted: list[OSError] = []
    for parent, folders, files in os.walk(folder, followlinks=True, onerror=unlisted.append):
        for name in sorted(folders):
            real = Path(parent, name).resolve()
            if name.startswith(".") or name == "__MACOSX" or real == output or real in visited:
                folders.remove(name)
            else:
                visited.add(real)
        folders.sort()
        own = OUTPUT_FILES if Path(parent).resolve() == output else ()
        yield from (Path(parent, name) for name in sorted(files) if name not in own)
    yield from (Path(error.filename) for error in unlisted)
