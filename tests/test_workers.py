"""Reading in other processes."""

import subprocess
import sys

import pytest
from builders import EXAMPLES, dump, statuses

import kgbuild
from kgbuild.pipeline import intake, workers
from kgbuild.pipeline.loose_papers import readable_papers

# The PDF library is made to misbehave inside the real worker.
WITH_A_FAULT = """
import ctypes, os
from kgbuild.extractors.pdf import reader
reader.read_pdf = lambda content: {fault}
from kgbuild.pipeline.workers import serve
serve()
"""


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("os.abort()", "crashed"), ("ctypes.PyDLL(None).sleep(600)", "more than the limit of 1 seconds")],
)
def test_a_crash_or_hang_in_a_library_costs_one_paper(papers, tmp_path, monkeypatch, fault, cause):
    monkeypatch.setattr(workers, "_PROGRAM", WITH_A_FAULT.format(fault=fault))
    monkeypatch.setattr(workers, "SECONDS_PER_PAPER", 1 if "sleep" in fault else 60)
    (papers / "bad.pdf").write_bytes(b"%PDF-1.4")
    result = kgbuild.run(papers, tmp_path / "out", workers=1)
    assert list(statuses(result).values()) == ["failed", "ok", "ok", "ok", "ok"]
    assert cause in result.papers[0].reason


def test_workers_give_the_same_bytes(example_run, tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "_FEW", 0)
    monkeypatch.delattr(workers.Reader, "__call__")  # only the workers can read now
    assert dump(kgbuild.run(EXAMPLES, tmp_path, workers=2).output) == dump(example_run.output)


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "a.md").write_text("# Moths\n\nWe train it using Adam.")
    (tmp_path / "script.py").write_text("import kgbuild\nprint(kgbuild.run('a.md', 'out').counts['papers'])")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "1\n"


def test_workers_are_replaced_without_changing_the_graph(example_run, tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr(intake, "_FEW", 0)
    monkeypatch.setattr(workers, "_PAPERS_PER_WORKER", 2)
    monkeypatch.setattr(workers.Workers, "close", lambda self: served.extend(self._served.values()))
    assert dump(kgbuild.run(EXAMPLES, tmp_path, workers=1).output) == dump(example_run.output)
    assert served == [2, 2]


def test_a_crash_costs_one_paper_in_commands_without_state_too(papers, monkeypatch):
    monkeypatch.setattr(workers, "_PROGRAM", WITH_A_FAULT.format(fault="os.abort()"))
    (papers / "bad.pdf").write_bytes(b"%PDF-1.4")
    assert len(list(readable_papers([papers], None, None))) == 4
    with pytest.raises(kgbuild.KgbuildError, match=r"bad\.pdf: .*crashed"):
        kgbuild.annotate(papers / "bad.pdf")
