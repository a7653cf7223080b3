"""Conditional text: the branch that would not be printed is skipped. What cannot be decided counts as false."""

import operator
import re

from kgbuild.extractors.latex.macros import Macros
from kgbuild.extractors.latex.tokens import Stream

_SETTERS = {r"\toggletrue": True, r"\togglefalse": False, r"\booltrue": True, r"\boolfalse": False}
_ASSIGNERS = {r"\setboolean", r"\settoggle", r"\setbool"}
# These take their two branches as arguments, and have no \fi.
_CHOOSERS = {r"\ifthenelse", r"\iftoggle", r"\ifbool", r"\ifdef", r"\ifstrempty", r"\ifblank"}
_CHOOSERS |= {r"\IfNoValueTF", r"\IfValueTF", r"\IfValueT"}
_COMPARISON = re.compile(r"(-?\d{1,9}) ?([<=>]) ?(-?\d{1,9})")
_OPERATORS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


class Conditions:
    def __init__(self, macros: Macros) -> None:
        self._macros = macros
        self._flags = {"true": True, "false": False}

    def handles(self, token: str, stream: Stream) -> bool:
        """Act on `token` if it sets or tests a condition."""
        if token == r"\newif":
            self._flags.setdefault(stream.name().removeprefix(r"\if"), False)
        elif token in _SETTERS or token in _ASSIGNERS:
            name = stream.name()
            self._flags[name] = _SETTERS[token] if token in _SETTERS else stream.name() == "true"
        elif token.endswith(("true", "false")) and (name := re.sub("(true|false)$", "", token[1:])) in self._flags:
            self._flags[name] = token.endswith("true")
        elif token in _CHOOSERS:
            holds = self._holds(token, "".join(stream.argument()).strip())
            branches = stream.argument(), [] if token == r"\IfValueT" else stream.argument()
            stream.push(branches[not holds])
        elif token == r"\else":
            self._skip(stream, (r"\fi",))
        elif self._opens(token, stream):
            if not self._test(token[3:], stream):
                self._skip(stream, (r"\else", r"\fi"))
        else:
            return False
        return True

    def _opens(self, token: str, stream: Stream) -> bool:
        if not token.startswith(r"\if") or token == r"\iff" or token in _CHOOSERS or token in self._macros.known:
            return False
        return token[3:] in self._flags or stream.peek() != "{"

    def _skip(self, stream: Stream, ends: tuple[str, ...]) -> None:
        depth = 0
        for token in stream.rest_of_file():
            if token in ends and not depth:
                return
            if token == r"\newif":
                stream.argument()
            depth += self._opens(token, stream) - (token == r"\fi")

    def _test(self, kind: str, stream: Stream) -> bool:
        known = self._macros.known
        if kind == "defined":
            return stream.name() in known
        if kind == "x":
            one, other = stream.name(), stream.name()
            return one == other or (known.get(one) == known.get(other) and one[:1] == other[:1] == "\\")
        if kind == "":
            one = self._spelled(stream)
            return one[0] == one[1] if len(one) > 1 else one == self._spelled(stream)
        if kind == "num":
            test = ""
            for _ in range(5):
                test += "".join(self._macros.spelled_out([stream.take()])).strip()
                if found := _COMPARISON.match(test):
                    stream.push([rest] if (rest := test[found.end() :].strip()).replace(" ", "").isalnum() else [])
                    return _compares(found)
                if not re.fullmatch(r"[-\d<=>]*", test):
                    break
        return self._flags.get(kind, False)

    def _spelled(self, stream: Stream) -> str:
        return "".join(self._macros.spelled_out(stream.argument()))

    def _holds(self, chooser: str, test: str) -> bool:
        if chooser == r"\ifdef":
            return test in self._macros.known
        if chooser.startswith(r"\IfValue"):
            return bool(test)
        if chooser in (r"\ifstrempty", r"\ifblank", r"\IfNoValueTF"):
            return not test
        if found := re.fullmatch(r"\\equal\{([^{}]*)\}\{([^{}]*)\}", test):
            one, other = ("".join(self._macros.spelled_out([side])) for side in found.groups())
            return one == other
        if found := _COMPARISON.fullmatch(test):
            return _compares(found)
        return test == r"\isempty{}" or self._flags.get(test.removeprefix(r"\boolean{").removesuffix("}"), False)


def _compares(found: re.Match[str]) -> bool:
    return bool(_OPERATORS[found[2]](int(found[1]), int(found[3])))
