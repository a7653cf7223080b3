"""A whole run: inputs to findings, findings to files."""

from collections.abc import Sequence
from pathlib import Path

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.extractors.grobid import Grobid
from kgbuild.metadata.settings import metadata_settings
from kgbuild.pipeline.corpus_pass import CorpusPass, without_garbage_collection
from kgbuild.pipeline.corrections import corrections_settings
from kgbuild.pipeline.inputs import find_inputs
from kgbuild.pipeline.intake import Intake, Progress
from kgbuild.pipeline.models import chosen_models
from kgbuild.pipeline.outputs import check_is_ours, writing_into
from kgbuild.pipeline.state import STATE_FOLDER
from kgbuild.rdf.iris import Iris
from kgbuild.results import RunResult

_CHOICES = {"dating": ("origin", "published"), "device": ("cpu", "cuda")}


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
    ray: str | None,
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
    with writing_into(output) as state:
        corpus = CorpusPass(output, state, state.settings() | changed)
        with Intake(state, corpus.settings, corpus.models, progress, workers, ray) as intake:
            inputs = find_inputs(paths, output)
            if not paths or any(one.path.is_file() for one in inputs):  # a mistyped input changes nothing
                state.remember(corpus.settings)
            taken = intake.take(inputs)
        records = intake.current_records()
        if not paths and not records:
            cause = next(iter(taken.failures.values()), "it holds none")
            raise KgbuildError(f"no paper of {output} could be analysed, so its files stay as they were: {cause}")
        none_was_read = bool(paths) and not taken.inputs.keys() - taken.failures.keys()
        with without_garbage_collection():
            return corpus.write(corpus.readings(records), taken, report_only=none_was_read and not taken.some_left)
