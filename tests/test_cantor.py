"""CANTOR: its weak labels, instances and network, and its training on made-up papers."""

import random

import numpy as np
import pytest
from builders import EXAMPLES, paper, tei
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild.cantor.instances import FARTHEST, LONGEST, WINDOW, Text, instances, network_inputs, spelled
from kgbuild.cantor.words import tokens, word_of
from kgbuild.training.cantor.weak_labels import TYPES, signalled_types, table_pairs


def table(*rows):
    def cell(text):
        return f'<cell cols="{text[1]}">{text[0]}</cell>' if isinstance(text, tuple) else f"<cell>{text}</cell>"

    cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    return f'<figure type="table"><table>{cells}</table></figure>'


def pairs_in(body):
    return {" ".join(word[1:] for word in pair) for pair in table_pairs(paper(body))}


def test_candidates_are_found_by_their_pattern():
    words = map(word_of, tokens("We fit R-CNN, word2vec, GANs and a CNN-based ResNet-50 in Table II of 2019."))
    assert [word for word in words if word[0] == "#"] == ["#rcnn", "#word2vec", "#gan", "#cnn", "#resnet50"]
    signalled = signalled_types(["#svm", "model", "#coco", "datasets", "#map", "and"])
    assert [(word, TYPES[kind]) for word, kind in signalled] == [("#svm", "algorithm"), ("#coco", "dataset")]


def test_dirty_cells_give_the_pairs_of_their_rows_and_columns():
    body = table(
        ["", ("MNIST", 2)],
        ["Method", "NLL", "FID"],
        ["CRBM [34] 0.68 1.13", "1.0", "2.0"],
        ["SSD + FPN (McDonald et al., 2017)", "1.0", "2.0"],
        ["DBN71.5", "VGG"],
        ["as we have seen the GAN does not do well here", "1.0", "2.0"],
    )
    assert pairs_in(body) == {"fid nll", "crbm ssd", "crbm dbn", "dbn ssd", "dbn vgg"}
    assert pairs_in('<figure type="table"><table>SVM [3] 71.0 70.2 CRF 75.5 74.0</table></figure>') == {"crf svm"}


def text_of(sentences):
    names = np.array([name for sentence in sentences for name in sentence], dtype=np.int64)
    starts = np.cumsum([0, *map(len, sentences)])
    return Text(
        np.arange(len(names)),
        names >= 0,
        names,
        starts,
        np.arange(len(names), dtype=np.float32)[:, None],
        spelled("ABCD"),
    )


@given(st.lists(st.lists(st.integers(-1, 3), min_size=1, max_size=3), max_size=30))
def test_instances_are_the_shortest_spans_within_the_window(sentences):
    text = text_of([*sentences, [-1]])
    names = text.names.tolist()
    expected = [
        [a, b]
        for a in range(len(names))
        for b in range(a + 1, len(names))
        if min(names[a], names[b]) >= 0 and names[a] != names[b] and not {names[a], names[b]} & set(names[a + 1 : b])
        if text.sentence_of(b) - text.sentence_of(a) < WINDOW
    ]
    assert instances(text, 0, len(names)).tolist() == expected


def test_a_long_instance_loses_its_middle_and_keeps_both_candidates():
    text = text_of([[-1] * 50 + [0], [-1] * 300, [2, 1, -1]])
    inputs = network_inputs(text, np.array([[50, 352]]), True)
    words = inputs["vectors"][0, :, 0]
    assert (len(words), words[0], words[-1]) == (LONGEST, 20, 353)
    assert words[(inputs["distances"][0] == FARTHEST).any(1)].tolist() == [50, 352]
    assert inputs["abbreviation_vectors"].ravel().tolist() == [50, 351, 352]


@pytest.fixture
def torch():
    pytest.importorskip("gensim", reason="training needs the train extra")
    return pytest.importorskip("torch", reason="training needs the train extra")


