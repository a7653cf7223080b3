"""Running text as LaTeX would print it, with the marks of `marks` for its structure."""

import re
from collections.abc import Mapping

from pylatexenc.latexwalker import LatexCharsNode, LatexEnvironmentNode, LatexGroupNode, LatexMacroNode

from kgbuild.errors import PaperError
from kgbuild.extractors.latex import commands, marks, symbols
from kgbuild.extractors.latex.limits import MAX_CHARACTERS
from kgbuild.extractors.latex.numbering import Citations, Label
from kgbuild.extractors.latex.tree import Node, arguments, source_of
from kgbuild.paper import Reference

_ACRONYMS = commands.ACRONYMS.split()
_APART = {"hspace", "vspace", "includegraphics", "addlinespace"}


class Printer:
    """Knows the commands that give text. Those that give structure are a subclass's."""

    def __init__(self, labels: Mapping[str, Label], works: Mapping[str, Reference]) -> None:
        self.citations = Citations(works)
        self._known_labels = labels
        self._acronyms: dict[str, tuple[str, str]] = {}
        self._spelled_out: set[str] = set()
        self._size = 0

    def text(self, nodes: list[Node]) -> str:
        return "".join(map(self.of_node, nodes))

    def of_node(self, node: Node) -> str:
        if isinstance(node, LatexCharsNode):
            return symbols.typed(node.chars)
        if isinstance(node, LatexMacroNode):
            return self.command(node.macroname, arguments(node))
        if isinstance(node, LatexEnvironmentNode):
            return self.environment(node.environmentname, node.nodelist or [])
        if isinstance(node, LatexGroupNode):
            text = self.text(node.nodelist or [])
            return text if node.delimiters[0] == "{" else f"[{text}]"
        return ""

    def environment(self, name: str, content: list[Node]) -> str:
        return self.text(content)

    def command(self, name: str, given: list[list[Node]]) -> str:
        if name in commands.SILENT:
            return " " * (name in _APART)
        if name in commands.LAST_ARGUMENT or name == "url":
            return self.text(given[-1]).replace(marks.LINE, " ")
        if name in commands.ACCENTS:
            return symbols.accented(name, self.text(given[0]))
        if name in _ACRONYMS:
            return self._counted(self._acronym(name, source_of(given[-1])))
        match name:
            case "cite" | "citet" | "citeauthor" | "citeyear" | "nocite":
                return self._counted(self.citations.printed(name, source_of(given[-1])))
            case "ref" | "pageref" | "eqref" | "autoref" | "cref":
                return " and ".join(self._reference(name, key.strip()) for key in source_of(given[-1]).split(","))
            case "newacronym" | "acrodef" | "acro" | "newacro":
                key, short, long = (marks.plain(self.text(one)) for one in given[-3:])
                self._acronyms[source_of(given[-3])] = (short or key, long)
            case "item":
                return marks.PARAGRAPH + self.text(given[0]) + " "
            case "paragraph":
                return marks.PARAGRAPH + self.text(given[-1]) + marks.RUN_IN
            case "frac" | "nicefrac" | "dfrac" | "tfrac" | "diagbox" | "backslashbox":
                return f"{self.text(given[-2])}/{self.text(given[-1])}"
            case "SI" | "qty":
                return f"{self.text(given[-2])} {self.text(given[-1])}"
            case "textsuperscript" | "textsubscript":
                return marks.SCRIPT + self.text(given[0])
            case "MakeUppercase" | "uppercase":
                return self.text(given[0]).upper()
            case "texorpdfstring" | "showarticletitle" | "name" | "email":
                return self.text(given[0])
            case "bibinfo":
                return self.text(given[-1])
            case "ding":
                return symbols.DINGBATS.get(source_of(given[0]), "")
            case "multicolumn":
                return marks.spanning(_count(given[0]), 1) + self.text(given[-1])
            case "multirow":
                return marks.spanning(1, _count(given[1])) + self.text(given[-1])
        return symbols.symbol(name)

    def _reference(self, command: str, key: str) -> str:
        kind, number = self._known_labels.get(key, ("", "??"))
        number = f"({number})" if command == "eqref" else number
        return f"{kind} {number}".strip() if command in ("autoref", "cref") else number

    def _acronym(self, command: str, key: str) -> str:
        short, long = self._acronyms.get(key, (key, ""))
        plural = "s" * command.endswith(("p", "pl"))
        if command in ("acl", "acrlong"):
            return long or short
        if not long or command in ("acs", "acsp", "acrshort"):
            return short + plural
        is_first = key not in self._spelled_out or command in ("acf", "acrfull")
        self._spelled_out.add(key)
        return f"{long}{plural} ({short}{plural})" if is_first else short + plural

    def _counted(self, text: str) -> str:
        """Acronyms and citations repeat text from elsewhere, so they can multiply it as macros can."""
        self._size += len(text)
        if self._size > MAX_CHARACTERS:
            raise PaperError(f"the LaTeX source prints more than {MAX_CHARACTERS:,} characters")
        return text


def _count(nodes: list[Node]) -> int:
    found = re.match(r"-?[0-9]{1,3}", source_of(nodes))
    return int(found[0]) if found else 1
