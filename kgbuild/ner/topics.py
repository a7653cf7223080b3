"""A paper's tasks and metrics. No whole-paper labels exist for them, so cautious rules decide."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from kgbuild.findings import Kind, Name, Role
from kgbuild.names import name_key
from kgbuild.ner.candidates import Candidate
from kgbuild.ner.tagger import CHANNELS
from kgbuild.paper import Paper, Part
from kgbuild.usage.decision import best_quotes, name_of

_SURE = 0.7  # the tagger's mean score over the mentions in prose
_TELLING_PARTS = {Kind.TASK: (Part.TITLE, Part.ABSTRACT), Kind.METRIC: (Part.TABLE, Part.EXPERIMENTS)}


def topics(paper: Paper, candidates: Sequence[Candidate], names: Sequence[Name]) -> Iterator[Name]:
    """`names` are the paper's methods and datasets, which cannot also be tasks or metrics."""
    taken = {name_key(spelling) for name in names for spelling in name.spellings}
    for candidate in candidates:
        in_prose = [mention for mention in candidate.mentions if not paper.passages[mention.passage].cells]
        if len(candidate.mentions) < 2 or not in_prose or taken & set(map(name_key, candidate.spellings)):
            continue
        score, kind = max(
            (fmean(float(mention.scores[CHANNELS.index(kind)]) for mention in in_prose), kind)
            for kind in _TELLING_PARTS
        )
        if score >= _SURE:
            parts = [paper.passages[mention.passage].part for mention in candidate.mentions]
            quotes = best_quotes(paper, candidate, [part in _TELLING_PARTS[kind] for part in parts])
            role = Role.USED if _is_the_papers_own(kind, Counter(parts)) else Role.MENTIONED
            yield name_of(candidate, kind, role, score, score, quotes)


def _is_the_papers_own(kind: Kind, parts: Counter[Part]) -> bool:
    if kind is Kind.METRIC:
        return parts[Part.TABLE] > 0 or parts[Part.EXPERIMENTS] >= 3
    return parts[Part.TITLE] > 0 or (parts[Part.ABSTRACT] > 0 and parts[Part.EXPERIMENTS] + parts[Part.TABLE] >= 2)
