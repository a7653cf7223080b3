"""Linking needs proof that two names are one. To leave a name out of a picture, likelihood will do."""

import re
from collections.abc import Iterable

from kgbuild.lineage.atlas import Method
from kgbuild.linking.long_forms import shortens
from kgbuild.names import spelling_key

_SIZED = re.compile(r"([A-Za-z]+)-?(\d{2,3})")
_SETTING = re.compile(r"(.+?)(?:\+{3}|\(\d+\)| \(.*\))")


def repeats(method: Method, shown: Iterable[Method], root: Method) -> bool:
    return any(_is_variant(method, other) or _is_respelling(method, other, root) for other in shown)


def _plain(method: Method) -> str:
    """Without a setting in brackets, or the long form that tells namesakes apart."""
    return found[1] if (found := _SETTING.fullmatch(method.label)) else method.label


def _is_variant(method: Method, other: Method) -> bool:
    """As R101 is of ResNet."""
    sized = _SIZED.fullmatch(method.label)
    if sized and spelling_key(other.label).startswith(sized[1].casefold()):
        return len(sized[1]) > 2 or _of_an_age(method, other)
    return spelling_key(_plain(method)) == spelling_key(_plain(other))


def _is_respelling(method: Method, other: Method, root: Method) -> bool:
    """As "Boot-DQN" is of "Bootstrapped DQN", or "Gorila" of "Gorila DQN"."""
    short, long = sorted((_plain(method), _plain(other)), key=len)
    alike = shortens(short, long) or spelling_key(short + root.label) == spelling_key(long)
    return alike and _of_an_age(method, other)


def _of_an_age(method: Method, other: Method) -> bool:
    return abs((method.year or 0) - (other.year or 0)) <= 1
