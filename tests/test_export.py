import csv
import gzip
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import networkx
import pytest
import rdflib
from servers import program

import kgbuild

RESOURCE = "https://w3id.org/kgbuild/resource/"
HANDMADE = r"""
@prefix : <https://w3id.org/kgbuild/ontology#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<x:known> a <https://makg.org/class/Paper> ; :used_methods <x:m> ; :used_datasets <x:d> ; :mentions <x:other> ;
    owl:sameAs <https://makg.org/entity/42>, <https://semopenalex.org/work/W42> .
<x:unknown> a <https://makg.org/class/Paper> ; :used_methods <x:other> .
<x:m> a :Method ; skos:prefLabel "=SUM(A1) <b>&\"β\"\u0001" ; skos:altLabel " @x", "-1", "a\r+b" ; :year -1 .
<x:d> a :Dataset ; skos:prefLabel "Moths" .
<x:other> a :Method ; skos:prefLabel "Other" .
"""
LABEL = '=SUM(A1) <b>&"β"\x01'
_JARS = """jena-arq jena-base jena-cmds jena-core jena-iri commons-cli commons-codec commons-compress commons-csv
commons-io commons-lang3 guava gson httpclient httpcore jackson-core jackson-databind jackson-annotations jsonld-java
protobuf slf4j-api slf4j-simple dexx.collection jakarta.json-api thrift titanium-json-ld"""


@pytest.fixture
def handmade(tmp_path):
    (tmp_path / "graph.ttl").write_text(HANDMADE, encoding="utf-8")
    return tmp_path


@pytest.fixture
def riot(tmp_path):
    jars = Path("/usr/share/java")
    if not (jars / "jena-cmds.jar").is_file():
        pytest.skip("needs Jena's riot, from Debian's libapache-jena-java")
    # Debian's jar has Xerces' messages in another place than its classes.
    with zipfile.ZipFile(jars / "jena-core.jar") as jar:
        jar.extractall(tmp_path, [name for name in jar.namelist() if name.endswith(".properties")])
    path = [tmp_path / "org/apache/jena/ext", *(jars / f"{name}.jar" for name in _JARS.split())]
    java = [program("java", "Debian's default-jre-headless"), "-XX:TieredStopAtLevel=1"]
    command = [*java, "-cp", os.pathsep.join(map(str, path)), "riotcmd.riot", "--validate"]
    return lambda *files: subprocess.run([*command, *files], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("packing", ["", ".gz"])
@pytest.mark.parametrize(
    ("ending", "syntax"), [("nt", "nt"), ("nq", "nquads"), ("jsonld", "json-ld"), ("TTL", "turtle")]
)
def test_another_parser_reads_the_same_triples(example_run, tmp_path, ending, syntax, packing):
    result = kgbuild.export(example_run.output, tmp_path / "new" / f"a.{ending}{packing}", evidence=True)
    data = (gzip.decompress if packing else bytes)(result.file.read_bytes())
    quads = list(rdflib.Dataset().parse(data=data, format=syntax).quads())
    assert {quad[:3] for quad in quads} == set(example_run.graph(evidence=True))
    assert result.triples == len(quads)
    if ending == "nq":
        assert ({str(quad[3]) for quad in quads}, data.count(b"\n")) == ({f"{RESOURCE}graph"}, len(quads))


def test_jena_finds_no_fault(example_run, tmp_path, riot):
    files = [kgbuild.export(example_run.output, tmp_path / name, evidence=True).file for name in ("a.nt", "a.nq.gz")]
    done = riot(example_run.output / "graph.ttl", example_run.output / "evidence.ttl", *files)
    assert (done.returncode, [line for line in done.stderr.splitlines() if " INFO " not in line]) == (0, [])
    (tmp_path / "bad.ttl").write_text('<x:s> <x:p> "2019"^^<http://www.w3.org/2001/XMLSchema#date> .')
    assert "2019" in riot(tmp_path / "bad.ttl").stderr


def test_the_same_graph_gives_the_same_bytes(handmade):
    first, second = (kgbuild.export(handmade, handmade / name, graph="urn:g").file for name in ("a.nq.gz", "b.nq.gz"))
    assert first.read_bytes() == second.read_bytes()
    assert gzip.decompress(first.read_bytes()).endswith(b'"Other" <urn:g> .\n')


def test_graphml_has_papers_entities_and_weighted_edges(example_run, tmp_path):
    graph = networkx.read_graphml(kgbuild.export(example_run.output, tmp_path / "a.graphml").file)
    assert graph.nodes[f"{RESOURCE}method/deepmoth"] == {"label": "DeepMoth", "type": "Method", "year": 2018}
    assert [kind for _, kind in graph.nodes(data="type")].count("Paper") == example_run.counts["papers"]
    arrows = {(a, b): edge for a, b, edge in graph.edges(data=True) if edge["relation"] == "evolvesTo"}
    assert arrows == {(a, b): edge | {"relation": "evolvesTo"} for a, b, edge in example_run.roadmap().edges(data=True)}


def test_text_stays_text(handmade, cli):
    graph = networkx.read_graphml(kgbuild.export(handmade, handmade / "a.graphml").file)
    assert graph.nodes["x:m"]["label"] == LABEL.replace("\x01", " ")
    with kgbuild.export(handmade, handmade / "a.csv").file.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["object"] for row in rows if row["subject"] == "x:m"][1:] == [f"'{LABEL}", "' @x", "'-1", "a\r+b", "-1"]
    assert [row["object_label"] for row in rows if row["object"] == "x:m"] == [f"'{LABEL}"]
    printed = cli("query", handmade, "SELECT ?a { ?m skos:altLabel ?a } ORDER BY ?a", "--format", "csv").stdout
    assert printed == "a\n' @x\n'-1\n\"a\n+b\"\n"


