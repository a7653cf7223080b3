"""A sentence as HTML, with the names of things marked."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from markupsafe import Markup, escape

from kgbuild.explorer.catalogue import Thing

_PIECE = re.compile(r"[^\W\d_]+|\d+|[+*#]")
_WITHIN_A_NAME = re.compile(r"[^|,;]{0,3}")
_LIKE_A_WORD = 4  # letters; "IN" and "FAST" are names, but "in" and "fast" are not


def highlighted(text: str, *things: Thing) -> Markup:
    parts: list[str] = []
    done = 0
    for start, end in places(text, *things):
        parts += escape(text[done:start]), Markup("<mark>{}</mark>").format(text[start:end])
        done = end
    return Markup().join([*parts, escape(text[done:])])


def places(text: str, *things: Thing) -> Iterator[tuple[int, int]]:
    """Whatever the letter case, blanks, hyphens and plural; of overlapping names the first and longest."""
    spellings, starts = _spellings(tuple(name for thing in things for name in thing.names))
    pieces, done = list(_PIECE.finditer(text)), 0
    for number, first in enumerate(pieces):
        if first.start() < done or not _is_boundary(text, first.start()):
            continue
        written, end = "", first.start()
        for piece in pieces[number:]:
            if not _WITHIN_A_NAME.fullmatch(text, end, piece.start()):
                break
            written, end = written + piece[0], piece.end()
            if _is_boundary(text, end) and _is_one_of(written, spellings):
                done = end
            if written.casefold() not in starts:
                break
        if done > first.start():
            yield first.start(), done


def _is_boundary(text: str, place: int) -> bool:
    return not (place and text[place - 1 : place + 1].isalnum() and place < len(text))


def _is_one_of(written: str, spellings: frozenset[str]) -> bool:
    is_plain_word = len(written) <= _LIKE_A_WORD and written.isalpha() and written[1:] == written[1:].lower()
    forms: Iterable[str] = (written, written.removesuffix("s"), f"{written}s")
    return any((f"={form}" if is_plain_word else form.casefold()) in spellings for form in forms)


@lru_cache(maxsize=2048)
def _spellings(names: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """The names without their gaps, in lower case and after "=" as written; and all their beginnings."""
    joined = {"".join(_PIECE.findall(form)) for name in names for form in (name, name.partition(" (")[0])} - {""}
    keys = {name.casefold() for name in joined}
    exact = {f"={form}" for name in joined for form in (name, name[0].upper() + name[1:])}
    return frozenset(keys | exact), frozenset(key[:end] for key in keys for end in range(1, len(key) + 1))
