"""The visible files of an output folder, replaced so that a reader never meets half a file."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kgbuild.errors import KgbuildError
from kgbuild.pipeline.state import STATE_FOLDER, State, open_state
from kgbuild.rdf.turtle import EVIDENCE_FILE, GRAPH_FILE

REPORT_FILE = "report.json"
OUTPUT_FILES = (GRAPH_FILE, EVIDENCE_FILE, REPORT_FILE)

_DRAFTS, _READY = "drafts", "ready"

Writer = Callable[[BinaryIO], object]


def check_is_ours(output: Path) -> None:
    if output.exists() and not output.is_dir():
        raise KgbuildError(f"{output} is a file; the output must be a folder")
    for name in () if (output / STATE_FOLDER).exists() else OUTPUT_FILES:
        if (output / name).exists():
            raise KgbuildError(
                f"{output / name} exists without the {STATE_FOLDER} folder that a run leaves beside it, "
                "so its contents would be lost; move it, or choose another output folder"
            )


@contextmanager
def writing_into(output: Path) -> Iterator[State]:
    """Locks the folder, and finishes what a killed run had all but done."""
    try:
        with open_state(output) as state:
            shutil.rmtree(output / STATE_FOLDER / _DRAFTS, ignore_errors=True)
            _move_into_place(output)
            yield state
    except OSError as error:
        raise KgbuildError(f"cannot write to {output}: {error.strerror or error}") from error


def publish(output: Path, writers: Mapping[str, Writer]) -> None:
    """Renaming the folder of drafts decides it: before that the old files all stay, and after it all are replaced."""
    drafts = output / STATE_FOLDER / _DRAFTS
    try:
        drafts.mkdir()
        for name, write in writers.items():
            with (drafts / name).open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
        drafts.rename(drafts.with_name(_READY))
        _move_into_place(output)
    except KeyboardInterrupt:
        _move_into_place(output)
        raise
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def _move_into_place(output: Path) -> None:
    ready = output / STATE_FOLDER / _READY
    if ready.is_dir():
        for name in OUTPUT_FILES:
            if (ready / name).exists():
                (ready / name).replace(output / name)
        shutil.rmtree(ready)
