import csv
import io
from xml.etree import ElementTree

import pytest
from builders import EXAMPLES
from hypothesis import given
from hypothesis import strategies as st
from small_graph import CITATIONS, GRAPH, paper, tuples, write

import kgbuild
from kgbuild.analysis.corpus import Corpus
from kgbuild.analysis.impact import h_index
from kgbuild.analysis.similar import Likeness
from kgbuild.analysis.trends import Point
from kgbuild.stores.source import open_store


def columns(result, *names):
    return [tuple(row[name] for name in names) for row in result.rows]


def counts(result):
    return columns(result, "name", "year", "using", "out_of")


@pytest.fixture
def asked(small_place):
    """A public function, called on the small graph in each store."""
    source, graph = small_place
    return lambda function, *names, **options: function(source, names, graph=graph, **options)


def test_use_against_mention_counts_a_paper_once_for_a_family(asked):
    result = asked(kgbuild.trends, "owl network", "OWLNET")
    assert counts(result) == [("OwlNet", 2016, 0, 1), ("OwlNet", 2018, 1, 2), ("OwlNet", 2020, 1, 2)]
    assert tuples(result)[1][4:] == (0.5, 0.095, 0.905, True)
    assert "1 of 6" in result.hint


def test_the_share_of_a_field_or_task(asked):
    in_field = [("Kite", 2016, 0, 1), ("Kite", 2018, 0, 2), ("Kite", 2020, 1, 1)]
    assert counts(asked(kgbuild.trends, "Kite", field="computer-vision")) == in_field
    assert counts(asked(kgbuild.trends, "Kite", field="song tagging")) == [("Kite", 2020, 1, 1)]
    assert counts(asked(kgbuild.trends, "Kite", study="field"))[-1] == ("Kite", 2020, 2, 2)


def test_papers_per_dataset_of_the_most_used(asked):
    rows = [row[:3] for row in counts(asked(kgbuild.trends, study="datasets")) if row[2]]
    assert rows == [("Nests", 2016, 1), ("Nests", 2018, 2), ("Nests", 2020, 1), ("Eggs", 2020, 1), ("Songs", 2020, 1)]


def test_homonyms_have_a_trend_each(small_folder):
    assert {row["name"] for row in kgbuild.trends(small_folder, "wr").rows} == {"β-Wren", "WR (word ranking)"}


def test_a_main_label_outranks_an_alias(tmp_path):
    things = """x:a a :Method ; skos:prefLabel "Jay" . x:b a :Dataset ; skos:prefLabel "Jay" .
    x:c a :Method ; skos:prefLabel "Crow" ; skos:altLabel "Jay" ."""
    write(tmp_path, things + paper("p1", 2020, methods="a c", datasets="b"))
    assert columns(kgbuild.trends(tmp_path, "jay"), "name") == [("Jay (dataset)",), ("Jay (method)",)]


def test_twenty_papers_are_enough():
    assert (Point(2020, 5, 19).is_too_few, Point(2020, 5, 20).is_too_few) == (True, False)
    assert Point(2020, 5, 20).interval == pytest.approx((0.1119, 0.4687), abs=1e-4)


def test_charts_keep_names_as_text(tmp_path):
    label = "_a $\\\\frac{$ <b> & \\u0007"
    write(tmp_path, f'x:m a :Method ; skos:prefLabel "{label}" .' + paper("p1", 2020, methods="m"))
    pictures = []
    for file in ("one.svg", "two.SVG", "three.png"):
        kgbuild.trends(tmp_path, output=tmp_path / file)
        pictures.append((tmp_path / file).read_bytes())
    words = [text.strip() for text in ElementTree.fromstring(pictures[0]).itertext()]
    assert {"_a $\\frac{$ <b> &", "2020", "fewer than 20 papers"} <= set(words)
    assert pictures[0] == pictures[1]
    assert pictures[2].startswith(b"\x89PNG")


@given(st.lists(st.integers(0, 30)))
def test_h_index_is_the_largest_h(cited):
    assert h_index(cited) == max(h for h in range(len(cited) + 1) if sum(one >= h for one in cited) >= h)


def test_impact_within_the_corpus(asked):
    result = asked(kgbuild.impact, limit=3)
    assert tuples(result) == [
        ("Nests", "dataset", 2, 4, 6, "corpus", None, None, None),
        ("β-Wren", "method", 2, 2, 4, "corpus", None, None, None),
        ("OwlNet", "method", 1, 3, 2, "corpus", "Paper p1", 2016, "Ada Finch; Bo Crane"),
    ]
    assert "among the graph's 6 papers" in result.hint


def test_impact_of_a_variant_and_of_a_method_that_nobody_uses(asked):
    found = columns(asked(kgbuild.impact, "Swift", "OwlNet-50"), "name", "h_index", "papers", "introduced_in")
    assert found == [("OwlNet-50", 1, 2, "Paper p1"), ("Swift", 0, 0, "Paper p4")]


