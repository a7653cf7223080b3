"""The outer clauses of a query: its form, its dataset and its limit."""

import re
from collections.abc import Iterator

from pyoxigraph import NamedNode

from kgbuild.errors import UsageError

_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_UPDATES = frozenset(("INSERT", "DELETE", "MODIFY", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD"))
_AFTER_THE_DATASET = frozenset(("WHERE", "{", "GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES"))
_TOKEN = re.compile(
    r"""
    (?P<comment>\#[^\r\n]*)
    | (?P<quote>"{3}|'{3}|"|') (?:\\.|[^\\])*? (?P=quote)
    | <[^<>"{}|^`\s]*>
    | [?$]\w+
    | [\w.-]*:(?:\\.|[\w.:%-])*
    | \w+
    | [{}()]
    """,
    re.DOTALL | re.VERBOSE,
)


def graph_iri(given: str) -> NamedNode:
    """With or without the angle brackets that a console shows."""
    try:
        return NamedNode(given.strip().removeprefix("<").removesuffix(">"))
    except ValueError as error:
        raise UsageError(f"the graph '{given}' is not an IRI like https://example.org/papers: {error}") from error


def query_form(sparql: str) -> str:
    """Refuses updates, which some endpoints would carry out."""
    words = [token[0].upper() for token in _outer_tokens(sparql)]
    form = next((word for word in words if word in _FORMS), None)
    if form is None or _UPDATES.intersection(words):
        raise UsageError(f"not a valid SPARQL query (updates are not accepted): it must be one {', '.join(_FORMS)}")
    return form


def row_limit(sparql: str) -> int | None:
    found = re.search(
        r"\bLIMIT (\d+)", " ".join(token[0].upper() for token in _outer_tokens(sparql) if token[0].isalnum())
    )
    return int(found[1]) if found else None


def with_graph(sparql: str, graph: str | None) -> str:
    """Adds FROM, without which most stores do not look into a named graph."""
    if graph is None:
        return sparql
    clause = f"FROM {graph_iri(graph)}"
    tokens = list(_outer_tokens(sparql))
    words = [token[0] if token[0].startswith("<") else token[0].upper() for token in tokens]
    if clause in " ".join(words):
        return sparql  # named twice, a graph gives each row twice in some stores
    start = words.index(query_form(sparql)) + 1
    if words[start - 1 : start + 1] == ["CONSTRUCT", "{"]:
        start += 1  # the template
    for token, word in zip(tokens[start:], words[start:], strict=True):
        if word in _AFTER_THE_DATASET:
            return f"{sparql[: token.start()].rstrip(' ').removesuffix(chr(10))}\n{clause}\n{sparql[token.start() :]}"
    return f"{sparql.rstrip()}\n{clause}\n"


def _outer_tokens(sparql: str) -> Iterator[re.Match[str]]:
    """What stands outside all brackets, and each outermost opening bracket."""
    depth = 0
    for token in _TOKEN.finditer(sparql):
        if depth == 0 and not token["comment"]:
            yield token
        depth += (token[0] in ("{", "(")) - (token[0] in ("}", ")"))