@pytest.mark.parametrize(
    ("namespace", "base"),
    [(None, "https://makg.org/"), ("ma-graph.org", "http://ma-graph.org/"), ("http://mag.graph/", "http://mag.graph/")],
)
def test_the_makg_profile(handmade, namespace, base):
    result = kgbuild.export(handmade, handmade / "a.nt", profile="makg", namespace=namespace)
    assert (result.triples, result.papers_without_mag_id) == (2, 1)
    assert set(rdflib.Graph().parse(result.file)) == {
        (rdflib.URIRef(f"{base}entity/42"), rdflib.URIRef(f"{base}property/{name}"), text)
        for name, label in (("used_methods", LABEL), ("used_dataset", "Moths"))
        for text in [rdflib.Literal(label, datatype=rdflib.XSD.string)]
    }


def test_the_command_counts_papers_without_a_mag_id(cli, handmade):
    done = cli("export", handmade, "-o", "a.jsonld", "--profile", "makg")
    assert "Left out 1 paper with no MAG id" in done.stderr
    assert (done.stdout, len(rdflib.Graph().parse(handmade / "a.jsonld"))) == ("Wrote a.jsonld from 2 triples.\n", 2)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.xlsx", {}, "must end in"),
        ("graph.ttl", {}, "part of the output folder"),
        ("evidence.ttl", {}, "part of the output folder"),
        ("a.nt", {"profile": "mag"}, "only profile"),
        ("a.nt", {"profile": "makg", "namespace": "example.org"}, "takes makg.org"),
        ("a.nt", {"namespace": "makg.org"}, "goes with"),
        ("a.nt", {"graph": "urn:g"}, "N-Quads"),
        ("a.nt", {"evidence": True}, "no quotes"),
        ("a.graphml", {"evidence": True}, "no place"),
        ("graph.ttl/a.nt", {}, "cannot use"),
    ],
)
def test_wrong_exports_say_why_and_write_nothing(handmade, name, options, message):
    with pytest.raises(kgbuild.KgbuildError, match=message):
        kgbuild.export(handmade, handmade / name, **options)
    assert os.listdir(handmade) == ["graph.ttl"]


def test_a_failed_export_keeps_the_earlier_file(example_run, tmp_path):
    shutil.copy(example_run.output / "graph.ttl", tmp_path)
    earlier = kgbuild.export(tmp_path, tmp_path / "a.nt").file.read_bytes()
    (tmp_path / "evidence.ttl").write_text('<x:s> <x:p> "unclosed')
    with pytest.raises(kgbuild.KgbuildError, match=r"evidence\.ttl as Turtle"):
        kgbuild.export(tmp_path, tmp_path / "a.nt", evidence=True)
    assert ((tmp_path / "a.nt").read_bytes(), len(os.listdir(tmp_path))) == (earlier, 3)
