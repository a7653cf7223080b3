"""CANTOR at work on one paper: how strongly its running text suggests that two methods are compared."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from kgbuild.cantor.instances import Bags, Integers, Text, instances, network_inputs, pair_key, spelled
from kgbuild.cantor.spots import Methods
from kgbuild.cantor.words import CANDIDATE, UNKNOWN_NAME, UNKNOWN_WORD, is_running_text, pieces, tokens, word_of
from kgbuild.inference.folder import ModelFolder

WORDS, VECTORS = "words.json", "vectors.npy"

_BATCH = 64


class Verdict(NamedTuple):
    probability: float
    passages: tuple[int, int]  # where the two stand in the most telling instance


class Cantor:
    def __init__(self, folder: ModelFolder) -> None:
        self._within, self._across = folder.session("within"), folder.session("across")
        self._rows = {word: row for row, word in enumerate(folder.table(WORDS))}
        self._vectors = folder.array(VECTORS).astype(np.float32) * np.float32(folder.setting("vector_scale"))
        self._mixture: list[float] = folder.setting("mixture")
        self.threshold: float = folder.setting("threshold")

    def __call__(
        self, methods: Methods, only: Iterable[tuple[int, int]] | None = None
    ) -> dict[tuple[int, int], Verdict]:
        """For the pairs of methods, or `only` these, that occur within CANTOR's window."""
        text, passages = self._text(methods)
        places = instances(text, 0, len(text.words))
        if only is not None:
            wanted = pair_key(*np.array(list(only), dtype=np.int64).reshape(-1, 2).T)
            places = places[np.isin(pair_key(*text.names[places].T), wanted)]
        if not len(places):
            return {}
        bags = Bags.of(text, places)
        within = np.full((len(bags.places), 2), -np.inf, dtype=np.float32)
        within[bags.within] = _scores(self._within, text, bags.places[bags.within], False)
        across = _scores(self._across, text, bags.places, True)
        pooled = [np.nan_to_num(np.maximum.reduceat(one, bags.bounds[:-1]), neginf=0) for one in (within, across)]
        mixed = self._mixture[0] * pooled[0] + self._mixture[1] * pooled[1]
        probabilities = (1 / (1 + np.exp(mixed[:, 0] - mixed[:, 1]))).tolist()
        verdicts = {}
        for pair, key in enumerate(bags.keys.tolist()):
            start, end = bags.bounds[pair : pair + 2]
            first, second = text.sentence_of(bags.places[start + across[start:end, 1].argmax()])
            verdicts[divmod(key, 2**32)] = Verdict(probabilities[pair], (passages[first], passages[second]))
        return verdicts

    def _text(self, methods: Methods) -> tuple[Text, list[int]]:
        """A name of several words is one token too. Also gives each sentence's passage."""
        labels = [one.name.short_form or one.name.spellings[0] for one in methods.names]
        rows_of_names = list(map(self._row_of_name, labels))
        passages = [index for index, passage in enumerate(methods.paper.passages) if is_running_text(passage)]
        found: list[str | int] = []
        starts = [0]
        for index in passages:
            spans = [(spot.start, spot.end, spot.method) for spot in methods.by_sentence.get(index, ())]
            found += pieces(methods.paper.passages[index], spans)
            starts.append(len(found))
        numbers = {piece: number for number, piece in enumerate(dict.fromkeys(found))}
        distinct = [(rows_of_names[one], True, one) if isinstance(one, int) else self._word(one) for one in numbers]
        words, flags, names = np.array(distinct, np.int64).reshape(-1, 3)[list(map(numbers.__getitem__, found))].T
        return Text(words, flags > 0, names, np.array(starts), self._vectors, spelled(labels)), passages

    def _word(self, token: str) -> tuple[int, bool, int]:
        word = word_of(token)
        abbreviated = word[0] == CANDIDATE
        return self._rows.get(word, self._rows[UNKNOWN_NAME if abbreviated else UNKNOWN_WORD]), abbreviated, -1

    def _row_of_name(self, name: str) -> int:
        """That of its rarest abbreviation, as R-CNN in "Faster R-CNN"; the rows go from common to rare."""
        words = [word for word in map(word_of, [*tokens(name), name.replace(" ", "")]) if word[0] == CANDIDATE]
        return max((self._rows[word] for word in words if word in self._rows), default=self._rows[UNKNOWN_NAME])


def _scores(session: onnxruntime.InferenceSession, text: Text, places: Integers, across: bool) -> NDArray[np.float32]:
    scores = np.zeros((len(places), 2), dtype=np.float32)
    order = np.argsort(places[:, 1] - places[:, 0], kind="stable")
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        scores[batch] = session.run(None, network_inputs(text, places[batch], across))[0]
    return scores
