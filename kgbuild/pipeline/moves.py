"""Stored papers whose files were moved or renamed, and so come again under another path."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from kgbuild.errors import PaperError
from kgbuild.extractors.formats import read_paper
from kgbuild.linking.papers import marks_of_identity
from kgbuild.pipeline.inputs import file_of
from kgbuild.pipeline.state import Record, State


class Moves:
    """Looks at each stored paper once, since a whole corpus may be called fulltext.xml."""

    def __init__(self, state: State, stored: Iterable[Record]) -> None:
        self._state = state
        self._by_digest: dict[str, list[Record]] = defaultdict(list)
        self._by_name: dict[str, list[Record]] = defaultdict(list)
        self._by_mark: dict[str, dict[tuple[str, ...], list[Record]]] = defaultdict(lambda: defaultdict(list))
        for record in stored:
            if not os.path.exists(file_of(record.path)):
                self._by_digest[record.digest].append(record)
                self._by_name[record.name].append(record)

    def forget_earlier_places(self, new: Record) -> None:
        """Of the same content, or of the same paper under the same file name."""
        earlier = self._by_digest.pop(new.digest, [])
        for old in self._by_name.pop(new.name, ()):
            if old.digest != new.digest:
                self._note_marks(old)
        if marks := self._by_mark.get(new.name):
            for mark in marks_of_identity(self._state.findings(new.path).header):
                earlier += marks.pop(mark, ())
        for old in earlier:
            if old.path != new.path:
                self._state.forget(old.path)

    def _note_marks(self, old: Record) -> None:
        with suppress(PaperError):
            for mark in marks_of_identity(read_paper(self._state.tei(old.digest) or b"", old.name).header):
                self._by_mark[old.name][mark].append(old)
