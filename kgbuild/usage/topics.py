"""A paper's tasks and metrics, and whether its own experiments are about them."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from kgbuild.findings import Kind, Role
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.trees import Trees
from kgbuild.names import name_key
from kgbuild.ner.candidates import Candidate, topic_candidates
from kgbuild.ner.features import name_features
from kgbuild.ner.tagger import CHANNELS, Tagged
from kgbuild.paper import Paper, Part
from kgbuild.usage.decided import Decided, best_quotes, name_of

TOPIC_MEMORY = "topic_memory.json"

_SURE = 0.75  # the tagger's mean score over the mentions in prose
_TELLING_PARTS = {Kind.TASK: (Part.TITLE, Part.ABSTRACT), Kind.METRIC: (Part.TABLE, Part.EXPERIMENTS)}


class TopicModel:
    def __init__(self, folder: ModelFolder) -> None:
        trained = (folder.path / "topic.onnx").exists()  # only where the labels had tasks and metrics
        self._own = Trees(folder, "topic") if trained else None
        self._memory = folder.table(TOPIC_MEMORY) if trained else {}
        self._threshold: float = folder.setting("thresholds")["topic"]

    def __call__(self, paper: Paper, tagged: Tagged, names: Sequence[Decided]) -> Iterator[Decided]:
        """`names` are the paper's methods and datasets, which cannot also be tasks or metrics."""
        taken = {name_key(spelling) for one in names for spelling in one.name.spellings}
        candidates = topic_candidates(paper, tagged)
        rows = name_features(paper, candidates, self._memory)
        answers = self._own(rows) if self._own else [{} for _ in rows]
        for candidate, row, own in zip(candidates, rows, answers, strict=True):
            if taken & set(map(name_key, candidate.spellings)):
                continue
            confidence, kind = max((own.get(kind, 0.0), kind) for kind in _TELLING_PARTS)
            role = Role.USED
            if confidence < self._threshold:
                role, (confidence, kind) = Role.MENTIONED, _by_tags(paper, candidate)
            if role is Role.USED or confidence >= _SURE:
                telling = [paper.passages[one.passage].part in _TELLING_PARTS[kind] for one in candidate.mentions]
                name = name_of(
                    paper, candidate, kind, role, confidence, confidence, best_quotes(paper, candidate, telling)
                )
                yield Decided(name, candidate, row, None)


def _by_tags(paper: Paper, candidate: Candidate) -> tuple[float, Kind]:
    """The labels list only a paper's own topics, so the others rest on the tagger alone."""
    in_prose = [mention for mention in candidate.mentions if not paper.passages[mention.passage].cells]
    if len(in_prose) < 2:
        return 0.0, Kind.TASK
    return max((fmean(float(one.scores[CHANNELS.index(kind)]) for one in in_prose), kind) for kind in _TELLING_PARTS)
