"""An h-index for methods and datasets, and who gets the credit."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kgbuild.analysis.corpus import USES, Corpus, Thing
from kgbuild.errors import UsageError

CITATION_SOURCES = ("corpus", "metadata")
KINDS = ("method", "dataset")

_COUNTS = {
    "corpus": """PREFIX cito: <http://purl.org/spar/cito/>
        SELECT ?paper (COUNT(?citing) AS ?count) WHERE { ?citing cito:cites ?paper } GROUP BY ?paper""",
    "metadata": """PREFIX magp: <https://makg.org/property/>
        SELECT ?paper (MAX(?one) AS ?count) WHERE { ?paper magp:citationCount ?one } GROUP BY ?paper""",
}


@dataclass(frozen=True)
class Citations:
    """Counts from one source, since the two are on different scales."""

    source: str
    counts: Mapping[str, int]


@dataclass(frozen=True)
class Credit:
    title: str
    year: int | None
    authors: tuple[str, ...]


@dataclass(frozen=True)
class Impact:
    """`h_index` and `citations` are of the papers that use the thing, and None where no citation is known at all."""

    thing: Thing
    h_index: int | None
    papers: int
    citations: int | None
    credit: Credit | None


def h_index(counts: Iterable[int]) -> int:
    return sum(count >= rank for rank, count in enumerate(sorted(counts, reverse=True), 1))


def citations_of(corpus: Corpus, source: str | None) -> Citations:
    """Unless a source is named: the metadata if it covers half of the papers, or if the corpus has no citations."""
    if source is None:
        given = citations_of(corpus, "metadata")
        if given.counts and 2 * len(given.counts) >= len(corpus.years):
            return given
        within = citations_of(corpus, "corpus")
        return given if given.counts and not within.counts else within
    if source not in CITATION_SOURCES:
        raise UsageError(f"citations come from {' or '.join(CITATION_SOURCES)}, not from '{source}'")
    counts = {str(row["paper"]): row["count"] for row in corpus.store.query(_COUNTS[source]).rows}
    return Citations(source, {one: n for one, n in counts.items() if one in corpus.years and isinstance(n, int)})


def impacts(corpus: Corpus, citations: Citations, names: Sequence[str], kind: str | None, limit: int) -> list[Impact]:
    """Highest first. With no names, of every family that is used. A `limit` of 0 keeps all."""
    if kind is not None and kind not in KINDS:
        raise UsageError(f"'{kind}' is not a kind; choose {' or '.join(KINDS)}")
    kinds = (kind,) if kind else KINDS
    if names:
        named = corpus.named(names, kinds).values()
        users = {thing.iri: set(corpus.papers(USES, thing.iri)) for meanings in named for thing in meanings}
    else:
        users = corpus.users(corpus.years, f"?paper {'|'.join(f':used_{one}s' for one in kinds)} ?thing")
    counts = {iri: [citations.counts.get(paper, 0) for paper in papers] for iri, papers in users.items()}
    ranked = sorted(counts, key=lambda iri: (-h_index(counts[iri]), -len(counts[iri]), -sum(counts[iri]), iri))
    ranked = ranked[: limit or None]
    things, credits = corpus.things(ranked), _credits(corpus, ranked)
    return [
        Impact(
            things[iri],
            h_index(counts[iri]) if citations.counts else None,
            len(counts[iri]),
            sum(counts[iri]) if citations.counts else None,
            credits.get(iri),
        )
        for iri in ranked
    ]


def _credits(corpus: Corpus, iris: Sequence[str]) -> dict[str, Credit]:
    """The earliest paper that introduces each thing. A size variant that none introduces has its family's."""
    wanted = {*iris, *map(corpus.family, iris)}
    rows = sorted(
        corpus.about("?thing", wanted, "?paper :introduces ?thing ; dcterms:title ?title"),
        key=lambda row: (corpus.years.get(str(row["paper"])) or 9999, str(row["paper"])),
        reverse=True,
    )
    authors = defaultdict(list)
    for row in corpus.about("?paper", {str(row["paper"]) for row in rows}, "?paper dcterms:creator/foaf:name ?name"):
        authors[row["paper"]].append(str(row["name"]))
    own = {
        row["thing"]: Credit(
            str(row["title"]), corpus.years.get(str(row["paper"])), tuple(sorted(authors[row["paper"]]))
        )
        for row in rows
    }
    return {iri: credit for iri in iris if (credit := own.get(iri) or own.get(corpus.family(iri)))}
