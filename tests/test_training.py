"""The whole training recipe, on a tiny made-up data folder with a tiny untrained encoder."""

import gzip
import json
import re

import pytest
from builders import EXAMPLES, tei

import kgbuild
from kgbuild.training.corpus import Corpus
from kgbuild.training.public_sets import documents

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
        "compared": [[*OWN_METHODS, "WingSIFT"]],
    }


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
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
    for file in ("scier/train_derived", "scier/dev", "scinlp/train", "scierc/train"):
        write_rows(public / f"{file}.jsonl.gz", [related | {"doc_id": "kept"}, related | {"doc_id": "copy"}])
    whole = {"doc_id": "x", "words": TOKENS, "sentences": [[0, 12]], "ner": [[2, 5, "Method"]]}
    usage = {"doc_id": "x", "used": "1", "scirex_sentence": [0, 12], "scirex_mention": [2, 5], "section_name": "Setup"}
    for split in ("train", "dev"):
        write_rows(public / f"scirex/{split}.jsonl.gz", [whole])
    for kind in ("method", "dataset"):
        write_rows(public / f"usage-faerber/{kind}.jsonl.gz", [usage | {"authors_split": s} for s in ("train", "test")])
    write_rows(public / "tdmsci/train.jsonl.gz", [{"tokens": ["BLEU", "rose"], "tags": ["B-METRIC", "O"]}])
    write_rows(public / "tdmsci/test.jsonl.gz", [])
    write_rows(public / "gsap-ner/fold0.jsonl.gz", [{"doc_id": "g", "text": "BERT", "flat_base": [[0, 4, "MLModel"]]}])
    (public / "overlaps.tsv").write_text(
        "set_a\tsplit_a\tdoc_a\tset_b\tsplit_b\tdoc_b\nscier\ttrain\tcopy\tpapers/tei\tall\t2001.00001v2\n"
    )
    return folder


@pytest.fixture
def encoder(tmp_path):
    for package in ("torch", "sklearn", "skl2onnx"):
        pytest.importorskip(package, reason="training needs the train extra")
    transformers = pytest.importorskip("transformers", reason="training needs the train extra")
    words = {word for file in EXAMPLES.iterdir() for word in re.findall(r"\w+|\S", file.read_text().lower())}
    folder = tmp_path / "tiny-encoder"
    folder.mkdir()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    config = transformers.BertConfig(
        vocab_size=len(vocabulary), hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32
    )
    transformers.set_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def test_excluded_papers_enter_no_training_in_any_version(data):
    corpus = Corpus(data)
    assert [paper.id for paper in corpus.training_papers()] == ["p0", "p1", "p2", "p3", "p4"]
    titles = [paper.header.title.partition(":")[0] for paper in corpus.unlabelled_papers()]
    assert titles == OWN_METHODS  # p6 to p8
    assert len(list(documents(corpus, "scier"))) == 1
    assert len(list(documents(corpus, "scinlp"))) == 2


def test_tokenised_sets_read_like_papers_again(data):
    ((sentence,),) = documents(Corpus(data), "scier")
    assert sentence.text == "We compare R-CNN with C3D on MNIST."
    assert [sentence.text[span.start : span.end] for span in sentence.compared[0]] == ["R-CNN", "C3D"]


def test_a_missing_part_of_the_data_is_named(data):
    (data / "paper-labels/excluded.tsv").unlink()
    with pytest.raises(kgbuild.KgbuildError, match=r"excluded\.tsv is missing"):
        Corpus(data).training_papers()


def test_trained_models_serve_a_run(data, encoder, tmp_path):
    models = tmp_path / "models"
    kgbuild.train(data, models, encoder=encoder, effort=3)
    for stage in ("tagger", "usage", "comparisons"):
        card = (models / stage / "README.md").read_text()
        assert "kgbuild train DATA" in card
        assert str(tmp_path) not in card
    kgbuild.run(EXAMPLES / "deepmoth.tei.xml", tmp_path / "out", model=models)
    used = kgbuild.query(tmp_path / "out", "used-by-paper", {"paper": "deepmoth"})
    names = {row["used"] for row in used.rows}
    assert {"WingSIFT", "HawkBoost"} <= names
    assert "DeepMoth" not in names
