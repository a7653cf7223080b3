"""The roadmap: stated extensions, and comparisons whose dates can be trusted to say which method is the newer."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx

from kgbuild.linking.claims import Relation
from kgbuild.linking.entities import Entity
from kgbuild.linking.years import Basis


@dataclass(frozen=True)
class Arrow:
    older: Entity
    newer: Entity
    relation: Relation
    is_extension: bool


def arrows(rivalries: Sequence[Relation], extensions: Sequence[Relation]) -> list[Arrow]:
    """Acyclic. Of a cycle the weakest arrow is left out, and any comparison is weaker than an extension."""
    stated = {frozenset((one.first, one.second)) for one in extensions}
    candidates = [Arrow(one.second, one.first, one, True) for one in extensions] + [
        Arrow(older, newer, one, False)
        for one in rivalries
        for older, newer in ((one.first, one.second), (one.second, one.first))
        if frozenset((older, newer)) not in stated and _follows(newer, older, one)
    ]
    whole = networkx.DiGraph([(arrow.older, arrow.newer) for arrow in candidates])
    knots = {node: number for number, knot in enumerate(networkx.strongly_connected_components(whole)) for node in knot}
    within_knots: networkx.DiGraph[Entity] = networkx.DiGraph()
    kept = []
    for arrow in sorted(candidates, key=lambda arrow: (not arrow.is_extension, -arrow.relation.confidence)):
        if knots[arrow.older] == knots[arrow.newer]:  # only these can close a cycle
            within_knots.add_nodes_from((arrow.older, arrow.newer))
            if networkx.has_path(within_knots, arrow.newer, arrow.older):
                continue
            within_knots.add_edge(arrow.older, arrow.newer)
        kept.append(arrow)
    return sorted(kept, key=lambda arrow: (arrow.older.id, arrow.newer.id))


def _follows(newer: Entity, older: Entity, rivalry: Relation) -> bool:
    # First appearance only says "no later than", which cannot make a method the newer of two.
    if not older.dating or not newer.dating or newer.dating.basis is Basis.FIRST_SEEN:
        return False
    # A paper's own method comes after its baselines: that settles a tie, and casts doubt on years that disagree.
    if not older.introduced_by.isdisjoint(rivalry.by_paper):
        return older.dating.year < newer.dating.year and not newer.introduced_by.isdisjoint(rivalry.by_paper)
    if older.dating.year == newer.dating.year:
        return not newer.introduced_by.isdisjoint(rivalry.by_paper)
    return older.dating.year < newer.dating.year
