import errno
import json
import os
import shutil
import sqlite3
from contextlib import closing

import networkx
import pytest
from builders import EXAMPLES, ROOT, dump, statuses, tei

import kgbuild
from kgbuild.pipeline import analyser, corpus_pass
from kgbuild.pipeline.state import open_state


def pairs(result, predicate):
    sparql = f"SELECT ?file ?name {{ ?paper :sourceFile ?file ; {predicate}/skos:prefLabel ?name }}"
    return {(row["file"].partition(".")[0], row["name"]) for row in kgbuild.query(result.output, sparql).rows}


def test_the_examples_tell_use_from_mention(example_run):
    used, mentioned = pairs(example_run, ":used_methods"), pairs(example_run, ":mentions")
    assert {("field-study", "DeepMoth"), ("deepmoth", "Adam"), ("deepmoth", "MothNet")} <= used
    assert {("field-study", "MothNet"), ("mothnet", "AlexNet"), ("mothformer", "BERT")} <= mentioned - used
    assert ("mothformer", "AlpineMoths") in pairs(example_run, ":used_datasets")
    assert pairs(example_run, ":introduces") == {(own.lower(), own) for own in ("MothNet", "DeepMoth", "MothFormer")}


def test_the_examples_give_their_lineage(example_run):
    roadmap = example_run.roadmap()
    by_label = networkx.relabel_nodes(roadmap, dict(roadmap.nodes(data="label")))
    assert networkx.is_path(by_label, ["WingSIFT", "MothNet", "DeepMoth", "MothFormer"])
    assert [by_label.nodes[label]["year"] for label in ("WingSIFT", "MothNet")] == [2012, 2016]


def test_order_workers_and_process_do_not_change_the_bytes(example_run, cli, tmp_path):
    for seed, workers in (("1", 1), ("2", 3)):
        cli("run", *sorted(EXAMPLES.iterdir(), reverse=True), "-o", seed, "--workers", workers, PYTHONHASHSEED=seed)
        assert dump(tmp_path / seed) == dump(example_run.output)


def test_a_later_run_adds_papers_without_needing_the_earlier_files(example_run, papers, tmp_path):
    for file in sorted(papers.iterdir()):
        kgbuild.run(file, tmp_path / "out")
        file.unlink()
    assert dump(tmp_path / "out") == dump(example_run.output)


def test_a_changed_file_replaces_its_claims_even_after_a_move(papers, tmp_path):
    kgbuild.run(papers, tmp_path / "out")
    moved = papers.rename(tmp_path / "moved")
    for old, new in (("AlexNet", "GoogLeNet"), ("GoogLeNet", "DenseNet")):
        file = moved / "mothnet.tei.xml"
        file.write_text(file.read_text().replace(old, new))
        assert set(statuses(kgbuild.run(moved, tmp_path / "out")).values()) == {"ok"}
        assert dump(tmp_path / "out") == dump(kgbuild.run(moved, tmp_path / new).output)


def test_a_corrected_copy_replaces_a_deleted_file(papers, tmp_path):
    kgbuild.run(papers, tmp_path / "out")
    old = papers / "mothnet.tei.xml"
    (papers / "z.xml").write_text(old.read_text().replace("We apply dropout to both dense layers.", ""))
    old.unlink()
    assert dump(kgbuild.run(papers, tmp_path / "out").output) == dump(kgbuild.run(papers, tmp_path / "fresh").output)


def test_different_papers_with_the_same_stub_text_stay_apart(tmp_path):
    for title in ("First", "Second"):
        (tmp_path / f"{title}.xml").write_bytes(tei("<p>Downloaded from the archive.</p>", title=title))
    kgbuild.run(tmp_path, tmp_path)
    assert statuses(kgbuild.run(tmp_path, tmp_path)) == {"First.xml": "ok", "Second.xml": "ok"}


def test_a_mistyped_input_changes_nothing(example_run, tmp_path):
    kgbuild.run(EXAMPLES, tmp_path)
    kgbuild.run(tmp_path / "typo", tmp_path, base_iri="https://example.org/")
    assert dump(tmp_path) == dump(example_run.output)
    assert dump(kgbuild.run(EXAMPLES, tmp_path).output) == dump(example_run.output)


def test_known_papers_are_not_analysed_again(papers, tmp_path, monkeypatch):
    kgbuild.run(papers, tmp_path / "out")
    monkeypatch.delattr(analyser.Analyser, "__call__")
    assert set(statuses(kgbuild.run(papers, tmp_path / "out")).values()) == {"ok"}


def test_bad_files_cost_only_themselves(example_run, papers, tmp_path):
    (papers / "empty.xml").touch()
    (papers / "cut.tei.xml").write_bytes((papers / "mothnet.tei.xml").read_bytes()[:900])
    (papers / "scan.pdf").write_bytes(b"%PDF-1.4")
    (papers / ".DS_Store").write_bytes(b"\0\0\0\1")
    (papers / "gone.xml").symlink_to("nowhere")
    shutil.copy(papers / "mothnet.tei.xml", papers / "z-copy.xml")
    result = kgbuild.run(papers, tmp_path / "out")
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    listed = {os.path.basename(one["file"]): f"{one['status']}: {one['reason']}" for one in report["papers"]}
    assert listed["empty.xml"] == "failed: the file is empty"
    assert listed["cut.tei.xml"].startswith("failed: the file is cut off")
    assert listed["scan.pdf"].startswith("failed: the PDF is")
    assert listed["gone.xml"].startswith("failed: cannot open it")
    assert listed[".DS_Store"].startswith("skipped")
    assert listed["z-copy.xml"] == "duplicate: the same paper as mothnet.tei.xml"
    assert dump(result.output) == dump(example_run.output)


