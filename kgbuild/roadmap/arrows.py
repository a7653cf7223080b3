"""The roadmap: stated extensions, and comparisons whose dates can be trusted to say which method is the newer."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from kgbuild.linking.claims import Relation
from kgbuild.linking.entities import Entity
from kgbuild.linking.years import Basis
from kgbuild.roadmap.acyclic import Acyclic


class Arrow(NamedTuple):
    older: Entity
    newer: Entity
    relation: Relation
    is_extension: bool


def arrows(rivalries: Sequence[Relation], extensions: Sequence[Relation]) -> list[Arrow]:
    """Acyclic. Of a cycle the weakest arrow is left out, and any comparison is weaker than an extension."""
    stated = {pair for one in extensions for pair in ((one.first, one.second), (one.second, one.first))}
    candidates = [Arrow(one.second, one.first, one, True) for one in extensions] + [
        Arrow(older, newer, one, False)
        for one in rivalries
        for older, newer in ((one.first, one.second), (one.second, one.first))
        if (older, newer) not in stated and _follows(newer, older, one)
    ]
    ends = dict.fromkeys(end for arrow in candidates for end in (arrow.older, arrow.newer))
    graph = Acyclic(sorted(ends, key=lambda end: (end.dating.year if end.dating else 0, bool(end.introduced_by))))
    candidates.sort(key=lambda arrow: (not arrow.is_extension, -arrow.relation.confidence))
    kept = [arrow for arrow in candidates if graph.admits(arrow.older, arrow.newer)]
    return sorted(kept, key=attrgetter("older.id", "newer.id"))


def _follows(newer: Entity, older: Entity, rivalry: Relation) -> bool:
    # First appearance only says "no later than", which cannot make a method the newer of two.
    if not older.dating or not newer.dating or newer.dating.basis is Basis.FIRST_SEEN:
        return False
    # A paper's own method comes after its baselines: that settles a tie, and casts doubt on years that disagree.
    corrected = Basis.CORRECTED in (older.dating.basis, newer.dating.basis)
    if not corrected and not older.introduced_by.isdisjoint(rivalry.by_paper):
        return older.dating.year < newer.dating.year and not newer.introduced_by.isdisjoint(rivalry.by_paper)
    if older.dating.year == newer.dating.year:
        return not newer.introduced_by.isdisjoint(rivalry.by_paper) and older.introduced_by.isdisjoint(rivalry.by_paper)
    return older.dating.year < newer.dating.year
