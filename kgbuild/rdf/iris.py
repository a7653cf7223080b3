"""Instance IRIs. They come from content and use a safe alphabet."""

import hashlib
from urllib.parse import quote

from pyoxigraph import NamedNode

from kgbuild.errors import UsageError

DEFAULT_BASE = "https://w3id.org/kgbuild/resource/"

_FOLDERS = ("paper", "author", "venue", "field", "method", "dataset", "task", "metric", "entity", "claim", "quote")


class Iris:
    def __init__(self, base: str) -> None:
        self.base = base if base.endswith(("/", "#", ":")) else base + "/"
        try:
            NamedNode(self.base + "paper/1")
        except ValueError as error:
            raise UsageError(f"the base IRI '{base}' is not like https://example.org/kg/: {error}") from error
        self.prefixes = {folder: f"{self.base}{folder}/" for folder in _FOLDERS}

    def named(self, folder: str, identifier: str) -> NamedNode:
        """Percent-encoding keeps k-means++ apart from k-means. Some parsers choke on a final dot."""
        local = quote(identifier, safe="").replace("~", "%7E")
        return NamedNode(f"{self.base}{folder}/{local[:-1] + '%2E' if local.endswith('.') else local}")

    def digested(self, folder: str, *content: str) -> NamedNode:
        """The same under any base."""
        relative = "\n".join(part.removeprefix(self.base) for part in content)
        return NamedNode(f"{self.base}{folder}/{hashlib.sha256(relative.encode()).hexdigest()[:16]}")
