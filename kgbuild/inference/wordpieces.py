"""Word pieces, worked out once per word: most words of a paper have been seen before."""

from array import array
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.pre_tokenizers import BertPreTokenizer

_REMEMBERED_WORDS = 2**15
_BYTES_PER_PIECE = 3 * 8  # its id, start and end


class WordPieces:
    """Gives what the tokenizer gives for the whole text, without special tokens."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._words_stand_alone = isinstance(tokenizer.pre_tokenizer, BertPreTokenizer)
        remembering = lru_cache(_REMEMBERED_WORDS if self._words_stand_alone else 0)
        self._ids_of, self._packed_of = remembering(self._ids), remembering(self._packed)

    def ids(self, text: str) -> list[int]:
        return list(chain.from_iterable(map(self._ids_of, self._words(text))))

    def with_offsets(self, text: str) -> NDArray[np.int64]:
        """Three rows: the pieces' ids, their starts and their ends."""
        words = self._words(text)
        packed = list(map(self._packed_of, words))
        steps = np.fromiter(map(len, words), np.int64) + 1
        counts = np.fromiter(map(len, packed), np.int64) // _BYTES_PER_PIECE
        pieces = np.frombuffer(b"".join(packed), np.int64).reshape(-1, 3).T.copy()
        pieces[1:] += np.repeat(steps.cumsum() - steps, counts)
        return pieces

    def _words(self, text: str) -> list[str]:
        return text.replace("\n", " ").split(" ") if self._words_stand_alone else [text]

    def _ids(self, word: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(word, add_special_tokens=False).ids)

    def _packed(self, word: str) -> bytes:
        encoding = self._tokenizer.encode(word, add_special_tokens=False)
        pieces = zip(encoding.ids, encoding.offsets, strict=True)
        return array("q", [number for piece, span in pieces for number in (piece, *span)]).tobytes()


@lru_cache(maxsize=8)
def word_pieces(tokenizer: Tokenizer) -> WordPieces:
    """The tokenizer must not be changed afterwards."""
    return WordPieces(tokenizer)
