"""How the training papers labelled a name. It tells software from methods, which a sentence seldom does."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

from kgbuild.names import name_key

MEMORY = "memory.json"

Memory = Mapping[str, Mapping[str, int]]  # by a name's digest, the number of papers that gave each label


@lru_cache(maxsize=2**13)
def digest(spelling: str) -> str:
    return hashlib.sha256(name_key(spelling).encode()).hexdigest()[:10]


def head_digest(spellings: Sequence[str]) -> str:
    words = max(spellings, key=len).split()
    return f"~{digest(words[-1])[:7]}" if len(words) > 1 else "~"


def remembered(memory: Memory, spellings: Sequence[str]) -> dict[str, float]:
    """For the name, and for its last word, since any "... loss" is much like the others."""
    features: dict[str, float] = {}
    for prefix, keys in (("remembered", list(map(digest, spellings))), ("head", [head_digest(spellings)])):
        counts = max((memory.get(key, {}) for key in keys), key=lambda one: sum(one.values()))
        total = sum(counts.values())
        features |= {prefix: total} | {f"{prefix}_{label}": count / (total + 0.5) for label, count in counts.items()}
    return features
