"""Papers as the Microsoft Academic Knowledge Graph describes them: authors, venues, fields and citations."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pyoxigraph import NamedNode

from kgbuild.linking.citations import citations
from kgbuild.linking.papers import PaperNode
from kgbuild.names import spelling_key
from kgbuild.paper import Listing
from kgbuild.rdf.iris import Iris, Node
from kgbuild.rdf.turtle import describe, literal


def described_papers(papers: Sequence[PaperNode], nodes: Sequence[Node], iris: Iris) -> Iterator[str]:
    spellings: dict[tuple[Node, str], Counter[str]] = defaultdict(Counter)
    for node, paper, cited in zip(nodes, papers, citations(papers), strict=True):
        header, listing = paper.findings.header, paper.listing
        # A name does not identify a person, so each paper has its own author nodes.
        authors = {iris.named("author", f"{paper.id}--{spelling_key(name)}"): name for name in header.authors}
        shared = {}
        for predicate, place, kind, name in _venue_and_fields(listing, iris):
            shared[place] = predicate
            spellings[place, kind][name] += 1
        yield describe(
            node,
            ("a", Node("magc:Paper")),
            ("dcterms:title", header.title),
            (":year", header.year),
            ("prism:publicationDate", Node(f"{literal(header.date)}^^xsd:date") if header.date else None),
            ("datacite:doi", header.doi),
            ("fabio:hasArXivId", header.arxiv_id),
            (":sourceFile", paper.file_name),
            *(("dcterms:creator", author) for author in authors),
            *((predicate, place) for place, predicate in shared.items()),
            ("magp:citationCount", listing.citation_count),
            *(("owl:sameAs", other) for other in _other_iris(listing)),
            *(("cito:cites", nodes[index]) for index in cited),
        )
        for author, name in authors.items():
            yield describe(author, ("a", Node("magc:Author")), ("foaf:name", name))
    for (place, kind), names in spellings.items():
        yield describe(place, ("a", Node(kind)), ("foaf:name", names.most_common(1)[0][0]))


def _venue_and_fields(listing: Listing, iris: Iris) -> Iterator[tuple[str, Node, str, str]]:
    """The predicate, node, class and name of each."""
    if venue := listing.venue:
        kind = "ConferenceSeries" if venue.is_conference else "Journal"
        node = iris.named("venue", f"{'conference' if venue.is_conference else 'journal'}--{spelling_key(venue.name)}")
        yield f"magp:appearsIn{kind}", node, f"magc:{kind}", venue.name
    for field in listing.fields:
        yield "fabio:hasDiscipline", iris.named("field", spelling_key(field)), "magc:FieldOfStudy", field


def _other_iris(listing: Listing) -> Iterator[Node]:
    if listing.mag_id:
        yield Node(str(NamedNode(f"https://makg.org/entity/{listing.mag_id}")))
    if listing.openalex_id:
        yield Node(str(NamedNode(f"https://semopenalex.org/work/{listing.openalex_id}")))
