"""A graph that refuses any edge which would close a cycle.

It keeps its nodes in topological order (after Pearce and Kelly). An edge that agrees with the order needs no search,
and any other a search of only the nodes between its ends.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable


class Acyclic:
    def __init__(self, nodes: Iterable[Hashable]) -> None:
        """The nearer the nodes are to their final order, the less there is to do."""
        self._numbers = {node: number for number, node in enumerate(nodes)}
        self._places = list(range(len(self._numbers)))
        self._after: dict[int, list[int]] = defaultdict(list)
        self._before: dict[int, list[int]] = defaultdict(list)

    def admits(self, source: Hashable, target: Hashable) -> bool:
        """Adds the edge if it can."""
        start, end, places = self._numbers[source], self._numbers[target], self._places
        if places[start] >= places[end]:
            between = range(places[end], places[start] + 1)
            later = self._reached(end, self._after, between, start)
            if start in later:
                return False
            earlier = self._reached(start, self._before, between, end)
            moved = [node for some in (earlier, later) for node in sorted(some, key=places.__getitem__)]
            for node, place in zip(moved, sorted(places[node] for node in moved), strict=True):
                places[node] = place
        self._after[start].append(end)
        self._before[end].append(start)
        return True

    def _reached(self, first: int, edges: dict[int, list[int]], between: range, goal: int) -> set[int]:
        reached, waiting, places = {first}, [first], self._places
        while waiting and goal not in reached:
            found = {one for one in edges.get(waiting.pop(), ()) if places[one] in between} - reached
            reached |= found
            waiting += found
        return reached
