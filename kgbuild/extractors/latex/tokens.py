"""Source text as TeX's tokens, without comments and listings, and a stream that macros can push back into."""

import re
from collections.abc import Iterator

from kgbuild.errors import PaperError
from kgbuild.extractors.latex.limits import MAX_INPUT_DEPTH, MAX_TOKENS

Tokens = list[str]  # a command with its backslash, "#1", a run of letters, digits and blanks, or one other character

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ufeff]")
_LENGTH = r"[-+]?[\d.]{1,12} ?(?:pt|em|ex|in|[cm]m|mu|sp|bp|pc|fil+)"
_SKIPS = "[vhm]skip|m?kern|penalty|looseness|spacefactor|raise|lower|[vh]rule"
_TOKEN = r"""
    (?P<plain>[A-Za-z0-9][A-Za-z0-9 ]{0,200}(?<![ ])|[^\\%\s\#])
  | (?P<blank>[ \t]*\n(?:[ \t]*\n)*[ \t]*|\s[^\S\n]*)
  | %[^\n]*(?:\n[ \t]*(?P<comment_par>\n\s*)?)?
  | \\begin[ ]?\{(?P<listing>(?:[BL]?[vV]erbatim|lstlisting|minted|comment|filecontents|CCSXML)\*?)\}
    (?s:.*?)(?:\\end[ ]?\{(?P=listing)\}|\Z)
  | \\(?:verb\*?|lstinline)(?P<fence>[^\w\s{\[])(?P<verbatim>[^\n]{0,500}?)(?P=fence)
  | (?P<link>\\(?:url|href|path|nolinkurl))\{(?P<address>[^{}\n\#]{1,500}(?:\#[^{}\n\d][^{}\n]{0,200})?)\}
  | (?P<skip>\\(?:SKIPS)(?![A-Za-z])[ ]?=?[ ]?(?:LENGTH|-?[\d.]{1,12}|-)?
      (?:\s?(?:plus|minus|width|height|depth)\s?LENGTH)*[ ]?)
  | (?P<row_end>\\\\)\s{0,80}\[[ ]?(?:LENGTH|-?[\d.]{0,9}\\[a-z]{1,30})[ ]?\]
  | \\[A-Za-z]{6,30}[ ]?=[ ]?LENGTH(?![A-Za-z]) | \\(?:tabcolsep|itemsep|parskip|parindent)[ ]?LENGTH
  | (?P<word>\\[LETTERS]+)[ \t]*(?:\n[ \t]*(?P<word_par>\n\s*)?)?
  | (?P<other>\\(?s:.)|\#[\#1-9]?)
""".replace("LENGTH", _LENGTH.replace(" ", "[ ]")).replace("SKIPS", _SKIPS)
_PATTERNS = {at: re.compile(_TOKEN.replace("LETTERS", "A-Za-z" + "@" * at), re.VERBOSE) for at in (False, True)}
_SPECIAL = {"\\": r"\textbackslash", "~": r"\textasciitilde", "^": r"\textasciicircum"} | {
    character: "\\" + character for character in "{}$&#%_"
}


def tokenize(text: str, at_is_letter: bool = False) -> Tokens:
    text = _CONTROL.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    tokens: Tokens = []
    position = 0
    while found := _PATTERNS[at_is_letter].match(text, position):
        position = found.end()
        if token := found["plain"] or found["word"] or found["row_end"] or found["other"]:
            tokens.append(" " if token[1:].isspace() else token)
            at_is_letter = {r"\makeatletter": True, r"\makeatother": False}.get(token, at_is_letter)
        elif blank := found["blank"]:
            tokens.append(r"\par" if blank.count("\n") > 1 else " ")
        elif found["link"]:
            tokens += [found["link"], "{", *_literal(found["address"].replace("\\", "")), "}"]
        elif found["verbatim"]:
            tokens += ["{", *_literal(found["verbatim"]), "}"]
        elif found["listing"] or (found["skip"] or "")[1:].startswith(("hskip", "vskip")):
            tokens.append(" ")
        if found["word_par"] or found["comment_par"]:
            tokens.append(r"\par")
        _check_count(len(tokens))
    return tokens


def _literal(text: str) -> Iterator[str]:
    return (_SPECIAL.get(character, character) for character in text)


def _check_count(tokens: int) -> None:
    if tokens > MAX_TOKENS:
        raise PaperError(f"the LaTeX source grows past {MAX_TOKENS:,} tokens; a macro may call itself")


class Stream:
    """Every token put in is counted and none is read twice, which bounds the work."""

    def __init__(self) -> None:
        self._stack: Tokens = []
        self._files: list[tuple[str, int]] = []  # each open file and the height of the stack below it
        self._count = 0

    def push(self, tokens: Tokens) -> None:
        self._count += len(tokens) or 1
        _check_count(self._count)
        self._stack += reversed(tokens)

    def open(self, path: str, tokens: Tokens) -> None:
        if any(path == other for other, _ in self._files):
            raise PaperError(f"the LaTeX file {path} includes itself")
        if len(self._files) >= MAX_INPUT_DEPTH:
            raise PaperError(f"LaTeX files include each other more than {MAX_INPUT_DEPTH} deep")
        self._files.append((path, len(self._stack)))
        self.push([*tokens, r"\relax"])

    @property
    def path(self) -> str:
        return self._files[-1][0] if self._files else ""

    def rest_of_file(self) -> Iterator[str]:
        floor = self._files[-1][1] if self._files else 0
        while len(self._stack) > floor:
            yield self._stack.pop()

    def peek(self) -> str:
        return self._stack[-1] if self._stack else ""

    def take(self) -> str:
        """The next token, or "" at the end."""
        while self._files and len(self._stack) <= self._files[-1][1]:
            self._files.pop()
        return self._stack.pop() if self._stack else ""

    def takes(self, token: str) -> bool:
        """Take `token` if it comes next, after any blanks."""
        blank = False
        while self.peek() == " ":
            blank = bool(self.take())
        if self.peek() == token:
            return bool(self.take())
        if blank:
            self._stack.append(" ")
        return False

    def argument(self) -> Tokens:
        """A group without its braces, a command or a single character."""
        while self.peek() == " ":
            self.take()
        if self.peek() in ("", "}"):
            return []
        token = self.take()
        if token == "{":
            return self.until("}")
        if token[0].isalnum() and len(token) > 1:
            rest = token[1:].lstrip()
            self._stack += [rest, " "] if token[1] == " " else [rest]
            return [token[0]]
        return [token]

    def optional(self) -> Tokens | None:
        return self.until("]") if self.takes("[") else None

    def until(self, closer: str) -> Tokens:
        """What comes before `closer`, which is taken too and does not count inside braces."""
        tokens = []
        depth = 0
        for token in self.rest_of_file():
            if token == closer and depth <= 0:
                break
            depth += (token == "{") - (token == "}")
            tokens.append(token)
        return tokens

    def name(self) -> str:
        return "".join(self.argument()).strip()
