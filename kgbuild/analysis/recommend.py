"""The datasets and baselines that similar papers use."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from kgbuild.analysis.corpus import MENTIONS, Thing
from kgbuild.analysis.similar import Likeness, Neighbours, Profile

# A paper's baseline is a method that it uses and that is compared with one that it introduces. That leaves out Adam.
PATTERNS = {
    "dataset": "?paper :used_datasets ?thing",
    "baseline": "?paper :used_methods ?thing FILTER EXISTS { ?paper :introduces ?own . ?thing :comparedWith ?own }",
}

_SHARED_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Suggestion:
    kind: str  # a key of PATTERNS
    thing: Thing
    score: float  # the weighted share of the similar papers that use it
    papers: tuple[str, ...]  # those papers, the most similar first, then the newest


def suggestions(likeness: Likeness, neighbours: Neighbours, limit: int) -> Iterator[Suggestion]:
    """At most `limit` of each kind, best first; 0 keeps all."""
    corpus, weights = likeness.corpus, neighbours.weights
    total = sum(weights.values())
    for kind, pattern in PATTERNS.items():
        users = corpus.users(weights, pattern)
        scores = {iri: sum(sorted(map(weights.__getitem__, users[iri]))) for iri in users.keys() - neighbours.owned}
        newest = {iri: max(corpus.years.get(paper) or 0 for paper in users[iri]) for iri in scores}
        best = sorted(scores, key=lambda iri: (-scores[iri], -newest[iri], iri))[: limit or None]
        things = corpus.things(best)
        for iri in best:
            papers = sorted(users[iri], key=lambda paper: (-weights[paper], -(corpus.years.get(paper) or 0), paper))
            yield Suggestion(kind, things[iri], scores[iri] / total, tuple(papers))


def reason(likeness: Likeness, neighbours: Neighbours, suggestion: Suggestion) -> str:
    example = suggestion.papers[0]
    title = next(likeness.corpus.about("?paper", [example], "?paper dcterms:title ?title"))["title"]
    role = "Used in" if suggestion.kind == "dataset" else "A baseline in"
    count, total = len(suggestion.papers), len(neighbours.weights)
    words = (
        f"{role} {count:,} of {total:,} papers {neighbours.description}{', such as' if count > 1 else ':'} “{title}”"
    )
    if profile := neighbours.profile:
        words += f", which shares {', '.join(_shared(likeness, profile, example, {suggestion.thing.iri}))}"
        if suggestion.thing.iri in profile.mentioned:
            words += ". The draft only mentions it"
    return words + "."


def _shared(likeness: Likeness, profile: Profile, paper: str, last: Set[str]) -> list[str]:
    """The names that do most to make the paper like the draft."""
    shared = [iri for iri in profile.adopted | profile.mentioned if paper in likeness.corpus.papers(MENTIONS, iri)]
    first = sorted(shared, key=lambda iri: (iri in last, -likeness.weight(profile, iri), iri))[:_SHARED_NAMES_SHOWN]
    things = likeness.corpus.things(first)
    return [things[iri].label for iri in first]
