"""Which model serves each stage."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.inference.folder import DESCRIPTION, ModelFolder
from kgbuild.resources import shipped

STAGES = ("tagger", "usage", "comparisons")
DEFAULT = "default"


def chosen_models(choices: Iterable[str]) -> dict[str, str]:
    """From `[STAGE=]NAME_OR_DIR` to a folder or DEFAULT for each stage that the choices name."""
    chosen = {}
    for choice in choices:
        stage, separator, source = choice.partition("=")
        if not separator or Path(choice).is_dir():
            stage, source = "", choice
        elif stage not in STAGES:
            raise UsageError(f"--model {choice}: no such stage; the stages are {', '.join(STAGES)}")
        folder = Path(source).expanduser().resolve()
        if source != DEFAULT and not folder.is_dir():
            raise UsageError(f"--model {choice}: '{source}' is neither a folder nor '{DEFAULT}'")
        if source != DEFAULT and not stage and (folder / DESCRIPTION).exists():
            raise UsageError(f"--model {choice}: this is one stage's folder, so write --model STAGE={choice}")
        for one in [stage] if stage else STAGES:
            chosen[one] = (
                DEFAULT if source == DEFAULT else str(folder if (folder / DESCRIPTION).exists() else folder / one)
            )
    return chosen


def open_models(chosen: Mapping[str, str]) -> dict[str, ModelFolder]:
    folders = {}
    for stage in STAGES:
        source = chosen.get(stage, DEFAULT)
        if source != DEFAULT and not Path(source).is_dir():
            raise KgbuildError(f"the {stage} model {source} is missing; give --model another folder, or '{DEFAULT}'")
        folders[stage] = ModelFolder(shipped("models") / stage if source == DEFAULT else Path(source), stage)
    return folders
