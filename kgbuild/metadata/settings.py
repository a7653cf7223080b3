"""An output folder's metadata. It remembers the files, so that edits count, and their text, in case they are lost."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from kgbuild.encodings import decode
from kgbuild.errors import UsageError
from kgbuild.metadata.entries import Entry
from kgbuild.metadata.files import read_entries

_SETTING = "metadata"  # a JSON object from each file's path to its text


class Metadata(NamedTuple):
    settings: dict[str, str]  # to remember
    entries: list[Entry]
    warnings: list[str]


def metadata_settings(files: Sequence[str]) -> dict[str, str]:
    """What to remember of the files that the user names; an empty name, or none, forgets the metadata."""
    paths = [os.path.abspath(os.path.expanduser(file)) for file in files if file]
    texts = {path: _text_of(path) for path in paths}
    for path, text in texts.items():
        read_entries(text, _printable(path))  # a bad file is refused before anything changes
    return {_SETTING: json.dumps(texts)}


def remembered_metadata(settings: Mapping[str, str]) -> Metadata:
    """The remembered files as they are now."""
    texts: dict[str, str] = json.loads(settings.get(_SETTING, "{}"))
    entries, warnings = [], []
    for path in texts:
        if os.path.isfile(path):
            texts[path] = _text_of(path)
        else:
            warnings.append(f'{_printable(path)} is gone, so its last known rows hold; --metadata "" forgets them')
        more, faults = read_entries(texts[path], _printable(path))
        entries += more
        warnings += faults
    return Metadata({_SETTING: json.dumps(texts)} if texts else {}, entries, warnings)


def _text_of(path: str) -> str:
    try:
        return decode(Path(path).read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read the metadata {_printable(path)}: {error.strerror}") from error


def _printable(path: str) -> str:
    return path.encode(errors="replace").decode()
