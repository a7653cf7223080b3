"""Instance IRIs. They come from content and use a safe alphabet."""

import hashlib
import re
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import NamedNode

from kgbuild.errors import UsageError

DEFAULT_BASE = "https://w3id.org/kgbuild/resource/"

_FOLDERS = ("paper", "author", "venue", "field", "method", "dataset", "task", "metric", "entity", "claim", "quote")
_PLAIN = re.compile(r"\w(?:[\w.-]*\w)?", re.ASCII)


class Node(NamedTuple):
    written: str  # as Turtle
    path: str = ""  # of an instance: what follows the base


def digest(content: str) -> str:
    """For IRIs that are made from the paths of others, and so are the same under any base."""
    return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]


class Iris:
    def __init__(self, base: str) -> None:
        self.base = base if base.endswith(("/", "#", ":")) else base + "/"
        try:
            NamedNode(self.base + "paper/1")
        except ValueError as error:
            raise UsageError(f"the base IRI '{base}' is not like https://example.org/kg/: {error}") from error
        self.prefixes = {folder: f"{self.base}{folder}/" for folder in _FOLDERS}

    def named(self, folder: str, identifier: str) -> Node:
        """Percent-encoding keeps k-means++ apart from k-means. Some parsers choke on a final dot."""
        if folder in self.prefixes and _PLAIN.fullmatch(identifier):
            return Node(f"{folder}:{identifier}", f"{folder}/{identifier}")
        local = quote(identifier, safe="", errors="replace").replace("~", "%7E")
        return self.at(f"{folder}/{local[:-1] + '%2E' if local.endswith('.') else local}")

    def at(self, path: str) -> Node:
        """Written in full, since parsers disagree on what a prefixed name may hold."""
        return Node(f"<{self.base}{path}>", path)
