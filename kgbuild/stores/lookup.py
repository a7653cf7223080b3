"""From a name to the nodes that bear it.

A shipped query finds a name by comparing every label, which any store can do, but slowly, and planners then take the
few matches for millions. So the nodes are looked up first and written into the query.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from pyoxigraph import NamedNode

from kgbuild.errors import KgbuildError
from kgbuild.results import QueryResult
from kgbuild.stores.library import Query
from kgbuild.stores.store import Store

_COMPARISON = re.compile(
    r"(?P<node>\?\w+) skos:prefLabel\|skos:altLabel \?\w+ \.\s+FILTER \(REPLACE[^$]*\$(?P<parameter>\w+).*"
)
_LABELLED = """
SELECT ?thing ?label WHERE {{
  {{ ?thing skos:prefLabel ?label }} UNION {{ ?thing skos:altLabel ?label }}
  FILTER REGEX(?label, "{pattern}", "i")
}}"""
_GAP = "[^a-z0-9]*"
_NAMES_IN_A_PATTERN = 50
_LETTERS_IN_A_PATTERN = 12


@dataclass(frozen=True)
class Label:
    thing: str
    text: str


def as_matched(name: str) -> str:
    """What the named queries compare."""
    return re.sub("[ _‐–—-]", "", name.lower())


def nodes_named(store: Store, names: Iterable[str]) -> dict[str, list[str]]:
    """The IRIs for each name, in one pass over the labels for many names."""
    keys = {name: as_matched(name) for name in names}
    patterns = sorted({_pattern(key) for key in keys.values()})
    found: dict[str, set[str]] = {}
    for start in range(0, len(patterns), _NAMES_IN_A_PATTERN):
        for label in _labels(store, f"^{_GAP}({'|'.join(patterns[start : start + _NAMES_IN_A_PATTERN])})"):
            found.setdefault(as_matched(label.text), set()).add(label.thing)
    return {name: sorted(found.get(key, ())) for name, key in keys.items()}


def similar_names(store: Store, name: str, also: Iterable[str] = ()) -> list[str]:
    """Labels with the name's first or last letters, and names in `also`, that are spelt much like it."""
    letters = _plain_letters(as_matched(name))
    ends = f"^{_GAP}{_GAP.join(letters[:2])}|{_GAP.join(letters[-2:])}{_GAP}$"
    labels = _labels(store, ends) if letters else []
    texts = {as_matched(text): text for text in sorted({*also, *(label.text for label in labels)}, reverse=True)}
    close = get_close_matches(as_matched(name), texts, 3)
    # An alias may be an odd spelling of the main label, such as "R e s N e t".
    things = values_clause("?thing", {label.thing for label in labels if as_matched(label.text) in close})
    main = store.query(f"SELECT ?label WHERE {{ {things} ?thing skos:prefLabel ?label }} ORDER BY DESC(?label)").rows
    texts |= {as_matched(str(row["label"])): str(row["label"]) for row in main}
    return [texts[key] for key in close]


def values_clause(variable: str, nodes: Iterable[str]) -> str:
    iris = [*nodes, "urn:x:nothing"]  # Virtuoso fails on a list of fewer than two
    return f"VALUES {variable} {{ {' '.join(map(_written, iris))} }}"


def answer(store: Store, query: Query, values: Mapping[str, str]) -> QueryResult:
    """The rows that `query.bound(values)` gives, but sooner."""
    sparql = query.bound(values)
    names = {found["parameter"]: values.get(found["parameter"], "") for found in _COMPARISON.finditer(query.text)}
    if query.is_shipped and names:
        nodes = nodes_named(store, filter(None, names.values()))
        text = _COMPARISON.sub(
            lambda found: values_clause(found["node"], nodes.get(names[found["parameter"]], ())), query.text
        )
        sparql = replace(query, text=text).bound(values)
    return store.query(sparql)


def _written(iri: str) -> str:
    try:
        return str(NamedNode(iri))
    except ValueError as error:
        raise KgbuildError(f"the store holds the invalid IRI {iri}; load the graph with `kgbuild load`") from error


def _labels(store: Store, pattern: str) -> list[Label]:
    return [Label(str(row["thing"]), str(row["label"])) for row in store.query(_LABELLED.format(pattern=pattern)).rows]


def _pattern(key: str) -> str:
    """Matches at least the labels with this key. Stores agree on regular expressions only for ASCII."""
    letters = _plain_letters(key)
    start = "".join(letter + _GAP for letter in letters[:_LETTERS_IN_A_PATTERN])
    return start if len(letters) > _LETTERS_IN_A_PATTERN else start + "$"


def _plain_letters(key: str) -> list[str]:
    return re.findall("[a-z0-9]", key.replace("i̇", ""))  # the lower case of İ, which does not match i
