"""Plain text: a paragraph to a line or wrapped as pdftotext leaves it, with or without "section:" labels."""

import re
from collections.abc import Iterator, Sequence

from kgbuild.extractors import heading_words as words
from kgbuild.extractors.blocks import CAPTION_LABEL, Block, Role, prose_or_caption, tidy
from kgbuild.extractors.draft import Draft
from kgbuild.extractors.outline import outlined
from kgbuild.extractors.paper_size import LONGEST_TEXT, MOST_PARTS, refuse_past
from kgbuild.extractors.reference_entries import ENTRY_NUMBER
from kgbuild.extractors.tables import RawRow, rows_of_bare_text
from kgbuild.extractors.title_block import BANNER, INSTITUTION, LONGEST_TITLE, STAMP
from kgbuild.paper import Source

SECTION_LABEL = re.compile(r"^section: ?(.*)", re.MULTILINE)

_WIDEST_WRAP = 140  # characters; longer lines are whole paragraphs
_LONGEST_HEADING = 80
_NOISE = re.compile(r"\d{1,4}|[-=_*+| ]{3,}")  # page numbers and rules
_ENDS_IN_SCORES = re.compile(r"(?: [-+±(]?\d[\d.,±%*)]{0,12}| [-–]){2}$")
_OPENS_A_BLOCK = re.compile(r"[•▪◦] ?|[-*] |(?:Abstract|ABSTRACT|Keywords|Index Terms) ?[.:—–-]")
_OPEN_END = re.compile(r"(?:[:,-]|\b(?:an?|and|by|for|from|in|of|on|the|to|using|via|with))$", re.IGNORECASE)
_AUTHORS = re.compile(r"(?:[A-Z]\. ?){0,3}[A-Z][\w'’-]+(?:,| [A-Z]| and )")
_RUNNING_HEAD = re.compile(r"[A-Z ,.-]+: [^a-z]+ 1$")
_COMPOUND = re.compile(r"\b[a-z]{1,30}-[a-z]{1,30}\b")


def text_draft(text: str) -> Draft:
    refuse_past(LONGEST_TEXT, len(text), "characters of text")
    refuse_past(MOST_PARTS, text.count("\n"), "lines of text")
    blocks = _labelled(text) if SECTION_LABEL.match(text) else _Page(text).blocks()
    return outlined(list(blocks), Source.TEXT)


def _labelled(text: str) -> Iterator[Block]:
    role = Role.PARAGRAPH
    for line in filter(str.strip, text.split("\n")):
        if not (label := SECTION_LABEL.match(line)):
            yield prose_or_caption(line, role)
        elif label[1].strip() == "title":
            role = Role.TITLE
            continue
        else:
            yield Block(Role.HEADING, label[1])
        role = Role.PARAGRAPH


