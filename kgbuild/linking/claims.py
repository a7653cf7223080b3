"""What each paper says of each entity, and which methods the corpus links."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from kgbuild.findings import ROLES, Kind, Link, Role
from kgbuild.linking.entities import Entity
from kgbuild.linking.papers import PaperNode
from kgbuild.linking.senses import Use
from kgbuild.linking.years import Basis

_CERTAIN = (Basis.INTRODUCED, Basis.CORRECTED)
_INTRODUCIBLE = {Kind.METHOD, Kind.DATASET}


class Claim(NamedTuple):
    paper: int
    entity: Entity
    role: Role
    name_confidence: float
    role_confidence: float
    position: int  # of the paper's name whose quotes back it
    corrected: bool


class Relation(NamedTuple):
    """Two methods that are compared, or of which the first extends the second."""

    first: Entity
    second: Entity
    by_paper: dict[int, Link]
    confidence: float  # of the surest paper. Errors repeat from paper to paper, so their number is no proof.


def claims(entities: Sequence[Entity]) -> Iterator[Claim]:
    """One per paper and entity. Where a paper has two names for it, the stronger role holds."""
    for entity in entities:
        for _, uses in groupby(entity.uses, key=attrgetter("paper")):
            options = [_claim(use, entity) for use in uses]
            yield max(options, key=_strength) if len(options) > 1 else options[0]


def _claim(use: Use, entity: Entity) -> Claim:
    name, role = use.name, use.name.role
    overruled = role is Role.INTRODUCED and (use.paper not in entity.introduced_by or entity.kind not in _INTRODUCIBLE)
    if overruled or (name.kind is not entity.kind and not {name.kind, entity.kind} <= _INTRODUCIBLE):
        role = Role.MENTIONED
    return Claim(use.paper, entity, role, name.name_confidence, name.role_confidence, use.position, use.corrected)


def _strength(claim: Claim) -> tuple[bool, int, float]:
    return claim.corrected, ROLES.index(claim.role), claim.role_confidence


def rivalries(papers: Sequence[PaperNode], entities: Sequence[Entity]) -> list[Relation]:
    return _relations([paper.findings.comparisons for paper in papers], entities, directed=False)


def extensions(papers: Sequence[PaperNode], entities: Sequence[Entity]) -> list[Relation]:
    """Less those that the opposite statement outweighs, or that the two methods' own papers date the other way."""
    found = _relations([paper.findings.extensions for paper in papers], entities, directed=True)
    weights = {(one.first, one.second): sum(link.confidence for link in one.by_paper.values()) for one in found}

    def is_refuted(newer: Entity, base: Entity) -> bool:
        years = [one.dating.year for one in (newer, base) if one.dating and one.dating.basis in _CERTAIN]
        return (len(years) == 2 and years[0] < years[1]) or weights.get((base, newer), 0) >= weights[newer, base]

    return [one for one in found if not is_refuted(one.first, one.second)]


def _relations(links: Sequence[Sequence[Link]], entities: Sequence[Entity], directed: bool) -> list[Relation]:
    # A paper that claims a name already taken probably means another method by it, so its links would mislead.
    methods: list[dict[int, Entity]] = [{} for _ in links]
    for entity in entities:
        for use in entity.uses if entity.kind is Kind.METHOD else ():
            if use.name.role is not Role.INTRODUCED or use.paper in entity.introduced_by:
                methods[use.paper][use.position] = entity
    found: dict[tuple[Entity, Entity], dict[int, Link]] = defaultdict(dict)
    confidence = attrgetter("confidence")
    for number, of_paper in enumerate(links):
        for link in sorted(of_paper, key=confidence, reverse=True):
            first, second = methods[number].get(link.first), methods[number].get(link.second)
            if first and second and first is not second:
                found[(first, second) if directed or first.id < second.id else (second, first)].setdefault(number, link)
    relations = [Relation(*pair, said, max(map(confidence, said.values()))) for pair, said in found.items()]
    return sorted(relations, key=attrgetter("first.id", "second.id"))
