"""Expanded tokens to pylatexenc's tree. They are balanced first, so that one slip does not swallow the paper."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from pylatexenc.latexwalker import LatexWalker, LatexWalkerError
from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec, MacroStandardArgsParser

from kgbuild.errors import PaperError
from kgbuild.extractors.latex.commands import DISPLAYS, ENVIRONMENTS, SIGNATURES, UNREAD
from kgbuild.extractors.latex.limits import MAX_CHARACTERS, MAX_NESTING, MAX_READS_PER_CHARACTER

Node = Any  # pylatexenc has no type annotations

_BRACKET_MAY_BE_TEXT = {"\\", "toprule", "midrule", "bottomrule", "rowcolor", "cellcolor", "addlinespace"}
_DISPLAY_ENDS = {r"\[": r"\]", "$$": "$$"}


class _Walker(LatexWalker):  # type: ignore[misc]
    """pylatexenc reads an unclosed argument again, which takes exponential time where several nest."""

    def __init__(self, source: str) -> None:
        super().__init__(source, _context(), tolerant_parsing=True)
        self._reads_left = MAX_READS_PER_CHARACTER * (len(source) + 5000)

    def get_token(self, *arguments: Any, **options: Any) -> Any:
        self._reads_left -= 1
        if self._reads_left < 0:
            raise PaperError("the LaTeX source has too many unclosed arguments")
        return super().get_token(*arguments, **options)


def parse(tokens: Iterable[str]) -> list[Node]:
    pieces = []
    size = 0
    for piece in _spaced(_balanced(_without_displays(_without_dollars(filter(None, tokens))))):
        size += len(piece)
        if size > MAX_CHARACTERS:
            raise PaperError(f"the LaTeX source is longer than {MAX_CHARACTERS:,} characters with macros expanded")
        pieces.append(piece)
    try:
        return list(_Walker("".join(pieces)).get_latex_nodes()[0])
    except (LatexWalkerError, IndexError, AttributeError, TypeError) as error:  # it trips over some damage
        raise PaperError("the LaTeX source is too damaged to parse") from error


def arguments(node: Node) -> list[list[Node]]:
    """The content of each argument in the command's signature; empty where it is not given."""
    given = node.nodeargd.argnlist if node.nodeargd else []
    found = [[] if one is None else getattr(one, "nodelist", None) or _alone(one) for one in given]
    return found + [[]] * (len(SIGNATURES.get(getattr(node, "macroname", ""), "")) - len(found))


def source_of(nodes: list[Node]) -> str:
    return "".join(node.latex_verbatim() for node in nodes).strip()


def _alone(node: Node) -> list[Node]:
    return [] if hasattr(node, "nodelist") else [node]


@cache
def _context() -> Any:
    context = LatexContextDb()
    context.add_context_category(
        "papers",
        macros=[
            MacroSpec(name, MacroStandardArgsParser(signature, optional_arg_no_space=name in _BRACKET_MAY_BE_TEXT))
            for name, signature in SIGNATURES.items()
        ],
        environments=[EnvironmentSpec(name, signature) for name, signature in ENVIRONMENTS.items()],
    )
    context.set_unknown_macro_spec(MacroSpec(""))
    context.set_unknown_environment_spec(EnvironmentSpec("", "["))
    return context


def _without_dollars(tokens: Iterable[str]) -> Iterator[str]:
    """Inline maths is read as text. "$$" comes out as one token, unless it ends one formula and starts the next."""
    inline = just_opened = False
    for token in tokens:
        if token == "$":
            yield "$$" if just_opened else r"\relax"
            inline = just_opened = not inline
        else:
            yield r"\relax" if token in (r"\(", r"\)") else token
            inline, just_opened = inline and token != r"\par", False


def _without_displays(tokens: Iterator[str]) -> Iterator[str]:
    """Of display maths, only the labels stay, for the numbers that the text refers to."""
    for token in tokens:
        name = token[7:-1] if token.startswith(r"\begin{") else ""
        if name in UNREAD:
            any(inner == rf"\end{{{name}}}" for inner in tokens)
        elif token in _DISPLAY_ENDS or name.rstrip("*") in DISPLAYS:
            ends = (_DISPLAY_ENDS.get(token, rf"\end{{{name}}}"), r"\par")
            content = []
            for inner in tokens:
                if inner in ends:
                    break
                content.append(inner)
            labels = re.findall(r"\\label\{([^{}\\%$]*)\}", "".join(content))
            for label in labels or ([""] if name in DISPLAYS else []):
                yield from (r"\begin{equation}", r"\label", "{", label or " ", "}", r"\end{equation}")
            yield " ." if "".join(content[-4:]).removesuffix(r"\relax").rstrip().endswith(".") else " "
        else:
            yield token


def _balanced(tokens: Iterable[str]) -> Iterator[str]:
    closers: list[str] = []
    for token in tokens:
        if token.startswith((r"\begin{", r"\end{")) and not re.fullmatch(r"\\\w+\{[\w*-]+\}", token):
            continue
        if token == "{" or token.startswith(r"\begin{"):
            closers.append("}" if token == "{" else token.replace("begin", "end", 1))
            if len(closers) > MAX_NESTING:
                raise PaperError(f"LaTeX groups and environments are nested more than {MAX_NESTING} deep")
            yield token
        elif token == "}" or token.startswith(r"\end{"):
            while token in closers:
                yield (closer := closers.pop())
                if closer == token:
                    break
        else:
            yield token
    yield from reversed(closers)


def _spaced(tokens: Iterable[str]) -> Iterator[str]:
    """Written so that the parser sees the same commands, and the blanks that are to be printed."""
    word = ""  # the command just written, which would swallow a blank or run into a letter
    after_command = False
    for token in tokens:
        if token == r"\relax":
            token = "{}" if after_command else ""
        elif "@" in token and token.startswith("\\") and len(token) > 2:
            token = "{}"
        if word and token.startswith(" ") and not SIGNATURES.get(word, "").endswith("{"):
            yield "{}"
        elif word and token[:1].isalpha():
            yield " "
        after_command = token.startswith("\\")
        word = token[1:] if after_command and token[1:].isalpha() else ""
        yield token
