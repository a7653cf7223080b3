import pytest

from kgbuild.names import name_key
from kgbuild.ner.abbreviations import definitions
from kgbuild.ner.occurrences import NameFinder
from kgbuild.paper import Citation, Form, Part, Passage


@pytest.mark.parametrize(
    "spellings",
    [
        ("SVM", "SVMs", "SVM model"),
        ("SteinGAN", "SteinGan", "Stein-GAN", "Stein- GAN"),
        ("CIFAR-10", "Cifar10", "CIFAR 10 dataset"),
        ("Cityscapes", "CITYSCAPES"),
        ("ﬁne net", "Fine Net"),
    ],
)
def test_spellings_of_one_name(spellings):
    assert len(set(map(name_key, spellings))) == 1


@pytest.mark.parametrize(
    "names",
    [
        ("k-means", "k-means++"),
        ("TD", "TD(λ)", "TD(0)"),
        ("R-CNN", "R*CNN", "Fast R-CNN", "Faster R-CNN"),
        ("CIFAR-10", "CIFAR-100"),
        ("SQuAD 1.1", "SQuAD 11"),
        ("DART", "DARTS"),
        ("YOLOv5", "YOLOv5s"),
        ("Llama-3-8B", "Llama-3.8B"),
    ],
)
def test_different_names(names):
    assert len(set(map(name_key, names))) == len(names)


@pytest.mark.parametrize(
    ("sentence", "defined"),
    [
        ("We train a support vector machine (SVM).", [("SVM", "support vector machine")]),
        ("We use SVMs (support vector machines) here.", [("SVMs", "support vector machines")]),
        ("We fit a mixture model (MM).", [("MM", "mixture model")]),
        ("A deep long short-term memory (LSTM, 1997) reads it.", [("LSTM", "long short-term memory")]),
        ("We extend residual networks (ResNets).", [("ResNets", "residual networks")]),
        ("Given a bag of words (BoW), go on.", [("BoW", "bag of words")]),
        ("It is invariant (II) and sparse (3), as in case b (b).", []),
        ("We tried deep (wide) nets (DN).", []),
        ("Results are good on the large corpus (BLEU).", []),
    ],
)
def test_abbreviations(sentence, defined):
    assert list(definitions(Passage(sentence, Form.SENTENCE, Part.APPROACH, ""))) == defined


def test_a_citation_defines_nothing():
    text = "As in maximum capacity (McC, 2006)."
    assert list(definitions(Passage(text, Form.SENTENCE, Part.APPROACH, "")))
    assert not list(definitions(Passage(text, Form.SENTENCE, Part.APPROACH, "", (Citation(23, 34),))))


@pytest.mark.parametrize(
    ("names", "text", "found"),
    [
        (["R-CNN", "Fast R-CNN"], "Fast RCNN beats R-CNNs.", ["Fast RCNN", "R-CNNs"]),
        (["PAST"], "In the past, PAST won.", ["PAST"]),
        (["dropout"], "Dropout helps; dropouts too.", ["Dropout", "dropouts"]),
        (["k-means"], "k-means++ is not k-means.", ["k-means"]),
        (["TD(λ)"], "TD(λ) and TD(0)", ["TD(λ)"]),
        (["Adam", "BiLSTM"], "Adam's (Bi)LSTM", ["Adam"]),
        (["BERT"], "RoBERTa, ALBERT, BERT-based", ["BERT"]),
    ],
)
def test_occurrences(names, text, found):
    assert [text[start:end] for start, end, _ in NameFinder(names).find(text)] == found
