"""Linking needs proof that two names are one. To leave a name out of a picture, likelihood will do."""

import re
from collections.abc import Iterable

from kgbuild.lineage.atlas import Method
from kgbuild.linking.long_forms import shortens
from kgbuild.names import spelling_key

_SIZED = re.compile(r"([A-Za-z]+)-?(\d{2,3})[A-Z]{0,2}")
_SETTING = re.compile(r"(.+?)(?:\+{3}|\(\d+\)| \(.*\)|[ -]?[vV]1|-(?:Ti?|[SBMLH]|X+[SL]))")
_INNER_SIZE = re.compile(r"(?<=[A-Za-z]{3})-?\d{2,3}(?=-[A-Za-z])")
_NET = re.compile(r"(?<=[A-Z]{2})[ -]?[nN]et$")


def repeats(method: Method, shown: Iterable[Method], root: Method) -> bool:
    return any(_is_variant(method, other) or _is_respelling(method, other, root) for other in shown)


def _plain(method: Method) -> str:
    """Without "v1", a size, a setting in brackets, or the long form that tells namesakes apart."""
    label = _INNER_SIZE.sub("", method.label)
    return found[1] if (found := _SETTING.fullmatch(label)) else label


def _is_variant(method: Method, other: Method) -> bool:
    """As R101 is of ResNet, or RegNetY-16GF of RegNet."""
    sized = _SIZED.fullmatch(method.label)
    if sized and spelling_key(other.label).startswith(sized[1].casefold()):
        return len(sized[1]) > 2 or _of_an_age(method, other)
    if sized and sized[1][:-1] == other.label and _of_an_age(method, other):
        return True
    return spelling_key(_plain(method)) == spelling_key(_plain(other))


def _is_respelling(method: Method, other: Method, root: Method) -> bool:
    """As "Boot-DQN" is of "Bootstrapped DQN", "Gorila" of "Gorila DQN", or "SPPnet" of "spatial pyramid pooling"."""
    short, long = sorted((_NET.sub("", _plain(one)) for one in (method, other)), key=len)
    alike = spelling_key(long) in (spelling_key(short), spelling_key(short + root.label))
    alike |= short.istitle() and long.startswith(f"{short.lower()} ")  # a table's heading for it, cut short
    return (alike or shortens(short, long) or _holds_initials(short, long)) and _of_an_age(method, other)


def _holds_initials(short: str, long: str) -> bool:
    initials = [re.escape(word[0]) for word in long.split()]
    return len(initials) >= 4 and bool(re.fullmatch(".?".join(initials) + ".?", short, re.IGNORECASE))


def _of_an_age(method: Method, other: Method) -> bool:
    return abs((method.year or 0) - (other.year or 0)) <= 1
