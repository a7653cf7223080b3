"""One document to a Paper, whatever its format."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kgbuild.errors import KgbuildError, PaperError
from kgbuild.extractors.formats import as_tei, is_pdf, read_paper
from kgbuild.extractors.grobid import Grobid
from kgbuild.extractors.latex.reader import is_main_file, read_latex
from kgbuild.extractors.resemblance import resembles_a_paper
from kgbuild.extractors.tei_writer import written_as_tei
from kgbuild.paper import Paper, Source
from kgbuild.pipeline.documents import Content, Document, Documents
from kgbuild.pipeline.inputs import Input, find_inputs

log = logging.getLogger(__name__)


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


def paper_in(path: Path, grobid: Grobid | None) -> Paper:
    """For commands that take one paper and keep no state."""
    file = Input.of(path, True)
    try:
        if path.is_dir():
            raise PaperError("a folder, where a paper was expected")
        found = list(islice((one for one in Documents([file]) if not one.input.in_source), 2))
        if len(found) != 1:
            raise PaperError("it holds several files, where one paper was expected")
        return _read(found[0], grobid)
    except PaperError as error:
        raise KgbuildError(f"{file.shown}: {error}") from error


def readable_papers(paths: Iterable[Path], output: Path | None, grobid: Grobid | None) -> Iterator[Paper]:
    for document in Documents(find_inputs(paths, output)):
        try:
            yield _read(document, grobid)
        except PaperError as error:
            if document.input.claims_to_be_a_paper:
                log.warning("left out %s: %s", document.input.shown, error)


def _read(document: Document, grobid: Grobid | None) -> Paper:
    if isinstance(document.content, PaperError):
        raise document.content
    return paper_of(document.input, converted(Job(document.input, document.content).through(grobid)))
