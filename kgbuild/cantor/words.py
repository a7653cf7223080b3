"""Running text as CANTOR reads it: words in lower case, and candidates as single tokens."""

import re
from collections.abc import Sequence
from functools import lru_cache

from kgbuild.names import name_key
from kgbuild.paper import Form, Part, Passage

CANDIDATE = "#"  # opens the word of an abbreviation
SEPARATOR, CITATION, NUMBER = "<sep>", "<cite>", "<number>"
UNKNOWN_WORD, UNKNOWN_NAME = "<unknown>", CANDIDATE + "<unknown>"

# A hyphen joins R-CNN and WGAN-GP, but "CNN-based" and "ResNet-like" are two words.
_TOKEN = re.compile(r"[^\W_]+(?:(?:[-_]|(?<=\d)\.(?=\d))(?![a-z]{3})[^\W_]+)*(?:\+\+)?|[^\s#]")
_ABBREVIATION = re.compile(r"(?=.{2,20}$)(?![IVX]+$)(?:.*[A-Z].*[A-Z]|.*[a-z][A-Z]|[A-Z][^\d]*\d|[a-z]+\d[a-z]{3})")


def is_running_text(passage: Passage) -> bool:
    """A table's caption stays out with the table, which gives the labels."""
    return passage.form in (Form.SENTENCE, Form.CAPTION) and passage.part is not Part.TABLE


@lru_cache(maxsize=2**16)
def word_of(token: str) -> str:
    if _ABBREVIATION.match(token):
        return CANDIDATE + name_key(token)
    return NUMBER if token[0].isdigit() and token[-1].isdigit() else token.lower()


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def pieces(passage: Passage, names: Sequence[tuple[int, int, int]] = ()) -> list[str | int]:
    """The sentence's tokens. Each (start, end, number) of `names` becomes its number, each citation one token."""
    spans: list[tuple[int, int, str | int]] = [*names, *((one.start, one.end, CITATION) for one in passage.citations)]
    found: list[str | int] = []
    position = 0
    for start, end, piece in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= position:
            found += [*tokens(passage.text[position:start]), piece]
            position = end
    return [*found, *tokens(passage.text[position:]), SEPARATOR]
