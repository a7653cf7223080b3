"""The rdf:Statement of an extracted triple, in both files."""

from collections.abc import Iterator
from typing import NamedTuple

from kgbuild.findings import Kind, Role
from kgbuild.linking.claims import Claim
from kgbuild.rdf.iris import Node, digest
from kgbuild.rdf.vocabulary import PREFIXES

_USES = {
    Kind.METHOD: "used_methods",
    Kind.DATASET: "used_datasets",
    Kind.TASK: "addressesTask",
    Kind.METRIC: "reportsMetric",
    Kind.OTHER: "used_entities",
}
_ONTOLOGY = PREFIXES[""]


class Fact(NamedTuple):
    subject: Node
    predicate: str  # in kgbuild's own namespace
    value: Node

    @property
    def name(self) -> str:
        return "claim:" + digest(f"{self.subject.path}\n{_ONTOLOGY}{self.predicate}\n{self.value.path}")

    def statement(self, confidence: float) -> str:
        """Left open for more to be said."""
        subject, predicate, value = self
        return (
            f"{self.name} a rdf:Statement ;\n\trdf:subject {subject.written} ;\n\trdf:predicate :{predicate} ;\n"
            f"\trdf:object {value.written} ;\n\t:confidence {confidence:.2f}"
        )


def predicates_of(claim: Claim) -> Iterator[tuple[str, float]]:
    """Each with its confidence."""
    yield "mentions", claim.name_confidence
    if claim.role is not Role.MENTIONED:
        yield "introduces" if claim.role is Role.INTRODUCED else _USES[claim.entity.kind], claim.role_confidence
