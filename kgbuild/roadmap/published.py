"""The roadmap by the rule of Zha et al., literally: first appearance in the corpus, then frequency."""

from collections.abc import Sequence
from dataclasses import replace

from kgbuild.linking.claims import Relation
from kgbuild.linking.entities import Entity
from kgbuild.linking.years import Basis, Dating
from kgbuild.roadmap.arrows import Arrow


def dated_by_first_appearance(entity: Entity) -> Entity:
    """A year that the user corrected stays."""
    if not entity.dating or entity.dating.basis is Basis.CORRECTED:
        return entity
    seen = min(filter(None, (use.paper_year for use in entity.uses)), default=None)
    return replace(entity, dating=Dating(seen, Basis.FIRST_SEEN) if seen else None)


def published_arrows(rivalries: Sequence[Relation]) -> list[Arrow]:
    """Acyclic, since all methods stand in one order. Two that tie on both counts get no arrow."""
    ends = {end for one in rivalries for end in (one.first, one.second)}
    order = {end: (end.dating.year, -sum(use.name.mentions for use in end.uses)) for end in ends if end.dating}
    found = [
        Arrow(older, newer, one, False)
        for one in rivalries
        for older, newer in ((one.first, one.second), (one.second, one.first))
        if older in order and newer in order and order[older] < order[newer]
    ]
    return sorted(found, key=lambda arrow: (arrow.older.id, arrow.newer.id))
