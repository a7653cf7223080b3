"""The parts that keep the corpus pass small and quick give what the plain way would."""

from dataclasses import replace

import networkx
import onnxruntime
import pytest
from builders import EXAMPLES, corpus_of, dump, name, reading, written
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild.findings import Kind, Quotes, Role
from kgbuild.pipeline.packed_findings import only_quotes, packed, without_quotes
from kgbuild.roadmap.acyclic import Acyclic


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=15, max_size=60))
def test_an_edge_is_refused_only_if_it_would_close_a_cycle(edges):
    graph, plain = Acyclic(range(10)), networkx.empty_graph(10, networkx.DiGraph)
    for source, target in edges:
        closes = networkx.has_path(plain, target, source)
        assert graph.admits(source, target) is not closes
        if not closes:
            plain.add_edge(source, target)


def test_findings_survive_packing():
    own = replace(name("Moth", Role.INTRODUCED, "moth finder", 2019, Kind.OTHER, "lée"), own_type="tool", mentions=7)
    findings = reading("Ü", 2020, own, name("A"), compared=[(0, 1)], extends=[(1, 0)], authors=("B C",)).findings
    findings = replace(findings, warnings=("short",), cited=("key",))
    parts = ("names", "comparisons", "extensions")
    bare = {part: tuple(replace(one, quotes=()) for one in getattr(findings, part)) for part in parts}
    assert without_quotes(packed(findings)) == replace(findings, **bare)
    texts = [["Method", "About Moth."], ["Method", "About A."], ["Table 1", "Row 0 and 1"], ["Method", "1 extends 0."]]
    assert only_quotes(packed(findings)) == Quotes(texts, [[0], [1]], [[2]], [[3]])


def test_iris_with_escapes_are_written_in_full(tmp_path):
    for text in dump(written(corpus_of(name("k-means++")), tmp_path)):
        assert b"<https://w3id.org/kgbuild/resource/method/kmeans%2B%2B>" in text
        assert b"\\%" not in text


@pytest.mark.parametrize(("device", "cause"), [("cuda", "onnxruntime-gpu"), ("tpu", "cpu or cuda")])
def test_a_device_that_is_not_there_is_refused_and_not_remembered(example_run, tmp_path, monkeypatch, device, cause):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(kgbuild.KgbuildError, match=cause):
        kgbuild.run(EXAMPLES, tmp_path, device=device)
    assert dump(kgbuild.run(EXAMPLES, tmp_path).output) == dump(example_run.output)
