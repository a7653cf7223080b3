"""Date a method or dataset by its origin."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from kgbuild.findings import Role
from kgbuild.linking.senses import Use

_SHARE_FOR_A_PREPRINT = 0.05
_YEARS_TO_PRINT = 2
_FEW_CITE = 0.1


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
        if (cited := use.name.cited_year) and cited < year - 1:
            doubt += 1
        elif cited and use.name.cited_author and claim.authors and use.name.cited_author not in claim.authors:
            doubt += 0.3 * (cited <= year)  # little, because a header can lack its first author
        elif cited:
            doubt -= cited <= year + 1
        elif use.paper_year and use.paper_year <= year:
            # A late arXiv version can name work newer than its own id, so a near year counts half.
            doubt += 1 if use.paper_year < year - 1 else 0.5
    return doubt >= 1


def dating(uses: Sequence[Use], introduced_by: frozenset[int]) -> Dating | None:
    """The introducing paper's year, else the year that most papers cite after the name, else its first appearance."""
    if introduced := [use.paper_year for use in uses if use.paper in introduced_by and use.paper_year]:
        return Dating(min(introduced), Basis.INTRODUCED)
    by_paper = {use.paper: use for use in sorted(uses, key=lambda use: bool(use.name.cited_year))}.values()
    cited = Counter(use.name.cited_year for use in by_paper if use.name.cited_year)
    seen = sorted(filter(None, (use.paper_year for use in by_paper)))
    # A work from long after the name was in use is a survey or a user of it, not its origin.
    origins = [year for year in cited if bisect_left(seen, year - 1) < cited[year]]
    if origins:
        usual = min(origins, key=lambda year: (-cited[year], year))
        is_possible = not bisect_left(seen, usual - 1) or 2 * cited[usual] > cited.total()
        if is_possible and not _is_incidental(usual, cited, len(by_paper)):
            return Dating(_first_version(by_paper, usual), Basis.CITED)
    return Dating(seen[0], Basis.FIRST_SEEN) if seen else None


def _is_incidental(year: int, cited: Counter[int], papers: int) -> bool:
    """Hardly anyone cites a work for a textbook method, and those who do cite different ones."""
    agreeing = cited[year - 1] + cited[year] + cited[year + 1]
    return agreeing < _FEW_CITE * papers and (agreeing < 3 or 2 * agreeing <= cited.total())


def _first_version(uses: Collection[Use], usual: int) -> int:
    """Most papers cite the journal or conference version of a work, and some its preprint, which may be at hand too."""
    authors = Counter(use.name.cited_author for use in uses if use.name.cited_year == usual and use.name.cited_author)
    author = min(authors, key=lambda author: (-authors[author], author), default=None)
    if author is None:
        return usual
    cited = Counter(use.name.cited_year for use in uses if use.name.cited_author == author)
    years = [year for year, count in cited.items() if count >= _SHARE_FOR_A_PREPRINT * cited.total()]
    years += [use.paper_year for use in uses if use.authors[:1] == (author,)]
    return min((year for year in years if year and 0 < usual - year <= _YEARS_TO_PRINT), default=usual)
