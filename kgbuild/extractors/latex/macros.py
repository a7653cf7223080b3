"""The macros that a source defines. pylatexenc parses LaTeX but leaves them unexpanded."""

from dataclasses import dataclass, field

from kgbuild.errors import PaperError
from kgbuild.extractors.latex.commands import SAME_AS, SIGNATURES, STRUCTURE
from kgbuild.extractors.latex.limits import MAX_EXPANSIONS
from kgbuild.extractors.latex.tokens import Stream, Tokens

_NEW = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand", r"\newrobustcmd"}
_DEF = {r"\def", r"\gdef", r"\edef", r"\xdef"}
_XPARSE = {rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")}
_ENVIRONMENT = {r"\newenvironment", r"\renewenvironment"}
DEFINERS = _NEW | _DEF | _XPARSE | _ENVIRONMENT | {r"\let", r"\DeclareMathOperator"}
# Redefining these changes the looks only, and would hide the structure.
_FIXED = DEFINERS | {"\\" + name for name in (*STRUCTURE, "begin", "end", "input", "xspace", "else", "fi")}
_FIXED |= {r"\maketitle", r"\thanks", r"\relax", r"\[", r"\]"}
# A style's own version of these is layout too, but \name is as often a method's.
_KNOWN = {"\\" + name for name in (*SIGNATURES, *SAME_AS)} - {r"\name"}
_PROGRAMMING = {r"\expandafter", r"\futurelet", r"\csname", r"\catcode", r"\loop", r"\afterassignment"}


@dataclass(frozen=True)
class Parameter:
    default: Tokens | None = None  # makes it optional
    closer: str = ""  # the token that ends it, as in \def\pair#1,#2.


@dataclass(frozen=True)
class Macro:
    body: Tokens
    parameters: list[Parameter] = field(default_factory=list)
    prefix: Tokens = field(default_factory=list)  # as in \def\model/{...}
    built_in: bool = False  # \let made it another name for the command in `body`, whatever that becomes later


class Macros:
    """Definitions hold from where they stand to the end, whatever group they are in."""

    def __init__(self) -> None:
        self.known: dict[str, Macro] = {}
        self._uses = 0

    def expand(self, name: str, stream: Stream) -> None:
        self._uses += 1
        if self._uses > MAX_EXPANSIONS:
            raise PaperError(f"LaTeX macros expand more than {MAX_EXPANSIONS:,} times; {name} may call itself")
        macro = self.known[name]
        for token in macro.prefix:
            stream.takes(token)
        values = {"##": ["#"]}
        for number, parameter in enumerate(macro.parameters, 1):
            if parameter.default is not None:
                given = stream.optional()
                values[f"#{number}"] = parameter.default if given is None else given
            else:
                values[f"#{number}"] = stream.until(parameter.closer) if parameter.closer else stream.argument()
        for token in reversed(macro.body):
            stream.push(values.get(token, [token]))

    def spelled_out(self, tokens: Tokens) -> Tokens:
        """With the macros that take no arguments replaced, as far as paths, conditions and \\edef need it."""
        for _ in range(3):
            spelled: Tokens = []
            for token in tokens:
                macro = self.known.get(token)
                meaning = macro.body if macro and not macro.parameters else [token]
                self._uses += len(meaning) if macro else 0
                if self._uses > MAX_EXPANSIONS:
                    raise PaperError(f"the LaTeX macro {token} grows without end")
                spelled += meaning
            tokens = spelled
        return tokens

    def define(self, definer: str, stream: Stream, in_style: bool = False) -> None:
        stream.takes("*")
        name = stream.name()
        macro: Macro | None
        if definer in _DEF:
            macro = _plain_definition(stream)
            if definer in (r"\edef", r"\xdef"):
                macro = Macro([token for token in self.spelled_out(macro.body) if token != name], macro.parameters)
        elif definer == r"\let":
            stream.takes("=")
            other = stream.name() or " "
            macro = self.known.get(other) or Macro([other], built_in=other.startswith("\\") and len(other) > 1)
        elif definer in _XPARSE:
            macro = _document_command(stream)
        else:
            macro = _command(stream)
        if definer in _ENVIRONMENT:
            closing = Macro(stream.argument())
            if macro and _can_be_followed(name, macro) and _can_be_followed(name, closing):
                self.known[f"begin {name}"], self.known[f"end {name}"] = macro, closing
            return
        yields = "provide" in definer.lower()
        taken = name in _FIXED or (yields and name in self.known) or ((yields or in_style) and name in _KNOWN)
        if macro and name.startswith("\\") and not taken and _can_be_followed(name, macro):
            self.known[name] = macro


def _can_be_followed(name: str, macro: Macro) -> bool:
    """Not so a program in TeX, such as a loop. The arguments of such a macro stay as text."""
    commands = {token for token in macro.body if token.startswith("\\")}
    internal = any("@" in command and len(command) > 2 for command in (name, *commands))
    loops = name in commands and any(command.lower().startswith(r"\if") for command in commands)
    return not (internal or loops or commands & _PROGRAMMING)


def _command(stream: Stream) -> Macro:
    count = "".join(stream.optional() or []).strip()
    parameters = [Parameter()] * (int(count) if count in set("123456789") else 0)
    if (default := stream.optional()) is not None:
        parameters[:1] = [Parameter(default)]
    return Macro(stream.argument(), parameters)


def _plain_definition(stream: Stream) -> Macro:
    prefix: Tokens = []
    parameters: list[Parameter] = []
    for token in stream.until("{")[:30]:
        if token.startswith("#"):
            parameters.append(Parameter())
        elif parameters:
            parameters[-1] = Parameter(closer=token)
        elif token != " ":
            prefix.append(token)
    return Macro(stream.until("}"), parameters, prefix)


def _document_command(stream: Stream) -> Macro | None:
    kinds = Stream()
    kinds.push(stream.argument())
    body = stream.argument()
    parameters = []
    while kind := kinds.name():
        if kind in ("m", "o", "O"):
            parameters.append(Parameter(None if kind == "m" else kinds.argument() if kind == "O" else []))
        elif kind != "+":
            return None
    return Macro(body, parameters[:9])
