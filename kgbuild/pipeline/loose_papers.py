"""Papers for the commands that keep no state. As in a run, a worker converts them, so a crash costs one paper."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from kgbuild.errors import KgbuildError, PaperError
from kgbuild.extractors.grobid import Grobid
from kgbuild.paper import Paper
from kgbuild.pipeline.documents import Document, Documents
from kgbuild.pipeline.inputs import Input, find_inputs
from kgbuild.pipeline.reading import Job, paper_of
from kgbuild.pipeline.workers import Workers

log = logging.getLogger(__name__)


def paper_in(path: Path, grobid: Grobid | None) -> Paper:
    file = Input.of(path, True)
    try:
        if path.is_dir():
            raise PaperError("a folder, where a paper was expected")
        found = list(islice((one for one in Documents([file]) if not one.input.in_source), 2))
        if len(found) != 1:
            raise PaperError("it holds several files, where one paper was expected")
        with closing(Workers({})) as workers:
            return _read(found[0], grobid, workers)
    except PaperError as error:
        raise KgbuildError(f"{file.shown}: {error}") from error


def readable_papers(paths: Iterable[Path], output: Path | None, grobid: Grobid | None) -> Iterator[Paper]:
    with closing(Workers({})) as workers:
        for document in Documents(find_inputs(paths, output)):
            try:
                yield _read(document, grobid, workers)
            except PaperError as error:
                if document.input.claims_to_be_a_paper:
                    log.warning("left out %s: %s", document.input.shown, error)


def _read(document: Document, grobid: Grobid | None, workers: Workers) -> Paper:
    if isinstance(document.content, PaperError):
        raise document.content
    return paper_of(document.input, workers.tei(Job(document.input, document.content).through(grobid)))
