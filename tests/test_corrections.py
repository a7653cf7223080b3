import io
import json

import pyoxigraph
import pyshacl
import pytest
import rdflib
from builders import EXAMPLES, ROOT, name, reading
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild.corrections.lines import parse
from kgbuild.findings import Kind, Role
from kgbuild.pipeline.analyser import Analyser
from kgbuild.rdf.iris import DEFAULT_BASE, Iris
from kgbuild.rdf.mapper import Mapper
from kgbuild.rdf.turtle import write_turtle
from kgbuild.roadmap.knowledge import Knowledge

PAPERS = [
    reading(
        "One",
        2016,
        name("FooNet", Role.INTRODUCED),
        name("CNN", long_form="convolutional network", cited=1998),
        name("Wings", kind=Kind.DATASET),
        compared=[(0, 1)],
        file_name="1601.00001v2.tei.xml",
        arxiv_id="1601.00001",
    ),
    reading(
        "Two", 2018, name("Foo Network"), name("convolutional network"), name("Wings"), name("Bar", Role.MENTIONED)
    ),
    reading("Three", 2019, name("CNN"), name("Bar-50")),
]


def corrected(*lines):
    return Knowledge.of(PAPERS, parse("\n".join(lines), "fixes.txt"))


def claims(*lines):
    knowledge = corrected(*lines)
    assert knowledge.warnings == []
    titles = [paper.findings.header.title for paper in knowledge.papers]
    return {(titles[one.paper], one.role, f"{one.entity.kind}/{one.entity.id}") for one in knowledge.claims}


def changes(*lines):
    """The claims that go, and those that come."""
    return claims() - claims(*lines), claims(*lines) - claims()


def entity(knowledge, identifier):
    return next(one for one in knowledge.entities if one.id == identifier)


def test_merge_moves_the_claims_and_keeps_the_old_name_and_iri():
    line = "merge | Foo Network | foo-net"
    assert changes(line) == ({("Two", "used", "method/foonetwork")}, {("Two", "used", "method/foonet")})
    merged = entity(corrected(line), "foonet")
    assert (merged.aliases, merged.former_iris) == (("Foo Network",), ((Kind.METHOD, "foonetwork"),))


def test_split_by_paper_and_by_spelling():
    assert changes("split | CNN | cellular network | three.xml") == (
        {("Three", "used", "method/cnn")},
        {("Three", "used", "method/cellularnetwork")},
    )
    assert changes("merge | Foo Network | FooNet", "split | FooNet | Foo Network") == (set(), set())


def test_rename_keeps_the_iri_and_the_old_name():
    renamed = entity(corrected("rename | FooNet | Foo-Net 1"), "foonet")
    assert (renamed.label, renamed.aliases) == ("Foo-Net 1", ("FooNet",))


def test_retype_joins_a_namesake_of_that_type():
    assert changes("retype | Wings | Dataset") == (
        {("Two", "used", "method/wings")},
        {("Two", "used", "dataset/wings")},
    )
    assert changes("retype | Bar-50 | task")[1] == {("Three", "used", "task/bar50")}


def test_a_date_turns_the_arrow_and_survives_later_lines():
    assert [(one.older.id, one.newer.id) for one in corrected().arrows] == [("cnn", "foonet")]
    knowledge = corrected("date | CNN | 2017", "claim | Three | absent | CNN")
    assert entity(knowledge, "cnn").dating == (2017, "corrected")
    assert [(one.older.id, one.newer.id) for one in knowledge.arrows] == [("foonet", "cnn")]


def test_drop_takes_the_comparisons_along():
    assert len(changes("drop | convolutional networks")[0]) == 3
    assert corrected("drop | CNN").rivalries == []


@pytest.mark.parametrize("paper", ["One", "1601.00001", "arXiv:1601.00001v2", f"{DEFAULT_BASE}paper/1601.00001"])
def test_a_claim_is_overruled_in_one_paper_only(paper):
    assert changes(f"claim | {paper} | mentioned | CNN") == (
        {("One", "used", "method/cnn")},
        {("One", "mentioned", "method/cnn")},
    )


def test_a_confirmed_introduction_beats_an_earlier_one():
    knowledge = corrected("merge | Foo Network | FooNet", "claim | Two | introduced | FooNet")
    assert entity(knowledge, "foonet").dating == (2018, "introduced")


