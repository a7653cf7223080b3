"""The recipe of the default models, on tiny made-up data."""

import hashlib

import pytest
from builders import EXAMPLES
from training_data import OWN_METHODS, labels, write_rows

import kgbuild
from kgbuild.pipeline.models import STAGES
from kgbuild.training.corpus import Corpus
from kgbuild.training.public_sets import documents
from kgbuild.training.scoring import Counts, score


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


def test_more_labels_join_the_training_papers_unless_they_are_excluded(data, tmp_path):
    sentence = "We train DeepMoth using Adam with a learning rate of 0.001."
    mentions = [[hashlib.sha256(sentence.encode()).hexdigest()[:8], 24, 28, "used"], ["00000000", 0, 4, "used"]]
    rows = [labels("p6", "MothNet"), labels("p5", "MothFormer"), {"paper": "p7", "mentions": mentions}]
    write_rows(tmp_path / "more.jsonl", rows)
    corpus = Corpus(data, [tmp_path / "more.jsonl"])
    assert [paper.id for paper in corpus.training_papers()] == ["p0", "p1", "p2", "p3", "p4", "p6"]
    assert [(passage.text, roles) for passage, roles in corpus.labelled_sentences()] == [(sentence, {(24, 28): "used"})]


@pytest.mark.parametrize(
    "row",
    [
        {"paper": "p6", "methods": [{"names": ["A"], "role": "usd"}], "datasets": [], "compared": []},
        {"paper": "p6", "methods": [{"names": "A", "role": "used"}], "datasets": [], "compared": []},
        {"paper": "p6", "mentions": [["00000000", 0, 4]]},
        {"paper": "p6", "statements": [["00000000", [[[0, 4]]], [[0, 1, 1]]]]},
        {"methods": []},
        ["p6"],
    ],
)
def test_a_malformed_label_is_named(data, tmp_path, row):
    write_rows(tmp_path / "more.jsonl", [labels("p7", "DeepMoth"), row])
    with pytest.raises(kgbuild.KgbuildError, match=r"more\.jsonl, entry 2"):
        Corpus(data, [tmp_path / "more.jsonl"]).training_papers()


def test_the_interval_narrows_with_more_papers():
    papers = [Counts(9, 10, 9, 10), Counts(5, 10, 5, 10)]
    few, many = score(papers * 2), score(papers * 50)
    assert few.f1 == many.f1 == 0.7
    assert few.low < many.low < 0.7 < many.high < few.high


def test_trained_models_serve_a_run(data, encoder, tmp_path):
    models = tmp_path / "models"
    sentence = "We train DeepMoth using Adam with a learning rate of 0.001."
    statement = [hashlib.sha256(sentence.encode()).hexdigest()[:8], [[[9, 17]], [[24, 28]]], [[0, 1, 0.5]]]
    write_rows(tmp_path / "more.jsonl", [{"paper": "p7", "own": "DeepMoth", "statements": [statement]}])
    kgbuild.train(data, models, labels=tmp_path / "more.jsonl", encoder=encoder, effort=3)
    assert (models / "extensions" / "reader.onnx").is_file()
    for stage in STAGES:
        card = (models / stage / "README.md").read_text()
        assert "kgbuild train DATA" in card
        assert str(tmp_path) not in card
    kgbuild.run(EXAMPLES / "deepmoth.tei.xml", tmp_path / "out", model=models)
    used = kgbuild.query(tmp_path / "out", "used-by-paper", {"paper": "deepmoth"})
    names = {row["used"] for row in used.rows}
    assert {"WingSIFT", "HawkBoost"} <= names
    assert "DeepMoth" not in names
