import io
import re
from collections import Counter
from dataclasses import replace

import pyoxigraph
import pyshacl
import pytest
import rdflib
from builders import EXAMPLES, ROOT, corpus_of, name, reading
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from rdflib import OWL, RDF, SKOS, VOID, BNode, Literal, Namespace

from kgbuild.findings import Quote
from kgbuild.names import name_key
from kgbuild.rdf.iris import DEFAULT_BASE, Iris
from kgbuild.rdf.mapper import Mapper
from kgbuild.rdf.turtle import write_turtle
from kgbuild.roadmap.knowledge import Knowledge

KG = Namespace("https://w3id.org/kgbuild/ontology#")
RESOURCE = Namespace(DEFAULT_BASE)
EXACT = rdflib.URIRef("http://www.w3.org/ns/oa#exact")
ONTOLOGY = rdflib.Graph().parse(ROOT / "ontology" / "kgbuild.ttl")
OF_PAPERS = {KG.mentions, *ONTOLOGY.subjects(rdflib.RDFS.subPropertyOf, KG.mentions)}
EXTRACTED = {*OF_PAPERS, KG.comparedWith, KG.evolvesTo, KG.extends}


def parsed_by_both(knowledge):
    iris, file = Iris(DEFAULT_BASE), io.BytesIO()
    mapper = Mapper(knowledge, iris, {})
    write_turtle([*mapper.graph(), *mapper.evidence()], iris, file)
    graph = rdflib.Graph().parse(data=file.getvalue(), format="turtle")
    quads = set(pyoxigraph.parse(file.getvalue(), pyoxigraph.RdfFormat.TURTLE))
    assert {str(subject) for subject in graph.subjects()} == {quad.subject.value for quad in quads}
    assert len(graph) == len(quads)
    return graph


def conforms(graph):
    return pyshacl.validate(graph, shacl_graph=str(ROOT / "ontology" / "shapes.ttl"))


def test_awkward_names_get_distinct_iris():
    names = ["k-means", "k-means++", "TD", "TD(λ)", "R-CNN", "R*CNN", 'a "b" <c>\\', "v1.0.", "C#", "深度"]
    graph = parsed_by_both(corpus_of(*map(name, names)))
    assert sorted(map(str, graph.objects(None, SKOS.prefLabel))) == sorted(names)
    assert graph.value(RESOURCE["method/kmeans%2B%2B"], SKOS.prefLabel) == Literal("k-means++")


@given(st.text(min_size=1).filter(name_key), st.text(min_size=1))
def test_any_text_stays_text(spelling, words):
    one = replace(name(spelling), quotes=(Quote(words, words),))
    graph = parsed_by_both(Knowledge.of([reading(words, 2020, one, authors=(f"x{words}",), doi=f"10.1/{words}")]))
    assert list(map(str, graph.objects(None, EXACT))) == [words]
    assert all(re.fullmatch(r"[\w:/.%-]+[^.]", subject, re.ASCII) for subject in graph.subjects())


def test_a_merged_name_points_to_its_node():
    graph = parsed_by_both(corpus_of(name("SVM", long_form="support vector machine")))
    assert graph.value(RESOURCE["method/supportvectormachine"], rdflib.DCTERMS.isReplacedBy) == RESOURCE["method/svm"]


@pytest.mark.parametrize("evidence", [False, True])
def test_the_output_passes_the_shapes(example_run, evidence):
    valid, _, report = conforms(example_run.graph(evidence=evidence))
    assert valid, report


@pytest.mark.parametrize(
    ("subject", "predicate", "value"),
    [
        ("method/mothformer", KG.evolvesTo, "method/mothnet"),
        ("method/mothnet", KG.comparedWith, "method/adam"),
        ("method/mothnet", KG.evolvesTo, "dataset/imagenet"),
        ("method/mothnet", SKOS.prefLabel, "method/adam"),
    ],
)
def test_the_shapes_catch_a_broken_graph(example_run, subject, predicate, value):
    assert not conforms(example_run.graph().add((RESOURCE[subject], predicate, RESOURCE[value])))[0]


def test_every_term_is_defined(example_run):
    defined = set(ONTOLOGY.subjects(SKOS.definition))
    assert set(ONTOLOGY.subjects()) - defined == set(ONTOLOGY.subjects(RDF.type, OWL.Ontology))
    written = {node for triple in example_run.graph(evidence=True) for node in triple if node.startswith(KG)}
    assert written - defined == {rdflib.URIRef(str(KG))}


def test_every_extracted_triple_has_a_statement_with_few_quotes(example_run):
    graph = example_run.graph()
    evidence = rdflib.Graph().parse(example_run.output / "evidence.ttl")
    stated = set()
    for statement in evidence.subjects(RDF.type, RDF.Statement):
        stated.add(tuple(evidence.value(statement, part) for part in (RDF.subject, RDF.predicate, RDF.object)))
        per_paper = Counter(evidence.value(quote, KG.paper) for quote in evidence.objects(statement, KG.evidence))
        assert 1 <= max(per_paper.values()) <= 3
    assert stated == {triple for triple in graph if triple[1] in EXTRACTED}


def test_every_quote_occurs_in_its_paper(example_run):
    graph = example_run.graph(evidence=True)
    quotes = list(graph.subject_objects(EXACT))
    assert len(quotes) > 20
    for node, words in quotes:
        file = EXAMPLES / graph.value(graph.value(node, KG.paper), KG.sourceFile)
        assert "".join(words.split()) in "".join("".join(etree.parse(file).getroot().itertext()).split())


def test_the_dump_describes_itself_without_blank_nodes_or_paths(example_run):
    graph = example_run.graph()
    assert graph.value(RESOURCE["graph"], VOID.triples).toPython() == len(graph)
    nodes = example_run.graph(evidence=True).all_nodes()
    assert not [node for node in nodes if isinstance(node, BNode) or str(ROOT) in node]
