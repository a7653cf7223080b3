"""What the models found in one paper: all that the corpus pass needs to know of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from kgbuild.paper import Header, Source

QUOTES_PER_CLAIM = 3


class Kind(StrEnum):
    METHOD = "method"
    DATASET = "dataset"
    TASK = "task"
    METRIC = "metric"
    OTHER = "entity"  # of a type that the user trained a model for


class Role(StrEnum):
    """For a task, USED means addressed; for a metric, reported."""

    MENTIONED = "mentioned"
    USED = "used"
    INTRODUCED = "introduced"


ROLES = tuple(Role)  # the order of every array of role probabilities


@dataclass(frozen=True, slots=True, order=True)
class Quote:
    section: str
    text: str


@dataclass(frozen=True, slots=True)
class Name:
    """One thing that the paper names, and what the paper did with it."""

    kind: Kind
    spellings: tuple[str, ...]  # the commonest first
    short_form: str | None  # both forms are set where the paper defines an abbreviation
    long_form: str | None
    role: Role
    name_confidence: float
    role_confidence: float
    cited_year: int | None  # of the reference usually cited right after it
    quotes: tuple[Quote, ...]
    cited_author: str | None = None  # the last word of that reference's first surname, in lower case
    own_type: str | None = None  # the user's word for a Kind.OTHER
    mentions: int = 1


@dataclass(frozen=True, slots=True)
class Link:
    """Two methods that the paper compares, or of which the first extends the second."""

    first: int  # indices into Findings.names
    second: int
    confidence: float
    quotes: tuple[Quote, ...]


@dataclass(frozen=True, slots=True)
class Findings:
    header: Header
    text_digest: str
    names: tuple[Name, ...]
    comparisons: tuple[Link, ...]
    extensions: tuple[Link, ...] = ()
    warnings: tuple[str, ...] = ()
    source: Source = Source.TEI
    cited: tuple[str, ...] = ()  # keys of the works in the reference list


class Quotes(NamedTuple):
    """A paper's quotes, each once. The corpus pass works on findings without them, and fetches these as it writes."""

    texts: Sequence[Sequence[str]]  # the section and the text
    of_names: Sequence[Sequence[int]]  # for each of Findings.names, indices into `texts`
    of_comparisons: Sequence[Sequence[int]]
    of_extensions: Sequence[Sequence[int]]

    @classmethod
    def of(cls, findings: Findings) -> "Quotes":
        places: dict[Quote, int] = {}

        def indices(claims: Sequence[Name | Link]) -> list[list[int]]:
            return [[places.setdefault(quote, len(places)) for quote in one.quotes] for one in claims]

        of_claims = indices(findings.names), indices(findings.comparisons), indices(findings.extensions)
        return cls([(quote.section, quote.text) for quote in places], *of_claims)
