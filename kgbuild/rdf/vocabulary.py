"""Every namespace that the graph uses. ontology/kgbuild.ttl defines the terms of the first."""

from functools import cache

from pyoxigraph import NamedNode

PREFIXES = {
    "": "https://w3id.org/kgbuild/ontology#",
    "cito": "http://purl.org/spar/cito/",
    "datacite": "http://purl.org/spar/datacite/",
    "dcterms": "http://purl.org/dc/terms/",
    "fabio": "http://purl.org/spar/fabio/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "magc": "https://makg.org/class/",
    "magp": "https://makg.org/property/",
    "oa": "http://www.w3.org/ns/oa#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prism": "http://prismstandard.org/namespaces/basic/2.0/",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "void": "http://rdfs.org/ns/void#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


@cache
def term(prefixed_name: str) -> NamedNode:
    prefix, _, local = prefixed_name.partition(":")
    return NamedNode(PREFIXES[prefix] + local)
