"""From files to single papers: archives and JSON Lines are opened up, and LaTeX sources put together."""

import hashlib
import io
import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import IO, NamedTuple

from kgbuild.errors import PaperError
from kgbuild.extractors.formats import is_pdf
from kgbuild.extractors.identifiers import with_arxiv_id
from kgbuild.extractors.json_lines import HEAD_SIZE, holds_json_lines, json_papers
from kgbuild.extractors.latex.reader import SOURCE_ENDINGS, is_main_file
from kgbuild.paper import Header
from kgbuild.pipeline import packing
from kgbuild.pipeline.inputs import WITHIN, Input, printable
from kgbuild.pipeline.latex_sources import (
    LatexFiles,
    check_total,
    is_main,
    is_other_document,
    is_source,
    parts_in,
    root_of,
)
from kgbuild.pipeline.packing import Allowance, TooLarge

DEEPEST_NESTING = 3  # archives within one another

_FIGURE_ENDINGS = (".pdf", ".eps", ".png", ".jpg", ".jpeg")
_TEXT_ENDINGS = (".md", ".markdown", ".txt", ".json")

Content = bytes | LatexFiles


class Document(NamedTuple):
    input: Input
    content: Content | PaperError


def digest_of(content: Content) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    return digest_of(repr(sorted((path, digest_of(part)) for path, part in content.items())).encode())


class Documents:
    """Holds one paper's bytes at a time. `expect` is told how many more papers there are than files."""

    def __init__(self, files: Sequence[Input], expect: Callable[[int], None] = lambda more: None) -> None:
        self._files, self._expect = files, expect
        self._parts_in = lru_cache(maxsize=1)(parts_in)
        self._mains = {one.key for one in files if is_main(one.path)}
        self._roots = {one.path.parent.as_posix() for one in files if one.key in self._mains}

    def __iter__(self) -> Iterator[Document]:
        for file in self._files:
            yield from self.of(file)

    def of(self, file: Input) -> Iterator[Document]:
        """One of the files that this was made with."""
        doubtful = self._roots and not file.named and _may_belong(file.name)
        file = replace(file, in_source=bool(doubtful) and root_of(file.path.as_posix(), self._roots) is not None)
        try:
            yield from self._on_disk(file)
        except PaperError as error:
            yield Document(file, error)
        except Exception as error:  # the archive libraries do not list all that they raise
            yield Document(file, PaperError(f"internal error ({type(error).__name__}: {error})"))

    def _on_disk(self, one: Input) -> Iterator[Document]:
        path = one.path
        with packing.naming_damage():
            if path.is_dir():
                listed = os.access(path, os.R_OK | os.X_OK)
                raise PaperError("the folder holds no files" if listed else "the folder cannot be listed")
            if path.exists() and not path.is_file():
                raise PaperError("not a regular file")
            if one.name.startswith(".") and not one.named:  # such as Zotero's copy of a PDF's text
                raise PaperError("a hidden file")
            if one.key in self._mains:
                main = path.read_bytes()
                if not one.named and is_other_document(main):
                    raise PaperError("slides, a letter or a CV; name it on the command line to have it read")
                source = {**self._parts_in(path.parent), path.name: main}
                yield Document(_as_source(one, path.parent.name), source)
            elif one.in_source and is_source(one.name):
                raise PaperError("a part of a LaTeX source")
            else:
                with path.open("rb") as file:
                    yield from self._in(one, file, Allowance.for_size(path.stat().st_size), 1)

    def _in(self, one: Input, file: IO[bytes], allowance: Allowance, depth: int) -> Iterator[Document]:
        head = packing.from_the_start(file, replace(allowance)).read(HEAD_SIZE)
        if packing.is_archive(head):
            if depth > DEEPEST_NESTING:
                raise PaperError(f"archives lie within one another more than {DEEPEST_NESTING} deep")
            yield from self._in_archive(one, file, allowance, depth)
        elif not is_pdf(head) and holds_json_lines(head, one.name):
            for count, (number, line) in enumerate(json_papers(packing.from_the_start(file, allowance))):
                self._expect(min(count, 1))
                # The file's name comes last, or a year at its start would date every paper in it.
                name = f"line {number} of {one.name}"
                yield Document(Input(one.key + WITHIN + b"%d" % number, f"{one.shown}:{number}", name, True), line)
        else:
            yield Document(one, packing.whole(packing.from_the_start(file, allowance)))

    def _in_archive(self, one: Input, file: IO[bytes], allowance: Allowance, depth: int) -> Iterator[Document]:
        paths, roots = _survey(file, replace(allowance))
        if len(roots) > 1 and _has_arxiv_id(one.name):  # one paper, with a supplement or a template below it
            roots = {posixpath.commonpath(list(roots))}
        awaited = Counter(root_of(path, roots) for path in paths if is_source(path))
        sources: dict[str, LatexFiles] = defaultdict(dict)
        self._expect(len(roots) + sum(_is_apart(path, roots) for path in paths) - 1)
        for path, content in packing.members(file, allowance):
            root = root_of(path, roots)
            if root is not None and is_source(path):
                sources[root][path.removeprefix(f"{root}/")] = content if isinstance(content, bytes) else b""
                check_total(sources[root])
                awaited[root] -= 1
                if not awaited[root]:
                    holder = one if len(roots) == 1 else one.holding(root or one.name)
                    yield Document(_as_source(holder, root.rpartition("/")[2]), sources.pop(root))
            elif _is_apart(path, roots):
                yield from self._member(
                    replace(one.holding(path), in_source=root is not None and _may_belong(path)),
                    content,
                    allowance,
                    depth,
                )
        if not paths:
            raise PaperError("the archive holds no files")

    def _member(self, one: Input, content: bytes | PaperError, allowance: Allowance, depth: int) -> Iterator[Document]:
        try:
            if isinstance(content, PaperError):
                raise content
            with packing.naming_damage():
                yield from self._in(one, io.BytesIO(content), allowance, depth + 1)
        except TooLarge:
            raise
        except PaperError as error:
            yield Document(one, error)


def _survey(file: IO[bytes], allowance: Allowance) -> tuple[list[str], set[str]]:
    """An archive's paths, and the folders that hold a LaTeX document, whose figures may come before it."""
    paths, roots = [], set()
    try:
        with packing.naming_damage():
            for path, content in packing.members(file, allowance, SOURCE_ENDINGS):
                paths.append(path)
                if content and isinstance(content, bytes) and is_main_file(content):
                    roots.add(path.rpartition("/")[0])
    except TooLarge:
        raise
    except PaperError:
        pass  # the reading meets the damage again, after the papers that can be saved
    return paths, roots


def _may_belong(name: str) -> bool:
    """To a LaTeX source that lies beside it."""
    return is_source(name) or name.lower().endswith(_FIGURE_ENDINGS)


def _is_apart(path: str, roots: set[str]) -> bool:
    """Whether a file may be a paper of its own. Beside LaTeX, only one that is named like a paper."""
    fitting = path.lower().endswith(_TEXT_ENDINGS) or Input(b"", path, path.rpartition("/")[2]).claims_to_be_a_paper
    return fitting or root_of(path, roots) is None


def _has_arxiv_id(name: str) -> bool:
    return bool(with_arxiv_id(Header(""), name).arxiv_id)


def _as_source(one: Input, folder: str) -> Input:
    """An unpacked source has its arXiv id in its folder's name."""
    name = f"{printable(folder)}/{one.name}" if _has_arxiv_id(folder) and not _has_arxiv_id(one.name) else one.name
    return replace(one, name=name, named=True, in_source=False)
