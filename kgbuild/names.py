"""When two spellings are the same name."""

import re
import unicodedata
from functools import lru_cache

_BETWEEN_DIGITS = re.compile(r"(?<=\d)[^\w+*#]+(?=\d)")
_DOT_ELSEWHERE = re.compile(r"(?<!\d)\.|\.(?!\d)")
_INSIGNIFICANT = re.compile(r"[^\w+*#.]|_")
_PLURAL = re.compile(r"(?:\w.*[^\Ws]s|.*[A-Z]{6}[A-RT-Z]S)$")
_TRAILING_NOUN = re.compile(
    r"(?<=\S\S)(?<![Aa]ge)\s+(data[ -]?sets?|benchmarks?|algorithms?|optimi[sz]ers?)$", re.IGNORECASE
)
_NOUN_AFTER_SHORT_NAME = re.compile(r"^(\S*[A-Z\d]\S*[A-Z\d]\S*)\s+(?:models?|methods?|networks?|corpus|database)$")


def spelling_key(name: str) -> str:
    """What is left without case, blanks and hyphens. Keeps + * #, Greek letters and 1.1 apart from 11."""
    name = _BETWEEN_DIGITS.sub(".", unicodedata.normalize("NFKC", name).casefold().replace("∗", "*"))
    return _INSIGNIFICANT.sub("", _DOT_ELSEWHERE.sub("", name))


def without_generic_noun(name: str) -> str:
    """ "MNIST dataset" is MNIST and "LSTM model" is LSTM, but "hidden Markov model" needs its noun."""
    return _NOUN_AFTER_SHORT_NAME.sub(r"\1", _TRAILING_NOUN.sub("", name))


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """The spelling key without a plural ending. The capital S of DARTS or NAS is no plural."""
    name = without_generic_noun(name.strip())
    return spelling_key(name[:-1] if _PLURAL.match(name) else name)
