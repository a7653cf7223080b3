"""Stored findings to the files of an output folder."""

import gc
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kgbuild.corrections.lines import parse
from kgbuild.linking.papers import Reading
from kgbuild.metadata.catalogue import Catalogue, catalogue
from kgbuild.metadata.settings import remembered_metadata
from kgbuild.pipeline import report
from kgbuild.pipeline.corrections import FILE, TEXT, read_again
from kgbuild.pipeline.inputs import file_of, shown_key
from kgbuild.pipeline.intake import Taken
from kgbuild.pipeline.models import open_models
from kgbuild.pipeline.outputs import REPORT_FILE, Writer, publish
from kgbuild.pipeline.state import STATE_FOLDER, Record, State
from kgbuild.rdf.iris import DEFAULT_BASE, Iris
from kgbuild.rdf.mapper import Mapper
from kgbuild.rdf.turtle import EVIDENCE_FILE, GRAPH_FILE, write_turtle
from kgbuild.results import RunResult
from kgbuild.roadmap.knowledge import Knowledge


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """The pass makes millions of objects and next to no cycles, and the collector would walk them over and over."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class CorpusPass:
    """Reads the user's own files when it is made, so that a fault in them shows before any paper is analysed."""

    def __init__(self, output: Path, state: State, settings: Mapping[str, str]) -> None:
        self._output, self._state = output, state
        self.models = open_models(settings)
        edited, self._warnings = read_again(settings)
        self._metadata = remembered_metadata(settings)
        self.settings = {**settings, **edited, **self._metadata.settings}
        self._corrections = parse(self.settings.get(TEXT, ""), Path(self.settings.get(FILE, "")).name)

    def readings(self, records: Sequence[Record]) -> list[Reading]:
        return [
            Reading(name, self._state.findings(key), not os.path.exists(file_of(key)), shown_key(key), key=key)
            for key, name, _, _ in records
        ]

    def catalogued(self, readings: Sequence[Reading]) -> Catalogue:
        enrich_in = self._output / STATE_FOLDER if self.settings.get("enrich") else None
        return catalogue(readings, self._metadata.entries, enrich_in)

    def write(self, stored: Sequence[Reading], taken: Taken, *, report_only: bool = False) -> RunResult:
        readings, chosen, unmatched = self.catalogued(stored)
        as_published = self.settings.get("dating") == "published"
        knowledge = Knowledge.of([readings[index] for index in sorted(set(chosen))], self._corrections, as_published)
        result = RunResult(
            output=self._output,
            papers=report.paper_reports(taken, readings, chosen),
            counts=report.counts(knowledge),
            most_used_method=report.most_used_method(knowledge),
            warnings=(
                *self._warnings,
                *knowledge.warnings,
                *self._metadata.warnings,
                *unmatched,
                *report.shared_dois(knowledge),
            ),
        )
        writers = {} if report_only else self._turtle_writers(knowledge)
        writers[REPORT_FILE] = lambda file: file.write(report.report_json(result, self.models.versions))
        publish(self._output, writers)
        return result

    def _turtle_writers(self, knowledge: Knowledge) -> dict[str, Writer]:
        iris = Iris(self.settings.get("base_iri", DEFAULT_BASE))
        mapper = Mapper(knowledge, iris, self.models.versions)

        def write_evidence(file: BinaryIO) -> None:
            write_turtle(mapper.evidence(lambda paper: self._state.quotes(paper.key)), iris, file)

        return {EVIDENCE_FILE: write_evidence, GRAPH_FILE: lambda file: write_turtle(mapper.graph(), iris, file)}
