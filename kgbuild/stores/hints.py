"""Why a named query gave no rows."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from kgbuild.stores.library import Query
from kgbuild.stores.store import Store

_LABELS = "SELECT ?label WHERE { ?thing skos:prefLabel|skos:altLabel ?label } ORDER BY DESC(?label)"
_PAPERS = """
SELECT (LCASE(CONCAT(?title, " ", ?file, " ", COALESCE(?arxiv, ""))) AS ?words)
WHERE { ?paper dcterms:title ?title ; :sourceFile ?file OPTIONAL { ?paper fabio:hasArXivId ?arxiv } }
"""


def why_no_rows(store: Store, query: Query, values: Mapping[str, str]) -> str | None:
    """Tells what the graph lacks from that of which it has nothing to say."""
    if query.needs_evidence and not store.query("ASK { ?claim :evidence ?quote }").rows[0]["answer"]:
        return "There are no quotes: evidence.ttl is not beside graph.ttl, or is empty."
    if paper := values.get("paper"):
        known = any(paper.lower() in str(row["words"]) for row in store.query(_PAPERS).rows)
        if not known:
            return f"No paper has '{paper}' as its arXiv id, file name or part of its title."
    labels = {_as_matched(str(row["label"])): row["label"] for row in store.query(_LABELS).rows}
    for name in filter(None, map(values.get, ("name", "other"))):
        if _as_matched(name) not in labels:
            close = [str(labels[key]) for key in get_close_matches(_as_matched(name), labels, 3)]
            return f"Nothing in the graph is called '{name}'." + (f" Similar: {', '.join(close)}." if close else "")
    return None


def _as_matched(name: str) -> str:
    """What the named queries compare."""
    return re.sub("[ _‐–—-]", "", name.lower())