def test_a_fault_in_a_stage_costs_one_paper(papers, tmp_path, monkeypatch):
    stage = analyser.with_denials
    monkeypatch.setattr(
        analyser, "with_denials", lambda paper, *rest: 1 / 0 if paper.header.year == 2021 else stage(paper, *rest)
    )
    result = kgbuild.run(papers, tmp_path / "out")
    assert (statuses(result)["field-study.tei.xml"], result.counts["papers"]) == ("failed", 3)


def test_a_file_that_breaks_later_keeps_its_claims(example_run, papers, tmp_path):
    kgbuild.run(papers, tmp_path / "out")
    (papers / "mothnet.tei.xml").write_bytes(b"")
    (failed,) = kgbuild.run(papers / "mothnet.tei.xml", tmp_path / "out").papers
    assert failed.reason == "the file is empty; the graph keeps what an earlier run read from it"
    assert dump(tmp_path / "out") == dump(example_run.output)


@pytest.mark.parametrize("body", ["<p>Rain fell.</p>", "<p>\u200b</p>", "<figure><table>1.0 2.0</table></figure>"])
def test_a_paper_without_names_is_read_with_a_warning(tmp_path, body):
    (tmp_path / "a.xml").write_bytes(tei(body, title=""))
    (report,) = kgbuild.run(tmp_path / "a.xml", tmp_path / "out").papers
    assert report.status == "ok"
    assert "no method or dataset" in report.warnings[-1]


def test_a_full_disk_leaves_the_last_graph_whole(papers, tmp_path, monkeypatch):
    before = dump(kgbuild.run(papers / "mothnet.tei.xml", tmp_path / "out").output)

    def fill_the_disk(triples, iris, file):
        file.write(b"half")
        if "graph" in file.name.rpartition(os.sep)[2]:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(corpus_pass, "write_turtle", fill_the_disk)
    with pytest.raises(kgbuild.KgbuildError, match="No space left"):
        kgbuild.run(papers, tmp_path / "out")
    assert dump(tmp_path / "out") == before


def test_someone_elses_files_are_not_overwritten(tmp_path):
    (tmp_path / "graph.ttl").write_text("mine")
    with pytest.raises(kgbuild.KgbuildError, match="would be lost"):
        kgbuild.run(EXAMPLES, tmp_path)
    assert (tmp_path / "graph.ttl").read_text() == "mine"


def test_a_second_run_on_a_busy_folder_is_refused(tmp_path):
    with open_state(tmp_path), pytest.raises(kgbuild.KgbuildError, match="another kgbuild run"):
        kgbuild.run(EXAMPLES, tmp_path)


def test_state_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / ".kgbuild").mkdir()
    with closing(sqlite3.connect(tmp_path / ".kgbuild" / "state.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(kgbuild.KgbuildError, match="newer kgbuild"):
        kgbuild.run(EXAMPLES, tmp_path)


def test_the_base_iri_is_remembered(tmp_path):
    kgbuild.run(EXAMPLES / "mothnet.tei.xml", tmp_path, base_iri="https://example.org/kg")
    graph = kgbuild.run(EXAMPLES, tmp_path).graph(evidence=True)
    assert all(subject.startswith("https://example.org/kg/") for subject in graph.subjects())


def edited_model(tmp_path, stage, edit):
    folder = shutil.copytree(ROOT / "models" / stage, tmp_path / stage)
    description = json.loads((folder / "model.json").read_text())
    edit(description)
    (folder / "model.json").write_text(json.dumps(description))
    return folder


def test_another_model_applies_to_earlier_papers_until_it_is_changed_back(example_run, tmp_path):
    sceptic = edited_model(tmp_path, "comparisons", lambda model: model["settings"].update(threshold=2))
    output, last = tmp_path / "out", EXAMPLES / "field-study.tei.xml"
    kgbuild.run(EXAMPLES, output)
    assert kgbuild.run(last, output, model=f"comparisons={sceptic}").counts["compared_pairs"] == 0
    assert kgbuild.run(last, output).counts["compared_pairs"] == 0
    assert dump(kgbuild.run(last, output, model="default").output) == dump(example_run.output)


@pytest.mark.parametrize(("edit", "cause"), [({"format": 99}, "newer kgbuild"), ({"stage": "usage"}, "not a tagger")])
def test_an_unfit_model_stops_the_run(tmp_path, edit, cause):
    folder = edited_model(tmp_path, "tagger", lambda model: model.update(edit))
    with pytest.raises(kgbuild.KgbuildError, match=cause):
        kgbuild.run(EXAMPLES, tmp_path / "out", model=f"tagger={folder}")


def test_different_papers_with_one_doi_are_named(tmp_path):
    for title in ("Moths at Night", "Beetles by Day"):
        doi = '<idno type="DOI">10.1000/x</idno>'
        (tmp_path / f"{title}.xml").write_bytes(tei(f"<div><p>{title}.</p></div>", title, doi))
    result = kgbuild.run(tmp_path, tmp_path / "out")
    (warning,) = result.warnings
    assert result.counts["papers"] == 2
    assert all(part in warning for part in ("10.1000/x", "Moths at Night.xml", "Beetles by Day.xml"))
