import json
from dataclasses import replace
from xml.etree import ElementTree

import networkx
import pygraphviz
import pytest
from builders import EXAMPLES, name, reading, written

import kgbuild
from kgbuild.findings import Role
from kgbuild.lineage.atlas import Method
from kgbuild.lineage.likeness import repeats
from kgbuild.roadmap.knowledge import Knowledge

ODD = '<b>A&amp;B</b> "x" \\N [red]'


def lineage(label, year, base, rivals=(), also=()):
    names = [name(label, Role.INTRODUCED), name(base), *map(name, rivals), *(name(one, Role.MENTIONED) for one in also)]
    return reading(label, year, *names, extends=[(0, 1)], compared=[(0, 2 + at) for at in range(len(rivals))])


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    """Root has 60 rivals that one paper knows, a line of extensions that many know, and a rival from another field."""
    readings = [
        reading("Root", 2010, name("Root", Role.INTRODUCED), name("Seed", cited=2005), extends=[(0, 1)]),
        lineage("Child", 2012, "Root-50"),
        lineage("Grandchild", 2014, "Child", also=["Root"]),
        lineage(ODD, 2014, "Grandchild", also=["Root"]),
        reading("Stranger", 2013, name("Stranger", Role.INTRODUCED), name("Root"), compared=[(0, 1)]),
        reading("catalogue", 2020, name("Root"), *(name(f"Rival{n}x") for n in range(60))),
        *(reading(f"far {n}", 2020, name("Stranger")) for n in range(90)),
        *(reading(f"survey {n}", 2020, *map(name, ("Root", "Child", "Grandchild", ODD))) for n in range(9)),
        *(
            reading(f"r{n}", 2015, name(f"Rival{n}x", Role.INTRODUCED), name("Root"), compared=[(0, 1)])
            for n in range(60)
        ),
    ]
    return written(Knowledge.of(readings), tmp_path_factory.mktemp("field"))


def labelled(roadmap):
    return networkx.relabel_nodes(roadmap, dict(roadmap.nodes(data="label")))


def test_a_crowded_roadmap_is_pruned_to_the_most_telling(field):
    found = kgbuild.roadmap(field, "root")
    labels = list(labelled(found))
    assert (len(labels), labels[:4]) == (30, ["Root", "Seed", "Child", "Grandchild"])
    assert "Stranger" not in labels
    assert "Root-50" not in labels  # its arrow is its family's
    assert found.graph["left_out"] == 36
    assert networkx.is_weakly_connected(found)
    assert len(kgbuild.roadmap(field, "Root", max_nodes=0)) == 66


def test_filters(field):
    assert set(labelled(kgbuild.roadmap(field, "Child", depth=1))) == {"Root", "Child", "Grandchild"}
    sure = kgbuild.roadmap(field, "Root", min_confidence=0.65, max_nodes=0)
    assert {basis for _, _, basis in sure.edges(data="basis")} == {"comparison"}
    assert len(kgbuild.roadmap(field, "Root", min_papers=2)) == 1


def test_each_arrow_has_its_sentence(field):
    edge = labelled(kgbuild.roadmap(field, "Child")).edges["Child", "Grandchild"]
    assert (edge["basis"], edge["papers"], edge["confidence"]) == ("extension", 1, 0.6)
    assert [(one["text"], one["title"], one["year"]) for one in edge["evidence"]] == [
        ("0 extends 1.", "Grandchild", 2014)
    ]


def test_every_format_holds_the_roadmap_and_names_stay_text(field, tmp_path):
    for ending in ("svg", "PNG", "dot", "graphml", "json"):
        found = kgbuild.roadmap(field, "Grandchild", output=tmp_path / "new" / f"a.{ending}")
    folder = tmp_path / "new"
    assert (folder / "a.PNG").read_bytes().startswith(b"\x89PNG")
    assert set(labelled(networkx.read_graphml(folder / "a.graphml")).edges) == set(labelled(found).edges)
    assert networkx.utils.graphs_equal(
        networkx.node_link_graph(json.loads((folder / "a.json").read_text()), edges="edges"), found
    )
    assert len(pygraphviz.AGraph(str(folder / "a.dot")).edges("method0")) == 2
    texts = {one.text: float(one.get("x")) for one in ElementTree.parse(folder / "a.svg").iterfind(".//{*}text")}
    assert ODD.rpartition(" ")[0] in texts
    assert any(
        tip.startswith(f"{ODD}, 2014")
        for tip in (
            one.get("{http://www.w3.org/1999/xlink}title", "") for one in ElementTree.parse(folder / "a.svg").iter()
        )
    )
    across = [texts[text] for text in ("Seed", "Root", "Child", "Grandchild", "[red]")]
    assert across == sorted(across)
    assert [round(texts[year] - texts[label]) for year, label in (("2010", "Root"), ("2012", "Child"))] == [0, 0]


