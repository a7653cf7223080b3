"""The papers and things of a graph and the links between them, in memory, as no query ranks them fast enough."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote

from kgbuild.analysis.corpus import MENTIONS, USES
from kgbuild.stores.store import Store

KINDS = {"method": "methods", "dataset": "datasets", "task": "tasks", "metric": "metrics", "entity": "entities"}


@dataclass(eq=False, slots=True)
class Node:
    iri: str
    kind: str
    label: str = ""
    year: int | None = None

    @property
    def key(self) -> str:
        return key_of(self.iri)

    @property
    def path(self) -> str:
        """The end of its IRI, which is its page's address and its name in a corrections file."""
        return f"{self.kind}/{quote(self.key, safe='')}"


@dataclass(eq=False, slots=True)
class Paper(Node):
    uses: set["Thing"] = field(default_factory=set, repr=False)  # families, in place of their size variants


@dataclass(eq=False, slots=True)
class Thing(Node):
    """A paper that uses or mentions a size variant counts for the family too."""

    year_basis: str | None = None
    aliases: tuple[str, ...] = ()
    family: "Thing | None" = field(default=None, repr=False)
    variants: tuple["Thing", ...] = field(default=(), repr=False)
    introducers: tuple[Paper, ...] = ()
    using: set[Paper] = field(default_factory=set, repr=False)
    mentioning: set[Paper] = field(default_factory=set, repr=False)

    @property
    def members(self) -> tuple["Thing", ...]:
        return (self, *self.variants)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.label, *self.aliases)


class Catalogue:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.papers = {iri: Paper(iri, "paper", key_of(iri)) for iri in self._instances("magc:Paper")}
        self.things = {
            iri: Thing(iri, kind, key_of(iri)) for kind in KINDS for iri in self._instances(f":{kind.capitalize()}")
        }
        self.nodes: dict[str, Node] = {**self.papers, **self.things}
        self._describe()
        self._link()
        self._by_address = {(node.kind, node.key): node for node in self.nodes.values()}
        for former, iri in self._rows("?a dcterms:isReplacedBy ?b"):
            if iri in self.things:
                kind = next((kind for kind in KINDS if former.rpartition("/")[0].endswith(kind)), "")
                self._by_address.setdefault((kind, key_of(former)), self.things[iri])
        ranked = sorted(self.things.values(), key=lambda one: (-len(one.using), -len(one.mentioning), one.iri))
        self.most_used = {kind: [one for one in ranked if one.kind == kind] for kind in KINDS}
        for variant in ranked:
            if variant.family:
                variant.family.variants += (variant,)
        self.newest = newest_first(self.papers.values())
        self.papers_by_year = by_year(self.newest)
        self.arrows = int(str(store.query("SELECT (COUNT(*) AS ?n) WHERE { ?a :evolvesTo ?b }").rows[0]["n"]))
        self.has_quotes = bool(store.query("ASK { ?claim :evidence ?quote }").rows[0]["answer"])

    def at(self, kind: str, key: str) -> Node | None:
        """A name that was merged away leads to the node that took its place."""
        return self._by_address.get((kind, key))

    def _describe(self) -> None:
        for predicate in ("skos:prefLabel", "dcterms:title"):
            for node, label in self._values(predicate, self.nodes):
                node.label = str(label).strip() or node.label
        for node, year in self._values(":year", self.nodes):
            node.year = year if isinstance(year, int) else None
        for thing, basis in self._values(":yearBasis", self.things):
            thing.year_basis = basis
        for thing, alias in sorted(self._values("skos:altLabel", self.things), key=lambda pair: str(pair[1])):
            thing.aliases += (str(alias),)

    def _link(self) -> None:
        for variant, family in self._links("skos:broader", self.things):
            variant.family = family
        for paper, thing in self._links(":introduces", self.papers):
            thing.introducers += (paper,)
        for paper, thing in self._links(MENTIONS, self.papers):
            thing.mentioning.add(paper)
            (thing.family or thing).mentioning.add(paper)
        for predicate in USES.split("|"):
            for paper, thing in self._links(predicate, self.papers):
                thing.using.add(paper)
                (thing.family or thing).using.add(paper)
                paper.uses.add(thing.family or thing)

    def _links(self, predicate: str, subjects: dict[str, Any]) -> Iterator[tuple[Any, Thing]]:
        return ((one, self.things[iri]) for one, iri in self._values(predicate, subjects) if iri in self.things)

    def _values(self, predicate: str, subjects: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
        return ((subjects[iri], value) for iri, value in self._rows(f"?a {predicate} ?b") if iri in subjects)

    def _instances(self, rdf_class: str) -> list[str]:
        return sorted(iri for iri, _ in self._rows(f"?a a {rdf_class}"))

    def _rows(self, pattern: str) -> Iterator[tuple[Any, Any]]:
        return ((row["a"], row["b"]) for row in self._store.query(f"SELECT ?a ?b WHERE {{ {pattern} }}").rows)


def key_of(iri: str) -> str:
    return unquote(iri.rpartition("/")[2])


def newest_first(papers: Iterable[Paper]) -> list[Paper]:
    return sorted(papers, key=lambda paper: (-(paper.year or 0), paper.label.casefold(), paper.iri))


def by_year(papers: Iterable[Paper]) -> Counter[int]:
    return Counter(paper.year for paper in papers if paper.year is not None)
