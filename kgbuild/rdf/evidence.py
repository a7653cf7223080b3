"""Why the graph says what it does: each paper's statements and quotes, with one paper's text in memory at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from kgbuild.findings import Quotes
from kgbuild.linking.claims import Claim, Relation
from kgbuild.linking.entities import Entity
from kgbuild.linking.papers import PaperNode
from kgbuild.rdf.iris import Node, digest
from kgbuild.rdf.statements import predicates_of, statement, statement_name
from kgbuild.rdf.turtle import literal
from kgbuild.roadmap.arrows import Arrow
from kgbuild.roadmap.knowledge import Knowledge


def evidence(
    knowledge: Knowledge,
    papers: Sequence[Node],
    entities: Mapping[Entity, Node],
    quotes_of: Callable[[PaperNode], Quotes],
) -> Iterator[str]:
    claims: dict[int, list[Claim]] = defaultdict(list)
    arrows: dict[int, list[Arrow]] = defaultdict(list)
    for claim in knowledge.claims:
        claims[claim.paper].append(claim)
    for arrow in knowledge.arrows:
        for number in arrow.relation.by_paper:
            arrows[number].append(arrow)
    rivalries, extensions = _by_paper(knowledge.rivalries), _by_paper(knowledge.extensions)
    for number, paper in enumerate(knowledge.papers):
        page = _Page(number, paper, papers[number], entities, quotes_of(paper))
        for claim in claims.pop(number, ()):
            yield from page.claim(claim)
        for one in rivalries.pop(number, ()):
            yield page.edge(one.first, "comparedWith", one.second, one)
            yield page.edge(one.second, "comparedWith", one.first, one)
        for one in extensions.pop(number, ()):
            yield page.edge(one.first, "extends", one.second, one)
        for arrow in arrows.pop(number, ()):
            yield page.edge(arrow.older, "evolvesTo", arrow.newer, arrow.relation)
        yield from page.quotes()


def _by_paper(relations: Iterable[Relation]) -> dict[int, list[Relation]]:
    found = defaultdict(list)
    for relation in relations:
        for number in relation.by_paper:
            found[number].append(relation)
    return found


class _Page:
    """One paper's part of the file."""

    def __init__(
        self, number: int, paper: PaperNode, node: Node, entities: Mapping[Entity, Node], quotes: Quotes
    ) -> None:
        self._number, self._node, self._entities, self._quotes = number, node, entities, quotes
        self._names = ["quote:" + digest(f"{node.path}\n{section}\n{text}") for section, text in quotes.texts]
        links = *paper.findings.comparisons, *paper.findings.extensions
        self._of_links = dict(zip(map(id, links), (*quotes.of_comparisons, *quotes.of_extensions), strict=True))
        self._quoted: set[int] = set()

    def claim(self, claim: Claim) -> Iterator[str]:
        ending = " ;\n\t:corrected true" * claim.corrected
        if names := self._quote(self._quotes.of_names[claim.position]):
            ending += f" ;\n\t:evidence {names}"
        for predicate, confidence in predicates_of(claim):
            yield f"{statement(self._node, predicate, self._entities[claim.entity], confidence)}{ending} .\n"

    def edge(self, source: Entity, predicate: str, target: Entity, relation: Relation) -> str:
        """The first paper that backs an edge states it, and the others add their quotes."""
        fact = self._entities[source], predicate, self._entities[target]
        names = self._quote(self._of_links[id(relation.by_paper[self._number])])
        if next(iter(relation.by_paper)) != self._number:
            return names and f"{statement_name(*fact)} :evidence {names} .\n"
        return statement(*fact, relation.confidence) + (f" ;\n\t:evidence {names} .\n" if names else " .\n")

    def quotes(self) -> Iterator[str]:
        for index in sorted(self._quoted):
            section, text = self._quotes.texts[index]
            yield (
                f"{self._names[index]} a :Evidence ;\n\t:paper {self._node.written} ;\n"
                f"\t:section {literal(section)} ;\n\toa:exact {literal(text)} .\n"
            )

    def _quote(self, indices: Sequence[int]) -> str:
        self._quoted.update(indices)
        return " , ".join(map(self._names.__getitem__, indices))
