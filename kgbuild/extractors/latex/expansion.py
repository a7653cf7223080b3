"""One run of tokens from all the files of a source, with macros expanded and conditions decided."""

import posixpath
from collections import deque
from collections.abc import Iterator

from kgbuild.errors import PaperError
from kgbuild.extractors.latex import commands
from kgbuild.extractors.latex.conditions import Conditions
from kgbuild.extractors.latex.files import Files
from kgbuild.extractors.latex.limits import MAX_INPUT_DEPTH
from kgbuild.extractors.latex.macros import DEFINERS, Macros
from kgbuild.extractors.latex.tokens import Stream, Tokens, tokenize

_INPUTS = {r"\input", r"\include", r"\subfile", r"\expandableinput", r"\@@input"}
_IMPORTS = {r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom", r"\subincludefrom"}
_PACKAGES = {r"\usepackage", r"\RequirePackage"}
_HIDERS = {r"\excludecomment", r"\lstnewenvironment", r"\newtcblisting", r"\DefineVerbatimEnvironment"}
_NO_BLANK_BEFORE = {*"{}.,;:!?'/)-~ ", r"\footnote", r"\footnotemark", r"\xspace", r"\/"}
_OWN_ENVIRONMENTS = {*commands.ENVIRONMENTS, *commands.FLOATS, *commands.DISPLAYS, *commands.UNREAD}


class Expander:
    """`\\begin{name}` and `\\end{name}` come out as one token each."""

    def __init__(self, files: Files) -> None:
        self.warnings: list[str] = []
        self.databases: list[str] = []  # the names of the .bib files
        self._files = files
        self._stream = Stream()
        self._macros = Macros()
        self._conditions = Conditions(self._macros)
        self._hidden = {"tikzpicture"}
        self._styles: set[str] = set()
        self._documents = 0
        self._tokens: dict[str, Tokens] = {}
        deque(self.of_text(commands.DEFAULTS), 0)

    def of_file(self, path: str) -> Iterator[str]:
        self._stream = Stream()
        self._open(path)
        return self._expanded()

    def of_text(self, text: str) -> Iterator[str]:
        self._stream = Stream()
        self._stream.push(tokenize(text))
        return self._expanded()

    def _expanded(self) -> Iterator[str]:
        stream = self._stream
        while token := stream.take():
            if token[0] != "\\":
                yield token
                continue
            if macro := self._macros.known.get(token):
                if not macro.built_in:
                    self._macros.expand(token, stream)
                    continue
                token = macro.body[0]
            if token in (r"\begin", r"\end"):
                yield from self._environment(token[1:], self._spelled_name())
            elif token == r"\xspace":
                yield "" if stream.peek() in _NO_BLANK_BEFORE else " "
            elif not self._obeys(token) and not self._conditions.handles(token, stream):
                yield "\\" + commands.SAME_AS.get(token[1:], token[1:])
                if token == r"\cmidrule":
                    stream.optional()
                    if stream.takes("("):
                        stream.until(")")

    def _environment(self, edge: str, name: str) -> Iterator[str]:
        stream = self._stream
        if name == "document":
            # A subfile has a frame of its own.
            self._documents += 1 if edge == "begin" else -1
            if edge == "begin" and self._documents == 1:
                yield from "{}{}{}"  # for a command that the preamble names last, without its arguments
                yield r"\startofdocument"
            elif edge == "end":
                deque(stream.rest_of_file() if self._documents > 0 else iter(stream.take, ""), 0)
        elif name in self._hidden:
            for token in stream.rest_of_file() if edge == "begin" else ():
                if token == r"\end" and stream.name() == name:
                    break
        elif f"{edge} {name}" in self._macros.known and name.rstrip("*") not in _OWN_ENVIRONMENTS:
            self._macros.expand(f"{edge} {name}", stream)
        else:
            yield f"\\{edge}{{{name}}}"

    def _obeys(self, token: str) -> bool:
        stream = self._stream
        if token in DEFINERS:
            self._macros.define(token, stream)
        elif token in _INPUTS:
            self._input(self._spelled_name() if stream.peek() == "{" else self._bare_name())
        elif token in _IMPORTS:
            stream.takes("*")
            self._input(posixpath.join(self._spelled_name(), self._spelled_name()))
        elif token == r"\IfFileExists":
            exists = self._files.find(self._spelled_name(), ".tex", stream.path)
            stream.push([stream.argument(), stream.argument()][not exists])
        elif token == r"\endinput":
            deque(stream.rest_of_file(), 0)
        elif token in _PACKAGES or token == r"\documentclass":
            self._load_styles(stream, ".sty" if token in _PACKAGES else ".cls")
        elif token in (r"\bibliography", r"\addbibresource"):
            stream.optional()
            self.databases += self._spelled_name().split(",")
        elif token in _HIDERS:
            stream.optional()
            self._hidden.add(stream.name())
        else:
            return False
        return True

    def _spelled_name(self) -> str:
        return "".join(self._macros.spelled_out(self._stream.argument())).strip()

    def _bare_name(self) -> str:
        name = ""
        while self._stream.peek()[:1] not in " \\}" and " " not in name and len(name) < 300:
            name += self._stream.take()
        name, _, rest = name.partition(" ")
        self._stream.push([" ", rest] if rest else [])
        return name

    def _input(self, name: str) -> None:
        if path := self._files.find(name, ".tex", self._stream.path):
            self._open(path)
        elif name not in ("glyphtounicode", "epsf"):  # these come with TeX
            self.warnings.append(f"the included file {name[:100]} is not in the source")

    def _open(self, path: str) -> None:
        if path not in self._tokens:
            self._tokens[path] = tokenize(self._files.text(path))
        self._stream.open(path, self._tokens[path])

    def _load_styles(self, stream: Stream, ending: str, depth: int = 0) -> None:
        """Only the definitions are taken; the rest of a style is layout."""
        stream.optional()
        for name in stream.name().split(","):
            self._load_style(self._files.find(name.strip().removesuffix(ending) + ending, ""), depth)

    def _load_style(self, path: str | None, depth: int) -> None:
        if not path or path in self._styles:
            return
        if depth >= MAX_INPUT_DEPTH:
            raise PaperError(f"LaTeX styles load each other more than {MAX_INPUT_DEPTH} deep")
        self._styles.add(path)
        style = Stream()
        style.push(tokenize(self._files.text(path), at_is_letter=True))
        while token := style.take():
            if token in DEFINERS:
                self._macros.define(token, style, in_style=True)
            elif token in _PACKAGES:
                self._load_styles(style, ".sty", depth + 1)
            elif token == r"\input":
                self._load_style(self._files.find(style.name(), ".tex", path), depth + 1)
            elif token == "{":
                style.until("}")  # what is defined in here holds only at times
            elif token in (r"\newif", r"\setboolean") or (token.endswith(("true", "false")) and token[1:3] != "if"):
                self._conditions.handles(token, style)
