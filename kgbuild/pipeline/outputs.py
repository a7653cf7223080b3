"""The visible files of an output folder, replaced so that a reader never meets half a file."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO

from kgbuild.errors import KgbuildError
from kgbuild.pipeline.state import STATE_FOLDER
from kgbuild.rdf.turtle import EVIDENCE_FILE, GRAPH_FILE

REPORT_FILE = "report.json"
OUTPUT_FILES = (GRAPH_FILE, EVIDENCE_FILE, REPORT_FILE)


def check_is_ours(output: Path) -> None:
    if output.exists() and not output.is_dir():
        raise KgbuildError(f"{output} is a file; the output must be a folder")
    for name in () if (output / STATE_FOLDER).exists() else OUTPUT_FILES:
        if (output / name).exists():
            raise KgbuildError(
                f"{output / name} exists without the {STATE_FOLDER} folder that a run leaves beside it, "
                "so its contents would be lost; move it, or choose another output folder"
            )


def publish(output: Path, writers: Mapping[str, Callable[[BinaryIO], object]]) -> None:
    """All files are complete on disk before the first is renamed into place."""
    drafts = {name: output / STATE_FOLDER / f"{name}.draft" for name in writers}
    try:
        for name, write in writers.items():
            with drafts[name].open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
        for name, draft in drafts.items():
            draft.replace(output / name)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
