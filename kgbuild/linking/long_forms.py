"""When two long forms of one abbreviation say the same."""

import re
from difflib import SequenceMatcher

from kgbuild.names import name_key

_WORD = re.compile(r"[^\W_]+")
_FILLER = re.compile(r"net(work)?s?|neural|models?|based|the|of|for|and|with|in|an?|from|to")


def same_long_form(first: str, second: str) -> bool:
    """A convolution network is a convolutional neural network; graph and global convolutions differ."""
    first, second = _spelled_out(first, second), _spelled_out(second, first)
    shorter, longer = sorted(map(name_key, (first, second)), key=len)
    if shorter in longer or _alike(shorter, longer, 0.9):
        return True
    fewer, more = sorted(map(_telling_words, (first, second)), key=len)
    return bool(fewer) and all(any(_same_word(a, b) for b in more) for a in fewer)


def share_a_word(first: str, second: str) -> bool:
    return any(_same_word(a, b) for a in _telling_words(first) for b in _telling_words(second))


def _spelled_out(long_form: str, other: str) -> str:
    """Replace an abbreviation within the long form, as in "bidirectional LSTM", by the other's words for it."""
    words = _WORD.findall(other)
    initials = "".join(word[0].upper()[0] for word in words)

    def expand(found: re.Match[str]) -> str:
        start = initials.find(found[1])
        return found[0] if start < 0 else " ".join(words[start : start + len(found[1])])

    return re.sub(r"\b([A-Z]{2,})s?\b", expand, long_form)


def _telling_words(long_form: str) -> list[str]:
    return [word for word in _WORD.findall(long_form.casefold()) if not _FILLER.fullmatch(word)]


def _same_word(first: str, second: str) -> bool:
    return first[:6] == second[:6] or _alike(first, second, 0.8)


def shortens(short: str, long: str) -> bool:
    """Whether `short` is the starts of all the words of `long`, as "Boot-DQN" is of "Bootstrapped DQN"."""
    if " " not in long or not 3 <= len(key := name_key(short)) <= len(name_key(long)) - 3:
        return False
    ends = {0}
    for word in re.findall(r"[^\W_]+\+*", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", long).casefold()):
        lengths = range(1, len(word) + 1) if word.isalpha() else [len(word)]
        ends = {end + length for end in ends for length in lengths if key.startswith(word[:length], end)}
    return len(key) in ends


def _alike(first: str, second: str, ratio: float) -> bool:
    """Most pairs lack too many of each other's letters, which is far quicker to see."""
    most_shared = sum(min(first.count(letter), second.count(letter)) for letter in set(first))
    in_reach = 2 * most_shared + 1 > ratio * (len(first) + len(second))
    return in_reach and SequenceMatcher(None, first, second).ratio() >= ratio
