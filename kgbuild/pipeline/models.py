"""Which model serves each stage."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.inference.folder import DESCRIPTION, ModelFolder
from kgbuild.resources import shipped

STAGES = ("tagger", "names", "roles", "usage", "cantor", "comparisons", "extensions")
DEFAULT = "default"
_PUBLISHED = {"usage": "majority", "comparisons": "cantor"}  # the names of stages that need no files of their own


@dataclass(frozen=True)
class Models:
    folders: Mapping[str, ModelFolder]  # without the stages that work as published

    @property
    def versions(self) -> dict[str, str]:
        return {stage: self.folders[stage].version if stage in self.folders else _PUBLISHED[stage] for stage in STAGES}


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
        elif (source == _PUBLISHED.get(stage)) or (not stage and source == _PUBLISHED["usage"]):
            chosen[stage or "usage"] = source
        else:
            chosen |= _in_folder(choice, stage, Path(source).expanduser().resolve())
    return chosen


def _in_folder(choice: str, stage: str, folder: Path) -> dict[str, str]:
    if not folder.is_dir():
        published = " or ".join(map("=".join, _PUBLISHED.items()))
        raise UsageError(f"--model {choice}: neither a folder, nor '{DEFAULT}', nor {published}")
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
        if source == _PUBLISHED.get(stage):
            continue
        if source != DEFAULT and not Path(source).is_dir():
            raise KgbuildError(f"the {stage} model {source} is missing; give --model another folder, or '{DEFAULT}'")
        path = shipped("models") / stage if source == DEFAULT else Path(source)
        folders[stage] = ModelFolder(path, stage, chosen.get("device", "cpu"))
    return Models(folders)