class _Page:
    """Tells each line's role from its words and its neighbours, and joins wrapped lines."""

    def __init__(self, text: str) -> None:
        self._raw = [line for line in text.split("\n") if not _NOISE.fullmatch(line.strip())]
        self._lines = list(map(tidy, self._raw))
        lengths = sorted(len(line) for line in self._lines if line) or [0]
        self._width = lengths[len(lengths) * 9 // 10]
        self._compounds = set(_COMPOUND.findall(text.lower()))
        self._section = 0
        self._in_front = True
        self._in_references = False

    def blocks(self) -> Iterator[Block]:
        at = 0
        has_title = False
        while at < len(self._lines):
            line, end = self._lines[at], at + 1
            if not line:
                pass
            elif STAMP.match(line) or (self._in_front and (BANNER.match(line) or _RUNNING_HEAD.match(line))):
                yield Block(Role.MARGIN, line)
            elif not has_title and at < 20 and self._may_be_title(line):
                end = self._title_end(at)
                yield Block(Role.TITLE, " ".join(self._lines[at:end]))
            elif self._is_heading(at):
                self._enter(line)
                yield Block(Role.HEADING, line)
            elif (end := self._table_end(at)) > at + 1:
                yield Block(Role.TABLE, rows=[row for raw in self._raw[at:end] for row in _rows(raw)])
            else:
                end = self._paragraph_end(at)
                self._in_front &= end == at + 1 and not line.lower().startswith("abstract")
                yield prose_or_caption(self._joined(self._lines[at:end]))
            has_title |= bool(line) and not (BANNER.match(line) or _RUNNING_HEAD.match(line))
            at = end

    def _line(self, at: int) -> str:
        return self._lines[at] if 0 <= at < len(self._lines) else ""

    def _may_be_title(self, line: str) -> bool:
        is_sentence = ". " in line or (line.endswith(".") and not line.istitle())
        return len(line) <= LONGEST_TITLE and not words.is_standard(line) and not is_sentence

    def _title_end(self, at: int) -> int:
        """A second line belongs to the title if the wording runs on."""
        second = self._line(at + 1)
        runs_on: object = (
            _OPEN_END.search(self._line(at)) or second[:1].islower() or _OPEN_END.search(second.split(" ")[0])
        )
        runs_on = runs_on or re.search(r" (?:for|of|with|in|on|to|via) ", second) or " " not in second
        third = self._line(at + 2)
        above_authors = re.search(r",| and ", third) and not ("@" in third or INSTITUTION.search(third))
        runs_on = runs_on or (above_authors and re.fullmatch(r"(?!.* and )[A-Za-z-]+(?: [A-Za-z-]+){2,}", second))
        return at + 2 if second and runs_on and len(second) < 100 and self._may_be_title(second) else at + 1

    def _is_heading(self, at: int) -> bool:
        line, before, after = self._line(at), self._line(at - 1), self._line(at + 1)
        number, heading = words.split_number(line)
        if not line or len(line) > _LONGEST_HEADING or not heading[0].isupper() or CAPTION_LABEL.match(line):
            return False
        if words.is_standard(line) and not line.endswith("."):
            # "Method" and "Results" also head table columns.
            return bool(number) or not any(_ENDS_IN_SCORES.search(self._line(at + step)) for step in (1, 2))
        if re.search(r"[.,;]$|, |\d\.\d|[=@]|\d{4}", heading) or (self._in_front and number not in ("1", "I")):
            return False
        if words.APPENDIX.match(heading):
            return not before or before.endswith(".")
        if self._in_references:
            return (
                bool(re.match(r"A(?:\.1)?\.? [A-Z][A-Za-z]", line))
                and ". " not in line[4:]
                and before[-1:] in ("", ".")
            )
        if number[:1].isdigit():
            top, _, below = number.partition(".")
            return int(top) == self._section + 1 or (bool(below) and int(top) == self._section)
        if number:
            return ". " not in heading and (not before or before.endswith(".") or before.isupper())
        stands_alone = self._width > _WIDEST_WRAP or not (before or after)
        return stands_alone and line.count(" ") < 8 and line[-1].isalpha() and len(after or self._line(at + 2)) > 60

    def _enter(self, line: str) -> None:
        number, heading = words.split_number(line)
        self._in_front = False
        self._in_references = bool(words.REFERENCES.match(heading))
        if number[:1].isdigit():
            self._section = int(number.partition(".")[0])

    def _is_row(self, at: int) -> bool:
        line = self._line(at)
        scored = _ENDS_IN_SCORES.search(line[-40:]) and re.search(r"\d\.\d", line) and not line.endswith((".", ","))
        return bool(line) and not self._in_references and bool(scored or len(_cells(self._raw[at])) > 2)

    def _table_end(self, at: int) -> int:
        """The first line may be a row of column headings."""
        if self._in_front or not (self._is_row(at) or (len(self._line(at)) < 60 and self._is_row(at + 1))):
            return at
        if self._line(at).endswith(".") or CAPTION_LABEL.match(self._line(at)):
            return at
        return next(end for end in range(at + 1, len(self._lines) + 1) if not self._is_row(end))

    def _paragraph_end(self, at: int) -> int:
        if self._width > _WIDEST_WRAP or (self._in_front and not self._line(at + 1)[:1].islower()):
            return at + 1
        return next(end for end in range(at + 1, len(self._lines) + 1) if self._opens_a_block(end))

    def _opens_a_block(self, at: int) -> bool:
        line, before = self._line(at), self._line(at - 1)
        if not line or _OPENS_A_BLOCK.match(line) or STAMP.match(line) or self._is_heading(at):
            return True
        if self._in_references:
            ended = before.endswith(".") and not re.search(r"\b[A-Z]\.$|(?:^|\. )\d{4}[a-z]?\.$", before)
            return bool(ENTRY_NUMBER.match(line) or (ended and _AUTHORS.match(line) and not line.startswith("In ")))
        if CAPTION_LABEL.match(line):
            return not before[-1].islower() or ":" in line[:12]
        return (self._is_row(at) and self._is_row(at + 1)) or (before[-1] == "." and len(before) < 0.8 * self._width)

    def _joined(self, lines: Sequence[str]) -> str:
        """A hyphen at a line's end goes, unless the paper writes that word with one elsewhere."""
        pieces = []
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            if not (following and line.endswith("-") and line[-2:-1].isalnum()):
                pieces.append(line + " ")
                continue
            word = _COMPOUND.match(f"{line.rpartition(' ')[2]}{following}".lower())
            is_break = following[0].islower() and line[-2].islower() and not (word and word[0] in self._compounds)
            pieces.append(line[:-1] if is_break else line)
        return "".join(pieces)


def _cells(line: str) -> list[str]:
    """Cells that tabs or wide gaps set apart."""
    return line.split("\t") if "\t" in line.strip() else re.split(r" {3,}", line.strip())


def _rows(line: str) -> Iterator[RawRow]:
    cells = _cells(line)
    if len(cells) > 2:
        yield [(tidy(cell), 1) for cell in cells]
    else:
        yield from rows_of_bare_text(tidy(line))
