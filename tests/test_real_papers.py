"""Real GROBID output, and the finished graph against the dev labels."""

import json
import subprocess
import sys

import pytest
from builders import ROOT

import kgbuild
from kgbuild.paper import Form
from kgbuild.pipeline.loose_papers import paper_in


def test_tei_of_every_version_is_read(shared):
    folder = shared / "data" / "papers"
    files = [*(folder / "formats" / "tei").iterdir(), *(folder / "pairs").glob("2026*.tei.xml.gz")]
    assert len(files) >= 10
    for file in files:
        paper = paper_in(file, None)
        assert sum(passage.form is Form.SENTENCE for passage in paper.passages) > 40, file
        assert any(mark.year for passage in paper.passages for mark in passage.citations), file
        assert paper.references, file


def test_one_paper_with_and_without_sentence_elements_is_a_duplicate(shared, tmp_path):
    result = kgbuild.run((shared / "data" / "papers" / "formats" / "tei").glob("0.8.1-*"), tmp_path)
    assert sorted(paper.status for paper in result.papers) == ["duplicate", "ok"]


@pytest.fixture(scope="module")
def dev_scores(shared):
    command = [sys.executable, ROOT / "benchmarks" / "accuracy.py", shared, "dev", "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@pytest.mark.parametrize(
    ("score", "floor"),
    [
        ("named_methods", 0.86),
        ("used_methods", 0.84),
        ("used_datasets", 0.85),
        ("introduces", 0.75),
        ("only_mentioned", 0.83),
        ("comparedWith", 0.62),
        ("extends", 0.48),
    ],
)
def test_the_dev_scores_hold(dev_scores, score, floor):
    assert dev_scores[score]["f1"] >= floor


def test_every_sample_of_another_format_is_read_and_twins_are_one_paper(shared, tmp_path):
    folder = shared / "data" / "papers" / "formats"
    result = kgbuild.run([folder / one for one in ("jats", "latex", "s2orc", "docling", "markdown", "text")], tmp_path)
    not_ok = {paper.file.removeprefix(f"{folder}/"): paper.status for paper in result.papers if paper.status != "ok"}
    twins = ["markdown/2203.01017v2.md", "markdown/2206.01062.md"]
    assert len(result.papers) == 25
    assert set(not_ok.values()) == {"duplicate"}
    assert len(not_ok) == 4
    assert set(twins) <= not_ok.keys()
