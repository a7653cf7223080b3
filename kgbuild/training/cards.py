"""A model folder's description: model.json for the program, README.md for people."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kgbuild.inference.folder import DESCRIPTION, FORMAT, ModelFolder
from kgbuild.resources import VERSION

Scores = dict[str, dict[str, float]]

_PURPOSE = {
    "tagger": "Finds method, dataset, task and metric names in sentences and table cells. Six dilated convolutions, "
    "distilled from the encoder fine-tuned with one head per labelled set.",
    "usage": "A convolutional network gives each mention a role (used, introduced, mentioned). Boosted trees then "
    "decide, over all of a name's mentions in a paper, whether it is a method or a dataset and what role it has. "
    "`memory.json` counts, by digest, how the training papers labelled each name.",
    "comparisons": "A convolutional network scores each sentence that holds two methods. Boosted trees combine that "
    "with table structure to decide whether the paper compares the two.",
}
_DATA = {
    "paper-labels": ("Whole-paper labels, training split", "a language model (model-labelled)", "none stated"),
    "tei": ("Unlabelled papers as GROBID TEI", "the teacher model", "each paper's own; no text is shipped"),
    "scier": ("SciER, training split", "Zhang et al. 2024", "GPL-3.0"),
    "gsap-ner": ("GSAP-NER", "Otto et al. 2023", "none stated"),
    "scirex": ("SciREX, training split", "Jain et al. 2020", "Apache-2.0"),
    "scinlp": ("SciNLP, training split", "the SciNLP authors, 2025", "none stated"),
    "tdmsci": ("TDMSci, training split", "Hou et al. 2021", "Apache-2.0"),
    "scierc": ("SciERC, training split", "Luan et al. 2018", "none stated"),
    "usage-faerber": ("Usage labels, less the authors' test split", "Färber, Albers and Schüber 2021", "none stated"),
}
_DATA_OF = {
    "tagger": ("paper-labels", "scier", "gsap-ner", "scirex", "scinlp", "tdmsci", "tei"),
    "usage": ("paper-labels", "usage-faerber", "scirex"),
    "comparisons": ("paper-labels", "scier", "scinlp", "scierc"),
}
_ENCODER_LICENCES = {"sentence-transformers/all-MiniLM-L6-v2": "Apache-2.0"}


def describe(folder: Path, stage: str, settings: Mapping[str, Any]) -> ModelFolder:
    description = {"format": FORMAT, "stage": stage, "trained_with": f"kgbuild {VERSION}", "settings": settings}
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n", encoding="utf-8")
    return ModelFolder(folder, stage)


def write_card(folder: ModelFolder, encoder: str, command: str, scores: Scores) -> None:
    licence = _ENCODER_LICENCES.get(encoder, "see its own card")
    lines = [
        f"# The {folder.stage} model",
        "",
        _PURPOSE[folder.stage],
        "",
        f"Version `{folder.version}`. For English papers on machine learning. Made by:",
        "",
        f"    {command}",
        "",
        "## Data",
        "",
        f"The vocabulary and the initial word vectors come from `{encoder}` (licence: {licence}).",
        "Papers listed in `paper-labels/excluded.tsv`, and their copies in other sets, are left out of training.",
        "",
        "| Data | Labelled by | Licence |",
        "| --- | --- | --- |",
        *(f"| {' | '.join(_DATA[name])} |" for name in _DATA_OF[folder.stage]),
        "",
        "## Scores",
        "",
        "Measured by the command above, with the exported files.",
        "",
        "| Measure | Precision | Recall | F1 |",
        "| --- | --- | --- | --- |",
        *(f"| {name} | {s['precision']:.3f} | {s['recall']:.3f} | {s['f1']:.3f} |" for name, s in scores.items()),
    ]
    (folder.path / "README.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
