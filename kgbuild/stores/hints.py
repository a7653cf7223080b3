"""Why a named query gave no rows."""

from collections.abc import Mapping
from difflib import get_close_matches

from kgbuild.names import spelling_key
from kgbuild.stores.embedded import EmbeddedStore

_LABELS = "SELECT ?label WHERE { ?thing skos:prefLabel|skos:altLabel ?label } ORDER BY DESC(?label)"
_NAME_PARAMETERS = ("name", "other")


def unknown_name_hint(store: EmbeddedStore, values: Mapping[str, str]) -> str | None:
    """Tells a name that the graph lacks from one of which it has nothing to say."""
    names = [values[parameter] for parameter in _NAME_PARAMETERS if values.get(parameter)]
    labels = {spelling_key(str(row["label"])): row["label"] for row in store.query(_LABELS).rows} if names else {}
    for name in names:
        if spelling_key(name) not in labels:
            close = [str(labels[key]) for key in get_close_matches(spelling_key(name), labels, 3)]
            return f"Nothing in the graph is called '{name}'." + (f" Similar: {', '.join(close)}." if close else "")
    return None
