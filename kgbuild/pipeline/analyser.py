"""Paper to Findings: the stages, wired together."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial

from kgbuild.cantor.decision import ComparisonModel, by_cantor_alone
from kgbuild.cantor.extensions import ExtensionModel
from kgbuild.cantor.model import Cantor
from kgbuild.cantor.spots import Methods
from kgbuild.findings import Findings, Link
from kgbuild.inference.folder import ModelFolder
from kgbuild.linking.citations import cited_works
from kgbuild.ner.crf import CRF, CrfNames
from kgbuild.ner.decision import Named, NameModel
from kgbuild.ner.stream import Stream
from kgbuild.ner.tagger import Tagged, Tagger
from kgbuild.paper import Paper
from kgbuild.pipeline.models import Models
from kgbuild.usage.decided import Decided, MentionRoles
from kgbuild.usage.decision import UsageModel, majority_vote
from kgbuild.usage.denials import with_denials
from kgbuild.usage.published import CLASSIFIERS, PublishedRoles
from kgbuild.usage.roles import RoleModel
from kgbuild.usage.topics import TopicModel


class Analyser:
    """Safe to call from several threads."""

    def __init__(self, models: Models) -> None:
        folders = models.folders
        seeded = folders["names"].architecture == CRF
        self._tagger = Tagger(folders["tagger"])
        self._names: Callable[[Paper, Tagged], list[Named]] = (CrfNames if seeded else NameModel)(folders["names"])
        self._topics = None if seeded else TopicModel(folders["names"])
        self._roles = _role_model(folders["roles"])
        self._usage = UsageModel(folders["usage"]) if "usage" in folders else majority_vote
        cantor = Cantor(folders["cantor"])
        self._comparisons: Callable[[Methods], list[Link]] = (
            ComparisonModel(folders["comparisons"], cantor)
            if "comparisons" in folders
            else partial(by_cantor_alone, cantor)
        )
        self._extensions = ExtensionModel(folders["extensions"])

    def __call__(self, paper: Paper) -> Findings:
        decided, comparisons, extensions = self.in_detail(paper)
        digest = hashlib.sha256("\n".join(passage.text for passage in paper.passages).encode()).hexdigest()
        names = tuple(one.name for one in decided)
        cited = cited_works(paper.references)
        return Findings(
            paper.header, digest, names, tuple(comparisons), tuple(extensions), paper.warnings, paper.source, cited
        )

    def in_detail(self, paper: Paper) -> tuple[list[Decided], list[Link], list[Link]]:
        """Each name with all its mentions, then the comparisons and the extensions, which point into that list."""
        tagged = self._tagger(Stream.of(paper.passages))
        names = self._names(paper, tagged)
        decided = self._usage(paper, names, self._roles(paper, names))
        if isinstance(self._roles, RoleModel):  # the published classifiers stay as published
            decided = [with_denials(paper, one) for one in decided]
        topics = list(self._topics(paper, tagged, decided)) if self._topics else []
        methods = Methods(paper, decided)
        return decided + topics, self._comparisons(methods), self._extensions(methods)


def _role_model(folder: ModelFolder) -> Callable[[Paper, Sequence[Named]], list[MentionRoles]]:
    return PublishedRoles(folder) if folder.architecture in CLASSIFIERS else RoleModel(folder)
