import gc
import os
import shutil
import subprocess
import sys

import pytest

import kgbuild
from kgbuild.stores import index
from kgbuild.stores.source import open_store

VALUES = "SELECT ?o { ?s ?p ?o } ORDER BY ?o"


@pytest.fixture
def out(tmp_path):
    folder = tmp_path / "out 100%?#é"
    (folder / ".kgbuild").mkdir(parents=True)
    (folder / "graph.ttl").write_text("<x:s> <x:p> 1 .")
    (folder / "evidence.ttl").write_text("<x:s> <x:p> 1, 9 .")
    return folder


def values(source, evidence=False):
    store = open_store(str(source), evidence=evidence) if isinstance(source, os.PathLike) else source
    return [row["o"] for row in store.query(VALUES).rows]


def indexes(out):
    return sorted(folder for folder in (out / ".kgbuild" / "index").iterdir() if folder.is_dir())


def test_the_turtle_is_parsed_once_and_the_quotes_only_when_asked_for(out, tmp_path, monkeypatch):
    assert (values(out), len(indexes(out))) == ([1], 1)
    assert (values(out, evidence=True), len(indexes(out))) == ([1, 9], 2)
    monkeypatch.setattr(index, "_fill", None)
    assert (values(out), values(out, evidence=True), values(out / "graph.ttl")) == ([1], [1, 9], [1])
    assert values(shutil.copytree(out, tmp_path / "copy")) == [1]


@pytest.mark.parametrize("clock_ns", [-(10**12), 2 * 10**9], ids=["digest noted", "just written"])
def test_a_change_that_keeps_size_and_date_is_seen(out, monkeypatch, clock_ns):
    monkeypatch.setattr(index, "_COARSEST_CLOCK_NS", clock_ns)
    assert (values(out), values(out, evidence=True)) == ([1], [1, 9])
    before = (out / "graph.ttl").stat()
    (out / "graph.ttl").write_text("<x:s> <x:p> 2 .")
    os.utime(out / "graph.ttl", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (values(out), len(indexes(out))) == ([2], 1)
    assert values(out, evidence=True) == [1, 2, 9]
    (out / "evidence.ttl").write_text("<x:s> <x:p> 1, 8 .")
    assert (values(out, evidence=True), len(indexes(out))) == ([1, 2, 8], 2)


def test_an_index_stays_while_it_is_read(out):
    reader = open_store(str(out))
    (out / "graph.ttl").write_text("<x:s> <x:p> 2 .")
    assert (values(out), values(reader), len(indexes(out))) == ([2], [1], 2)
    del reader
    gc.collect()
    assert (values(out), len(indexes(out))) == ([2], 1)


def test_a_file_replaced_during_a_build_is_seen_by_the_next_query(out, monkeypatch):
    fill = index._fill

    def replace_then_fill(*arguments):
        (out / "new").write_text("<x:s> <x:p> 2 .")
        (out / "new").replace(out / "graph.ttl")
        fill(*arguments)

    monkeypatch.setattr(index, "_fill", replace_then_fill)
    assert (values(out), values(out)) == ([1], [2])


def test_several_processes_share_one_build(out):
    command = [sys.executable, "-c", f"import kgbuild, sys; print(kgbuild.query(sys.argv[1], {VALUES!r}).rows)", out]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert {process.communicate()[0] for process in processes} == {"({'o': 1}, {'o': 9})\n"}
    assert len(indexes(out)) == 1


def test_a_killed_build_does_no_harm(out):
    dying = "index._fill = lambda data, files: (data.mkdir(), os._exit(9)); kgbuild.query(sys.argv[1], 'top-methods')"
    command = [sys.executable, "-c", f"import kgbuild, os, sys; from kgbuild.stores import index; {dying}", out]
    assert subprocess.run(command, check=False).returncode == 9
    assert [folder.name for folder in indexes(out)] == ["draft"]
    assert values(out) == [1]
    assert [folder.name == "draft" for folder in indexes(out)] == [False]


@pytest.mark.parametrize("pattern", ["CURRENT", "*.sst"])
def test_a_damaged_index_is_built_again(out, pattern):
    values(out)
    for file in indexes(out)[0].rglob(pattern):
        file.write_text("damaged")
    assert values(out) == [1]


def test_where_no_index_can_be_kept_none_is(out, tmp_path):
    (out / ".kgbuild" / "index").write_text("in the way")  # permissions would not stop root
    assert values(out, evidence=True) == [1, 9]
    (tmp_path / "bare").mkdir()
    shutil.copy(out / "graph.ttl", tmp_path / "bare")
    assert (values(tmp_path / "bare"), os.listdir(tmp_path / "bare")) == ([1], ["graph.ttl"])


def test_bad_turtle_is_named_and_leaves_no_index(out):
    (out / "graph.ttl").write_text('<x:s> <x:p> "unclosed')
    with pytest.raises(kgbuild.KgbuildError, match=r"graph\.ttl as Turtle"):
        values(out)
    assert indexes(out) == []
