"""A model folder's description: model.json for the program, README.md for people."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError
from kgbuild.inference.folder import DESCRIPTION, FORMAT, ModelFolder
from kgbuild.resources import VERSION
from kgbuild.training.scoring import Score

Scores = dict[str, Score]

_PURPOSE = {
    "tagger": "Scores each word piece of sentences and table cells as part of a method, dataset, task or metric. Six "
    "dilated convolutions, distilled from a teacher: the encoder, fine-tuned with one head per labelled set.",
    "names": "Boosted trees decide, over all of a candidate's mentions in a paper, whether it is a method, a dataset, "
    "or a task or metric of the paper's own experiments. The memory files count, by digest, how the training papers "
    "labelled each name.",
    "roles": "Says whether the marked mention in a sentence is used, introduced or only mentioned. Four dilated "
    "convolutions, distilled from a teacher: the encoder, fine-tuned on labelled mentions.",
    "usage": "Boosted trees decide, over all of a name's mentions in a paper, whether the paper used it, introduced it "
    "or only mentioned it.",
    "cantor": "CANTOR (Zha et al. 2019) says from running text alone whether two names are compared. It learns from "
    "weak labels: abbreviations that share a row or column of a table. It holds vectors for the commonest words.",
    "comparisons": "A convolutional network scores each sentence that holds two methods. Boosted trees combine that "
    "with CANTOR's answer and table structure to decide whether the paper compares the two.",
    "extensions": "A convolutional network scores each sentence that may say that one method is built on another. "
    "Where sentences were labelled, the tagger's teacher, fine-tuned on them, reads the most promising again. Boosted "
    "trees combine both with the two names and their roles.",
}
_DATA = {
    "paper-labels": ("Whole-paper labels, training split", "a language model (model-labelled)", "none stated"),
    "more-labels": ("The files given as `--labels`", "kgbuild's own are model-labelled", "kgbuild's own: Apache-2.0"),
    "tei": ("Unlabelled papers as GROBID TEI", "the teacher model", "each paper's own; no text is shipped"),
    "tables": (
        "Unlabelled papers",
        "their own tables and signal words",
        "each paper's own; only single words are shipped",
    ),
    "scier": ("SciER, training split", "Zhang et al. 2024", "GPL-3.0"),
    "gsap-ner": ("GSAP-NER", "Otto et al. 2023", "none stated"),
    "scirex": ("SciREX, training split", "Jain et al. 2020", "Apache-2.0"),
    "scinlp": ("SciNLP, training split", "the SciNLP authors, 2025", "none stated"),
    "tdmsci": ("TDMSci, training split", "Hou et al. 2021", "Apache-2.0"),
    "scierc": ("SciERC, training split", "Luan et al. 2018", "none stated"),
    "seeds": ("Seed names and unlabelled papers", "the seeds' owner", "their own; the model holds words from both"),
    "usage-faerber": ("Usage labels, less the test rows", "Färber, Albers and Schüber 2021", "none stated"),
}
_DATA_OF = {
    "tagger": ("paper-labels", "more-labels", "scier", "gsap-ner", "scirex", "scinlp", "tdmsci", "tei"),
    "names": ("paper-labels", "more-labels"),
    "roles": ("more-labels", "usage-faerber", "scirex", "tei"),
    "usage": ("paper-labels", "more-labels"),
    "cantor": ("tables",),
    "comparisons": ("paper-labels", "more-labels", "scier", "scinlp", "scierc"),
    "extensions": ("paper-labels", "more-labels", "scier", "gsap-ner", "scirex", "scinlp", "tdmsci"),  # by the teacher
}
_EXCLUSION = "Papers listed in `paper-labels/excluded.tsv`, and their copies in other sets, are left out of training."
_ENCODER_LICENCES = {"sentence-transformers/all-MiniLM-L6-v2": "Apache-2.0"}


def describe(folder: Path, stage: str, settings: Mapping[str, Any]) -> ModelFolder:
    description = {"format": FORMAT, "stage": stage, "trained_with": f"kgbuild {VERSION}", "settings": settings}
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n", encoding="utf-8")
    return ModelFolder(folder, stage)


def check_replaceable(output: Path, stage: str, architecture: str | None) -> None:
    """Training may replace only a model of the same design."""
    target = output / stage
    is_model = (target / DESCRIPTION).exists()
    if target.exists() and not (is_model and ModelFolder(target, stage).architecture == architecture):
        what = "a model of another design" if is_model else "something that is no model"
        raise KgbuildError(f"{target} holds {what}, which would be lost; choose another output folder")


def install(folder: ModelFolder, output: Path) -> None:
    """Put a finished stage into a set of models, in place of the one there."""
    target = output / folder.stage
    if folder.path.resolve() == target.resolve():
        return
    check_replaceable(output, folder.stage, folder.architecture)
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(folder.path, target, copy_function=shutil.copyfile)


@dataclass(frozen=True)
class Card:
    """What the cards of one training have in common. They are made to be shared, so they hold no path."""

    encoder: str
    options: str
    excludes: bool = True  # the data is a training folder, not just papers

    @property
    def shown_encoder(self) -> str:
        return Path(self.encoder).name if Path(self.encoder).is_dir() else self.encoder

    def write(
        self,
        folder: ModelFolder,
        scores: Scores,
        purpose: str = "",
        data: Sequence[str] = (),
        own_scores: Sequence[str] = (),
    ) -> None:
        licence = _ENCODER_LICENCES.get(self.encoder, "see its own card")
        options = f"--encoder {self.shown_encoder} {self.options}" if self.encoder else self.options
        lines = [
            f"# The {folder.stage} model",
            "",
            purpose or _PURPOSE[folder.stage] + " For English papers on machine learning.",
            "",
            f"Version `{folder.version}`. Made by:",
            "",
            f"    kgbuild train DATA -o MODELS {options}",
            "",
            "## Data",
            "",
            *([] if folder.stage == "cantor" else [f"The encoder is `{self.shown_encoder}` (licence: {licence})."]),
            *([_EXCLUSION] if self.excludes else []),
            "",
            "| Data | Labelled by | Licence |",
            "| --- | --- | --- |",
            *(f"| {' | '.join(_DATA[name])} |" for name in data or _DATA_OF[folder.stage]),
        ]
        if own_scores:
            lines += ["", "## Scores", "", *own_scores]
        if scores:
            lines += ["", "## Scores", "", "F1 has its 95% interval, from a bootstrap over papers.", ""]
            lines += ["| Measure | Precision | Recall | F1 |", "| --- | --- | --- | --- |"]
            lines += [f"| {name} | {one.precision:.3f} | {one.recall:.3f} | {one} |" for name, one in scores.items()]
        (folder.path / "README.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
