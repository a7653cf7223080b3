"""The rdf:Statement of an extracted triple, in both files."""

from collections.abc import Iterator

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


def statement_name(subject: Node, predicate: str, value: Node) -> str:
    """`predicate` is in kgbuild's own namespace."""
    return "claim:" + digest(f"{subject.path}\n{_ONTOLOGY}{predicate}\n{value.path}")


def statement(subject: Node, predicate: str, value: Node, confidence: float) -> str:
    """Left open for more to be said."""
    return (
        f"{statement_name(subject, predicate, value)} a rdf:Statement ;\n\trdf:subject {subject.written} ;\n"
        f"\trdf:predicate :{predicate} ;\n\trdf:object {value.written} ;\n\t:confidence {confidence:.2f}"
    )


def predicates_of(claim: Claim) -> Iterator[tuple[str, float]]:
    """Each with its confidence."""
    yield "mentions", claim.name_confidence
    if claim.role is not Role.MENTIONED:
        yield "introduces" if claim.role is Role.INTRODUCED else _USES[claim.entity.kind], claim.role_confidence
