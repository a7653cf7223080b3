"""What a paper did with a name, decided over all its mentions."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from kgbuild.findings import ROLES, Kind, Role
from kgbuild.inference.folder import ModelFolder
from kgbuild.inference.trees import Features, Probabilities, Trees
from kgbuild.ner.decision import Named
from kgbuild.ner.features import role_features
from kgbuild.paper import Paper
from kgbuild.usage.decided import Decided, MentionRoles


class UsageModel:
    def __init__(self, folder: ModelFolder) -> None:
        self._roles = Trees(folder, "role")
        self._thresholds: dict[str, float] = folder.setting("thresholds")

    def __call__(self, paper: Paper, names: Sequence[Named], mentions: Sequence[MentionRoles]) -> list[Decided]:
        roles = self._roles(usage_features(paper, names, mentions))
        return [decided(paper, *one, self._thresholds) for one in zip(names, mentions, roles, strict=True)]


def decided(paper: Paper, named: Named, mentions: MentionRoles, roles: Probabilities, thresholds: Features) -> Decided:
    """In doubt, the weaker claim."""
    role = max(_possible_claims(named), key=lambda role: roles.get(role, 0))
    sure = roles.get(role, 0) >= thresholds["role"] and named.confidence * roles.get(role, 0) >= thresholds[role]
    return Decided.of(paper, named, mentions, role if sure else Role.MENTIONED, roles)


def majority_vote(paper: Paper, names: Sequence[Named], mentions: Sequence[MentionRoles]) -> list[Decided]:
    """The published aggregation: a role holds if more than half of the mentions have it."""
    answers = []
    for named, of_name in zip(names, mentions, strict=True):
        shares: Probabilities = {role: float((of_name.argmax(1) == at).mean()) for at, role in enumerate(ROLES)}
        role = next((role for role in _possible_claims(named) if shares[role] > 0.5), Role.MENTIONED)
        answers.append(Decided.of(paper, named, of_name, role, shares))
    return answers


def _possible_claims(named: Named) -> tuple[Role, ...]:
    return (Role.USED, Role.INTRODUCED) if named.kind in (Kind.METHOD, Kind.DATASET) else (Role.USED,)


def usage_features(paper: Paper, names: Sequence[Named], mentions: Sequence[MentionRoles]) -> list[Features]:
    """The names' own features, and what the sentence classifier said of them and of the names beside them."""
    rows = [role_features(paper, named.candidate, roles) for named, roles in zip(names, mentions, strict=True)]
    by_passage = defaultdict(set)
    for index, named in enumerate(names):
        for mention in named.candidate.mentions:
            by_passage[mention.passage].add(index)
    for index, (row, named) in enumerate(zip(rows, names, strict=True)):
        beside = sorted({other for one in named.candidate.mentions for other in by_passage[one.passage]} - {index})
        row["beside_used"] = fmean(rows[other]["max_used"] for other in beside) if beside else -1
        row["beside_introduced"] = max((rows[other]["mean_introduced"] for other in beside), default=-1)
        row["rank_introduced"] = sum(other["sum_introduced"] > row["sum_introduced"] for other in rows)
        row["most_introduced"] = max(other["sum_introduced"] for other in rows)
    return [
        {**named.features, **{f"sentence_{name}": value for name, value in row.items()}}
        for named, row in zip(names, rows, strict=True)
    ]
