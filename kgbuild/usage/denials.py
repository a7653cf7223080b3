"""Wordings that say outright that the marked name is not used. They are too rare for the network to learn them all."""

import re
from dataclasses import replace

from kgbuild.findings import ROLES, Role
from kgbuild.inference.marked import mark
from kgbuild.paper import Paper
from kgbuild.usage.decided import Decided, best_quotes

_DENIED_ROLES = (0.9, 0.1, 0.0)  # as the training papers label names that have only such mentions

_BEFORE = r" +(?:(?:using|use|the|an?|standard|original|traditional|conventional) +)*(?:\S+(?: |⟦C⟧)+or +)?⟦A⟧"
_AFTER = r"⟦A⟧(?: |⟦C⟧)+(?:\w+ +)?"
_SAME_CLAUSE = r"(?:(?!\b(?:we|but|and|while|whereas)\b)[^,;:]){0,50}"
_USE = r"(?:used?|appl(?:y|ied)|employ(?:ed)?|adopt(?:ed)?|tr(?:y|ied))"

_HINT = re.compile(
    r"unlike|instead|rather|contrast|opposed|place|placing| not |could|might|also|future|plan|intend|et al|they"
)
_DENIAL = re.compile(
    "|".join(
        [
            rf"\b(?:unlike|instead of|rather than|in contrast to|as opposed to|in place of){_BEFORE}",
            rf"\breplac(?:e|es|ed|ing){_BEFORE}{_SAME_CLAUSE}\b(?:with|by)\b",
            rf"\b(?:do|did|does) not {_USE}{_BEFORE}",
            rf"\b(?:could|might)(?: also)? {_USE}{_BEFORE}",
            rf"{_AFTER}(?:could|might|may also|can also)(?: also)? be {_USE}\b",
            rf"\b(?:leave|left|defer)\b{_SAME_CLAUSE}⟦A⟧{_SAME_CLAUSE}\bfuture\b",
            rf"{_AFTER}left (?:to|for|as) future\b",
            rf"\b(?:et al\.?|they)(?: |⟦C⟧)+(?:also +)?{_USE}{_BEFORE}",
            rf"\b(?:plan|intend) to (?:{_USE}|explore|investigate){_BEFORE}",
        ]
    ),
    re.IGNORECASE,
)


def with_denials(paper: Paper, decided: Decided) -> Decided:
    """Such a mention is no use, and a name that has no other mentions is not used."""
    denied = [
        bool(_HINT.search(passage.text.lower()) and _DENIAL.search(mark(passage, [(one.start, one.end)], ()).text))
        for one in decided.candidate.mentions
        for passage in [paper.passages[one.passage]]
    ]
    if decided.mention_roles is None or not any(denied):
        return decided
    roles, name = decided.mention_roles.copy(), decided.name
    roles[denied] = _DENIED_ROLES
    if all(denied):
        name = replace(name, role=Role.MENTIONED, role_confidence=name.name_confidence)
    elif name.role is not Role.MENTIONED:
        name = replace(name, quotes=best_quotes(paper, decided.candidate, roles[:, ROLES.index(name.role)].tolist()))
    return replace(decided, name=name, mention_roles=roles)
