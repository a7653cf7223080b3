"""Small papers and findings for tests."""

import os
from pathlib import Path
from xml.sax.saxutils import escape

from kgbuild.extractors.formats import read_paper
from kgbuild.extractors.tei_writer import written_as_tei
from kgbuild.findings import Findings, Kind, Link, Name, Quote, Role
from kgbuild.linking.papers import Reading
from kgbuild.paper import Header
from kgbuild.rdf.iris import DEFAULT_BASE, Iris
from kgbuild.rdf.mapper import Mapper
from kgbuild.rdf.turtle import write_turtle
from kgbuild.roadmap.knowledge import Knowledge

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples" / "papers"


def tei(body="<div><p>Some text.</p></div>", title="A Title", header="", references=()):
    """`references` are (surname, year) pairs."""
    entries = "".join(
        f'<biblStruct xml:id="b{index}"><monogr><author><persName><surname>{surname}</surname></persName></author>'
        f'<imprint><date when="{year}"/></imprint></monogr></biblStruct>'
        for index, (surname, year) in enumerate(references)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>'
        f"<titleStmt><title>{escape(title)}</title></titleStmt><sourceDesc><biblStruct>{header}</biblStruct>"
        f"</sourceDesc></fileDesc></teiHeader><text><body>{body}</body>"
        f'<back><div type="references"><listBibl>{entries}</listBibl></div></back></text></TEI>'
    ).encode()


def paper(*args, file_name="paper.tei.xml", **kwargs):
    return read_paper(tei(*args, **kwargs), file_name)


def name(spelling, role=Role.USED, long_form=None, cited=None, kind=Kind.METHOD, author=None):
    spellings = (spelling, long_form) if long_form else (spelling,)
    quotes = (Quote("Method", f"About {spelling}."),)
    return Name(kind, spellings, spelling if long_form else None, long_form, role, 0.9, 0.8, cited, quotes, author)


def reading(title, year, *names, compared=(), extends=(), file_name=None, **header):
    """`compared` and `extends` hold pairs of positions in `names`."""
    comparisons = tuple(Link(a, b, 0.7, (Quote("Table 1", f"Row {a} and {b}"),)) for a, b in compared)
    extensions = tuple(Link(a, b, 0.6, (Quote("Method", f"{a} extends {b}."),)) for a, b in extends)
    file_name = file_name or f"{title}.xml"
    digest = file_name.encode().hex()
    return Reading(file_name, Findings(Header(title, year=year, **header), digest, names, comparisons, extensions))


def corpus_of(*names):
    """One paper of 2020 for each name."""
    return Knowledge.of([reading(f"paper {number}", 2020, one) for number, one in enumerate(names)])


def drafted(draft, file_name="paper"):
    """The paper that a run makes of an extractor's draft."""
    return read_paper(written_as_tei(draft), file_name)


def dump(output):
    return [(output / name).read_bytes() for name in ("graph.ttl", "evidence.ttl")]


def statuses(result):
    return {os.path.basename(paper.file): paper.status for paper in result.papers}


def written(knowledge, folder):
    """The two Turtle files that a run would write."""
    iris = Iris(DEFAULT_BASE)
    mapper = Mapper(knowledge, iris, {})
    for file_name, triples in (("graph.ttl", mapper.graph()), ("evidence.ttl", mapper.evidence())):
        with (folder / file_name).open("wb") as file:
            write_turtle(triples, iris, file)
    return folder
