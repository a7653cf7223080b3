"""Date a method or dataset by its origin."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from kgbuild.findings import Role
from kgbuild.linking.senses import Use


class Basis(StrEnum):
    INTRODUCED = "introduced"
    CITED = "cited"
    FIRST_SEEN = "first-seen"
    CORRECTED = "corrected"


class Dating(NamedTuple):
    year: int
    basis: Basis


def introducers(uses: Sequence[Use]) -> frozenset[int]:
    """The papers whose claim to introduce the thing survives what the other papers say of it."""
    claims = [use for use in uses if use.name.role is Role.INTRODUCED]
    if confirmed := frozenset(claim.paper for claim in claims if claim.corrected):
        return confirmed
    first_year = min(filter(None, (claim.paper_year for claim in claims)), default=None)
    return frozenset(
        claim.paper
        for claim in claims
        if claim.paper_year == first_year and not (first_year and _known_before(claim, uses))
    )


def _known_before(claim: Use, uses: Sequence[Use]) -> bool:
    """Weigh the papers that cite a work of about the claim's year against those that knew the name already."""
    year = claim.paper_year or 0
    doubt = 0.0
    for use in {use.paper: use for use in uses if use.paper != claim.paper}.values():
        if cited := use.name.cited_year:
            doubt += 1 if cited < year - 1 else -1 if cited <= year + 1 else 0
        elif use.paper_year and use.paper_year <= year:
            # A late arXiv version can name work newer than its own id, so a near year counts half.
            doubt += 1 if use.paper_year < year - 1 else 0.5
    return doubt >= 1


def dating(uses: Sequence[Use], introduced_by: frozenset[int]) -> Dating | None:
    """The introducing paper's year, else the year that most papers cite after the name, else its first appearance."""
    if introduced := [use.paper_year for use in uses if use.paper in introduced_by and use.paper_year]:
        return Dating(min(introduced), Basis.INTRODUCED)
    cited = Counter(year for _, year in {(use.paper, use.name.cited_year) for use in uses} if year)
    seen = min(filter(None, (use.paper_year for use in uses)), default=None)
    # A work from long after the name was in use is a survey or a user of it, not its origin.
    if origins := [year for year in cited if seen is None or cited[year] > 1 or year <= seen + 1]:
        return Dating(min(origins, key=lambda year: (-cited[year], year)), Basis.CITED)
    return None if seen is None else Dating(seen, Basis.FIRST_SEEN)
