"""Lines to running text. The paper's own spelling decides whether a hyphen at a line's end stays."""

import re
from collections import Counter
from collections.abc import Iterable

from kgbuild.extractors.pdf.page import Line

_PART = re.compile(r"[^\W_]+")
_HYPHENATED = re.compile(r"\b(?=(\w+-\w+))")
_BROKEN = re.compile(r"\w{1,40}-\n\w+")
_BEFORE_HYPHEN = re.compile(r"[^\W_]+(?=-$)")
_OPEN_LINK = re.compile(r"(?:https?:|www\.|\b10\.\d{4,5}/)(?:\S*[/_=-])?$|\b10\.\d{4,5}/\S*\.$")


class Spelling:
    def __init__(self, lines: Iterable[Line]) -> None:
        text = _BROKEN.sub(" ", "\n".join(line.text for line in lines).lower())
        self._words = Counter(_PART.findall(text))
        self._compounds = Counter(_HYPHENATED.findall(" ".join(word for word in text.split() if "-" in word)))

    def joined(self, lines: Iterable[Line]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces:
                pieces[-1] = self._ended(pieces[-1], line.text)
            pieces.append(line.text)
        return "".join(pieces)

    def _ended(self, text: str, following: str) -> str:
        last = text.rpartition(" ")[2]
        if _OPEN_LINK.search(last) and not following[0].isupper():
            return text
        head, tail = _BEFORE_HYPHEN.search(last[-40:]), _PART.match(following)
        if not head or not tail:
            return text if len(last) > 1 and last[-1] in "-–—/" else text + " "
        if tail[0] in ("and", "or") and head[0].lower() + tail[0] not in self._words:
            return text + " "  # "pre- and post-"
        return text if self._is_real_hyphen(head[0], tail[0]) else text[:-1]

    def _is_real_hyphen(self, head: str, tail: str) -> bool:
        fused, apart = self._words[(head + tail).lower()], self._compounds[f"{head}-{tail}".lower()]
        if fused or apart:
            return apart > fused
        if head.isupper() and tail.isupper() and head.isalpha() and tail.isalpha():
            return head.lower() in self._words and tail.lower() in self._words
        if not (head[-1].islower() and tail[0].islower()):
            return True
        return min(len(head), len(tail)) > 3 and head.lower() in self._words and tail.lower() in self._words
