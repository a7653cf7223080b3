"""When two spellings are the same name. IRIs and the usage model's memory are made from these keys."""

import re
import unicodedata
from functools import lru_cache

_SEPARATORS = re.compile(r"(?:[^\w+*#]|_)+")
_PLURAL = re.compile(r"(?:\w.*[^\W\ds]s|.*[A-Z]{6}[A-RT-Z]S)$")
_TRAILING_NOUN = re.compile(
    r"(?<=\S\S)(?<![Aa]ge)\s+(data[ -]?sets?|benchmarks?|algorithms?|optimi[sz]ers?)$", re.IGNORECASE
)
_NOUN_AFTER_SHORT_NAME = re.compile(r"^(\S*[A-Z\d]\S*[A-Z\d]\S*)\s+(?:models?|methods?|networks?|corpus|database)$")


def spelling_key(name: str) -> str:
    """What is left without case, blanks and hyphens. Keeps + * #, Greek letters and 1.1 apart from 11."""
    return _SEPARATORS.sub(_kept_between_digits, unicodedata.normalize("NFKC", name).casefold().replace("∗", "*"))


def _kept_between_digits(gap: re.Match[str]) -> str:
    if not (gap.string[gap.start() - 1 : gap.start()].isdigit() and gap.string[gap.end() : gap.end() + 1].isdigit()):
        return ""
    return "." if "." in gap[0] else "-"


def without_generic_noun(name: str) -> str:
    """Drops the noun of "MNIST dataset" and "LSTM model", but "hidden Markov model" needs it."""
    return _NOUN_AFTER_SHORT_NAME.sub(r"\1", _TRAILING_NOUN.sub("", name))


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """The spelling key without a plural ending. DARTS, NAS and YOLOv5s have none."""
    name = re.sub(r"(?<=[a-z]{3}[cgpr])ies$", "y", without_generic_noun(name.strip()))
    return spelling_key(name[:-1] if _PLURAL.match(name) else name)
