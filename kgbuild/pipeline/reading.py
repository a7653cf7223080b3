"""One document to a Paper, whatever its format."""

from typing import NamedTuple

from kgbuild.errors import PaperError
from kgbuild.extractors.formats import as_tei, is_pdf, read_paper
from kgbuild.extractors.grobid import Grobid
from kgbuild.extractors.latex.reader import is_main_file, read_latex
from kgbuild.extractors.resemblance import resembles_a_paper
from kgbuild.extractors.tei_writer import written_as_tei
from kgbuild.paper import Paper, Source
from kgbuild.pipeline.documents import Content
from kgbuild.pipeline.inputs import Input


class Job(NamedTuple):
    input: Input
    content: Content

    @property
    def is_pdf(self) -> bool:
        return isinstance(self.content, bytes) and is_pdf(self.content)

    def through(self, grobid: Grobid | None) -> "Job":
        if grobid and isinstance(self.content, bytes) and self.is_pdf:
            return self._replace(content=grobid.tei(self.content))
        return self


def converted(job: Job) -> bytes:
    """As TEI."""
    content = job.content
    if not isinstance(content, bytes):
        return written_as_tei(read_latex(content))
    if job.is_pdf:
        from kgbuild.extractors.pdf.reader import read_pdf

        return written_as_tei(read_pdf(content))
    # Markdown, XML and JSON may quote a LaTeX document.
    if content.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] not in b"<{#" and is_main_file(content):
        return written_as_tei(read_latex({"main.tex": content}))
    return as_tei(content, job.input.name)


def paper_of(one: Input, tei: bytes) -> Paper:
    paper = read_paper(tei, one.name)
    doubtful = one.in_source or (paper.source in (Source.MARKDOWN, Source.TEXT) and not one.claims_to_be_a_paper)
    if doubtful and not resembles_a_paper(paper):
        raise PaperError("it does not look like a paper; name it on the command line to have it read")
    return paper
