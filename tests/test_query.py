import shutil

import pyoxigraph
import pytest
from builders import name, reading
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild.rdf.iris import DEFAULT_BASE, Iris
from kgbuild.rdf.mapper import Mapper
from kgbuild.rdf.turtle import write_turtle
from kgbuild.roadmap.knowledge import Knowledge
from kgbuild.stores.library import shipped_queries


@pytest.fixture(scope="module")
def ask(example_run):
    def column(query, name_of_column, **params):
        return [row[name_of_column] for row in kgbuild.query(example_run.output, query, params).rows]

    return column


def test_papers_using(ask):
    assert ask("papers-using", "file", name="DeepMoth") == ["field-study.tei.xml", "mothformer.tei.xml"]


@pytest.mark.parametrize("alias", ["SVM", "svm", "Support–Vector MACHINE"])
def test_a_name_is_found_by_any_alias_in_any_case(ask, alias):
    assert ask("papers-using", "file", name=alias) == ["mothnet.tei.xml"]


@pytest.mark.parametrize("paper", ["field-study", "field-study.tei.xml", "SUMMER of automatic"])
def test_used_by_paper(ask, paper):
    assert ask("used-by-paper", "used", paper=paper) == ["Adam", "DeepMoth", "k-means", "LightTrap-20K"]


def test_the_most_used(ask):
    assert (ask("top-methods", "method")[0], ask("top-methods", "papers")[0]) == ("Adam", 3)
    assert ask("top-datasets", "dataset") == ["LightTrap-20K", "AlpineMoths", "ImageNet"]


def test_compared_with(ask):
    assert sorted(ask("compared-with", "rival", name="mothformer")) == ["DeepMoth", "HawkBoost"]


def test_successors(ask):
    assert ask("successors", "successor", name="MothNet") == ["HawkBoost", "DeepMoth"]


def test_evidence(ask):
    assert set(ask("evidence", "claim", name="DeepMoth", paper="field-study")) == {"paper used_methods DeepMoth"}
    assert "MothNet [1] 71.3 62.5" in ask("evidence", "quote", name="DeepMoth", other="mothnet")
    claims = set(ask("evidence", "claim", name="DeepMoth", other="mothnet"))
    assert claims == {"DeepMoth comparedWith MothNet", "DeepMoth extends MothNet", "MothNet evolvesTo DeepMoth"}


OFFLINE = [query for query in shipped_queries().values() if not query.needs_service and query.name != "top-fields"]


@pytest.fixture(scope="module")
def other_engine(example_run):
    return example_run.graph(evidence=True)


@pytest.mark.parametrize("query", OFFLINE, ids=lambda query: query.name)
def test_printed_queries_give_as_many_rows_in_another_engine(example_run, other_engine, query):
    values = {"other": "mothformer", "field": "fine-grained image classification"}
    params = {name: values.get(name, "deepmoth") for name, required in query.parameters.items() if required}
    rows = list(other_engine.query(kgbuild.query_text(query.name, params), initNs={"x": "x:"}))
    assert len(rows) == len(kgbuild.query(example_run.output, query.name, params).rows) > 0


@given(st.text() | st.text('"\\u0022 }#$x\n'))
def test_a_parameter_stays_text(value):
    sparql = kgbuild.query_text('SELECT ($x AS ?echo) ("$x" AS ?kept) {}', {"x": value})
    ((echo, kept),) = pyoxigraph.Store().query(sparql)
    assert (echo.value, kept.value) == (value, "$x")


def test_typed_queries_know_the_prefixes_and_see_the_quotes(example_run, tmp_path):
    file = tmp_path / "mine.rq"
    file.write_text("# any quote?\r\nASK { ?quote oa:exact ?words }", encoding="utf-16")
    assert kgbuild.query(example_run.output, file).rows == ({"answer": True},)
    assert kgbuild.query_text(file).startswith("PREFIX oa: <http://www.w3.org/ns/oa#>\n# any")


def test_an_unknown_name_gets_suggestions(example_run):
    assert "Similar: DeepMoth" in kgbuild.query(example_run.output, "successors", {"name": "DeepMouth"}).hint
    assert kgbuild.query(example_run.output, "successors", {"name": "MothFormer"}).hint is None
    assert "No paper has 'zzz'" in kgbuild.query(example_run.output, "used-by-paper", {"paper": "zzz"}).hint


def test_missing_quotes_are_named_as_the_cause(example_run, tmp_path):
    shutil.copy(example_run.output / "graph.ttl", tmp_path)
    assert "evidence.ttl" in kgbuild.query(tmp_path, "evidence", {"name": "Adam"}).hint


@pytest.mark.parametrize(
    ("query", "params", "message"),
    [
        ("sucessors", {}, "did you mean successors"),
        ("successors", {}, "needs --param name="),
        ("successors", {"nam": "x"}, "no parameter 'nam'"),
        ("SELECT { oops", {}, "not a valid SPARQL"),
        ("DELETE WHERE { ?s ?p ?o }", {}, "updates are not accepted"),
    ],
)
def test_wrong_queries_say_why(example_run, query, params, message):
    with pytest.raises(kgbuild.UsageError, match=message):
        kgbuild.query(example_run.output, query, params)


def test_size_variants_count_for_their_family(tmp_path):
    papers = [
        reading(f"p{number}", 2020, *map(name, names))
        for number, names in enumerate([["VGG-16", "VGG-19"], ["VGG-16"]])
    ]
    iris = Iris(DEFAULT_BASE)
    with (tmp_path / "graph.ttl").open("wb") as file:
        write_turtle(Mapper(Knowledge.of(papers), iris, {}).graph(), iris, file)
    assert kgbuild.query(tmp_path, "top-families").rows == ({"family": "VGG", "papers": 2, "variants": 2},)
    for asked, expected in (("vgg", ["VGG-16", "VGG-16", "VGG-19"]), ("VGG19", ["VGG-19"])):
        assert [row["used"] for row in kgbuild.query(tmp_path, "papers-using", {"name": asked}).rows] == expected
