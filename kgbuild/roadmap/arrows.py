"""Point each comparison from the older method to the newer, where the dates can be trusted to say which."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import networkx

from kgbuild.linking.claims import Rivalry
from kgbuild.linking.entities import Entity
from kgbuild.linking.years import Basis


@dataclass(frozen=True)
class Arrow:
    older: Entity
    newer: Entity
    rivalry: Rivalry


def arrows(rivalries: Sequence[Rivalry]) -> list[Arrow]:
    """Acyclic: no arrow goes back in years, and within a year the least sure arrow of a cycle is left out."""
    within_year: dict[int, networkx.DiGraph[Entity]] = defaultdict(networkx.DiGraph)
    found = []
    for rivalry in sorted(rivalries, key=lambda rivalry: -rivalry.confidence):
        for older, newer in ((rivalry.first, rivalry.second), (rivalry.second, rivalry.first)):
            if not (older.dating and newer.dating and _follows(newer, older, rivalry)):
                continue
            if older.dating.year == newer.dating.year:
                graph = within_year[older.dating.year]
                graph.add_nodes_from((older, newer))
                if networkx.has_path(graph, newer, older):
                    continue
                graph.add_edge(older, newer)
            found.append(Arrow(older, newer, rivalry))
    return sorted(found, key=lambda arrow: (arrow.older.id, arrow.newer.id))


def _follows(newer: Entity, older: Entity, rivalry: Rivalry) -> bool:
    # First appearance only says "no later than", which cannot make a method the newer of two.
    if not older.dating or not newer.dating or newer.dating.basis is Basis.FIRST_SEEN:
        return False
    if older.dating.year != newer.dating.year:
        return older.dating.year < newer.dating.year
    # Within a year, a paper's own method comes after its baselines.
    comparing = rivalry.by_paper.keys()
    return bool(comparing & newer.introduced_by) and not comparing & older.introduced_by