def test_the_attention_block_equals_the_plain_one(torch):
    from kgbuild.training.cantor.network import AttentionBlock

    torch.manual_seed(0)
    block, vectors = AttentionBlock().eval(), torch.randn(1, 9, 100)
    distances = (torch.arange(9)[:, None] - torch.tensor([2, 6]) + FARTHEST)[None]
    found = block(vectors, (torch.arange(9) < 7).float()[None], distances)[0]

    states = torch.cat([block.opening[0], block.tokens(vectors, distances)[0, :7]])
    queries = block.query(states).unflatten(1, (4, -1)).transpose(0, 1)
    attended = torch.nn.functional.scaled_dot_product_attention(queries, states @ block.keys.mT, states @ block.values)
    mixed = block.norms[0](states + block.merge(attended.transpose(0, 1).flatten(1)))
    filters = block.convolution.weight.unflatten(1, (3, -1)).mT
    convolved = torch.nn.functional.conv1d(mixed.T, filters, block.convolution.bias, padding=1).T.relu()
    torch.testing.assert_close(found, block.norms[1](mixed + convolved)[[0, 3, 7]], atol=1e-4, rtol=1e-4)


@pytest.fixture
def field(tmp_path):
    """In each paper two new methods share a column, and the text says that one beats the other."""
    draw = random.Random(0)
    (tmp_path / "field").mkdir()
    for number in range(120):
        a, b, data, tool = ("".join(draw.choices("ABCDEFGHJK", k=5)) for _ in range(4))
        sentences = [
            f"The {a} model outperforms {b} clearly.",
            f"We took the {data} dataset.",
            f"All code is in {tool}.",
        ]
        body = f"<div><p>{' '.join(draw.sample(sentences, 3))}</p></div>" + table([a, "1.0"], [b, "2.0"])
        (tmp_path / "field" / f"{number}.xml").write_bytes(tei(body))
    return tmp_path / "field"


def test_cantor_learns_from_tables_alone_and_serves_a_run(torch, field, tmp_path):
    kgbuild.train_cantor(field, tmp_path / "models", effort=0.5)
    assert "| held-out pairs |" in (tmp_path / "models/cantor/README.md").read_text()
    text = "<p>The ResNet model outperforms DenseNet clearly. We took the MNIST dataset. All code is in LSTM.</p>"
    (tmp_path / "new.xml").write_bytes(tei(f"<div>{text}</div>"))
    found = kgbuild.annotate(tmp_path / "new.xml", model=[tmp_path / "models", "comparisons=cantor"])
    assert "LSTM" in [one["name"] for one in found["entities"]]
    (compared,) = found["comparisons"]
    assert {found["entities"][end]["name"] for end in compared["entities"]} == {"ResNet", "DenseNet"}
    assert compared["evidence"][0]["text"] == "The ResNet model outperforms DenseNet clearly."


def test_evaluate_gives_the_baselines_the_ablation_and_a_plot(torch, field, tmp_path):
    rows = kgbuild.evaluate(field, only="comparisons", plot=tmp_path / "curves.svg").rows
    auc = {row["system"]: row["auc"] for row in rows if row["table"] == "comparisons, held-out pairs"}
    assert (len(rows), len(auc)) == (18, 9)
    assert (auc["co-occurrence in a sentence"], auc["co-occurrence in a paper"]) == (1.0, 0.5)
    assert auc["CANTOR"] > 0.9
    assert all(row["f1_low"] <= row["f1"] <= row["f1_high"] for row in rows)
    assert any(row["f1_low"] < row["f1_high"] for row in rows)
    assert "Precision" in (tmp_path / "curves.svg").read_text()


def test_too_few_papers_are_refused_with_the_cause(torch, tmp_path):
    with pytest.raises(kgbuild.KgbuildError, match="too few examples for CANTOR in 4 papers"):
        kgbuild.train_cantor(EXAMPLES, tmp_path)
