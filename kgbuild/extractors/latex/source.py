"""A whole source to a Draft, in the order that LaTeX and BibTeX would be run."""

import posixpath
import re
from collections.abc import Collection, Iterator
from itertools import islice

from kgbuild.errors import PaperError
from kgbuild.extractors.draft import Draft
from kgbuild.extractors.latex import bibliography, marks
from kgbuild.extractors.latex.document import Document
from kgbuild.extractors.latex.expansion import Expander
from kgbuild.extractors.latex.files import Files
from kgbuild.extractors.latex.limits import MAX_REFERENCES
from kgbuild.extractors.latex.printing import Printer
from kgbuild.extractors.latex.tree import parse
from kgbuild.paper import Reference

_MOST_WARNINGS = 20


def draft_of(files: Files) -> Draft:
    expander = Expander(files)
    nodes = parse(expander.of_file(files.main))
    first_run = Document(nodes, {}, {})
    cited = first_run.citations.keys
    works = _limited(bibliography.listed_works(first_run.bibliography))
    works = works or _limited(_compiled_works(files, expander)) or _limited(_database_works(files, expander, cited))
    draft = Document(nodes, first_run.labels, works).draft
    draft.warnings = list(dict.fromkeys(expander.warnings))[:_MOST_WARNINGS]
    if missing := [key for key in cited if key not in works and key != "*"]:
        draft.warnings.append(f"no reference for {len(missing)} of {len(cited)} cited keys, such as {missing[0][:60]}")
    return draft


def _limited(entries: Iterator[bibliography.Entry]) -> dict[str, Reference]:
    works = dict(islice(entries, MAX_REFERENCES))
    if next(entries, None):
        raise PaperError(f"the LaTeX source has more than {MAX_REFERENCES:,} references")
    return works


def _compiled_works(files: Files, expander: Expander) -> Iterator[bibliography.Entry]:
    """From the main file's .bbl, or from the only one there is, as the main file is often renamed."""
    others = files.ending_in(".bbl")
    path = files.find(posixpath.splitext(posixpath.basename(files.main))[0] + ".bbl", "")
    path = path or (others[0] if len(others) == 1 and not files.ending_in(".bib") else None)
    if path and "\\entry{" in (text := files.text(path)):
        yield from bibliography.biblatex_works(text, lambda latex: _as_text(latex, expander))
    elif path:
        yield from bibliography.listed_works(Document(parse(expander.of_file(path)), {}, {}).bibliography)


def _database_works(files: Files, expander: Expander, cited: Collection[str]) -> Iterator[bibliography.Entry]:
    paths = {name: files.find(name, ".bib") for name in expander.databases}
    expander.warnings += [f"the bibliography {name[:100]} is not in the source" for name in paths if not paths[name]]
    for path in dict.fromkeys(filter(None, paths.values())):
        yield from bibliography.database_works(files.text(path), cited, lambda latex: _as_text(latex, expander))


def _as_text(latex: str, expander: Expander) -> str:
    if not re.search(r"[\\{}$~`]|--|''", latex):
        return marks.plain(latex)
    escaped = re.sub(r"(?<!\\)([%&#])", r"\\\1", latex)
    return marks.plain(Printer({}, {}).text(parse(expander.of_text(escaped))))
