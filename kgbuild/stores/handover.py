"""A finished graph as rdflib and networkx objects."""

from pathlib import Path

import networkx
import rdflib

from kgbuild.stores.embedded import EmbeddedStore
from kgbuild.stores.files import graph_files

_ARROWS = """
SELECT * WHERE {
  ?claim rdf:predicate :evolvesTo ; rdf:subject ?older ; rdf:object ?newer ;
         :confidence ?confidence ; :paperCount ?papers ; :basis ?basis .
  ?older skos:prefLabel ?older_label .
  ?newer skos:prefLabel ?newer_label .
  OPTIONAL { ?older :year ?older_year }
  OPTIONAL { ?newer :year ?newer_year }
} ORDER BY ?older ?newer
"""


def rdflib_graph(source: Path, evidence: bool) -> rdflib.Graph:
    graph = rdflib.Graph()
    for file in graph_files(source, evidence):
        graph.parse(data=file.read_bytes(), format="turtle")
    return graph


def roadmap_graph(source: Path) -> "networkx.DiGraph[str]":
    roadmap: networkx.DiGraph[str] = networkx.DiGraph()
    for row in EmbeddedStore(source, evidence=False).query(_ARROWS).rows:
        for end in ("older", "newer"):
            roadmap.add_node(str(row[end]), label=row[f"{end}_label"], year=row[f"{end}_year"])
        roadmap.add_edge(
            str(row["older"]), str(row["newer"]), **{name: row[name] for name in ("confidence", "papers", "basis")}
        )
    return roadmap
