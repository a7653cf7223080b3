"""The shipped models on single sentences and whole example papers, through annotate."""

import json

import numpy as np
import pytest
from builders import EXAMPLES, paper, tei

import kgbuild
from kgbuild.findings import Kind
from kgbuild.ner.candidates import Candidate, Mention
from kgbuild.ner.decision import Named
from kgbuild.usage.decision import majority_vote


def roles_in(sentence, tmp_path):
    (tmp_path / "paper.xml").write_bytes(tei(f"<div><head>Experiments</head><p>{sentence}</p></div>"))
    entities = kgbuild.annotate(tmp_path / "paper.xml")["entities"]
    return {one["name"]: (one["mentions"][0]["role"], one["role"]) for one in entities}


@pytest.mark.parametrize(("first", "second"), [("LSTM", "GRU"), ("GRU", "LSTM")])
@pytest.mark.parametrize(
    "sentence",
    [
        "We use {used} instead of {other}.",
        "We replace {other} with {used} in the encoder.",
        "Unlike {other}, our encoder is built on {used}.",
        "We train {used} here and leave {other} to future work.",
        "Our encoder uses {used}, although {other} could be used as well.",
        "Lee et al. [3] used {other}, whereas we use {used}.",
    ],
)
def test_two_names_in_a_sentence_get_two_answers(sentence, first, second, tmp_path):
    assert roles_in(sentence.format(used=first, other=second), tmp_path) == {
        first: ("used", "used"),
        second: ("mentioned", "mentioned"),
    }


def test_json_offsets_point_at_the_mentions(cli):
    result = json.loads(cli("annotate", EXAMPLES / "deepmoth.tei.xml", "--format", "json").stdout)
    assert result == kgbuild.annotate(EXAMPLES / "deepmoth.tei.xml")
    for mention in (one for entity in result["entities"] for one in entity["mentions"]):
        assert result["passages"][mention["passage"]]["text"][mention["start"] : mention["end"]] == mention["text"]
    roles = {(one["type"], one["name"]): one["role"] for one in result["entities"]}
    assert (roles["method", "DeepMoth"], roles["method", "HawkBoost"]) == ("introduced", "used")
    assert roles["metric", "top-1 accuracy"] == roles["task", "fine-grained image classification"] == "used"
    pairs = [{result["entities"][at]["name"] for at in one["entities"]} for one in result["comparisons"]]
    assert {"DeepMoth", "MothNet"} in pairs


def test_text_names_each_role_and_is_coloured_only_on_a_terminal(cli):
    plain = cli("annotate", EXAMPLES / "deepmoth.tei.xml").stdout
    assert "using Adam [used] with" in plain
    assert "Introduced methods: DeepMoth" in plain
    assert "\x1b" not in plain
    assert "\x1b[1;32mAdam" in cli("annotate", EXAMPLES / "deepmoth.tei.xml", FORCE_COLOR="1", TERM="xterm").stdout


def test_an_unreadable_file_is_named(cli, tmp_path):
    (tmp_path / "empty.xml").touch()
    done = cli("annotate", "empty.xml")
    assert (done.returncode, done.stderr.strip()) == (1, "Error: empty.xml: the file is empty")


@pytest.mark.parametrize(("votes", "role"), [([1, 1, 0], "used"), ([1, 0], "mentioned"), ([2, 2, 1], "introduced")])
def test_the_majority_decides_and_a_tie_claims_nothing(votes, role):
    mention = Mention(0, 0, 1, "A", np.zeros(1), np.zeros(3), True, False, None)
    named = Named(Candidate(("A",), None, None, (mention,) * len(votes)), Kind.METHOD, 1.0, {})
    (decided,) = majority_vote(paper(), [named], [np.eye(3)[votes]])
    assert decided.name.role == role
