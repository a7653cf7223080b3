"""The arrows around methods, asked of a store as they are needed. A size variant counts for its family."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from kgbuild.errors import KgbuildError
from kgbuild.rdf.vocabulary import term
from kgbuild.stores.hints import unknown_name
from kgbuild.stores.lookup import as_matched, nodes_named, values_clause
from kgbuild.stores.store import Store

_AT_ONCE = 400  # nodes in one query
_TYPICAL = 0.04  # the least share of its family's papers

# Without OPTIONAL, for which Oxigraph goes through the whole graph.
_FACTS = """
SELECT ?node ?property ?value WHERE {{
  {nodes} ?node ?property ?value
  FILTER (?property IN (rdf:type, skos:prefLabel, skos:broader, :year, :yearBasis, dcterms:title))
}}"""
_COMPANY = """
SELECT ?other (COUNT(DISTINCT ?paper) AS ?papers) WHERE {{
  {nodes} ?paper :mentions ?node . ?paper :mentions ?other
}} GROUP BY ?other"""
_ALL_PAPERS = "SELECT (COUNT(*) AS ?papers) WHERE { ?paper a magc:Paper }"
_PAPERS = "SELECT ?node (COUNT(*) AS ?papers) WHERE {{ {nodes} ?paper :mentions ?node }} GROUP BY ?node"
_VARIANTS = "SELECT ?variant WHERE {{ {nodes} ?variant skos:broader ?node }}"
_ARROWS = """
SELECT ?node ?claim ?predicate ?other ?confidence ?papers ?basis WHERE {{
  {nodes} ?claim rdf:{near} ?node ; rdf:predicate ?predicate ; rdf:{far} ?other ;
  :confidence ?confidence ; :paperCount ?papers ; :basis ?basis .
  FILTER (?predicate IN (:evolvesTo, :comparedWith))
}}"""
_QUOTES = """
SELECT ?node ?paper ?section ?text WHERE {{
  {nodes} ?node :evidence ?quote . ?quote oa:exact ?text ; :section ?section ; :paper ?paper .
}}"""


@dataclass(frozen=True)
class Method:
    iri: str
    label: str
    year: int | None
    year_basis: str | None
    papers: int  # that mention it
    family: str | None


class Arrow(NamedTuple):
    older: str
    newer: str
    confidence: float
    papers: int
    is_extension: bool
    comparing: int  # papers that compare the two, also where the arrow is an extension
    claims: tuple[str, ...]  # several where size variants have arrows of their own

    @property
    def weight(self) -> tuple[bool, int, float]:
        return self.is_extension, self.papers, self.confidence


class Atlas:
    """Remembers what it has asked."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._methods: dict[str, Method] = {}
        self._arrows: dict[tuple[str, bool], list[Arrow]] = {}

    def __getitem__(self, iri: str) -> Method:
        if iri not in self._methods:
            self._learn([iri])
        return self._methods[iri]

    def named(self, name: str) -> list[Method]:
        """The methods of that name or IRI: first those whose own label it is, and of them the best known."""
        nodes = [name] if "://" in name and " " not in name else nodes_named(self._store, [name])[name]
        self._learn(nodes)
        found = [self._methods[node] for node in nodes if node in self._methods]
        if not found:
            other = f"'{name}' is in the graph, but not as a method, and only methods have a roadmap."
            raise KgbuildError(
                other if nodes and nodes != [name] else unknown_name(self._store, name, nothing="No method")
            )
        return sorted(
            found, key=lambda one: (-one.papers * (1 + 3 * (as_matched(one.label) == as_matched(name))), one.iri)
        )

    def arrows(self, iri: str, forward: bool) -> list[Arrow]:
        """To its successors, or from its predecessors."""
        return [arrow for arrow in self._all_arrows(iri, forward) if self._holds(arrow, iri, forward)]

    def _holds(self, arrow: Arrow, iri: str, forward: bool) -> bool:
        """A late variant of an old family can follow a method that is newer than the family."""
        older, newer = (self[end].year for end in arrow[:2])
        if older and newer and (older < newer or (older > newer and not arrow.is_extension)):
            return older < newer
        opposite = (one for one in self._all_arrows(iri, not forward) if (one.newer, one.older) == arrow[:2])
        return all(one.weight <= arrow.weight for one in opposite)

    def _all_arrows(self, iri: str, forward: bool) -> list[Arrow]:
        if (iri, forward) not in self._arrows:
            near, far = ("subject", "object") if forward else ("object", "subject")
            members = self._members(iri)
            rows = self._ask(_ARROWS, members, near=near, far=far)
            ends = {row["other"] for row in rows if _is_arrow(row)}
            self._learn([*ends, *members])
            by_family = defaultdict(list)
            for row in rows:
                if row["other"] in ends and (other := self._methods.get(row["other"])):
                    by_family[other.family or other.iri].append(row)
            self._learn(by_family)
            self._arrows[iri, forward] = [
                self._joined(*((iri, other) if forward else (other, iri)), some)
                for other, some in sorted(by_family.items())
                if other != iri and other in self._methods
            ]
        return self._arrows[iri, forward]

    def _joined(self, older: str, newer: str, rows: list[Mapping[str, Any]]) -> Arrow:
        """One paper often compares several variants, so their counts are not added up."""
        kept = [row for row in rows if row["basis"] == "extension"] or list(filter(_is_arrow, rows))
        comparing = [
            row["papers"] if self._is_typical(row["node"]) and self._is_typical(row["other"]) else 1
            for row in rows
            if row["basis"] == "comparison"
        ]
        confidence, papers = (max(row[column] for row in kept) for column in ("confidence", "papers"))
        claims = tuple(sorted(row["claim"] for row in kept))
        is_extension = kept[0]["basis"] == "extension"
        return Arrow(older, newer, float(confidence), papers, is_extension, max(comparing, default=0), claims)

    def _is_typical(self, iri: str) -> bool:
        """A rare size of a well-known method is often a system for another problem, whose rivals are its own."""
        method = self[iri]
        return not method.family or method.papers >= _TYPICAL * self[method.family].papers

    def company(self, iri: str) -> dict[str, int]:
        """For each node, the number of papers that mention it as well as this method."""
        return {row["other"]: row["papers"] for row in self._ask(_COMPANY, self._members(iri))}

    @cached_property
    def papers(self) -> int:
        return int(str(self._store.query(_ALL_PAPERS).rows[0]["papers"]))

    def quotes(self, claims: Iterable[str]) -> dict[str, list[Mapping[str, Any]]]:
        rows = self._ask(_QUOTES, claims)
        papers = self._facts({row["paper"] for row in rows})
        found: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
        for row in rows:
            found[row["node"]].append({**row, **{name: papers[row["paper"]].get(name) for name in ("title", "year")}})
        return found

    def _members(self, iri: str) -> list[str]:
        return [iri, *(row["variant"] for row in self._ask(_VARIANTS, [iri]))]

    def _learn(self, nodes: Iterable[str]) -> None:
        new = {node for node in nodes if node not in self._methods}
        papers = {row["node"]: row["papers"] for row in self._ask(_PAPERS, new)}
        for node, facts in self._facts(new).items():
            if facts.get("type") == term(":Method").value:
                year, basis, family = map(facts.get, ("year", "yearBasis", "broader"))
                self._methods[node] = Method(node, facts["prefLabel"], year, basis, papers.get(node, 0), family)

    def _facts(self, nodes: Iterable[str]) -> dict[str, dict[str, Any]]:
        """By node, and by the last part of the property's IRI."""
        facts: dict[str, dict[str, Any]] = defaultdict(dict)
        for row in self._ask(_FACTS, nodes):
            facts[row["node"]][re.split("[#/]", row["property"])[-1]] = row["value"]
        return facts

    def _ask(self, query: str, nodes: Iterable[str], **words: str) -> list[Mapping[str, Any]]:
        listed = sorted(nodes)
        chunks = (values_clause("?node", listed[start : start + _AT_ONCE]) for start in range(0, len(listed), _AT_ONCE))
        return [row for chunk in chunks for row in self._store.query(query.format(nodes=chunk, **words)).rows]


def _is_arrow(row: Mapping[str, Any]) -> bool:
    return bool(row["predicate"] == term(":evolvesTo").value)
