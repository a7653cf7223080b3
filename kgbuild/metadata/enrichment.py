"""Add what OpenAlex knows. It never renames a paper, outranks the user, or makes a run fail."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from kgbuild.linking.likeness import authors_agree, is_boilerplate, title_key, titles_agree
from kgbuild.linking.papers import Reading, filled_header, filled_listing
from kgbuild.metadata.values import ARXIV_DOI, openalex_id, person, tidy, venue, year_and_day
from kgbuild.metadata.values import doi as doi_in
from kgbuild.metadata.values import mag_id as mag_id_in
from kgbuild.paper import Header, Listing
from kgbuild.services.openalex import OpenAlex, Work


def enriched(papers: Sequence[Reading], folder: Path) -> tuple[list[Reading], list[str]]:
    """`papers` have their identifiers fixed. Cheap questions go first, in case the day's budget runs out."""
    with closing(OpenAlex(folder / "openalex.sqlite")) as service:
        works = [_by_id(service, paper.listing) for paper in papers]
        open_ones = [paper for paper, work in zip(papers, works, strict=True) if not work]
        by_doi = service.by_dois([doi for paper in open_ones for doi in _dois(paper.findings.header)])
        works = [work or _by_doi(by_doi, paper) for paper, work in zip(papers, works, strict=True)]
        by_title = {index for index, work in enumerate(works) if not work}
        works = [work or _by_title(service, paper.findings.header) for paper, work in zip(papers, works, strict=True)]
        problem = service.problem
    # One work for two papers would say that they are the same, and one of them is wrong.
    claims = Counter(work.id for work in works if work)
    works = [work if work and claims[work.id] == 1 else None for work in works]
    result = [
        _with_work(paper, work, index not in by_title) if work else paper
        for index, (paper, work) in enumerate(zip(papers, works, strict=True))
    ]
    missing = f"{works.count(None):,} of {len(papers):,} papers"
    if problem:
        return result, [f"{problem}; {missing} are not enriched, and the next run asks again"]
    return result, [f"OpenAlex has no sure match for {missing}"] if None in works else []


def _by_id(service: OpenAlex, listing: Listing) -> Work | None:
    """These ids come from the user, and are believed."""
    key = listing.openalex_id or (listing.mag_id and f"mag:{listing.mag_id}")
    return service.by_id(key) if key else None


def _dois(header: Header) -> list[str]:
    return [doi for doi in (header.doi, header.arxiv_id and ARXIV_DOI + header.arxiv_id) if doi]


def _by_doi(works: dict[str, list[Work]], paper: Reading) -> Work | None:
    header = paper.findings.header
    for doi in _dois(header):
        # An arXiv id is seldom misread, but the title may change between versions.
        fitting = [
            work
            for work in works.get(doi, ())
            if any(titles_agree(title, work.title) for title in (header.title, *paper.other_titles))
            or (doi.startswith(ARXIV_DOI) and authors_agree(header.authors, work.authors))
        ]
        if fitting:
            return _most_cited(fitting)
    return None


def _by_title(service: OpenAlex, header: Header) -> Work | None:
    if not header.authors or is_boilerplate(header.title):
        return None
    namesakes = [work for work in service.search(header.title) if title_key(work.title) == title_key(header.title)]
    return _most_cited([work for work in namesakes if authors_agree(header.authors, work.authors)])


def _most_cited(works: Sequence[Work]) -> Work | None:
    """OpenAlex often has several records of one paper."""
    return max(works, key=lambda work: (work.citation_count or 0, work.id), default=None)


def _with_work(paper: Reading, work: Work, by_identifier: bool) -> Reading:
    own, given = paper.findings.header, paper.given or Header("")
    year, day = year_and_day(work.date) or (None, None)
    doi = doi_in(work.doi)
    theirs = Header(
        title="",
        authors=tuple(dict.fromkeys(filter(None, (tidy(person(name)) for name in work.authors)))),
        year=year,
        date=None if day and day.endswith("-01-01") else day,  # how OpenAlex writes a bare year
        doi=None if doi and doi.startswith(ARXIV_DOI) else doi,
    )
    # The record may be that of a later journal version, unless the paper's own DOI or id led to it.
    if year and by_identifier and not own.arxiv_id and not given.year and year != own.year:
        own = replace(own, year=None, date=None)
    if theirs.authors and not given.authors:
        own = replace(own, authors=())
    listing = Listing(
        venue=venue(tidy(work.venue), work.venue_type),
        fields=tuple(dict.fromkeys(filter(None, map(tidy, work.fields)))),
        citation_count=work.citation_count,
        mag_id=mag_id_in(work.mag_id),
        openalex_id=openalex_id(work.id),
    )
    return replace(paper.with_header(filled_header(own, theirs)), listing=filled_listing(paper.listing, listing))
