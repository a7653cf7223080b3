"""A name with its role in the paper, and the passages that show it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kgbuild.findings import QUOTES_PER_CLAIM, ROLES, Kind, Name, Quote, Role
from kgbuild.inference.trees import Features, Probabilities
from kgbuild.ner.candidates import Candidate
from kgbuild.ner.decision import Named
from kgbuild.paper import Form, Paper

MentionRoles = NDArray[np.float32]  # a row of probabilities per mention, in the order of ROLES


@dataclass(frozen=True)
class Decided:
    name: Name
    candidate: Candidate
    features: Features  # with the decision's own probabilities, for the comparison stage
    mention_roles: MentionRoles | None  # None for tasks and metrics that were decided as a whole

    @classmethod
    def of(cls, paper: Paper, named: Named, mentions: MentionRoles, role: Role, roles: Probabilities) -> "Decided":
        confidence = named.confidence * (1.0 if role is Role.MENTIONED else roles[role])
        quotes = best_quotes(paper, named.candidate, mentions[:, ROLES.index(role)].tolist())
        name = name_of(paper, named.candidate, named.kind, role, named.confidence, confidence, quotes)
        features = {**named.features, **{f"is_{one}": roles[one] for one in roles}}
        return cls(replace(name, own_type=named.own_type), named.candidate, features, mentions)


def best_quotes(paper: Paper, candidate: Candidate, support: Sequence[float]) -> tuple[Quote, ...]:
    """The passages that best support a claim. A bare heading shows a reader little, so it comes last."""
    passages = [paper.passages[mention.passage] for mention in candidate.mentions]
    order = np.argsort([(p.form is Form.HEADING) - s for p, s in zip(passages, support, strict=True)], kind="stable")
    distinct = dict.fromkeys((passages[index].section, passages[index].text) for index in order.tolist())
    return tuple(Quote(*one) for one in list(distinct)[:QUOTES_PER_CLAIM])


def name_of(
    paper: Paper,
    candidate: Candidate,
    kind: Kind,
    role: Role,
    is_name: float,
    confidence: float,
    quotes: tuple[Quote, ...],
) -> Name:
    citations = [mention.citation for mention in candidate.mentions if mention.citation]
    years = Counter(citation.year for citation in citations if citation.year)
    year = min(years, key=lambda year: (-years[year], year), default=None)
    works = [paper.references[one.reference] for one in citations if one.year == year and one.reference is not None]
    authors = Counter(
        word for work in works for surname in work.surnames[:1] for word in surname.casefold().split()[-1:]
    )
    return Name(
        kind=kind,
        spellings=candidate.spellings,
        short_form=candidate.short_form,
        long_form=candidate.long_form,
        role=role,
        name_confidence=round(min(1.0, is_name), 2),
        role_confidence=round(min(1.0, confidence), 2),
        cited_year=year,
        quotes=quotes,
        cited_author=max(authors, key=authors.__getitem__, default=None),
        mentions=len(candidate.mentions),
    )