def test_uncompare_removes_the_arrow_too_and_follows_a_later_merge():
    knowledge = corrected("uncompare | CNN | FooNet", "merge | FooNet | Foo Network")
    assert (knowledge.rivalries, knowledge.arrows) == ([], [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("drop | FooNat", "did you mean 'FooNet'"),
        ("drop | Wings", "dataset/wings or method/wings"),
        ("claim | Nowhere | used | CNN", "no paper"),
        ("claim | Three | used | FooNet", "not found in that paper"),
        ("split | FooNet | Other | Two", "none of these papers"),
    ],
)
def test_a_line_without_effect_is_reported(line, cause):
    (warning,) = corrected("# a comment", line).warnings
    assert warning.startswith("fixes.txt, line 2 has no effect")
    assert cause in warning


@pytest.mark.parametrize("line", ["merge A into B", "merge | A", "date | A | 99", "retype | A | thing", "drop | A | B"])
def test_a_malformed_line_is_refused_by_its_number(line):
    with pytest.raises(kgbuild.UsageError, match=r"fixes\.txt, line 2"):
        parse(f"\n{line}", "fixes.txt")


def test_tabs_comments_and_a_hash_in_a_name():
    found = parse("#first\r\nRename\tC#\t C sharp \t\t# why\r\n\t\t\r\n| drop | F# |", "f")
    assert [(one.action, one.fields) for one in found] == [("rename", ("C#", "C sharp")), ("drop", ("F#",))]


NAMES = st.sampled_from(["CNN", "FooNet", "Foo Network", "method/wings", "dataset/wings", "Bar", "Bar-50", "New"])
TITLES = st.sampled_from(["One", "Two", "Three"])
LINES = st.one_of(
    st.tuples(st.sampled_from(["merge", "split", "rename", "uncompare"]), NAMES, NAMES),
    st.tuples(st.just("split"), NAMES, NAMES, TITLES),
    st.tuples(st.just("retype"), NAMES, st.sampled_from(["method", "dataset", "task"])),
    st.tuples(st.just("claim"), TITLES, st.sampled_from(["used", "introduced", "absent"]), NAMES),
    st.tuples(st.just("drop"), NAMES),
).map(" | ".join)


@given(st.lists(LINES, min_size=3, max_size=12))
def test_any_corrections_leave_each_iri_with_one_meaning(lines):
    iris, file = Iris(DEFAULT_BASE), io.BytesIO()
    write_turtle(Mapper(corrected(*lines), iris, {}).graph(), iris, file)
    triples = pyoxigraph.parse(file.getvalue(), pyoxigraph.RdfFormat.TURTLE)
    nodes = [one.subject for one in triples if one.predicate.value.endswith(("prefLabel", "isReplacedBy"))]
    assert len(nodes) == len(set(nodes))


def test_corrections_hold_on_later_runs_without_analysis(tmp_path, monkeypatch):
    out, file = tmp_path / "out", tmp_path / "fixes.txt"

    def users(of):
        return [row["file"] for row in kgbuild.query(out, "papers-using", {"name": of}).rows]

    kgbuild.run(EXAMPLES, out)
    before = (out / "graph.ttl").read_bytes()
    assert "deepmoth.tei.xml" in users("Adam")
    monkeypatch.setattr(Analyser, "__call__", lambda *_: pytest.fail("a paper was analysed again"))
    file.write_text("claim | deepmoth | mentioned | Adam\nretype | HawkBoost | task\n", encoding="utf-16")
    result = kgbuild.run([], out, corrections=file)
    assert "deepmoth.tei.xml" not in users("Adam")
    assert kgbuild.query(out, "ASK { ?claim :corrected true ; :confidence 1.0 ; :evidence ?quote }").rows[0]["answer"]
    shapes = rdflib.Graph().parse(ROOT / "ontology" / "shapes.ttl")
    assert pyshacl.validate(result.graph(evidence=True), shacl_graph=shapes)[0]

    file.write_text("rename | Adam | Eve\n")
    kgbuild.run(EXAMPLES, out)
    assert "deepmoth.tei.xml" in users("Eve")
    file.unlink()
    kgbuild.run(EXAMPLES, out)
    assert "deepmoth.tei.xml" in users("Eve")
    assert "is gone" in json.loads((out / "report.json").read_bytes())["warnings"][0]
    kgbuild.run([], out, corrections="")
    assert (out / "graph.ttl").read_bytes() == before


