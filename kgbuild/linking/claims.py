"""What each paper says of each entity, and which methods the corpus compares."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kgbuild.findings import Comparison, Kind, Quote, Role
from kgbuild.linking.entities import Entity
from kgbuild.linking.papers import PaperNode


@dataclass(frozen=True)
class Claim:
    paper: int
    entity: Entity
    role: Role
    name_confidence: float
    role_confidence: float
    quotes: tuple[Quote, ...]
    corrected: bool


@dataclass(frozen=True)
class Rivalry:
    first: Entity
    second: Entity
    by_paper: dict[int, Comparison]

    @property
    def confidence(self) -> float:
        """That of the surest paper. Errors repeat from paper to paper, so their number is no proof."""
        return max(comparison.confidence for comparison in self.by_paper.values())


def claims(entities: Sequence[Entity]) -> Iterator[Claim]:
    """One per paper and entity. Where a paper has two names for it, the stronger role holds."""
    for entity in entities:
        for paper, uses in groupby(entity.uses, key=lambda use: use.paper):
            options = []
            for use in uses:
                name = use.name
                overruled = name.role is Role.INTRODUCED and paper not in entity.introduced_by
                retyped = name.kind is not entity.kind and not {name.kind, entity.kind} <= {Kind.METHOD, Kind.DATASET}
                unfit = name.role is Role.INTRODUCED and entity.kind not in (Kind.METHOD, Kind.DATASET)
                role = Role.MENTIONED if overruled or retyped or unfit else name.role
                confidences = name.name_confidence, name.role_confidence
                options.append(Claim(paper, entity, role, *confidences, name.quotes, use.corrected))
            yield max(options, key=lambda claim: (claim.corrected, list(Role).index(claim.role), claim.role_confidence))


def rivalries(papers: Sequence[PaperNode], entities: Sequence[Entity]) -> list[Rivalry]:
    # A paper that claims a name already taken probably means another method by it, so its comparisons would mislead.
    methods = {
        use[:2]: entity
        for entity in entities
        for use in entity.uses
        if entity.kind is Kind.METHOD and (use.name.role is not Role.INTRODUCED or use.paper in entity.introduced_by)
    }
    found: dict[tuple[Entity, Entity], dict[int, Comparison]] = defaultdict(dict)
    for number, paper in enumerate(papers):
        for comparison in sorted(paper.findings.comparisons, key=lambda comparison: -comparison.confidence):
            first, second = methods.get((number, comparison.first)), methods.get((number, comparison.second))
            if first and second and first is not second:
                found[(first, second) if first.id < second.id else (second, first)].setdefault(number, comparison)
    return [Rivalry(*pair, found[pair]) for pair in sorted(found, key=lambda pair: (pair[0].id, pair[1].id))]
