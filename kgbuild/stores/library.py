"""Queries by name, file or text, and their parameters.

A query file opens with a one-line summary, then declares each parameter as `# $name: meaning`
or `# $name (optional): meaning`.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from pyoxigraph import Literal

from kgbuild.encodings import decode
from kgbuild.errors import UsageError
from kgbuild.rdf.vocabulary import PREFIXES
from kgbuild.resources import shipped

_PARAMETER = re.compile(r"^# \$(\w+)( \(optional\))?: (.*)$", re.MULTILINE)
_OPAQUE = (  # strings, IRIs and comments, in which $name is only text
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|<[^<>"{}|^`\s]*>|#[^\n]*'''
)
_VARIABLE = re.compile(rf"{_OPAQUE}|\$(\w+)", re.DOTALL)


@dataclass(frozen=True)
class Query:
    name: str
    text: str
    is_shipped: bool = False

    @property
    def summary(self) -> str:
        return self.text.partition("\n")[0].removeprefix("# ")

    @property
    def parameters(self) -> dict[str, bool]:
        """Whether each declared parameter is required."""
        return {name: not optional for name, optional, _ in _PARAMETER.findall(self.text)}

    @property
    def needs_evidence(self) -> bool:
        """The quotes are slow to load, and only of shipped queries can it be told that they do without."""
        return not self.is_shipped or ":evidence" in self.text

    @property
    def needs_service(self) -> bool:
        """Whether running it asks another server."""
        return bool(re.search(r"(?i)(?<![\w:?$])SERVICE\b", re.sub(_OPAQUE, " ", self.text, flags=re.DOTALL)))

    def bound(self, values: Mapping[str, str]) -> str:
        """The text with a string literal in place of each parameter."""
        accepted = self.parameters or {name: False for name in _VARIABLE.findall(self.text) if name}
        if unknown := sorted(values.keys() - accepted.keys()):
            takes = ", ".join(accepted) or "none; write $name in the query to add one"
            raise UsageError(f"{self.name} has no parameter '{unknown[0]}' (it takes {takes})")
        for name, optional, meaning in _PARAMETER.findall(self.text):
            if not optional and not values.get(name, "").strip():
                raise UsageError(f"{self.name} needs --param {name}=VALUE: {meaning}")
        texts = dict.fromkeys(self.parameters, "") | dict(values)
        literals = {name: _literal(text) for name, text in texts.items()}
        undeclared = _PARAMETER.sub(r"# \1: \3", self.text)  # so that the result can be run as a query of its own
        return _VARIABLE.sub(lambda found: literals.get(found[1], found[0]), undeclared)


def _literal(text: str) -> str:
    # Some engines expand \\u escapes before they parse, so a backslash is never left before a u.
    pieces = [str(Literal(piece)) for piece in re.split(r"(?<=\\)(?=[uU])", text.encode(errors="replace").decode())]
    return pieces[0] if len(pieces) == 1 else f"CONCAT({', '.join(pieces)})"


def with_prefixes(sparql: str) -> str:
    """Declare the built-in prefixes that the query uses, as any other store requires."""
    code = re.sub(_OPAQUE, " ", sparql, flags=re.DOTALL)
    used = set(re.findall(r"(?<![\w:-])(\w*):", code)) - set(re.findall(r"(?i)\bPREFIX\s+(\w*):", code))
    return "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in PREFIXES.items() if prefix in used) + sparql


def shipped_queries() -> dict[str, Query]:
    files = sorted(shipped("queries").glob("*.rq"))
    return {file.stem: Query(file.stem, file.read_text(encoding="utf-8"), is_shipped=True) for file in files}


def find_query(given: str) -> Query:
    library = shipped_queries()
    if os.path.isfile(given) and given not in library:
        return Query(given, _read(Path(given)))
    if "{" in given or re.match(r"(?i)\s*(describe|select|prefix|ask|construct)\s", given):
        return Query("the query", given)
    name = given.lower().replace("_", "-").removesuffix(".rq")
    if name in library:
        return library[name]
    close = get_close_matches(name, library, 1)
    advice = f"did you mean {close[0]}?" if close else "`kgbuild query --list` shows the names"
    raise UsageError(f"'{given}' is not a named query, a file or SPARQL; {advice}")


def _read(file: Path) -> str:
    try:
        return re.sub(r"\r\n?", "\n", decode(file.read_bytes()))
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from error
