"""Which model serves each stage."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.inference.folder import DESCRIPTION, ModelFolder
from kgbuild.resources import shipped

STAGES = ("tagger", "names", "roles", "usage", "comparisons", "extensions")
DEFAULT = "default"
MAJORITY = "majority"  # a usage stage that needs no files


@dataclass(frozen=True)
class Models:
    folders: Mapping[str, ModelFolder]  # without "usage" where the majority votes

    @property
    def versions(self) -> dict[str, str]:
        return {stage: self.folders[stage].version if stage in self.folders else MAJORITY for stage in STAGES}


def chosen_models(choices: Iterable[str]) -> dict[str, str]:
    """From `[STAGE=]NAME_OR_DIR` to a folder or a name for each stage that the choices cover."""
    chosen: dict[str, str] = {}
    for choice in choices:
        stage, separator, source = choice.partition("=")
        if not separator or Path(choice).is_dir():
            stage, source = "", choice
        elif stage not in STAGES:
            raise UsageError(f"--model {choice}: no such stage; the stages are {', '.join(STAGES)}")
        stages = [stage] if stage else STAGES
        if source == DEFAULT:
            chosen |= dict.fromkeys(stages, DEFAULT)
        elif source == MAJORITY and "usage" in stages:
            chosen["usage"] = MAJORITY
        else:
            chosen |= _in_folder(choice, stage, Path(source).expanduser().resolve())
    return chosen


def _in_folder(choice: str, stage: str, folder: Path) -> dict[str, str]:
    if not folder.is_dir():
        raise UsageError(f"--model {choice}: neither a folder, nor '{DEFAULT}', nor '{MAJORITY}' for the usage stage")
    if (folder / DESCRIPTION).exists():
        if not stage:
            raise UsageError(f"--model {choice}: this is one stage's folder, so write --model STAGE={choice}")
        return {stage: str(folder)}
    found = {one: str(folder / one) for one in ([stage] if stage else STAGES) if (folder / one).is_dir()}
    if not found:
        raise UsageError(f"--model {choice}: the folder holds no {stage or 'trained'} model")
    return found


def open_models(chosen: Mapping[str, str], stages: Iterable[str] = STAGES) -> Models:
    folders = {}
    for stage in stages:
        source = chosen.get(stage, DEFAULT)
        if source == MAJORITY:
            continue
        if source != DEFAULT and not Path(source).is_dir():
            raise KgbuildError(f"the {stage} model {source} is missing; give --model another folder, or '{DEFAULT}'")
        folders[stage] = ModelFolder(shipped("models") / stage if source == DEFAULT else Path(source), stage)
    return Models(folders)
