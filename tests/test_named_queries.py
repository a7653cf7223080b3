"""Every named query's rows, from each store, both as kgbuild runs it and as --print gives it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal
from servers import running_oxigraph
from small_graph import HEAD, paper, tuples, write

import kgbuild
from kgbuild.stores.library import Query, shipped_queries
from kgbuild.stores.lookup import as_matched, nodes_named
from kgbuild.stores.source import open_store

FEDERATED = "used-by-citers"
CASES = [
    (
        "top-methods",
        {},
        [("Kite", 2), ("OwlNet", 2), ("OwlNet-50", 2), ("β-Wren", 2), ("OwlNet-18", 1), ("WR (word ranking)", 1)],
    ),
    ("top-families", {}, [("OwlNet", 3, 3), ("Kite", 2, 1), ("β-Wren", 2, 1), ("WR (word ranking)", 1, 1)]),
    ("top-datasets", {}, [("Nests", 4), ("Eggs", 1), ("Songs", 1)]),
    ("top-tasks", {}, [("bird counting", 3), ("song tagging", 1)]),
    ("top-metrics", {}, [("recall", 1)]),
    ("top-fields", {}, [("Computer Vision", 4), ("Sound", 1)]),
    (
        "top-in-field",
        {"field": "sound"},
        [("method", "Kite", 1), ("dataset", "Songs", 1), ("method", "WR (word ranking)", 1)],
    ),
    (
        "top-in-field",
        {"field": "Bird-Counting"},
        [
            ("dataset", "Nests", 3),
            ("method", "OwlNet", 2),
            ("dataset", "Eggs", 1),
            ("method", "Kite", 1),
            ("method", "β-Wren", 1),
        ],
    ),
    (
        "papers-using",
        {"name": "owlnet 50"},
        [("OwlNet-50", "Paper p2", 2018, "p2.xml"), ("OwlNet-50", "Paper p6", None, "p6.xml")],
    ),
    (
        "papers-using",
        {"name": "Wr"},
        [
            ("WR (word ranking)", "Paper p5", 2020, "p5.xml"),
            ("β-Wren", "Paper p3", 2018, "p3.xml"),
            ("β-Wren", "Paper p1", 2016, "p1.xml"),
        ],
    ),
    ("papers-using", {"name": 'no" } such \\u0022'}, []),
    ("used-by-paper", {"paper": "1601.00001"}, [("Paper p1", "method", "β-Wren"), ("Paper p1", "dataset", "Nests")]),
    ("compared-with", {"name": "kite"}, [("Kite", "OwlNet", 2, 0.75), ("Kite", "Swift", 1, 0.75)]),
    ("successors", {"name": "β–wren"}, [("β-Wren", "OwlNet", 2016, "introduced", "comparison", 1, 0.75)]),
    (
        "predecessors",
        {"name": "Swift"},
        [
            ("Swift", "Kite", 2018, "introduced", "comparison", 1, 0.75),
            ("Swift", "OwlNet", 2016, "introduced", "comparison", 1, 0.75),
        ],
    ),
    ("built-on", {"name": "Swift"}, [("Swift", "Kite", 2018), ("Kite", "OwlNet", 2016)]),
    (
        "lineage-paths",
        {"name": "β-Wren", "other": "swift"},
        [(2, "β-Wren > OwlNet > Swift"), (3, "β-Wren > OwlNet > Kite > Swift")],
    ),
    ("lineage-paths", {"name": "Kite", "other": "swift"}, [(1, "Kite > Swift")]),
    (
        "introduced-by",
        {"name": "owl network"},
        [("OwlNet", 2016, "introduced", "Paper p1", "p1.xml", author) for author in ("Ada Finch", "Bo Crane")],
    ),
    ("introduced-by", {"name": "β-Wren"}, [("β-Wren", 2012, "cited", None, None, None)]),
    (
        "use-by-year",
        {"name": "OwlNet"},
        [("OwlNet", 2016, 1, 0, 0), ("OwlNet", 2018, 2, 1, 0.5), ("OwlNet", 2020, 2, 1, 0.5)],
    ),
    (
        "use-in-field",
        {"name": "OwlNet", "field": "computer vision"},
        [(2016, 1, 0, 0), (2018, 2, 1, 0.5), (2020, 1, 1, 1)],
    ),
    ("use-in-field", {"name": "Eggs", "field": "bird counting"}, [(2016, 1, 0, 0), (2018, 1, 0, 0), (2020, 1, 1, 1)]),
    ("use-in-field", {"name": "nothing", "field": "bird counting"}, []),
    (
        "datasets-by-year",
        {},
        [(2020, "Eggs", 1), (2020, "Nests", 1), (2020, "Songs", 1), (2018, "Nests", 2), (2016, "Nests", 1)],
    ),
    ("used-together", {"name": "Kite"}, [("Kite", "OwlNet", 1), ("Kite", "WR (word ranking)", 1)]),
    ("used-together", {"name": "OwlNet"}, [("OwlNet", "Kite", 1)]),
    ("used-together", {"name": "OwlNet-18"}, []),
    ("tested-on", {"name": "OwlNet"}, [("OwlNet", "Nests", 3), ("OwlNet", "Eggs", 1)]),
    (
        "rising-methods",
        {},
        [("Kite", 2019, 0, 2, 1)],
    ),
    (
        "rising-methods",
        {"since": "2018"},
        [("Kite", 2018, 0, 2, 0.5), ("OwlNet", 2018, 0, 2, 0.5)],
    ),
    (
        "evidence",
        {"name": "Kite"},
        [
            ("paper used_methods Kite", 0.75, "p4.xml", "Results", "We run Kite."),
            ("Kite evolvesTo Swift", 0.75, "p4.xml", "Results", "Swift beats Kite."),
            ("Kite comparedWith OwlNet", 0.75, "p2.xml", "Results", "Kite beats OwlNet."),
        ],
    ),
    (
        "evidence",
        {"name": "Swift", "other": "kite"},
        [("Kite evolvesTo Swift", 0.75, "p4.xml", "Results", "Swift beats Kite.")],
    ),
    (
        "evidence",
        {"name": "OwlNet", "paper": "p5"},
        [("paper mentions OwlNet", 0.75, "p5.xml", "Results", "OwlNet is slow.")],
    ),
]


def test_every_query_has_a_case():
    assert {case[0] for case in CASES} | {FEDERATED} == shipped_queries().keys()
    assert [name for name, query in shipped_queries().items() if query.needs_service] == [FEDERATED]


@pytest.mark.parametrize(("name", "params", "rows"), CASES, ids=[case[0] for case in CASES])
def test_rows(small_place, name, params, rows):
    source, graph = small_place
    assert tuples(kgbuild.query(source, name, params, graph=graph)) == rows
    assert tuples(kgbuild.query(source, kgbuild.query_text(name, params), graph=graph)) == rows


def test_the_federated_query_joins_with_a_second_server(small_folder, tmp_path):
    works = """
    @base <https://semopenalex.org/work/> .
    <W1> datacite:doi "https://doi.org/10.1/owl" . <W2> cito:cites <W1> . <W4> cito:cites <W1> .
    <W5> cito:cites <W2> . <W9> cito:cites <W1> .
    """
    with running_oxigraph(tmp_path, "serve", "--union-default-graph") as second:
        second.put("https://example.org/works", (HEAD + works).encode())
        printed = kgbuild.query_text(FEDERATED, {"doi": "https://doi.org/10.1/OWL"})
        local = printed.replace("SERVICE <https://semopenalex.org/sparql>", f"SERVICE <{second.endpoint}>")
        assert not Query("", local.replace(f"SERVICE <{second.endpoint}>", "")).needs_service
        rows = tuples(kgbuild.query(small_folder, local))
    assert rows == [("Nests", 2), ("OwlNet", 2), ("Eggs", 1), ("Kite", 1), ("OwlNet-18", 1), ("OwlNet-50", 1)]


@pytest.mark.parametrize(
    ("name", "params", "hint"),
    [
        ("tested-on", {"name": "OwlNett"}, "Similar: OwlNet"),
        ("tested-on", {"name": "Quite"}, "Similar: Kite"),
        ("lineage-paths", {"name": "Kite", "other": "Swfit"}, "Similar: Swift"),
        ("top-in-field", {"field": "computer visio"}, "Similar: Computer Vision"),
        ("used-by-paper", {"paper": "zzz"}, "No paper has 'zzz'"),
        ("rising-methods", {"since": "1990"}, "from 2016 to 2020"),
    ],
)
def test_no_rows_are_explained(small_place, name, params, hint):
    assert hint in kgbuild.query(small_place[0], name, params, graph=small_place[1]).hint


def test_missing_metadata_is_named(tmp_path):
    write(tmp_path, paper("p1", 2016))
    assert "No paper has a field" in kgbuild.query(tmp_path, "top-fields").hint
    assert "All dated papers are from 2016" in kgbuild.query(tmp_path, "rising-methods").hint


ODD_LABELS = ["k-means", "k-means++", "K Means", "TD(λ)", "TD", "λ", "İnce", "a.b", "a|b", "x" * 30, "x" * 31, "[a"]


@pytest.fixture(scope="module")
def odd_store(tmp_path_factory):
    labels = "".join(f"x:n{number} skos:altLabel {Literal(text)} .\n" for number, text in enumerate(ODD_LABELS))
    return open_store(str(write(tmp_path_factory.mktemp("odd"), labels)))


@given(st.sampled_from(ODD_LABELS) | st.text('kmeansTDλ+-.|ab "\\'), st.sampled_from([str, str.lower, " ".join]))
def test_the_quick_lookup_finds_what_comparing_every_label_finds(odd_store, label, respelt):
    name = respelt(label)
    expected = {f"n{number}" for number, text in enumerate(ODD_LABELS) if as_matched(text) == as_matched(name)}
    assert {node.rpartition("/")[2] for node in nodes_named(odd_store, [name])[name]} == expected
