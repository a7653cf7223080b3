"""Taking papers out of an output folder."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.linking.paper_names import PaperNames
from kgbuild.linking.papers import paper_nodes
from kgbuild.metadata.catalogue import Catalogue
from kgbuild.pipeline.corpus_pass import CorpusPass, without_garbage_collection
from kgbuild.pipeline.inputs import Input, find_inputs, shown_key
from kgbuild.pipeline.intake import Intake, Progress
from kgbuild.pipeline.outputs import writing_into
from kgbuild.pipeline.state import STATE_FOLDER, Record
from kgbuild.results import RemoveResult
from kgbuild.stores.index import remove_indexes

_CHOICES_SHOWN = 5


def remove_papers(output: Path, names: Sequence[str], progress: Progress) -> RemoveResult:
    if not names or not all(name.strip() for name in names):
        raise UsageError("name the papers to remove")
    if not (output / STATE_FOLDER).is_dir():
        raise KgbuildError(f"{output} is not the output folder of a run: it has no {STATE_FOLDER} folder")
    with writing_into(output) as state:
        corpus = CorpusPass(output, state, state.settings())
        with Intake(state, corpus.settings, corpus.models, progress) as intake:
            taken = intake.take([])
        with without_garbage_collection():
            readings = corpus.readings(intake.current_records())
            if taken.failures and not readings:
                cause = next(iter(taken.failures.values()))
                raise KgbuildError(f"no paper of {output} could be analysed, so nothing was removed: {cause}")
            stored = _Stored(output, state.records(), corpus.catalogued(readings))
            papers = {paper for name in names for paper in stored.papers_meant_by(name)}
            keys = {key for paper in papers for key in stored.copies[paper]}
            taken.failures = {key: cause for key, cause in taken.failures.items() if key not in keys}
            result = corpus.write([one for one in readings if one.key not in keys], taken)
        # Last, so that the same command still finds the papers after an interruption.
        state.remember(corpus.settings)
        state.forget(*keys)
        state.drop_unused_sources()
        remove_indexes(output)  # they hold the papers' quotes
    files = tuple(sorted(map(shown_key, keys)))
    return RemoveResult(output=output, files=files, papers=len(papers), counts=result.counts, warnings=result.warnings)


class _Stored:
    """A paper is known here by the key of the copy that stands for it."""

    def __init__(self, output: Path, records: Sequence[Record], catalogue: Catalogue) -> None:
        readings, winners, _ = catalogue
        self._output = output
        self._paper_of = {one.path: one.path for one in records}
        self._paper_of |= {one.key: readings[winner].key for one, winner in zip(readings, winners, strict=True)}
        self._by_path = sorted((shown_key(key) + "/", paper) for key, paper in self._paper_of.items())
        self.copies: dict[bytes, list[bytes]] = defaultdict(list)
        for key, paper in self._paper_of.items():
            self.copies[paper].append(key)
        nodes = paper_nodes([readings[winner] for winner in sorted(set(winners))])
        self._names = PaperNames(nodes)
        numbers = {node.key: number for number, node in enumerate(nodes)}
        for record in records:  # also duplicates, and papers that can no longer be analysed
            self._names.add_file(numbers.setdefault(self._paper_of[record.path], len(numbers)), record.name)
        self._numbered = list(numbers)

    def papers_meant_by(self, name: str) -> set[bytes]:
        # The report writes a line of a JSON Lines file as FILE:LINE.
        if found := self._at(name) or self._at(re.sub(r":(\d+)$", r"/\1", name)):
            return found
        papers = [self._numbered[number] for number in self._names.papers_called(name)]
        if not papers:
            raise KgbuildError(f"no paper in {self._output} has '{name}' as its file, id or title; nothing was removed")
        if len(papers) > 1:
            paths = ", ".join(map(shown_key, papers[:_CHOICES_SHOWN])) + ", ..." * (len(papers) > _CHOICES_SHOWN)
            raise KgbuildError(f"'{name}' fits {len(papers):,} papers, so nothing was removed; give a path: {paths}")
        return set(papers)

    def _at(self, name: str) -> set[bytes]:
        """The papers from a file, folder or archive, which need not exist any more."""
        path = Path(os.path.abspath(os.path.expanduser(name)))
        linked_files = find_inputs([path], self._output) if os.path.isdir(path) else []
        found = set()
        for key in (Input.of(path, True).key, os.fsencode(os.path.realpath(path)), *(one.key for one in linked_files)):
            start = shown_key(key).rstrip("/") + "/"
            index = bisect_left(self._by_path, (start,))
            while index < len(self._by_path) and self._by_path[index][0].startswith(start):
                found.add(self._by_path[index][1])
                index += 1
        return found