def test_a_malformed_file_stops_the_run_before_it_writes(cli, tmp_path):
    (tmp_path / "fixes.txt").write_text("marge | A | B\n")
    done = cli("run", EXAMPLES, "-o", "out", "--corrections", "fixes.txt")
    assert done.returncode == 2
    assert "fixes.txt, line 1: 'marge' is no correction; write merge | NAME | INTO" in done.stderr
    assert not (tmp_path / "out").exists()


def test_unextend_leaves_the_comparison():
    paper = reading(
        "One", 2016, name("New", Role.INTRODUCED), name("Old", cited=2012), compared=[(0, 1)], extends=[(0, 1)]
    )
    assert [arrow.is_extension for arrow in Knowledge.of([paper]).arrows] == [True]
    knowledge = Knowledge.of([paper], parse("unextend | New | Old", "f"))
    assert (knowledge.extensions, [arrow.is_extension for arrow in knowledge.arrows]) == ([], [False])


def knowledge_of(names, *lines):
    papers = [reading(f"p{number}", 2020, one) for number, one in enumerate(names)]
    return Knowledge.of(papers, parse("\n".join(lines), "f"))


def test_a_homonym_is_named_by_its_long_form_and_a_bare_name_warns():
    wide, graph = (name("GCN", long_form=f"{word} convolutional network") for word in ("global", "graph"))
    for names in ([wide], [wide, graph, graph]):
        knowledge = knowledge_of(names, "date | GCN (global convolutional network) | 2017")
        (dated,) = [one for one in knowledge.entities if one.dating.basis == "corrected"]
        assert (wide.long_form in dated.aliases, knowledge.warnings) == (True, [])
    assert "commonest meaning" in knowledge_of([wide, graph, graph], "date | GCN | 2017").warnings[0]


def test_a_merge_keeps_the_later_papers_links_and_roles():
    later = reading("b", 2018, name("Foo Network", Role.INTRODUCED), name("SVM"), name("BLEU-4"), compared=[(0, 1)])
    first = reading("a", 2016, name("FooNet", Role.INTRODUCED), name("BLEU", kind=Kind.METRIC))
    knowledge = Knowledge.of([first, later], parse("merge | Foo Network | FooNet\nmerge | BLEU-4 | BLEU", "f"))
    assert [(one.first.id, one.second.id) for one in knowledge.rivalries] == [("foonet", "svm")]
    assert {one.role for one in knowledge.claims if one.paper == 1} == {Role.USED}


@pytest.mark.parametrize("target", ["SVMs", "method/svm"])
def test_split_joins_an_existing_node(target):
    knowledge = knowledge_of([name("GD"), name("GD"), name("SVM")], f"split | GD | {target} | p1")
    assert {one.id: len(one.uses) for one in knowledge.entities} == {"gd": 1, "svm": 2}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("drop | VGG", {}),
        ("detach | VGG-19", {"VGG-16": "VGG"}),
        ("merge | VGG | OxfordNet", {"VGG-16": "OxfordNet", "VGG-19": "OxfordNet"}),
    ],
)
def test_families_follow_corrections(line, expected):
    knowledge = knowledge_of(map(name, ["VGG-16", "VGG-19", "OxfordNet"]), line)
    assert {one.label: family.label for one, family in knowledge.families.items()} == expected


def test_a_run_without_input_in_which_every_paper_fails_keeps_the_graph(tmp_path, monkeypatch):
    kgbuild.run(EXAMPLES, tmp_path)
    before = (tmp_path / "graph.ttl").read_bytes()
    monkeypatch.setattr(Analyser, "__call__", lambda *_: 1 / 0)
    with pytest.raises(kgbuild.KgbuildError, match="stay as they were"):
        kgbuild.run([], tmp_path, model="majority")
    assert (tmp_path / "graph.ttl").read_bytes() == before


@pytest.mark.parametrize("line", ["merge | A, B | C", 'merge,"A, B",C,,', "merge;A, B;C", '"merge"\t"A, B"\t"C"'])
def test_a_line_saved_by_a_spreadsheet_reads_the_same(line):
    assert [one.fields for one in parse(f"{line}\n;;;", "f")] == [("A, B", "C")]
