"""A tiny made-up data folder and a tiny untrained encoder."""

import gzip
import json
import re

import pytest
from builders import EXAMPLES, tei

TOKENS = ["We", "compare", "R", "-", "CNN", "with", "C", "3", "D", "on", "MNIST", "."]
OWN_METHODS = ["MothNet", "DeepMoth", "MothFormer"]


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


def labels(paper, own):
    used = {"WingSIFT", "HawkBoost", "Adam", *OWN_METHODS} - {own}
    methods = {own: "introduced", "AlexNet": "mentioned", "BERT": "mentioned", "dropout": "either"}
    return {
        "paper": paper,
        "methods": [
            {"names": [n], "role": role} for n, role in (methods | dict.fromkeys(sorted(used), "used")).items()
        ],
        "datasets": [{"names": ["LightTrap-20K"], "role": "used"}],
        "tasks": [{"names": ["moth classification", "species classification"]}],
        "metrics": [{"names": ["accuracy"]}],
        "extends": [["DeepMoth", "MothNet"], ["MothFormer", "DeepMoth"]],
        "compared": [[*OWN_METHODS, "WingSIFT"]],
    }


def write_usage_set(public):
    """Twelve papers, in each of which a sentence with "We" is a use and one with "They" is not."""
    words = [*TOKENS, "They", "proposed", *TOKENS[2:]]
    spans = [[2, 5, "Method"], [10, 11, "Material"], [14, 17, "Method"], [22, 23, "Material"]]
    papers = [{"doc_id": f"x{n}", "words": words, "sentences": [[0, 12], [12, 24]], "ner": spans} for n in range(12)]
    for split in ("train", "dev"):
        write_rows(public / f"scirex/{split}.jsonl.gz", papers)
    for kind, (start, end) in (("method", (2, 5)), ("dataset", (10, 11))):
        rows = [
            {
                "doc_id": paper["doc_id"],
                "used": "0" if shift else "1",
                "scirex_sentence": [shift, shift + 12],
                "scirex_mention": [start + shift, end + shift],
                "pre_sentence": "Moths fly .",
                "post_sentence": None,
                "section_name": "Setup",
                "authors_split": "test" if number < 3 else "train",
            }
            for number, paper in enumerate(papers)
            for shift in (0, 12)
        ]
        write_rows(public / f"usage-faerber/{kind}.jsonl.gz", rows)
    (public / "usage-faerber/seed_method_names.txt").write_text("WingSIFT\nHawkBoost\n")
    (public / "usage-faerber/seed_dataset_names.txt").write_text("LightTrap-20K\n")


def write_data(folder):
    papers = folder / "papers" / "tei"
    papers.mkdir(parents=True)
    rows = []
    for number, own in enumerate(OWN_METHODS * 3):
        (papers / f"p{number}.tei.xml").write_bytes((EXAMPLES / f"{own.lower()}.tei.xml").read_bytes())
        rows.append(labels(f"p{number}", own))
    (papers / "2001.00001v2.tei.xml").write_bytes(tei(title="Held Out"))
    write_rows(folder / "paper-labels/train.jsonl", [*rows[:5], labels("2001.00001v2", "HeldNet")])
    write_rows(folder / "paper-labels/dev.jsonl", rows[5:6])
    (folder / "paper-labels/excluded.tsv").write_text("paper\tmeasured_in\np5\tdev\n2001.00001v1\ttest\n")

    public = folder / "labelled"
    spans = [[2, 4, "Method"], [6, 8, "Method"], [10, 10, "Dataset"]]
    related = {"sentences": [TOKENS], "ner": [spans], "relations": [[[2, 4, 6, 8, "Compare-With"]]]}
    for file in ("scier/train_derived", "scier/dev", "scier/test", "scinlp/train", "scierc/train"):
        write_rows(public / f"{file}.jsonl.gz", [related | {"doc_id": "kept"}, related | {"doc_id": "copy"}])
    write_usage_set(public)
    write_rows(public / "tdmsci/train.jsonl.gz", [{"tokens": ["BLEU", "rose"], "tags": ["B-METRIC", "O"]}])
    write_rows(public / "tdmsci/test.jsonl.gz", [])
    write_rows(public / "gsap-ner/fold0.jsonl.gz", [{"doc_id": "g", "text": "BERT", "flat_base": [[0, 4, "MLModel"]]}])
    (public / "overlaps.tsv").write_text(
        "set_a\tsplit_a\tdoc_a\tset_b\tsplit_b\tdoc_b\nscier\ttrain\tcopy\tpapers/tei\tall\t2001.00001v2\n"
    )
    return folder


def write_encoder(folder):
    for package in ("torch", "sklearn", "skl2onnx", "lightgbm", "sklearn_crfsuite"):
        pytest.importorskip(package, reason="training needs the train extra")
    transformers = pytest.importorskip("transformers", reason="training needs the train extra")
    words = {word for file in EXAMPLES.iterdir() for word in re.findall(r"\w+|\S", file.read_text().lower())}
    folder.mkdir()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words | {"they"})]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    config = transformers.BertConfig(
        vocab_size=len(vocabulary), hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32
    )
    transformers.set_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