def test_the_tree_and_its_errors(cli, field, example_run):
    shown = cli("roadmap", field, "Grandchild").stdout
    assert shown.startswith(
        "Grandchild (2014)\n\nPredecessors\n└── Child (2012)  extension, 1 paper, confidence 0.60\n"
    )
    assert f"“0 extends 1.” ({ODD}, 2014)" in shown
    unknown = cli("roadmap", field, "Grandchlid")
    assert (unknown.returncode, "Similar: Grandchild" in unknown.stderr) == (1, True)
    with pytest.raises(kgbuild.KgbuildError, match="not as a method"):
        kgbuild.roadmap(example_run.output, "AlpineMoths")
    with pytest.raises(kgbuild.UsageError, match=r"\.graphml"):
        kgbuild.roadmap(field, "Root", output="a.pdf")


def test_an_endpoint_gives_the_same_roadmap(field, oxigraph, virtuoso):
    for server in (oxigraph, virtuoso):
        url, graph = server.holding(field)
        assert networkx.utils.graphs_equal(kgbuild.roadmap(url, "Root", graph=graph), kgbuild.roadmap(field, "Root"))


def test_the_published_rule_orders_by_first_appearance_and_then_frequency(tmp_path):
    readings = [
        reading("a", 2016, name("New", Role.INTRODUCED), name("Old", cited=1999), compared=[(0, 1)]),
        reading("b", 2018, name("New"), name("Late", cited=2001), compared=[(0, 1)]),
    ]
    for as_published, expected in (
        (True, {("New", "Old"), ("New", "Late")}),
        (False, {("Old", "New"), ("Late", "New")}),
    ):
        assert {
            (one.older.label, one.newer.label) for one in Knowledge.of(readings, (), as_published).arrows
        } == expected
    kgbuild.run(EXAMPLES, tmp_path, dating="published")
    bases = kgbuild.query(kgbuild.run([], tmp_path).output, "SELECT DISTINCT ?basis { ?any :yearBasis ?basis }")
    assert bases.rows == ({"basis": "first-seen"},)


def test_a_variants_weak_arrow_does_not_turn_its_familys_round(tmp_path):
    papers = [
        reading(f"p{n}", 2020, name("Neck", cited=2016), name("Body", cited=2016), extends=[(0, 1)]) for n in range(3)
    ]
    papers.append(reading("odd", 2020, name("Body-101"), name("Neck"), extends=[(0, 1)]))
    assert list(labelled(kgbuild.roadmap(written(Knowledge.of(papers), tmp_path), "Body")).edges) == [("Body", "Neck")]


def test_a_crowd_of_little_known_rivals_still_gives_a_picture(tmp_path):
    papers = [
        reading(f"r{n}", 2015, name(f"Rival{n}x", Role.INTRODUCED), name("Root", cited=2010), compared=[(0, 1)])
        for n in range(35)
    ]
    assert len(kgbuild.roadmap(written(Knowledge.of(papers), tmp_path), "Root")) == 10
    with pytest.raises(kgbuild.UsageError, match="report"):
        kgbuild.roadmap(tmp_path, "Root", output=tmp_path / "report.json")


@pytest.mark.parametrize(
    ("shown", "other", "is_repeated"),
    [
        ("MobileNet", "MobileNetV1", True),
        ("MobileNet", "MobileNetV2", False),
        ("SPPnet", "spatial pyramid pooling", True),
        ("SENet", "SE", True),
        ("RegNet", "RegNetY-16GF", True),
        ("DeiT-B", "DeiT-S", True),
        ("ResNet-D", "ResNet50-D", True),
        ("ResNet", "ResNet-D", False),
        ("Gorila", "General Reinforcement Learning Architecture", True),
        ("prioritized experience replay", "Prioritized", True),
        ("Fast R-CNN", "Faster R-CNN", False),
    ],
)
def test_a_picture_shows_one_spelling(shown, other, is_repeated):
    root, shown, other = (Method(label, label, 2017, "cited", 5, None) for label in ("Root", shown, other))
    assert repeats(other, [shown], root) is is_repeated


def test_the_rivals_of_a_rare_size_do_not_lead_the_picture(tmp_path):
    def tables(size, rival):
        names = name(size, cited=2010), name(rival, cited=2012)
        return [reading(f"{rival} {n}", 2020, *names, name("Root", cited=2010), compared=[(0, 1)]) for n in range(3)]

    papers = [reading(f"user {n}", 2020, name("Root", cited=2010), name("Root-50")) for n in range(90)]
    papers += [*tables("Root-38", "Astray"), *tables("Root-50", "Heir")]
    assert list(labelled(kgbuild.roadmap(written(Knowledge.of(papers), tmp_path), "Root", max_nodes=2))) == [
        "Root",
        "Heir",
    ]


def test_a_doubtful_arrow_is_shown_only_for_want_of_others(tmp_path):
    unsure = lineage("Maybe", 2013, "Root")
    links = (replace(unsure.findings.extensions[0], confidence=0.4),)
    papers = [lineage("Child", 2012, "Root"), replace(unsure, findings=replace(unsure.findings, extensions=links))]
    folder = written(Knowledge.of(papers), tmp_path)
    pruned = kgbuild.roadmap(folder, "Root")
    assert (list(labelled(pruned)), pruned.graph["left_out"]) == (["Root", "Child"], 1)
    assert "Maybe" in labelled(kgbuild.roadmap(folder, "Root", max_nodes=0))
    assert list(labelled(kgbuild.roadmap(folder, "Maybe")).edges) == [("Root", "Maybe")]
