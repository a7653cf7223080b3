"""Papers and entities as a property graph, for Gephi, Cytoscape, networkx and the like."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from pyoxigraph import Quad

from kgbuild.rdf.vocabulary import PREFIXES, term
from kgbuild.results import Value
from kgbuild.stores.values import value

_KEYS = {
    "node": {"label": "string", "type": "string", "year": "int", "doi": "string", "arxiv": "string"},
    "edge": {"relation": "string", "confidence": "double", "papers": "int", "basis": "string"},
}
_ATTRIBUTES = {
    term(predicate): name
    for name, predicates in {
        "label": ("skos:prefLabel", "dcterms:title"),
        "year": (":year",),
        "doi": ("datacite:doi",),
        "arxiv": ("fabio:hasArXivId",),
        "confidence": (":confidence",),
        "papers": (":paperCount",),
        "basis": (":basis",),
        "from": ("rdf:subject",),
        "by": ("rdf:predicate",),
        "to": ("rdf:object",),
    }.items()
    for predicate in predicates
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_Attributes = dict[str, Value]


class PropertyGraph:
    """Holds the attributes. The edges, which are many more, are streamed."""

    def __init__(self, statements: Iterable[Quad]) -> None:
        described: defaultdict[Value, _Attributes] = defaultdict(dict)
        is_a, paper = term("rdf:type"), term("magc:Paper")
        for subject, predicate, target, _ in statements:
            if name := _ATTRIBUTES.get(predicate):
                described[value(subject)][name] = value(target)
            elif predicate == is_a and (target == paper or str(value(target)).startswith(PREFIXES[""])):
                described[value(subject)]["type"] = _local_name(value(target))
        self._nodes = {iri: found for iri, found in described.items() if "type" in found}
        self._claims = {(one.get("from"), one["by"], one.get("to")): one for one in described.values() if "by" in one}

    def write(self, statements: Iterable[Quad], file: BinaryIO) -> None:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, keys in _KEYS.items():
            for name, kind in keys.items():
                file.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'.encode())
        file.write(b'<graph edgedefault="directed">\n')
        for iri, attributes in self._nodes.items():
            file.write(_element("node", {"id": iri}, attributes))
        for quad in statements:
            source, relation, target = value(quad.subject), value(quad.predicate), value(quad.object)
            if source in self._nodes and target in self._nodes:
                attributes = self._claims.get((source, relation, target), {}) | {"relation": _local_name(relation)}
                file.write(_element("edge", {"source": source, "target": target}, attributes))
        file.write(b"</graph>\n</graphml>\n")


def _local_name(iri: Value) -> str:
    return re.split("[/#]", str(iri))[-1]


def _element(tag: str, ends: Mapping[str, Value], attributes: _Attributes) -> bytes:
    opening = " ".join(f"{name}={quoteattr(str(iri))}" for name, iri in ends.items())
    data = "".join(
        f'<data key="{key}">{escape(str(attributes[key]))}</data>' for key in _KEYS[tag] if key in attributes
    )
    return _NOT_IN_XML.sub(" ", f"<{tag} {opening}>{data}</{tag}>\n").encode()
