"""Knowledge to triples, in a fixed order."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Triple

from kgbuild.findings import Kind, Quote, Role
from kgbuild.linking.claims import Claim, Relation
from kgbuild.linking.entities import Entity
from kgbuild.rdf.iris import Iris
from kgbuild.rdf.papers import paper_triples
from kgbuild.rdf.vocabulary import PREFIXES, Value, describe, term
from kgbuild.resources import VERSION
from kgbuild.roadmap.knowledge import Knowledge

_USES = {
    Kind.METHOD: ":used_methods",
    Kind.DATASET: ":used_datasets",
    Kind.TASK: ":addressesTask",
    Kind.METRIC: ":reportsMetric",
    Kind.OTHER: ":used_entities",
}


class _Fact(NamedTuple):
    triple: Triple
    confidence: float
    quotes: list[tuple[int, Quote]]  # each with its paper
    corrected: bool = False


class _Edge(NamedTuple):
    fact: _Fact
    relation: Relation
    basis: str


class Mapper:
    def __init__(self, knowledge: Knowledge, iris: Iris, model_versions: Mapping[str, str]) -> None:
        self._knowledge = knowledge
        self._iris = iris
        self._model_versions = model_versions
        self._papers = [iris.named("paper", paper.id) for paper in knowledge.papers]
        self._entities = {entity: iris.named(entity.kind, entity.id) for entity in knowledge.entities}

    def graph(self) -> Iterator[Triple]:
        count = 0
        for triple in self._graph_content():
            count += 1
            yield triple
        yield from describe(NamedNode(f"{self._iris.base}graph"), ("void:triples", count + 1))

    def evidence(self) -> Iterator[Triple]:
        quoted: dict[tuple[int, Quote], NamedNode] = {}
        for fact in self._every_fact():
            for paper, quote in fact.quotes:
                if (paper, quote) not in quoted:
                    quoted[paper, quote] = self._iris.digested(
                        "quote", self._papers[paper].value, quote.section, quote.text
                    )
            yield from self._statement(fact, *((":evidence", quoted[quote]) for quote in fact.quotes))
        for (paper, quote), node in quoted.items():
            yield from describe(
                node,
                ("rdf:type", term(":Evidence")),
                (":paper", self._papers[paper]),
                (":section", quote.section),
                ("oa:exact", quote.text),
            )

    def _graph_content(self) -> Iterator[Triple]:
        yield from paper_triples(self._knowledge.papers, self._papers, self._iris)
        for entity in self._knowledge.entities:
            yield from self._entity(entity)
        facts = sorted((fact.triple for fact in self._every_fact()), key=lambda t: (str(t.subject), str(t.predicate)))
        yield from facts
        for fact, relation, basis in self._edges():
            yield from self._statement(fact, (":paperCount", len(relation.by_paper)), (":basis", basis))
        yield from self._provenance()

    def _entity(self, entity: Entity) -> Iterator[Triple]:
        yield from describe(
            self._entities[entity],
            ("rdf:type", term(f":{entity.kind.capitalize()}")),
            ("skos:prefLabel", entity.label),
            *(("skos:altLabel", alias) for alias in entity.aliases),
            *(((":year", entity.dating.year), (":yearBasis", entity.dating.basis.value)) if entity.dating else ()),
            *((":entityType", own_type) for own_type in entity.own_types),
            ("skos:broader", self._entities[family] if (family := self._knowledge.families.get(entity)) else None),
        )
        for kind, merged in sorted({*entity.former_iris, *((entity.kind, one) for one in entity.merged_ids)}):
            yield from describe(self._iris.named(kind, merged), ("dcterms:isReplacedBy", self._entities[entity]))

    def _every_fact(self) -> Iterator[_Fact]:
        for claim in self._knowledge.claims:
            yield from self._facts_of(claim)
        for fact, _, _ in self._edges():
            yield fact

    def _facts_of(self, claim: Claim) -> Iterator[_Fact]:
        paper, entity = self._papers[claim.paper], self._entities[claim.entity]
        quotes = [(claim.paper, quote) for quote in claim.quotes]
        yield _Fact(Triple(paper, term(":mentions"), entity), claim.name_confidence, quotes, claim.corrected)
        if claim.role is not Role.MENTIONED:
            predicate = ":introduces" if claim.role is Role.INTRODUCED else _USES[claim.entity.kind]
            yield _Fact(Triple(paper, term(predicate), entity), claim.role_confidence, quotes, claim.corrected)

    def _edges(self) -> Iterator[_Edge]:
        def edge(source: Entity, predicate: str, target: Entity, relation: Relation, is_extension: bool) -> _Edge:
            triple = Triple(self._entities[source], term(predicate), self._entities[target])
            quotes = [(paper, quote) for paper, link in relation.by_paper.items() for quote in link.quotes]
            basis = "extension" if is_extension else "comparison"
            return _Edge(_Fact(triple, relation.confidence, quotes), relation, basis)

        for rivalry in self._knowledge.rivalries:
            yield edge(rivalry.first, ":comparedWith", rivalry.second, rivalry, False)
            yield edge(rivalry.second, ":comparedWith", rivalry.first, rivalry, False)
        for extension in self._knowledge.extensions:
            yield edge(extension.first, ":extends", extension.second, extension, True)
        for arrow in self._knowledge.arrows:
            yield edge(arrow.older, ":evolvesTo", arrow.newer, arrow.relation, arrow.is_extension)

    def _statement(self, fact: _Fact, *more: tuple[str, Value]) -> Iterator[Triple]:
        subject, predicate, value = fact.triple
        return describe(
            self._iris.digested("claim", subject.value, predicate.value, value.value),
            ("rdf:type", term("rdf:Statement")),
            ("rdf:subject", subject),
            ("rdf:predicate", predicate),
            ("rdf:object", value),
            (":confidence", Literal(f"{fact.confidence:.2f}", datatype=term("xsd:decimal"))),
            (":corrected", True if fact.corrected else None),
            *more,
        )

    def _provenance(self) -> Iterator[Triple]:
        program = self._iris.named("software", f"kgbuild-{VERSION}")
        models = {self._iris.named("model", "-".join(item)): item for item in sorted(self._model_versions.items())}
        build = self._iris.digested("build", program.value, *(model.value for model in models))
        yield from describe(
            program, ("rdf:type", term("prov:SoftwareAgent")), ("rdfs:label", "kgbuild"), ("owl:versionInfo", VERSION)
        )
        for model, (stage, version) in models.items():
            yield from describe(
                model, ("rdf:type", term("prov:Entity")), ("rdfs:label", f"{stage} model"), ("owl:versionInfo", version)
            )
        yield from describe(
            build,
            ("rdf:type", term("prov:Activity")),
            ("prov:wasAssociatedWith", program),
            *(("prov:used", model) for model in models),
        )
        yield from describe(
            NamedNode(f"{self._iris.base}graph"),
            ("rdf:type", term("void:Dataset")),
            ("prov:wasGeneratedBy", build),
            ("void:uriSpace", self._iris.base),
            ("void:vocabulary", NamedNode(PREFIXES[""])),
            ("void:entities", len(self._papers) + len(self._entities)),
        )
