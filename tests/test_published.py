"""The published method: trained on tiny made-up data, then used in a run."""

import logging
import random
import shutil

import pyshacl
import pytest
import rdflib
from builders import ROOT, tei

import kgbuild
from kgbuild.usage.published import CLASSIFIERS


def body(*sentences):
    return f"<div><head>Experiments</head><p>{' '.join(sentences)}</p></div>"


@pytest.mark.parametrize(
    ("classifier", "context"), [(name, at % 2 == 1) for at, name in enumerate(CLASSIFIERS)] + [(CLASSIFIERS[0], True)]
)
def test_each_classifier_learns_and_serves_a_run(data, encoder, tmp_path, classifier, context):
    models = tmp_path / "models"
    kgbuild.train_classifier(data, models, classifier, context=context, encoder=encoder, effort=40)
    assert "| 1.000 | 1.000 | 1.000 " in (models / "roles" / "README.md").read_text()
    for opening, role in (("We compare", "used"), ("They proposed", "mentioned")):
        sentences = ["Moths fly."] * context + [f"{opening} R-CNN with C3D on MNIST."]
        (tmp_path / "paper.xml").write_bytes(tei(body(*sentences)))
        entities = kgbuild.annotate(tmp_path / "paper.xml", model=[models, "usage=majority"])["entities"]
        assert {one["name"]: one["role"] for one in entities} == dict.fromkeys(["C3D", "MNIST", "R-CNN"], role)


@pytest.fixture
def laboratory(tmp_path):
    """Papers of a field that the default models do not know."""
    draw = random.Random(0)
    folder = tmp_path / "laboratory"
    folder.mkdir()
    for number in range(12):
        sentences = []
        for _ in range(12):
            sentences += [
                f"We stained the cells with {draw.choice(['DAPI', 'FITC', 'TRITC', 'CFSE'])} for ten minutes.",
                f"The {draw.choice(['moth', 'trap', 'wing', 'image', 'species'])} was then left in the dark.",
            ]
        (folder / f"{number}.tei.xml").write_bytes(tei(body(*sentences), title=f"Stains {number}"))
    (folder / "broken.tei.xml").write_text("<TEI>")
    (tmp_path / "seeds.txt").write_bytes("\ufeffDAPI\r\n\r\nFITC\r\n".encode())
    return folder


def test_two_seeds_give_a_graph_of_a_new_type(laboratory, encoder, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "kgbuild"):
        kgbuild.train_from_seeds(laboratory, tmp_path / "models", {"Stain": tmp_path / "seeds.txt"}, encoder=encoder)
    assert "stain, round 1: 2 seeds" in caplog.text
    assert "stain, round 2" in caplog.text
    assert "broken.tei.xml" in caplog.text
    sentences = ["We stained the cells with GFP for ten minutes.", "The glass was then left in the dark."]
    (tmp_path / "new.xml").write_bytes(tei(body(*sentences)))
    result = kgbuild.run(tmp_path / "new.xml", tmp_path / "out", model=tmp_path / "models")
    found = kgbuild.query(
        tmp_path / "out", "SELECT * { ?p :used_entities [ :entityType ?type ; skos:prefLabel ?name ] }"
    )
    assert [(row["type"], row["name"]) for row in found.rows] == [("stain", "GFP")]
    shapes = rdflib.Graph().parse(ROOT / "ontology" / "shapes.ttl")
    assert pyshacl.validate(result.graph(evidence=True), shacl_graph=shapes)[0]


def test_seeds_that_never_occur_are_refused(laboratory, encoder, tmp_path):
    (tmp_path / "seeds.txt").write_text("aspirin\n")
    with pytest.raises(kgbuild.KgbuildError, match="none of the drug seeds occurs"):
        kgbuild.train_from_seeds(laboratory, tmp_path / "models", {"drug": tmp_path / "seeds.txt"}, encoder=encoder)


def test_evaluate_gives_every_table_with_intervals_and_published_figures(data, encoder):
    rows = kgbuild.evaluate(data, encoder=encoder).rows
    assert all(row["f1_low"] <= row["f1"] <= row["f1_high"] for row in rows)
    found = {(row["table"], row["type"], row["system"]): (row["f1"], row["published_f1"]) for row in rows}
    assert len(found) == 2 * 2 * 2 + 2 * 2 * 10 + 10
    assert found["usage, authors' split", "method", "always used"] == (0.667, None)
    assert found["usage, split by paper", "dataset", "tfidf-forest"] == (1.0, None)
    assert found["usage, trained on methods", "dataset", "tfidf-forest with context"] == (1.0, 0.68)
    assert found["names, SciREX dev, partial", "method", "TSE-NER"][1] == 0.33


def test_seeds_match_across_punctuation_but_keep_their_capitals(encoder):
    from kgbuild.training.published.terms import term_finder

    finder = term_finder(["CRISPR/Cas9", "2,4-dinitrophenol", "SUN", "svm"])
    text = "In the sun, CRISPR/Cas9 and 2,4-dinitrophenol beat an SVM on SUN."
    assert [text[start:end] for start, end, _ in finder.find(text)] == [
        "CRISPR/Cas9",
        "2,4-dinitrophenol",
        "SVM",
        "SUN",
    ]


def test_a_model_of_another_design_is_never_replaced(data, encoder, tmp_path):
    shutil.copytree(ROOT / "models" / "roles", tmp_path / "models" / "roles")
    with pytest.raises(kgbuild.KgbuildError, match="a model of another design"):
        kgbuild.train_classifier(data, tmp_path / "models", CLASSIFIERS[0], encoder=encoder)
