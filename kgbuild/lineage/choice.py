"""Which of a method's many predecessors and successors a reader should see, and by which arrows."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import networkx

from kgbuild.lineage.atlas import Arrow, Atlas, Method
from kgbuild.lineage.likeness import repeats
from kgbuild.names import spelling_key

_SHARE_OF_PREDECESSORS = 1 / 7
_LEAST_FULL = 1 / 3
_FADING = 0.5  # of relevance, with each arrow
_USUAL_RIVALRY = 0.15  # the share of the rarer one's papers that compare two true rivals
_LEAST_STRENGTH = 0.06
_LEAST_AFFINITY = 0.1
_LEAST_BELONGING = 0.2
_LIKELY_EXTENSION, _LIKELY_COMPARISON = 0.45, 0.7
_SURE = 0.65  # of an extension that few papers state
_MOST_WEIGHED = 120


@dataclass(frozen=True)
class Limits:
    depth: int
    confidence: float
    papers: int
    nodes: int  # 0 for no limit
    doubtful: bool = True  # whether arrows count that one paper gives with little confidence


@dataclass(frozen=True)
class Choice:
    methods: list[Method]  # the most telling first
    arrows: list[Arrow]
    left_out: set[str]  # methods that were one arrow away from the chosen ones


def choose(atlas: Atlas, root: Method, limits: Limits) -> Choice:
    """A pruned picture shows doubtful arrows only if the root has no others."""
    if not limits.nodes or not (likely := _choose(atlas, root, replace(limits, doubtful=False))).arrows:
        return _choose(atlas, root, limits)
    near = {far for forward in (False, True) for far, _ in _allowed(atlas, root.iri, forward, limits)}
    return replace(likely, left_out=likely.left_out | (near - {method.iri for method in likely.methods}))


def _choose(atlas: Atlas, root: Method, limits: Limits) -> Choice:
    """All within the limits where that fits, else the most telling."""
    everything = _everything(atlas, root, limits)
    if everything:
        return everything
    chosen = {root.iri: root}
    company = atlas.company(root.iri)
    before, after = (_Side(atlas, root, company, limits, forward) for forward in (False, True))
    # Predecessors get a small share first, and then whatever the successors leave.
    few = 1 + round((limits.nodes - 1) * _SHARE_OF_PREDECESSORS)
    for side, most in ((before, few), (after, limits.nodes), (before, limits.nodes)):
        while len(chosen) < most and (method := side.take(chosen)):
            chosen[method.iri] = method
    for side in (after, before):  # a small corpus has little that is telling
        while len(chosen) < limits.nodes * _LEAST_FULL and (method := side.take_any(chosen)):
            chosen[method.iri] = method
    arrows = _acyclic([*before.first_arrows, *after.first_arrows, *before.second_arrows(), *after.second_arrows()])
    return Choice(list(chosen.values()), _without_shortcuts(arrows), (before.met | after.met) - chosen.keys())


def _allowed(atlas: Atlas, iri: str, forward: bool, limits: Limits) -> Iterator[tuple[str, Arrow]]:
    """Each arrow with its far end."""
    for arrow in atlas.arrows(iri, forward):
        passes = arrow.confidence >= limits.confidence and arrow.papers >= limits.papers
        if passes and (limits.doubtful or not _is_doubtful(arrow)):
            yield arrow.newer if forward else arrow.older, arrow


def _is_doubtful(arrow: Arrow) -> bool:
    likely = _LIKELY_EXTENSION if arrow.is_extension else _LIKELY_COMPARISON
    return arrow.confidence < likely and max(arrow.papers, arrow.comparing) == 1


def _everything(atlas: Atlas, root: Method, limits: Limits) -> Choice | None:
    reached, arrows = {root.iri: None}, []
    for forward in (False, True):
        level = [root.iri]
        for _ in range(limits.depth):
            near, level = level, []
            for iri in near:
                for far, arrow in _allowed(atlas, iri, forward, limits):
                    arrows.append(arrow)
                    level += [] if far in reached else [far]
                    reached[far] = None
                if 0 < limits.nodes < len(reached):
                    return None
    kept = _acyclic(sorted(dict.fromkeys(arrows), key=lambda arrow: arrow.weight, reverse=True))
    return Choice([atlas[iri] for iri in reached], _without_shortcuts(kept) if limits.nodes else kept, set())


def _without_shortcuts(arrows: list[Arrow]) -> list[Arrow]:
    """An arrow adds little where a longer path joins the same two; for an extension, a path of extensions."""
    extensions = [arrow for arrow in arrows if arrow.is_extension]
    needed = [
        networkx.transitive_reduction(networkx.DiGraph([one[:2] for one in some])) for some in (arrows, extensions)
    ]
    return [arrow for arrow in arrows if needed[arrow.is_extension].has_edge(arrow.older, arrow.newer)]


class _Side:
    """Grows outwards from the root, always by the method that the chosen ones point to most clearly."""

    def __init__(self, atlas: Atlas, root: Method, company: dict[str, int], limits: Limits, forward: bool) -> None:
        self._atlas, self._root, self._company, self._limits, self._forward = atlas, root, company, limits, forward
        self._depths = {root.iri: 0}
        self._offers: dict[str, dict[Arrow, float]] = defaultdict(dict)  # by the arrows' far end
        self.first_arrows: list[Arrow] = []
        self.met: set[str] = set()
        self._open(root, 1.0)

    def take(self, chosen: dict[str, Method]) -> Method | None:
        method, best = None, 0.0
        waiting = sorted((-self._worth(iri), iri) for iri in self._offers if iri not in chosen)
        for worth, iri in waiting[:_MOST_WEIGHED]:
            if -worth <= best:  # belonging costs a query, and can only lower the worth
                break
            belonging = self._belonging(iri, chosen)
            fits = belonging >= _LEAST_BELONGING and not repeats(self._atlas[iri], chosen.values(), self._root)
            if fits and -worth * belonging**0.5 > best:
                method, best = self._atlas[iri], -worth * belonging**0.5
        if method:
            offers = self._offers[method.iri]
            self.first_arrows.append(max(offers, key=self._clarity))
            nearest = (arrow.older if self._forward else arrow.newer for arrow in offers)
            self._depths[method.iri] = 1 + min(self._depths[iri] for iri in nearest)
            self._open(method, _FADING * min(1.0, max(offers.values())) * self._affinity(method))
        return method

    def take_any(self, chosen: dict[str, Method]) -> Method | None:
        """The root's clearest neighbour, whatever else speaks against it."""
        direct = _allowed(self._atlas, self._root.iri, self._forward, self._limits)
        for iri, arrow in sorted(direct, key=lambda found: self._clarity(found[1]), reverse=True):
            if iri not in chosen and not repeats(self._atlas[iri], chosen.values(), self._root):
                self.first_arrows.append(arrow)
                return self._atlas[iri]
        return None

    def second_arrows(self) -> Iterator[Arrow]:
        """One more for each method, where it is a sure extension or several papers agree."""
        for iri in self._depths:
            others = [one for one in self._offers.get(iri, ()) if one not in self.first_arrows]
            yield from sorted((one for one in others if self._is_borne_out(one)), key=self._clarity)[-1:]

    def _open(self, method: Method, relevance: float) -> None:
        for iri, arrow in _allowed(self._atlas, method.iri, self._forward, self._limits):
            if self._depths[method.iri] < self._limits.depth and iri not in (self._root.iri, self._root.family):
                self.met.add(iri)
                far = self._atlas[iri]
                # A rival that only one paper knows is often one of that paper's own variations.
                on_topic = self._is_enough(arrow) or (far.papers > 1 and self._affinity(far) >= _LEAST_AFFINITY)
                if on_topic and not self._runs_back(arrow) and (strength := self._strength(arrow)) >= _LEAST_STRENGTH:
                    self._offers[iri][arrow] = relevance * strength

    def _is_sure(self, arrow: Arrow) -> bool:
        """An extension that can be taken at its word. Being named after the base bears one out."""
        older, newer = (spelling_key(self._atlas[end].label) for end in arrow[:2])
        return arrow.is_extension and (arrow.confidence >= _SURE or arrow.papers > 2 or older in newer)

    def _is_borne_out(self, arrow: Arrow) -> bool:
        return self._is_sure(arrow) if arrow.is_extension else arrow.comparing > 2

    def _is_enough(self, arrow: Arrow) -> bool:
        """To bring a method in by itself. A method has few bases, but countless doubtful heirs."""
        newer = self._atlas[arrow.newer]
        is_ablation = newer.papers == 1 and newer.year_basis == "first-seen"  # neither introduced nor cited
        return self._is_sure(arrow) and not is_ablation if self._forward else arrow.is_extension

    def _runs_back(self, arrow: Arrow) -> bool:
        """One paper's word against the years. The graph keeps it, but a picture has better to show."""
        older, newer = (self._atlas[end] for end in arrow[:2])
        return arrow.papers == 1 and newer.papers > 1 and (newer.year or 9999) < (older.year or 0)

    def _strength(self, arrow: Arrow) -> float:
        """A stated extension tells more than a comparison, and either tells more when several papers agree."""
        # Two well-known methods that few papers compare are a backbone and its user, or namesakes.
        rivalry = arrow.comparing / (1 + min(self._atlas[end].papers for end in arrow[:2])) / _USUAL_RIVALRY
        as_rivals = 0.25 * (1 + math.log(max(1, arrow.comparing))) * min(1.0, rivalry)
        if arrow.is_extension:
            return 1.5 * arrow.confidence**2 * (1 + math.log(arrow.papers)) + as_rivals
        return arrow.confidence**2 * as_rivals

    def _clarity(self, arrow: Arrow) -> tuple[bool, float]:
        return self._is_sure(arrow), self._strength(arrow)

    def _worth(self, iri: str) -> float:
        """Further offers count little, or one crowded leaderboard would fill the picture."""
        method, offers = self._atlas[iri], self._offers[iri].values()
        offered = min(3.0, 0.8 * max(offers) + 0.2 * sum(offers))
        namesake = spelling_key(self._root.label) in spelling_key(method.label)
        renown = math.pow(math.log1p(max(1, self._company.get(iri, 0))), 1.5)
        return math.sqrt(offered * self._affinity(method)) * renown * (1.3 if namesake else 1)

    def _affinity(self, method: Method) -> float:
        """How much more often than by chance papers on the newer of it and the root also mention the older; 0 to 1.

        It keeps a backbone that every field uses from leading the roadmap off into all of them.
        """
        older, newer = (self._root, method) if self._forward else (method, self._root)
        chance = min(0.5, older.papers / max(1, self._atlas.papers))
        share = min(self._company.get(method.iri, 0), newer.papers) / (newer.papers + 1)
        return max(0.01, (share - chance) / (1 - chance))

    def _belonging(self, iri: str, chosen: dict[str, Method]) -> float:
        """For a mere rival or a doubtful heir: how much of what it is set against is already in the picture; 0 to 1."""
        if any(map(self._is_enough, self._offers[iri])):
            return 1.0
        arrows = [
            (max(arrow.papers * arrow.is_extension, arrow.comparing) ** 2, far)
            for far, arrow in _allowed(self._atlas, iri, not self._forward, self._limits)
        ]
        return sum(weight for weight, far in arrows if far in chosen) / max(1, sum(weight for weight, _ in arrows))


def _acyclic(arrows: Iterable[Arrow]) -> list[Arrow]:
    """Joining variants can close a cycle that the graph does not have."""
    candidates = list(arrows)
    if networkx.is_directed_acyclic_graph(networkx.DiGraph([arrow[:2] for arrow in candidates])):
        return candidates
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    kept = []
    for arrow in candidates:
        graph.add_nodes_from(arrow[:2])
        if not networkx.has_path(graph, arrow.newer, arrow.older):
            graph.add_edge(arrow.older, arrow.newer)
            kept.append(arrow)
    return kept
