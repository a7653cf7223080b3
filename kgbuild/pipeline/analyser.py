"""Paper to Findings: the stages, wired together."""

import hashlib
from collections.abc import Mapping

from kgbuild.cantor.decision import ComparisonModel
from kgbuild.findings import Findings
from kgbuild.inference.folder import ModelFolder
from kgbuild.ner.candidates import name_candidates, topic_candidates
from kgbuild.ner.stream import Stream
from kgbuild.ner.tagger import Tagger
from kgbuild.paper import Paper
from kgbuild.usage.decision import UsageModel
from kgbuild.usage.topics import topics


class Analyser:
    """Safe to call from several threads."""

    def __init__(self, folders: Mapping[str, ModelFolder]) -> None:
        self._tagger = Tagger(folders["tagger"])
        self._usage = UsageModel(folders["usage"])
        self._comparisons = ComparisonModel(folders["comparisons"])

    def __call__(self, paper: Paper) -> Findings:
        tagged = self._tagger(Stream.of(paper.passages))
        decided = self._usage(paper, name_candidates(paper, tagged))
        names = [one.name for one in decided]
        names += list(topics(paper, topic_candidates(paper, tagged), names))
        comparisons = self._comparisons(paper, decided)
        digest = hashlib.sha256("\n".join(passage.text for passage in paper.passages).encode()).hexdigest()
        return Findings(paper.header, digest, tuple(names), tuple(comparisons), paper.warnings)
