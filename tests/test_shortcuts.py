"""The quick ways give just what the plain ways give."""

import numpy as np
import onnxruntime
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from kgbuild.inference.wordpieces import word_pieces
from kgbuild.resources import shipped

TOKENIZER = Tokenizer.from_file(str(shipped("models") / "roles" / "tokenizer.json"))


@given(st.lists(st.text(max_size=6) | st.sampled_from([" ", "\n", "⟦A⟧", "ResNet-50", "\u0301", "İ", "模型", "[SEP]"])))
@example([])
@example(["naïve  Bayes ¶\n| ", "x" * 200])
def test_word_by_word_gives_the_pieces_of_the_whole_text(parts):
    text = "".join(parts)
    whole = TOKENIZER.encode(text, add_special_tokens=False)
    ids, starts, ends = word_pieces(TOKENIZER).with_offsets(text).tolist()
    assert ids == word_pieces(TOKENIZER).ids(text) == whole.ids
    assert list(zip(starts, ends, strict=True)) == whole.offsets


def test_a_tokenizer_whose_pieces_hold_blanks_sees_the_whole_text():
    tokenizer = Tokenizer(models.WordLevel({"we": 0, "use": 1, "Ġuse": 2}, unk_token="we"))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    assert word_pieces(tokenizer).with_offsets("we use").tolist() == [[0, 2], [0, 2], [2, 6]]


def test_windows_of_bytes_give_the_same_tags(tmp_path, monkeypatch):
    torch, onnx = pytest.importorskip("torch"), pytest.importorskip("onnx")
    from kgbuild.training import export
    from kgbuild.training.networks import Student
    from kgbuild.training.windows_in_int8 import quantise_before_windows

    torch.manual_seed(0)
    inputs = {"ids": torch.randint(50, (1, 40)), "shapes": torch.randint(12, (1, 40))}
    file = tmp_path / "tagger.onnx"
    monkeypatch.setattr(export, "quantise_before_windows", lambda _: None)
    export.export_network(Student(torch.randn(50, 128), 2, width=16), inputs, file)

    def tags():
        return onnxruntime.InferenceSession(file).run(None, {name: one.numpy() for name, one in inputs.items()})[0]

    before = tags()
    quantise_before_windows(file)
    assert [node.input[0].endswith("_bytes") for node in onnx.load(file).graph.node if node.op_type == "Pad"] == [
        True
    ] * 6
    np.testing.assert_allclose(tags(), before, atol=1e-6)
