"""What the words of a printed heading say: its number, and whether it opens the abstract, the references and so on."""

import re
from collections.abc import Iterable, Iterator

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4}|[A-Z](?:\.\d{1,2}){1,4}|(?:[IVX]{1,5}|[A-Z])(?=\.))\.? (?=\S)")


def _heading(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})[.:]?$", re.IGNORECASE)


ABSTRACT = _heading(r"a ?b ?s ?t ?r ?a ?c ?t")
REFERENCES = _heading(r"r ?eferences?(?: and notes| cited| list)?|bibliography|(?:literature|works) cited")
APPENDIX = _heading(r"(?:appendix|appendices|annex|supplement(?:a|ary|al)?)\b.{0,100}")
NO_CONTENT = _heading(
    r"acknowledge?ments?(?: and .{1,40})?|funding(?: \w+)?|(?:declaration of )?(?:competing|conflicts? of) interests?"
    r"(?: statement)?|authors?['’]?s? contributions?|key ?words?(?: and phrases)?|index terms|ccs concepts"
    r"|acm ?reference format|general terms|categories and subject descriptors|(?:table of )?contents"
)
USUAL = _heading(
    r"introduction|background|related works?|preliminaries|(?:materials and )?methods?|methodology|approach"
    r"|experiments?|experimental (?:results|set-?up)|evaluation|results(?: and discussion)?|discussion|limitations"
    r"|conclusions?(?: and future work)?|future work|data availability"
)


def split_number(heading: str) -> tuple[str, str]:
    """ "3.1. Data" gives ("3.1", "Data")."""
    found = _NUMBER.match(heading)
    return (found[1], heading[found.end() :]) if found else ("", heading)


def is_standard(heading: str) -> bool:
    words = split_number(heading)[1]
    return any(pattern.match(words) for pattern in (ABSTRACT, REFERENCES, NO_CONTENT, USUAL))


def numbers_by_depth(depths: Iterable[int]) -> Iterator[str]:
    """Numbers for headings that print none: they are how a subsection is told from a section later."""
    counts: list[int] = []
    for depth in depths:
        counts = [*counts, *[0] * (depth + 1)][: depth + 1]
        counts[-1] += 1
        yield ".".join(map(str, counts))
