"""The files of one source: which of them is the paper, and what a path in it stands for."""

import posixpath
import re
from collections.abc import Mapping, Sequence

from kgbuild.encodings import decode
from kgbuild.errors import PaperError
from kgbuild.extractors.latex.limits import MAX_FILE_BYTES, most_bytes

_DOCUMENT_ENDINGS = (".tex", ".ltx", ".latex")
_SUPPORT_ENDINGS = (".bbl", ".bib", ".sty", ".cls")
SOURCE_ENDINGS = _DOCUMENT_ENDINGS + _SUPPORT_ENDINGS

_COMMENT = re.compile(r"(?<!\\)%[^\r\n]*")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\]\s*)?\{\s*([^{}\s]{1,200})")
_BEGINNING = re.compile(r"\\begin\s*\{document\}")
_INPUT = re.compile(r"\\(?:input|include|subfile|(?:sub)?import\*?\{([^{}]{0,200})\})(?:\s*\{| )([^{}\s]{1,200})")
_TITLE = re.compile(r"\\(?:icml|aistats)?title\s*[\[{](.{0,200}?)(?:\}\s*[\r\n]|\\author|\\begin|(?<=.{200})$)", re.S)
_SIDE_FILE = re.compile(r"(?<![a-z])(supp(?!ort|ress)|appendi|rebuttal|response|reply|cover|letter|slides|poster)")
_SIDE_TITLE = re.compile(
    r"supplementa|appendix|rebuttal|response to|author (response|guidelines)|formatting (instr|guide)|bare demo"
    r"|(instructions|guidelines) for (auth|.{0,30}(proceedings|submission))|(latex|paper|submission)\W{0,4}template"
    r"|name of the title|contribution title|conference paper title",
    re.IGNORECASE,
)


def is_main_file(content: bytes) -> bool:
    """Whether this is a whole LaTeX document, and not a part, a figure or other text that quotes one."""
    text = _COMMENT.sub("", decode(content[:MAX_FILE_BYTES])).lstrip()
    named = _CLASS.search(text)
    if not text.startswith(("\\", "{")) or (named and named[1] in ("standalone", "subfiles")):
        return False
    # Either half of the frame may be in an included file.
    return sum(map(bool, (named, _BEGINNING.search(text), _INPUT.search(text)))) >= 2


class Files:
    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self._contents = {posixpath.normpath(path): content for path, content in contents.items()}
        self._by_lower_case = {path.lower(): path for path in sorted(self._contents)}
        self._inputs: dict[str, list[str]] = {}
        self.main = self._choose_main()

    def text(self, path: str) -> str:
        limit = most_bytes(path)
        if len(self._contents[path]) > limit:
            raise PaperError(f"the LaTeX file {path} is larger than {limit // 1_000_000} MB")
        return decode(self._contents[path])

    def find(self, name: str, ending: str, near: str = "") -> str | None:
        """The file that `name` stands for, seen from the main file, from the file `near` or from the top."""
        return self._find(name, ending, (self.main, near, ""))

    def ending_in(self, ending: str) -> list[str]:
        return [path for lower, path in self._by_lower_case.items() if lower.endswith(ending)]

    def _find(self, name: str, ending: str, seen_from: Sequence[str]) -> str | None:
        for other in seen_from:
            stem = posixpath.normpath(posixpath.join(posixpath.dirname(other), name.strip(' "')))
            for path in (stem + ending, stem):
                if found := path if path in self._contents else self._by_lower_case.get(path.lower()):
                    return found
        return None

    def _choose_main(self) -> str:
        paths = [path for path in sorted(self._contents) if not path.lower().endswith(_SUPPORT_ENDINGS)]
        documents = [path for path in paths if is_main_file(self._contents[path])]
        if not documents:
            raise PaperError(r"the LaTeX source has no main file, with \documentclass and \begin{document}")
        if len(documents) == 1:
            return documents[0]
        parts = {path: self._parts(path) for path in documents}
        included = {part for path in documents for part in parts[path] - {path}}

        def rank(path: str) -> tuple[bool, bool, bool, bool, int]:
            title = _TITLE.search(self._uncommented(path))
            return (
                path not in included,
                not (title and _SIDE_TITLE.search(title[1])),
                not _SIDE_FILE.search(path.lower()),
                posixpath.splitext(path)[0] + ".bbl" in self._contents,  # arXiv needs one for the file it compiles
                sum(len(self._contents[part]) for part in parts[path]),
            )

        return max(documents, key=rank)

    def _parts(self, document: str) -> set[str]:
        parts, waiting = {document}, [document]
        while waiting:
            path = waiting.pop()
            if path not in self._inputs:
                self._inputs[path] = [posixpath.join(*named) for named in _INPUT.findall(self._uncommented(path))]
            found = {self._find(name, ".tex", (document, path)) for name in self._inputs[path]}
            waiting += filter(None, found - parts)
            parts.update(filter(None, found))
        return parts

    def _uncommented(self, path: str) -> str:
        return _COMMENT.sub("", decode(self._contents[path][:MAX_FILE_BYTES]))
