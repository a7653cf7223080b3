"""Knowledge to Turtle, in a fixed order."""

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

from kgbuild.findings import Quotes
from kgbuild.linking.claims import Relation
from kgbuild.linking.entities import Entity
from kgbuild.linking.papers import PaperNode
from kgbuild.rdf.evidence import evidence
from kgbuild.rdf.iris import Iris, Node, digest
from kgbuild.rdf.papers import described_papers
from kgbuild.rdf.statements import predicates_of, statement
from kgbuild.rdf.turtle import describe
from kgbuild.rdf.vocabulary import PREFIXES
from kgbuild.resources import VERSION
from kgbuild.roadmap.knowledge import Knowledge


class Mapper:
    def __init__(self, knowledge: Knowledge, iris: Iris, model_versions: Mapping[str, str]) -> None:
        self._knowledge = knowledge
        self._iris = iris
        self._model_versions = model_versions
        self._papers = [iris.named("paper", paper.id) for paper in knowledge.papers]
        self._entities = {entity: iris.named(entity.kind, entity.id) for entity in knowledge.entities}

    def graph(self) -> Iterator[str]:
        count = 0
        for block in self._graph_content():
            count += block.count("\n")  # each line is one triple
            yield block
        yield describe(self._iris.at("graph"), ("void:triples", count + 1))

    def evidence(self, quotes_of: Callable[[PaperNode], Quotes] = lambda one: Quotes.of(one.findings)) -> Iterator[str]:
        return evidence(self._knowledge, self._papers, self._entities, quotes_of)

    def _graph_content(self) -> Iterator[str]:
        knowledge = self._knowledge
        yield from described_papers(knowledge.papers, self._papers, self._iris)
        for entity in knowledge.entities:
            yield from self._entity(entity)
        for paper, claims in groupby(knowledge.claims, key=lambda claim: claim.paper):
            facts = (
                f":{term} {self._entities[one.entity].written}" for one in claims for term, _ in predicates_of(one)
            )
            yield f"{self._papers[paper].written} " + " ;\n\t".join(facts) + " .\n"
        for one in knowledge.rivalries:
            yield self._edge(one.first, "comparedWith", one.second, one, False)
            yield self._edge(one.second, "comparedWith", one.first, one, False)
        for one in knowledge.extensions:
            yield self._edge(one.first, "extends", one.second, one, True)
        for arrow in knowledge.arrows:
            yield self._edge(arrow.older, "evolvesTo", arrow.newer, arrow.relation, arrow.is_extension)
        yield from self._provenance()

    def _entity(self, entity: Entity) -> Iterator[str]:
        yield describe(
            self._entities[entity],
            ("a", Node(f":{entity.kind.capitalize()}")),
            ("skos:prefLabel", entity.label),
            *(("skos:altLabel", alias) for alias in entity.aliases),
            *(((":year", entity.dating.year), (":yearBasis", entity.dating.basis.value)) if entity.dating else ()),
            *((":entityType", own_type) for own_type in entity.own_types),
            ("skos:broader", self._entities[family] if (family := self._knowledge.families.get(entity)) else None),
        )
        for kind, merged in sorted({*entity.former_iris, *((entity.kind, one) for one in entity.merged_ids)}):
            yield describe(self._iris.named(kind, merged), ("dcterms:isReplacedBy", self._entities[entity]))

    def _edge(self, source: Entity, predicate: str, target: Entity, relation: Relation, is_extension: bool) -> str:
        start, end = self._entities[source], self._entities[target]
        return (
            f"{start.written} :{predicate} {end.written} .\n{statement(start, predicate, end, relation.confidence)} ;\n"
            f'\t:paperCount {len(relation.by_paper)} ;\n\t:basis "{"extension" if is_extension else "comparison"}" .\n'
        )

    def _provenance(self) -> Iterator[str]:
        program = self._iris.named("software", f"kgbuild-{VERSION}")
        models = {self._iris.named("model", "-".join(item)): item for item in sorted(self._model_versions.items())}
        build = self._iris.named("build", digest("\n".join(node.path for node in (program, *models))))
        yield describe(
            program, ("a", Node("prov:SoftwareAgent")), ("rdfs:label", "kgbuild"), ("owl:versionInfo", VERSION)
        )
        for model, (stage, version) in models.items():
            yield describe(
                model, ("a", Node("prov:Entity")), ("rdfs:label", f"{stage} model"), ("owl:versionInfo", version)
            )
        yield describe(
            build,
            ("a", Node("prov:Activity")),
            ("prov:wasAssociatedWith", program),
            *(("prov:used", model) for model in models),
        )
        yield describe(
            self._iris.at("graph"),
            ("a", Node("void:Dataset")),
            ("prov:wasGeneratedBy", build),
            ("void:uriSpace", self._iris.base),
            ("void:vocabulary", Node(f"<{PREFIXES['']}>")),
            ("void:entities", len(self._papers) + len(self._entities)),
        )
