"""The structure of a document: its header, abstract, sections, floats and footnotes."""

import re
from collections import defaultdict
from collections.abc import Mapping

from kgbuild.extractors.draft import Draft, Section
from kgbuild.extractors.latex import commands, marks
from kgbuild.extractors.latex.floats import Caption, Float, rows_of
from kgbuild.extractors.latex.header import AuthorPrinter, header_of
from kgbuild.extractors.latex.numbering import Counters, Label
from kgbuild.extractors.latex.printing import Printer
from kgbuild.extractors.latex.tree import Node, source_of
from kgbuild.paper import Reference, Source

_NOT_THE_WORK = re.compile(r"acknowledge?ments?\b|(neurips |paper |reproducibility )*checklist$|references$", re.I)
_APPENDIX = re.compile(r"appendi(x|ces)\b|supplementa(l|ry) (material|information)", re.I)
_INLINE = {"small", "footnotesize", "scriptsize", "math", "subequations", "equation", "array", "CJK", "CJK*"}
_THEOREMS = {"theorem", "lemma", "proposition", "corollary", "definition", "assumption", "remark", "example"}


class Document(Printer):
    """Like LaTeX, it takes two runs: the first finds the labels and the cited keys that the second needs."""

    def __init__(self, nodes: list[Node], labels: Mapping[str, Label], works: Mapping[str, Reference]) -> None:
        super().__init__(labels, works)
        self.draft = Draft(Source.LATEX, references=list(works.values()))
        self.labels: dict[str, Label] = {}
        self.bibliography: list[Node] = []
        self._counters = Counters()
        self._front: defaultdict[str, list[str]] = defaultdict(list)
        self._sections: list[Section] = []
        self._float: Float | None = None
        self._in_subfloat = self._in_cell = self._has_chapters = False
        self._fill_sections(self.text(nodes))
        self.draft.header = header_of(self._front)

    def command(self, name: str, given: list[list[Node]]) -> str:
        match name:
            case "chapter" | "section" | "subsection" | "subsubsection":
                return self._heading(name, bool(given[0]), given[-1])
            case "startofdocument":
                self._counters = Counters()  # a preamble names \section and \appendix only to restyle them
                self._has_chapters = False
                return marks.START
            case "appendix":
                self._counters.start_appendix()
            case "label":
                self.labels[source_of(given[-1])] = self._counters.current
            case "footnote":
                self.draft.footnotes.append(marks.marked(self.text(given[-1])))
            case "caption" | "captionof" | "subcaption":
                self._caption(name, given)
            case "subfloat":
                if self._float:
                    self._float.subcaptions.append(self.text(given[0]))
                return self.text(given[-1])
            case "abstract":
                return self.environment(name, given[0])
            case "title" | "subtitle" | "date" | "acmDOI" | "acmYear":
                self._front[name].append(self._as_line(given[-1]))
            case "author" | "icmlauthor" | "name":
                self._front["author"].append(AuthorPrinter({}, {}).text(given[-1 if name == "author" else 0]))
            case "endfirsthead" | "endhead":
                return marks.LINE
            case _:
                return super().command(name, given)
        return ""

    def environment(self, name: str, content: list[Node]) -> str:
        bare_name = name.rstrip("*")
        if name == "thebibliography":
            self.bibliography += content
            return marks.PARAGRAPH
        if name == "abstract":
            self.draft.abstract += marks.paragraphs(self.text(content))
            return marks.ABSTRACT
        if name in ("appendix", "appendices"):
            self._counters.start_appendix()
        elif bare_name in commands.FLOATS:
            return self._floating(commands.FLOATS[bare_name], name, content)
        elif name in commands.GRIDS:
            return self._grid(content)
        outer = self._counters.current, self._in_subfloat
        if name == "equation" or name in _THEOREMS:
            self._counters.step(name)
        self._in_subfloat |= name in ("subtable", "subfigure")
        text = self.text(content)
        if name not in ("minipage", "center", "appendix", "appendices"):
            self._counters.current = outer[0]
        self._in_subfloat = outer[1]
        return text if name in _INLINE else marks.PARAGRAPH + text + marks.PARAGRAPH

    def _heading(self, name: str, starred: bool, content: list[Node]) -> str:
        self._has_chapters |= name == "chapter"
        level = commands.HEADINGS.index(name) - (not self._has_chapters)
        number = "" if starred else self._counters.step_section(level)
        heading = marks.plain(self._as_line(content))
        if self._float or self._in_cell:
            return heading
        if not level and self._sections and _APPENDIX.match(heading):
            self._counters.start_appendix()
        self._sections.append(Section(heading, number, appendix=self._counters.in_appendix))
        return f"{marks.SECTION}{len(self._sections) - 1}{marks.SECTION}"

    def _floating(self, kind: str, name: str, content: list[Node]) -> str:
        outer = self._float, self._counters.current
        self._float = inner = Float(kind)
        if name in commands.GRIDS:
            self._grid(content)
        else:
            self.text(content)
        inner.add_to(self.draft)
        self._float, self._counters.current = outer
        return " "

    def _caption(self, name: str, given: list[list[Node]]) -> None:
        holder = self._float or Float("figure")
        if name == "subcaption" or self._in_subfloat:
            holder.subcaptions.append(self.text(given[-1]))
            return
        kind = source_of(given[1]) if name == "captionof" else holder.kind
        number = "" if given[0] else self._counters.step(kind)
        caption = Caption(kind, number, self.text(given[-1]))
        holder.content.append(caption)
        if not self._float:
            holder.add_to(self.draft)

    def _grid(self, content: list[Node]) -> str:
        if self._in_cell:
            return self._as_line(content)
        self._in_cell = True
        pieces = map(self.of_node, content)
        # A line break inside a group or a box does not end the row.
        printed = "".join(piece if piece == marks.LINE else piece.replace(marks.LINE, " ") for piece in pieces)
        self._in_cell = False
        rows = rows_of(printed)
        if self._float:
            self._float.content.append(rows)
        elif len(rows) > 1 and any(len(row) > 1 for row in rows):
            Float("table", [rows]).add_to(self.draft)
        else:
            return printed
        return " "

    def _as_line(self, content: list[Node]) -> str:
        outer, self._in_cell = self._in_cell, True
        text = self.text(content)
        self._in_cell = outer
        return text.replace(marks.LINE, " ").replace(marks.CELL, " ")

    def _fill_sections(self, printed: str) -> None:
        opening, *rest = printed.split(marks.START, 1)[-1].split(marks.SECTION)
        # What stands before the abstract is the title block.
        if paragraphs := marks.paragraphs(opening.rpartition(marks.ABSTRACT)[2]):
            self.draft.sections.append(Section(paragraphs=paragraphs))
        for place, text in zip(rest[::2], rest[1::2], strict=False):
            section = self._sections[int(place)]
            section.paragraphs = marks.paragraphs(text)
            if section.heading.lower().rstrip(".:") == "abstract" and not self.draft.abstract:
                self.draft.abstract = section.paragraphs
            elif not _NOT_THE_WORK.match(section.heading):
                self.draft.sections.append(section)
