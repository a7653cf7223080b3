"""A whole run: inputs to findings, findings to files."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from kgbuild.corrections.lines import parse
from kgbuild.errors import KgbuildError, UsageError
from kgbuild.extractors.grobid import Grobid
from kgbuild.linking.papers import Reading
from kgbuild.metadata.catalogue import catalogue
from kgbuild.metadata.settings import metadata_settings, remembered_metadata
from kgbuild.pipeline import report
from kgbuild.pipeline.corrections import FILE, TEXT, corrections_settings, read_again
from kgbuild.pipeline.inputs import file_of, find_inputs, shown_key
from kgbuild.pipeline.intake import Intake
from kgbuild.pipeline.models import chosen_models, open_models
from kgbuild.pipeline.outputs import REPORT_FILE, check_is_ours, publish
from kgbuild.pipeline.state import STATE_FOLDER, State, open_state
from kgbuild.rdf.iris import DEFAULT_BASE, Iris
from kgbuild.rdf.mapper import Mapper
from kgbuild.rdf.turtle import EVIDENCE_FILE, GRAPH_FILE, write_turtle
from kgbuild.results import RunResult
from kgbuild.roadmap.knowledge import Knowledge

_MOST_WORKERS = 8  # by default; also keeps within GROBID's ten engines
_CHOICES = {"dating": ("origin", "published"), "device": ("cpu", "cuda")}

Progress = Callable[[int, int], None]


def run_pipeline(
    paths: Sequence[Path],
    output: Path,
    *,
    grobid: str | None,
    models: Sequence[str],
    corrections: str | None,
    metadata: Sequence[str] | None,
    enrich: bool | None,
    dating: str | None,
    base_iri: str | None,
    device: str | None,
    workers: int | None,
    progress: Progress,
) -> RunResult:
    if workers is not None and workers < 1:
        raise UsageError(f"the number of workers must be at least 1, not {workers}")
    changed = chosen_models(models)
    if base_iri is not None:
        changed["base_iri"] = Iris(base_iri).base
    if grobid is not None:
        changed["grobid"] = grobid and Grobid(grobid).url
    if corrections is not None:
        changed |= corrections_settings(corrections)
    if metadata is not None:
        changed |= metadata_settings(metadata)
    if enrich is not None:
        changed["enrich"] = "yes" if enrich else ""
    for option, value in (("dating", dating), ("device", device)):
        if value is not None:
            if value not in _CHOICES[option]:
                raise UsageError(f"--{option} takes {' or '.join(_CHOICES[option])}, not '{value}'")
            changed[option] = value
    check_is_ours(output)
    if not paths and not (output / STATE_FOLDER).is_dir():
        raise UsageError(f"give papers to read: {output} holds none from an earlier run")
    try:
        with open_state(output) as state:
            threads = workers or min(os.cpu_count() or 1, _MOST_WORKERS)
            return _run(paths, output, state, state.settings() | changed, threads, progress)
    except OSError as error:
        raise KgbuildError(f"cannot write to {output}: {error.strerror or error}") from error


def _run(
    paths: Sequence[Path], output: Path, state: State, settings: Mapping[str, str], workers: int, progress: Progress
) -> RunResult:
    models = open_models(settings)
    edited, warnings = read_again(settings)
    metadata = remembered_metadata(settings)
    settings = {**settings, **edited, **metadata.settings}
    corrections = parse(settings.get(TEXT, ""), Path(settings.get(FILE, "")).name)
    intake = Intake(state, settings, models, workers, progress)
    inputs = find_inputs(paths, output)
    if not paths or any(one.path.is_file() for one in inputs):  # a mistyped input changes nothing
        state.remember(settings)
    taken = intake.take(inputs)

    records = intake.current_records()
    if not paths and not records:
        cause = next(iter(taken.failures.values()), "it holds none")
        raise KgbuildError(f"no paper of {output} could be analysed, so its files stay as they were: {cause}")
    readings = [
        Reading(
            one.name, state.findings(one.path), not os.path.exists(file_of(one.path)), shown_key(one.path), key=one.path
        )
        for one in records
    ]
    enrich_in = output / STATE_FOLDER if settings.get("enrich") else None
    readings, chosen, unmatched = catalogue(readings, metadata.entries, enrich_in)
    knowledge = Knowledge.of(
        [readings[index] for index in sorted(set(chosen))], corrections, settings.get("dating") == "published"
    )
    result = RunResult(
        output=output,
        papers=report.paper_reports(taken, [one.path for one in records], readings, chosen),
        counts=report.counts(knowledge),
        most_used_method=report.most_used_method(knowledge),
        warnings=(*warnings, *knowledge.warnings, *metadata.warnings, *unmatched),
    )
    versions = models.versions
    iris = Iris(settings.get("base_iri", DEFAULT_BASE))
    mapper = Mapper(knowledge, iris, versions)
    writers: dict[str, Callable[[BinaryIO], object]] = {}
    if not paths or taken.inputs.keys() - taken.failures.keys():  # else the graph stays as it was
        writers[EVIDENCE_FILE] = lambda file: write_turtle(
            mapper.evidence(lambda paper: state.quotes(paper.key)), iris, file
        )
        writers[GRAPH_FILE] = lambda file: write_turtle(mapper.graph(), iris, file)
    writers[REPORT_FILE] = lambda file: file.write(report.report_json(result, versions))
    publish(output, writers)
    return result
