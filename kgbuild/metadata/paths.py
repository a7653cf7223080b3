"""Which inputs a row means by a file name or path, which may come from another computer."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import unquote

from kgbuild.linking.likeness import titles_agree
from kgbuild.linking.papers import Reading
from kgbuild.metadata.entries import Entry

_ENDINGS = re.compile(r"(\.(grobid|fulltext|tei|n?xml|pdf|tex|jsonl?|md|markdown|txt|tar|t?gz|xz|zip))+$")
_DISTINCTIVE = re.compile(r".{25}|.*\d{4}")  # unlike paper.pdf or "Full Text PDF.pdf"

_real_folder = lru_cache(maxsize=1024)(os.path.realpath)


class Paths:
    def __init__(self, readings: Sequence[Reading]) -> None:
        _real_folder.cache_clear()
        self._readings = readings
        self._parts = [_parts(reading.path or reading.file_name) for reading in readings]
        # By the name without its endings, so that x.pdf finds x.tei.xml; and by that with the folder's name.
        self._index: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index, parts in enumerate(self._parts):
            for key in {_tail(parts, 1), _tail(parts, 2)}:
                self._index[key].append(index)

    def meant_by(self, entry: Entry) -> list[int]:
        files = [_parts(file) for file in entry.files]
        # A bare name adds nothing to a path that ends in it.
        placed = {parts[-1] for parts in files if len(parts) > 1}
        found = {index for file in entry.files for index in self._at(file, entry)}
        for parts in () if found else files:
            if len(parts) > 1 or parts[0] not in placed or _DISTINCTIVE.match(parts[0]):
                found.update(self._like(parts, entry))
        return sorted(found)

    def _at(self, file: str, entry: Entry) -> list[int]:
        """The input at that very place, counted from the metadata file."""
        folder, name = os.path.split(os.path.join(os.path.dirname(entry.origin), file.replace("\\", "/")))
        parts = _parts(os.path.join(_real_folder(folder), name))
        return [index for index in self._index.get(_tail(parts, 2), ()) if self._parts[index] == parts]

    def _like(self, parts: list[str], entry: Entry) -> list[int]:
        """The inputs whose paths end most like this one."""
        found = self._index.get(_tail(parts, 2), [])
        if not found and len(parts) > 1:  # another folder: moved, or else another paper's file of that name
            is_distinctive = _DISTINCTIVE.match(_tail(parts, 1)[0])
            found = [
                index
                for index in self._index.get(_tail(parts, 1), [])[:20]
                if is_distinctive or titles_agree(entry.header.title, self._readings[index].findings.header.title)
            ]
        scores = {index: _agreement(parts, self._parts[index]) for index in found}
        best = max(scores.values(), default=None)
        return [index for index, score in scores.items() if score == best]


def _parts(path: str) -> list[str]:
    if path.startswith(("file:", "internal-pdf:")):
        path = unquote(path.partition(":")[2])
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", path).casefold())
    return [part for part in parts if part not in ("", ".", "..")] or [""]


def _tail(parts: list[str], length: int) -> tuple[str, ...]:
    return *parts[-length:-1], _ENDINGS.sub("", parts[-1])


def _agreement(ours: list[str], theirs: list[str]) -> tuple[int, bool]:
    folders = list(zip(reversed(ours[:-1]), reversed(theirs[:-1]), strict=False))
    return next((at for at, (a, b) in enumerate(folders) if a != b), len(folders)), ours[-1] == theirs[-1]
