"""The papers that are like a task, a method or a draft."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kgbuild.analysis.corpus import MENTIONS, USES, Corpus, Thing
from kgbuild.stores.lookup import as_matched, nodes_named

# On the tuning papers of benchmarks/recommend.py, recall hardly changes around these values.
NEIGHBOURS = 40
SHARPNESS = 4.0
MENTION_WEIGHT = 0.5
SIZE_PENALTY = 0.5

_ADOPTS = f"{USES}|:introduces"
_SIZES = "SELECT ?paper (COUNT(?thing) AS ?size) WHERE { ?paper :mentions ?thing } GROUP BY ?paper"
_TITLES = "SELECT * WHERE { ?paper a magc:Paper ; dcterms:title ?title }"


@dataclass(frozen=True)
class Profile:
    """The families in a draft that the graph knows. `adopted` are used, addressed or introduced."""

    adopted: frozenset[str]
    mentioned: frozenset[str]
    copies: frozenset[str] = frozenset()  # the draft itself, if the graph has it


@dataclass(frozen=True)
class Neighbours:
    weights: Mapping[str, float]  # by paper
    description: str  # follows "3 of the 5 papers"
    owned: frozenset[str]  # the families that need no suggesting
    profile: Profile | None = None


class Likeness:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus

    def around(self, named: Sequence[Sequence[Thing]]) -> Neighbours:
        """The papers that adopt every name, in any of its meanings. A name that none adopts need only be mentioned."""
        sets, parts = [], []
        for meanings in named:
            adopting = self._with_any(_ADOPTS, meanings)
            sets.append(adopting or self._with_any(MENTIONS, meanings))
            verb = "mention" if not adopting else "address" if meanings[0].kind == "task" else "use or introduce"
            parts.append(f"{verb} {' or '.join(thing.label for thing in meanings)}")
        owned = frozenset(self.corpus.family(thing.iri) for meanings in named for thing in meanings)
        return Neighbours(dict.fromkeys(frozenset.intersection(*sets), 1.0), f"that {' and '.join(parts)}", owned)

    def nearest(self, profile: Profile) -> Neighbours:
        """Shared names count by their rarity, and more where both papers adopt them."""
        scores: dict[str, float] = defaultdict(float)
        for iri in sorted(profile.adopted | profile.mentioned):
            weight, adopting = self.weight(profile, iri), self.corpus.papers(_ADOPTS, iri)
            for paper in self.corpus.papers(MENTIONS, iri) - profile.copies:
                scores[paper] += weight * (1 if paper in adopting else MENTION_WEIGHT)
        likeness = {paper: score / self._sizes[paper] ** SIZE_PENALTY for paper, score in scores.items()}
        nearest = sorted(likeness, key=lambda paper: (-likeness[paper], paper))[:NEIGHBOURS]
        weights = {paper: (likeness[paper] / likeness[nearest[0]]) ** SHARPNESS for paper in nearest}
        return Neighbours(weights, "most like the draft", profile.adopted, profile)

    def weight(self, profile: Profile, iri: str) -> float:
        rarity = math.log((len(self._sizes) + 1) / max(1, len(self.corpus.papers(MENTIONS, iri))))
        return rarity * (1 if iri in profile.adopted else MENTION_WEIGHT)

    def profile(self, annotation: Mapping[str, Any]) -> Profile:
        """From what `kgbuild.annotate` gives."""
        spellings = [(entity, [entity["name"], *entity["aliases"]]) for entity in annotation["entities"]]
        nodes = nodes_named(self.corpus.store, (name for _, names in spellings for name in names))
        things = self.corpus.things({iri for found in nodes.values() for iri in found})
        adopted, mentioned = set[str](), set[str]()
        for entity, names in spellings:
            # Of homonyms, the one of the same kind that has most of the draft's spellings, else the commonest.
            votes = Counter(iri for name in names for iri in nodes[name])
            ranks = [
                (things[iri].kind == entity["type"], votes[iri], len(self.corpus.papers(MENTIONS, iri)), iri)
                for iri in votes
            ]
            if ranks:
                (mentioned if entity["role"] == "mentioned" else adopted).add(self.corpus.family(max(ranks)[-1]))
        title = as_matched(annotation["title"])
        copies = [
            row["paper"] for row in self.corpus.store.query(_TITLES).rows if as_matched(str(row["title"])) == title
        ]
        return Profile(frozenset(adopted), frozenset(mentioned - adopted), frozenset(map(str, copies)))

    def _with_any(self, link: str, things: Iterable[Thing]) -> frozenset[str]:
        return frozenset[str]().union(*(self.corpus.papers(link, thing.iri) for thing in things))

    @cached_property
    def _sizes(self) -> dict[str, int]:
        return {str(row["paper"]): int(row["size"] or 1) for row in self.corpus.store.query(_SIZES).rows}
