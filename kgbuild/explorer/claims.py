"""What the graph claims of a paper or of two methods, and on which sentences.

Each query starts from given nodes and has no OPTIONAL, or Oxigraph would go through the whole graph.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from kgbuild.explorer.catalogue import Catalogue, Node, Paper, Thing
from kgbuild.stores.lookup import values_clause
from kgbuild.stores.store import Store

_REMEMBERED = 512
_ROLES = {"mentions": "mentioned", "introduces": "introduced"}  # every other link from a paper is a use
_STRENGTH = ("mentioned", "used", "introduced")
_STATEMENTS = """
SELECT ?claim ?node ?predicate ?other ?confidence WHERE {{
  {nodes} ?claim rdf:subject ?node ; rdf:object ?other ; rdf:predicate ?predicate ; :confidence ?confidence . {only}
}}"""
_CORRECTED = "SELECT ?node WHERE {{ {nodes} ?node :corrected ?flag }}"
_QUOTES = """
SELECT ?node ?paper ?section ?text WHERE {{
  {nodes} ?node :evidence ?quote . ?quote oa:exact ?text ; :section ?section ; :paper ?paper .
}}"""
_LINKS = """
SELECT ?claim ?node ?other ?confidence ?papers WHERE {{
  {nodes} ?claim rdf:subject ?node ; rdf:predicate {predicate} ; rdf:object ?other ;
  :confidence ?confidence ; :paperCount ?papers .
}}"""
_PAPER_LINKS = "SELECT ?predicate ?other WHERE {{ {nodes} ?node ?predicate ?other }}"
_AUTHORS = "SELECT ?name WHERE {{ {nodes} ?node dcterms:creator ?author . ?author foaf:name ?name }}"
_NAMES = "SELECT ?name WHERE {{ {nodes} ?node foaf:name ?name }}"


class Quote(NamedTuple):
    paper: Paper
    section: str
    text: str


@dataclass
class Claim:
    """A paper's strongest link to a thing. Without evidence.ttl it has neither confidence nor quotes."""

    paper: Paper
    thing: Thing
    role: str
    confidence: float | None = None
    is_corrected: bool = False
    quotes: list[Quote] = field(default_factory=list)


class Link(NamedTuple):
    """The first method extends the second, or is compared with it."""

    first: Thing
    second: Thing
    is_extension: bool
    confidence: float
    papers: int
    iri: str


class Claims:
    def __init__(self, store: Store, catalogue: Catalogue) -> None:
        self._store, self._catalogue = store, catalogue
        self._links = lru_cache(_REMEMBERED)(self._ask_for_links)  # a well-known method has thousands

    def of_paper(self, paper: Paper) -> list[Claim]:
        if self._catalogue.has_quotes:
            return self._claims(self._ask(_STATEMENTS, [paper], only=""))
        return self._claims([{**row, "node": paper.iri} for row in self._ask(_PAPER_LINKS, [paper])])

    def about(self, thing: Thing, papers: Iterable[Paper]) -> dict[Paper, Claim]:
        """Each paper's strongest claim on the thing or one of its size variants."""
        only = f"FILTER (?other IN ({', '.join(f'<{member.iri}>' for member in thing.members)}))"
        return {
            claim.paper: claim for claim in sorted(self._claims(self._ask(_STATEMENTS, papers, only=only)), key=_rank)
        }

    def rivals(self, thing: Thing) -> list[tuple[Thing, int]]:
        """By family. One paper often compares several variants, so their counts are not added up."""
        papers: dict[Thing, int] = defaultdict(int)
        for link in self._links(thing, ":comparedWith"):
            if (rival := link.second.family or link.second) is not (thing.family or thing):
                papers[rival] = max(papers[rival], link.papers)
        return sorted(papers.items(), key=lambda item: (-item[1], -len(item[0].mentioning), item[0].label))

    def between(self, one: Thing, other: Thing) -> list[Link]:
        """Of two methods and their size variants: extensions first, then what most papers say."""
        rarer, commoner = sorted((one, other), key=lambda thing: len(thing.mentioning))
        asked = ((one, ":extends", other), (other, ":extends", one), (rarer, ":comparedWith", commoner))
        links = {
            link for first, how, second in asked for link in self._links(first, how) if link.second in second.members
        }
        return sorted(links, key=lambda link: (not link.is_extension, -link.papers, -link.confidence, link.iri))

    def quotes(self, claims: Iterable[str]) -> dict[str, list[Quote]]:
        found = defaultdict(list)
        for row in sorted(self._ask(_QUOTES, claims), key=lambda row: (row["paper"], row["section"], row["text"])):
            if paper := self._catalogue.papers.get(row["paper"]):
                found[row["node"]].append(Quote(paper, row["section"], row["text"]))
        return found

    def authors(self, paper: Paper) -> list[str]:
        """By surname, as the graph does not keep their order."""
        return sorted((row["name"] for row in self._ask(_AUTHORS, [paper])), key=lambda name: name.split()[::-1])

    def imprint(self, paper: Paper) -> dict[str, str]:
        """Its single values by the last part of the property's IRI, and the name of its `venue`."""
        facts = {_local(row["predicate"]): str(row["other"]) for row in self._ask(_PAPER_LINKS, [paper])}
        venues = [iri for name, iri in facts.items() if name.startswith("appearsIn")]
        return facts | {"venue": ", ".join(row["name"] for row in self._ask(_NAMES, venues))}

    def _claims(self, rows: Sequence[Mapping[str, Any]]) -> list[Claim]:
        papers, things = self._catalogue.papers, self._catalogue.things
        found = [
            (Claim(papers[row["node"]], things[row["other"]], _role(row), row.get("confidence")), row.get("claim", ""))
            for row in rows
            if row["other"] in things
        ]
        found.sort(key=lambda pair: _rank(pair[0]))
        strongest = {(claim.paper, claim.thing): (claim, iri) for claim, iri in found}.values()
        statements = [iri for _, iri in strongest if iri]
        quotes, corrected = self.quotes(statements), {row["node"] for row in self._ask(_CORRECTED, statements)}
        for claim, iri in strongest:
            claim.quotes, claim.is_corrected = quotes.get(iri, []), iri in corrected
        return [claim for claim, _ in strongest]

    def _ask_for_links(self, thing: Thing, predicate: str) -> list[Link]:
        things, extends = self._catalogue.things, predicate == ":extends"
        return [
            Link(things[row["node"]], things[row["other"]], extends, row["confidence"], row["papers"], row["claim"])
            for row in self._ask(_LINKS, thing.members, predicate=predicate)
            if row["other"] in things
        ]

    def _ask(self, query: str, nodes: Iterable[Node | str], **words: str) -> Sequence[Mapping[str, Any]]:
        iris = [node if isinstance(node, str) else node.iri for node in nodes]
        return self._store.query(query.format(nodes=values_clause("?node", iris), **words)).rows if iris else ()


def _role(row: Mapping[str, Any]) -> str:
    return _ROLES.get(_local(row["predicate"]), "used")


def _rank(claim: Claim) -> tuple[int, float, str]:
    return _STRENGTH.index(claim.role), claim.confidence or 0, claim.thing.iri


def _local(iri: str) -> str:
    return re.split("[#/]", iri)[-1]
