"""Real GROBID output, and the finished graph against the dev labels."""

import json
import subprocess
import sys

import pytest
from builders import ROOT

import kgbuild
from kgbuild.extractors.formats import read_paper, unpacked
from kgbuild.paper import Form


def test_tei_of_every_version_is_read(shared):
    folder = shared / "data" / "papers"
    files = [*(folder / "formats" / "tei").iterdir(), *(folder / "pairs").glob("2026*.tei.xml.gz")]
    assert len(files) >= 10
    for file in files:
        paper = read_paper(unpacked(file.read_bytes()), file.name)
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
        ("comparedWith", 0.58),
    ],
)
def test_the_dev_scores_hold(dev_scores, score, floor):
    assert dev_scores[score]["f1"] >= floor
