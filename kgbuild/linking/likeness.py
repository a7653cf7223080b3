"""When two titles or two lists of authors are the same, however a format or a catalogue spells them."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

TELLING_TITLE = 4  # words; shorter titles are too often generic

_ACCENTS = re.compile("[\u0300-\u036f\u02c6-\u02dd`]| (?=[\u0300-\u036f])")  # PDFs often set them apart
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_NOT_A_NAME = {"jr", "sr", "ii", "iii", "et", "al", "and", "van", "von", "der", "den"}
_BOILERPLATE = re.compile(
    r"a|an|the|and|of|for|to|in|on|from|this|our|\d+|abstract|appendix|appendices|articles?|authors?|book|chapter|"
    r"comments?|conclusions?|contents|document|draft|editors?|editorial|erratum|foreword|guest|information|"
    r"introduction|issue|letter|main|manuscript|materials?|online|paper|preface|reply|response|review(er)?s?|"
    r"special|supplement(al|ary)?|supporting|table|title|untitled"
)


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_STROKED)


def title_words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+\+*", _folded(title))


def title_key(title: str) -> str:
    """What is left without case, accents, blanks and punctuation."""
    return "".join(title_words(title))


def is_boilerplate(title: str) -> bool:
    """Such as "Introduction to the Special Issue", which many papers are called."""
    return all(map(_BOILERPLATE.fullmatch, title_words(title)))


def is_telling(title: str) -> bool:
    return len(title.split()) >= TELLING_TITLE and not is_boilerplate(title)


def titles_agree(first: str, second: str) -> bool:
    """Allows for a page banner, a subtitle or a misread letter. Too loose to join papers with no other sign."""
    shorter, longer = sorted((first, second), key=len)
    part, whole = title_key(shorter), title_key(longer)
    if not part or part == whole:
        return bool(part)
    return (is_telling(shorter) and part in whole) or SequenceMatcher(None, part[:300], whole[:300]).ratio() >= 0.9


def name_words(name: str) -> list[str]:
    """Without initials and the marks of footnotes. The last is the surname."""
    return [word for word in re.findall(r"[^\W\d_]{2,}", _folded(name)) if word not in _NOT_A_NAME]


def surnames(authors: Sequence[str]) -> list[str]:
    return [words[-1] for words in map(name_words, authors) if words]


def authors_agree(first: Sequence[str], second: Sequence[str]) -> bool | None:
    """The same first author, or mostly the same people. None if either list is empty."""
    ours, theirs = surnames(first), surnames(second)
    if not ours or not theirs:
        return None
    if ours[0] == theirs[0] or set(name_words(first[0])) == set(name_words(second[0])):
        return True
    shared = len(set(ours) & set(theirs))
    return shared >= 2 and 2 * shared >= min(len(ours), len(theirs))
