"""Keeps a query from calling another server.

Oxigraph reads `1SERVICE:x{}` as a call and `<` in two ways, so no pattern can tell where the word is a keyword. Its own
parser is asked instead: with the word misspelt everywhere, a query is still valid only if it never was one.
"""

import re

import pyoxigraph

from kgbuild.errors import UsageError
from kgbuild.rdf.vocabulary import PREFIXES


def _in_any_spelling(word: str) -> str:
    return "".join(rf"(?:{letter}|\\u0*(?:{ord(letter):x}|{ord(letter.upper()):x}))" for letter in word)


_SERVICE = re.compile(_in_any_spelling("service"), re.IGNORECASE)
_WHOLE_KEYWORD = re.compile(rf"{_SERVICE.pattern}(?:\s*silent)?", re.IGNORECASE)


def refuse_service(sparql: str) -> None:
    """Raises SyntaxError for a query that is invalid anyway. May take as long as the query, so it is for workers."""
    if not _SERVICE.search(sparql):
        return
    try:
        _parse(_SERVICE.sub("serwice", sparql))
    except SyntaxError as error:
        try:
            _parse(_WHOLE_KEYWORD.sub("GRAPH", sparql))  # the same grammar, and harmless
        except SyntaxError:
            raise error from None
        raise UsageError("SERVICE is refused: this endpoint calls no other server") from None


def _parse(sparql: str) -> None:
    pyoxigraph.Store().query(sparql, prefixes=PREFIXES)
