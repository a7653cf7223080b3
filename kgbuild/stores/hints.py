"""Why a named query gave no rows."""

from collections.abc import Iterable, Mapping

from kgbuild.stores.library import Query
from kgbuild.stores.lookup import as_matched, nodes_named, similar_names
from kgbuild.stores.store import Store

_FIELDS = "SELECT DISTINCT ?name WHERE { ?paper fabio:hasDiscipline/foaf:name ?name }"
_PAPER = Query(
    "paper",
    """ASK {
      ?work dcterms:title ?title ; :sourceFile ?file OPTIONAL { ?work fabio:hasArXivId ?arxiv }
      FILTER CONTAINS(LCASE(CONCAT(?title, " ", ?file, " ", COALESCE(?arxiv, ""))), LCASE($paper))
    }""",
)
_YEARS = "SELECT (MIN(?year) AS ?first) (MAX(?year) AS ?last) WHERE { ?paper a magc:Paper ; :year ?year }"


def why_no_rows(store: Store, query: Query, values: Mapping[str, str]) -> str | None:
    """Tells what the graph lacks from that of which it has nothing to say."""
    if query.needs_evidence and not _holds(store, "ASK { ?claim :evidence ?quote }"):
        return "There are no quotes: evidence.ttl is not beside graph.ttl, is empty, or was not loaded."
    if (paper := values.get("paper")) and not _holds(store, _PAPER.bound({"paper": paper})):
        return f"No paper has '{paper}' as its arXiv id, file name or part of its title."
    for name, nodes in nodes_named(store, filter(None, map(values.get, ("name", "other")))).items():
        if not nodes:
            return unknown_name(store, name)
    if field := values.get("field"):
        fields = field_names(store)
        if as_matched(field) not in map(as_matched, fields) and not nodes_named(store, [field])[field]:
            return unknown_name(store, field, fields)
    return _missing_metadata(store, query)


def unknown_name(store: Store, name: str, also: Iterable[str] = (), nothing: str = "Nothing") -> str:
    close = similar_names(store, name, also)
    return f"{nothing} in the graph is called '{name}'." + (f" Similar: {', '.join(close)}." if close else "")


def field_names(store: Store) -> list[str]:
    return [str(row["name"]) for row in store.query(_FIELDS).rows]


def _missing_metadata(store: Store, query: Query) -> str | None:
    if "fabio:hasDiscipline" in query.text and not query.parameters and not field_names(store):
        return "No paper has a field of study. Fields come from metadata; top-tasks needs none."
    if query.needs_service and not _holds(store, "ASK { ?paper a magc:Paper ; owl:sameAs ?work }"):
        return "No paper is linked to SemOpenAlex. The links come from metadata."
    if "since" in query.parameters and (years := store.query(_YEARS).rows) and years[0]["first"]:
        first, last = years[0]["first"], years[0]["last"]
        if first == last:
            return f"All dated papers are from {first}, so there is nothing to compare."
        return f"No method rose. The papers are from {first} to {last}; 'since' must be a year after the first."
    return None


def _holds(store: Store, question: str) -> bool:
    return bool(store.query(question).rows[0]["answer"])
