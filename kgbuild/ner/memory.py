"""How the training papers labelled a name. It tells software from methods, which a sentence seldom does."""

import hashlib
from collections.abc import Iterable, Mapping

from kgbuild.names import name_key

Memory = Mapping[str, Mapping[str, int]]  # by a name's digest, the number of papers that gave each label


def digest(spelling: str) -> str:
    return hashlib.sha256(name_key(spelling).encode()).hexdigest()[:10]


def remembered(memory: Memory, spellings: Iterable[str]) -> dict[str, float]:
    counts = max((memory.get(digest(spelling), {}) for spelling in spellings), key=lambda one: sum(one.values()))
    total = sum(counts.values())
    return {"remembered": total} | {f"remembered_{label}": count / (total + 0.5) for label, count in counts.items()}
