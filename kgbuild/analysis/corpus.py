"""What the analyses ask a store, in pieces that stay under the row limits of servers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from kgbuild.errors import UsageError
from kgbuild.results import Value
from kgbuild.stores.hints import field_names, unknown_name
from kgbuild.stores.library import Query
from kgbuild.stores.lookup import as_matched, nodes_named, values_clause
from kgbuild.stores.store import Store

MENTIONS = ":mentions"
USES = ":used_methods|:used_datasets|:used_entities|:addressesTask|:reportsMetric"

_NODES_IN_A_QUERY = 150
_IN_FIELD = Query(
    "field", "SELECT ?paper WHERE { ?paper fabio:hasDiscipline/foaf:name ?name FILTER (STR(?name) = $field) }"
)


@dataclass(frozen=True, order=True)
class Thing:
    label: str
    kind: str  # method, dataset, task, metric or entity
    iri: str


class Corpus:
    """Remembers its answers, so it goes with one state of the graph."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._linked: dict[tuple[str, str], frozenset[str]] = {}
        self._families_by_paper: dict[str, dict[str, set[str]]] = defaultdict(dict)

    @cached_property
    def years(self) -> dict[str, int | None]:
        """Of every paper."""
        rows = self.store.query("SELECT * WHERE { ?paper a magc:Paper OPTIONAL { ?paper :year ?year } }").rows
        return {str(row["paper"]): row["year"] if isinstance(row["year"], int) else None for row in rows}

    def family(self, iri: str) -> str:
        return self._families.get(iri, iri)

    def things(self, iris: Iterable[str]) -> dict[str, Thing]:
        rows = self.about("?thing", iris, "?thing skos:prefLabel ?label ; a ?class")
        return {
            str(row["thing"]): Thing(str(row["label"]), str(row["class"]).rpartition("#")[2].lower(), str(row["thing"]))
            for row in rows
        }

    def named(self, names: Iterable[str], kinds: tuple[str, ...]) -> dict[str, list[Thing]]:
        """Of these kinds, the things whose main label it is, else all that it can mean. None at all is an error."""
        named = {}
        for name, nodes in nodes_named(self.store, names).items():
            meanings = sorted(self.things(nodes).values())
            if not meanings:
                raise UsageError(unknown_name(self.store, name))
            fitting = [thing for thing in meanings if thing.kind in kinds]
            named[name] = [thing for thing in fitting if as_matched(thing.label) == as_matched(name)] or fitting
            if not named[name]:
                wanted = " or ".join(kind for kind in kinds if kind != "entity")
                raise UsageError(f"'{name}' is of the kind {meanings[0].kind} in this graph; name a {wanted}")
        return named

    def papers(self, link: str, iri: str) -> frozenset[str]:
        """Those that the path `link` joins to the thing or to one of its size variants."""
        if (link, iri) not in self._linked:
            rows = self.about("?thing", [iri, *self._variants.get(iri, ())], f"?paper {link} ?thing", "DISTINCT ?paper")
            self._linked[link, iri] = frozenset(str(row["paper"]) for row in rows)
        return self._linked[link, iri]

    def users(self, papers: Iterable[str], pattern: str) -> dict[str, set[str]]:
        """For each family, which of these papers `pattern` joins to it as ?paper and ?thing."""
        asked, known = set(papers), self._families_by_paper[pattern]
        fetched: dict[str, set[str]] = {paper: set() for paper in asked - known.keys()}
        for row in self.about("?paper", fetched, pattern, "DISTINCT ?paper ?thing"):
            fetched[str(row["paper"])].add(self.family(str(row["thing"])))
        known.update(fetched)
        users = defaultdict(set)
        for paper in asked:
            for family in known[paper]:
                users[family].add(paper)
        return dict(users)

    def in_field(self, name: str) -> frozenset[str]:
        """The papers that have this field of study, or address this task."""
        fields = field_names(self.store)
        same = [field for field in fields if as_matched(field) == as_matched(name)]
        tasks = [one for one in self.things(nodes_named(self.store, [name])[name]).values() if one.kind == "task"]
        if not same and not tasks:
            raise UsageError(unknown_name(self.store, name, fields, "No field or task"))
        found = {
            str(row["paper"]) for field in same for row in self.store.query(_IN_FIELD.bound({"field": field})).rows
        }
        return frozenset(found).union(*(self.papers(":addressesTask", task.iri) for task in tasks))

    def about(
        self, variable: str, nodes: Iterable[str], pattern: str, columns: str = "*"
    ) -> Iterator[Mapping[str, Value]]:
        """The rows of `pattern`, with `variable` bound to each of the nodes."""
        ordered = sorted(nodes)
        for start in range(0, len(ordered), _NODES_IN_A_QUERY):
            bound = values_clause(variable, ordered[start : start + _NODES_IN_A_QUERY])
            yield from self.store.query(f"SELECT {columns} WHERE {{ {bound} {pattern} }}").rows

    @cached_property
    def _families(self) -> dict[str, str]:
        rows = self.store.query("SELECT * WHERE { ?variant skos:broader ?family }").rows
        return {str(row["variant"]): str(row["family"]) for row in rows}

    @cached_property
    def _variants(self) -> dict[str, list[str]]:
        variants = defaultdict(list)
        for variant, family in self._families.items():
            variants[family].append(variant)
        return dict(variants)
