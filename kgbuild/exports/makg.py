"""The shape in which usage was first published: names as strings on the papers of the Microsoft Academic Graph."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, NamedNode, Quad

from kgbuild.errors import UsageError
from kgbuild.rdf.vocabulary import term
from kgbuild.stores.values import value

_NAMESPACES = {
    "makg.org": "https://makg.org/",
    "ma-graph.org": "http://ma-graph.org/",
    "mag.graph": "http://mag.graph/",
}
_PROPERTIES = {term(":used_methods"): "used_methods", term(":used_datasets"): "used_dataset"}  # singular as published
_MAG_PAPER = re.compile(r"https://makg\.org/entity/(\d+)")


def namespace_iri(given: str | None) -> str:
    host = re.sub(r"^https?://|/.*", "", given or "makg.org")
    if host not in _NAMESPACES:
        raise UsageError(f"--namespace takes {', '.join(_NAMESPACES)}, not '{given}'")
    return _NAMESPACES[host]


class MakgUsage:
    def __init__(self, statements: Iterable[Quad]) -> None:
        self._papers: set[object] = set()
        self._mag_ids: defaultdict[object, list[str]] = defaultdict(list)
        self._names: dict[object, str] = {}
        self._uses: list[tuple[object, str, object]] = []
        is_a, paper, same_as, label = map(term, ("rdf:type", "magc:Paper", "owl:sameAs", "skos:prefLabel"))
        for subject, predicate, target, _ in statements:
            if predicate in _PROPERTIES:
                self._uses.append((subject, _PROPERTIES[predicate], target))
            elif predicate == label:
                self._names[subject] = str(value(target))
            elif predicate == is_a and target == paper:
                self._papers.add(subject)
            elif predicate == same_as and (found := _MAG_PAPER.fullmatch(str(value(target)))):
                self._mag_ids[subject].append(found[1])

    @property
    def papers_without_mag_id(self) -> int:
        return len(self._papers - self._mag_ids.keys())

    def statements(self, namespace: str) -> Iterator[Quad]:
        uses = {
            (mag_id, name, self._names[entity])
            for paper, name, entity in self._uses
            for mag_id in self._mag_ids.get(paper, ())
            if entity in self._names
        }
        for mag_id, name, used in sorted(uses):
            yield Quad(
                NamedNode(f"{namespace}entity/{mag_id}"), NamedNode(f"{namespace}property/{name}"), Literal(used)
            )
