"""The per-paper decision: which candidates are names, of what kind, and in what role."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kgbuild.findings import QUOTES_PER_CLAIM, Kind, Name, Quote, Role
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.marked import MarkedClassifier
from kgbuild.inference.trees import Features, Trees
from kgbuild.ner.candidates import Candidate
from kgbuild.paper import Form, Paper
from kgbuild.usage.features import name_features
from kgbuild.usage.roles import ROLES, marked_mentions, mention_roles

BORDERLINE = "borderline"  # "attention", "PyTorch", ablation labels: not wrong, but of little worth
NO_NAME = "none"
MEMORY = "memory.json"


@dataclass(frozen=True)
class Decided:
    name: Name
    candidate: Candidate
    features: Features  # with the decision's own probabilities, for the comparison stage


class UsageModel:
    def __init__(self, folder: ModelFolder) -> None:
        self._mention_roles = MarkedClassifier(folder, "mention_role")
        self._kinds = Trees(folder, "kind")
        self._roles = Trees(folder, "role")
        self._memory = folder.table(MEMORY)
        self._thresholds: dict[str, float] = folder.setting("thresholds")

    def __call__(self, paper: Paper, candidates: Sequence[Candidate]) -> list[Decided]:
        per_mention = mention_roles(self._mention_roles, marked_mentions(paper, candidates))
        rows = name_features(paper, candidates, per_mention, self._memory)
        decided = []
        for candidate, mentions, row, kinds, roles in zip(
            candidates, per_mention, rows, self._kinds(rows), self._roles(rows), strict=True
        ):
            kind = Kind.METHOD if kinds.get(Kind.METHOD, 0) >= kinds.get(Kind.DATASET, 0) else Kind.DATASET
            borderline = kinds.get(BORDERLINE, 0)
            is_name = kinds.get(kind, 0) / max(1e-6, 1 - borderline)
            if is_name < self._thresholds["name"] or borderline > self._thresholds["borderline"]:
                continue
            role, confidence = self._role(is_name, roles)
            quotes = best_quotes(paper, candidate, mentions[:, ROLES.index(role)].tolist())
            features = {**row, "is_name": is_name, "borderline": borderline} | {f"is_{r}": roles[r] for r in roles}
            decided.append(Decided(name_of(candidate, kind, role, is_name, confidence, quotes), candidate, features))
        return decided

    def _role(self, is_name: float, roles: dict[str, float]) -> tuple[Role, float]:
        """In doubt, the weaker claim."""
        introduced, used = roles.get(Role.INTRODUCED, 0), roles.get(Role.USED, 0)
        if introduced > used and is_name * introduced >= self._thresholds["introduced"]:
            return Role.INTRODUCED, is_name * introduced
        if used >= introduced and is_name * used >= self._thresholds["used"]:
            return Role.USED, is_name * used
        return Role.MENTIONED, is_name


def best_quotes(paper: Paper, candidate: Candidate, support: Sequence[float]) -> tuple[Quote, ...]:
    """The passages that best support a claim. A bare heading shows a reader little, so it comes last."""
    passages = [paper.passages[mention.passage] for mention in candidate.mentions]
    order = np.argsort([(p.form is Form.HEADING) - s for p, s in zip(passages, support, strict=True)], kind="stable")
    quotes = dict.fromkeys(Quote(passages[index].section, passages[index].text) for index in order)
    return tuple(quotes)[:QUOTES_PER_CLAIM]


def name_of(
    candidate: Candidate, kind: Kind, role: Role, is_name: float, confidence: float, quotes: tuple[Quote, ...]
) -> Name:
    years = Counter(mention.cited_year for mention in candidate.mentions if mention.cited_year)
    return Name(
        kind=kind,
        spellings=candidate.spellings,
        short_form=candidate.short_form,
        long_form=candidate.long_form,
        role=role,
        name_confidence=round(min(1.0, is_name), 2),
        role_confidence=round(min(1.0, confidence), 2),
        cited_year=min(years, key=lambda year: (-years[year], year), default=None),
        quotes=quotes,
    )