@pytest.mark.parametrize(
    ("links", "counted", "choice", "expected"),
    [
        (CITATIONS, "p1 p2 p3", None, (3, 150, "metadata")),
        (CITATIONS, "p1 p2 p3", "corpus", (2, 6, "corpus")),
        (CITATIONS, "p1", None, (2, 6, "corpus")),
        ("", "p1", None, (1, 50, "metadata")),
        (CITATIONS, "", "metadata", (None, None, None)),
        ("", "", None, (None, None, None)),
    ],
)
def test_citations_come_from_one_named_source(tmp_path, links, counted, choice, expected):
    write(tmp_path, GRAPH + links + "".join(f"x:{key} magp:citationCount 50 ." for key in counted.split()))
    result = kgbuild.impact(tmp_path, kind="dataset", citations=choice)
    assert columns(result, "name", "h_index", "citations", "citations_from")[0] == ("Nests", *expected)
    assert ("no h-index" in result.hint) == (expected[0] is None)


def test_recommend_for_a_task(asked):
    result = asked(kgbuild.recommend, "bird counting")
    assert columns(result, "kind", "name", "score", "papers") == [
        ("dataset", "Nests", 1, 3),
        ("dataset", "Eggs", 0.333, 1),
        ("baseline", "OwlNet", 0.667, 2),
        ("baseline", "Kite", 0.333, 1),
        ("baseline", "β-Wren", 0.333, 1),
    ]
    assert result.rows[2]["reason"] == "A baseline in 2 of 3 papers that address bird counting, such as “Paper p4”."


def test_recommend_for_a_method_leaves_out_itself_and_what_is_only_used(asked):
    found = columns(asked(kgbuild.recommend, "Kite"), "name")
    assert found == [("Nests",), ("Eggs",), ("Songs",), ("OwlNet",)]


def test_several_names_narrow_the_papers_down(small_folder):
    assert columns(kgbuild.recommend(small_folder, ["Kite", "song tagging"]), "name") == [("Songs",)]
    assert "There are no papers that" in kgbuild.recommend(small_folder, ["Swift", "song tagging"]).hint


def test_a_drafts_names_find_their_family_and_meaning(small_folder):
    entities = [
        {"name": "OwlNet 50", "aliases": [], "type": "method", "role": "used"},
        {"name": "WR", "aliases": ["β-Wren"], "type": "method", "role": "mentioned"},
        {"name": "Unheard", "aliases": [], "type": "method", "role": "introduced"},
    ]
    profile = Likeness(Corpus(open_store(str(small_folder)))).profile({"title": "PAPER P3", "entities": entities})
    ends = [[iri.rpartition("/")[2] for iri in part] for part in (profile.adopted, profile.mentioned, profile.copies)]
    assert ends == [["owl"], ["wren"], ["p3"]]


def test_recommend_for_a_draft_gives_what_it_lacks(example_run):
    result = kgbuild.recommend(example_run.output, draft=EXAMPLES / "field-study.tei.xml")
    reasons = dict(columns(result, "name", "reason"))
    assert list(reasons)[:3] == ["AlpineMoths", "ImageNet", "HawkBoost"]
    assert not {"DeepMoth", "LightTrap-20K", "Adam"} & reasons.keys()
    assert reasons["AlpineMoths"].startswith("Used in 2 of 3 papers most like the draft")
    assert reasons["MothNet"].endswith("The draft only mentions it.")


@pytest.mark.parametrize(
    ("function", "names", "options", "message"),
    [
        (kgbuild.trends, "Kight", {}, "called 'Kight'. Similar: Kite"),
        (kgbuild.trends, "Kite", {"field": "Soun"}, "No field or task .* Similar: Sound"),
        (kgbuild.trends, "Kite", {"study": "datasets"}, "name a dataset"),
        (kgbuild.trends, "Kite", {"study": "all"}, "not a study"),
        (kgbuild.trends, "Kite", {"output": "chart.csv"}, "ends in .png or .svg"),
        (kgbuild.trends, "Kite", {"output": "no/such/folder.png"}, "cannot use no/such"),
        (kgbuild.impact, "recall", {}, "name a method or dataset"),
        (kgbuild.impact, (), {"citations": "web"}, "corpus or metadata"),
        (kgbuild.impact, (), {"kind": "task"}, "not a kind"),
        (kgbuild.impact, (), {"limit": -1}, "0 or more"),
        (kgbuild.recommend, "bird countin", {}, "Similar: bird counting"),
        (kgbuild.recommend, (), {}, "give either"),
        (kgbuild.recommend, str(EXAMPLES / "mothnet.tei.xml"), {}, "write --draft"),
    ],
)
def test_wrong_arguments_say_why(small_folder, function, names, options, message):
    with pytest.raises(kgbuild.KgbuildError, match=message):
        function(small_folder, names, **options)


def test_no_chart_is_drawn_of_nothing(tmp_path):
    write(tmp_path, 'x:m a :Method ; skos:prefLabel "M" .' + paper("p1", None, methods="m"))
    with pytest.raises(kgbuild.KgbuildError, match="No paper of known year"):
        kgbuild.trends(tmp_path, output=tmp_path / "chart.png")
    assert not (tmp_path / "chart.png").exists()


def test_notes_stay_out_of_the_csv(cli, small_folder):
    done = cli("impact", small_folder, "Nests", "--format", "csv")
    assert [row["h_index"] for row in csv.DictReader(io.StringIO(done.stdout))] == ["2"]
    assert done.stderr.startswith("Citations are")
