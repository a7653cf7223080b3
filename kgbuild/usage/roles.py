"""The role of each single mention: used, introduced or only mentioned."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import Marked, MarkedClassifier, mark
from kgbuild.ner.decision import Named
from kgbuild.paper import Form, Paper
from kgbuild.usage.decided import MentionRoles

PROSE = (Form.SENTENCE, Form.CAPTION)


class RoleModel:
    def __init__(self, folder: ModelFolder) -> None:
        self._classifier = MarkedClassifier(folder, "mention_role")

    def __call__(self, paper: Paper, names: Sequence[Named]) -> list[MentionRoles]:
        """Cells and headings are no sentences, so they keep the tagger's answer, which has seen their surroundings."""
        mentions = [mention for named in names for mention in named.candidate.mentions]
        spans = defaultdict(list)
        for mention in mentions:
            spans[mention.passage].append((mention.start, mention.end))
        roles = np.array([mention.roles for mention in mentions], dtype=np.float32).reshape(-1, 3)
        in_prose = {at: one for at, one in enumerate(mentions) if paper.passages[one.passage].form in PROSE}
        marked = [mark(paper.passages[m.passage], [(m.start, m.end)], spans[m.passage]) for m in in_prose.values()]
        roles[list(in_prose)] = self.of_marked(marked)
        return np.split(roles, np.cumsum([len(named.candidate.mentions) for named in names], dtype=int))[:-1]

    def of_marked(self, sentences: Sequence[Marked]) -> MentionRoles:
        odds = np.exp(np.pad(self._classifier(sentences), ((0, 0), (1, 0))))  # against being only mentioned
        probabilities: MentionRoles = odds / odds.sum(1, keepdims=True)
        return probabilities
