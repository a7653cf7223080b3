"""Citation marks in plain text, such as table cells, tied to the reference list."""

import re
from collections.abc import Mapping, Sequence

from kgbuild.paper import Citation, Reference

_NUMERIC = re.compile(r"\[ ?(\d{1,3})(?: ?[,;–-] ?\d{1,3})* ?\]")
_AUTHOR_YEAR = re.compile(
    r"(?P<open>[(\[])?(?P<surname>\b[A-Z][^\W\dA-Z]+)"
    r"(?P<others> et\.? ?al\.?| (?:and|&) [A-Z][^\W\d]+)?(?P<gap>,? ?[(\[]?)(?P<year>(?:19|20)\d\d)[a-z]?\b[)\]]*"
)
_MAYBE_A_YEAR = re.compile(r"19\d\d|20\d\d")  # far quicker to rule out than _AUTHOR_YEAR
_YEAR = re.compile(r"\b(?:19|20)\d\d(?!\d)")


def printed_year(mark: str) -> int | None:
    """The year that an author-year mark shows."""
    found = _YEAR.search(mark)
    return int(found[0]) if found else None


def find_citations(text: str, references: Sequence[Reference], by_number: Mapping[int, int]) -> list[Citation]:
    """`by_number` maps a printed number to its place in `references`."""
    marks = []
    for found in _NUMERIC.finditer(text):
        index = by_number.get(int(found[1]))
        marks.append(Citation(*found.span(), index, None if index is None else references[index].year))
    for found in _AUTHOR_YEAR.finditer(text) if _MAYBE_A_YEAR.search(text) else ():
        year = int(found["year"])
        index = next(
            (i for i, work in enumerate(references) if work.year == year and work.surnames[:1] == (found["surname"],)),
            None,
        )
        # "Pascal 2012" is a name; a lone surname needs brackets and a comma, or a listed work.
        if found["others"] or (found["open"] and "," in found["gap"]) or (index is not None and found["gap"].strip()):
            marks.append(Citation(*found.span(), index, year))
    return sorted(marks, key=lambda mark: mark.start)
