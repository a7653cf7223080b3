"""An output folder's corrections. It remembers the file, so that edits count, and its text, in case it is lost."""

import os
from collections.abc import Mapping
from pathlib import Path

from kgbuild.corrections.lines import parse
from kgbuild.encodings import decode
from kgbuild.errors import UsageError
from kgbuild.pipeline.inputs import printable

FILE, TEXT = "corrections_file", "corrections_text"


def corrections_settings(file: str) -> dict[str, str]:
    """What to remember of a file that the user names; an empty name forgets the corrections."""
    if not file:
        return {FILE: "", TEXT: ""}
    try:
        text = decode(Path(file).expanduser().read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read the corrections {file}: {error.strerror}") from error
    parse(text, file)
    return {FILE: printable(os.path.abspath(Path(file).expanduser())), TEXT: text}


def read_again(settings: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The remembered file as it is now, or a warning."""
    file = settings.get(FILE)
    if file and not os.path.isfile(file):
        return {}, [f'{file} is gone, so its last known lines hold; --corrections "" forgets them']
    return corrections_settings(file) if file else {}, []
