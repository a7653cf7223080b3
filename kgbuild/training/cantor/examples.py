"""A corpus as CANTOR's examples: word vectors, pairs with their instances, weak labels, and the splits."""

import hashlib
import logging
import tempfile
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import Word2Vec
from numpy.typing import NDArray

from kgbuild.cantor.instances import Bags, Integers, Text, instances, pair_key, spelled
from kgbuild.cantor.words import CANDIDATE, UNKNOWN_NAME, UNKNOWN_WORD, is_running_text, pieces, word_of
from kgbuild.errors import KgbuildError
from kgbuild.paper import Paper
from kgbuild.training.cantor.weak_labels import TYPES, signalled_types, table_pairs

log = logging.getLogger(__name__)

VECTOR_SIZE = 100
UNTYPED = -100

_KEPT_APART = 10  # every tenth paper
_RAREST_WORD = 5
_SHARE_TYPED_OTHER = 0.3


class TooFewExamples(KgbuildError):
    def __init__(self, papers: int) -> None:
        super().__init__(
            f"too few examples for CANTOR in {papers} papers: it needs abbreviations that share a table's row or "
            "column and also occur near each other in the text; give it some hundreds of papers with tables"
        )


class Pairs(NamedTuple):
    """All that co-occur in some papers, labelled by the tables of those papers."""

    bags: Bags
    positive: NDArray[np.bool_]
    shared_sentences: Integers
    papers: list[tuple[int, int]]  # where each starts and ends in the text


@dataclass(frozen=True)
class Examples:
    text: Text
    vocabulary: list[str]  # by row of the vectors, from common to rare
    types: Integers  # by candidate
    pairs: Pairs
    kept_apart: Pairs  # of papers that give neither vectors nor types nor pairs
    training: Integers  # indices into `pairs`
    validation: Integers
    held_out: Integers

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.words.tobytes() + self.pairs.positive.tobytes()).hexdigest()[:8]


class _Collected:
    """The papers' words, numbered in order of appearance."""

    def __init__(self, papers: Iterable[Paper]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        words, starts = array("i"), array("q", [0])
        self.spellings: dict[str, str] = {}
        self.signals: dict[str, Counter[int]] = defaultdict(Counter)
        self.spans: list[tuple[int, int]] = []
        self.in_tables: list[list[tuple[int, int]]] = []
        for number, paper in enumerate(papers):
            for passage in filter(is_running_text, paper.passages):
                written = list(map(str, pieces(passage)))
                sentence = list(map(word_of, written))
                self.spellings.update(pair for pair in zip(sentence, written, strict=True) if pair[0][0] == CANDIDATE)
                for word, kind in () if _is_kept_apart(number) else signalled_types(sentence):
                    self.signals[word][kind] += 1
                words.extend(map(numbers.__getitem__, sentence))
                starts.append(len(words))
            self.spans.append((self.spans[-1][1] if number else 0, len(words)))
            self.in_tables.append([(numbers[first], numbers[second]) for first, second in sorted(table_pairs(paper))])
        self.known, self.words, self.starts = list(numbers), np.array(words, np.int32), np.array(starts, np.int64)


def _is_kept_apart(paper: int) -> bool:
    return paper % _KEPT_APART == _KEPT_APART - 1


def examples_of(papers: Iterable[Paper], effort: float) -> Examples:
    log.info("cantor: reading the papers")
    collected = _Collected(papers)
    seen = [number for number in range(len(collected.spans)) if not _is_kept_apart(number)]
    apart = [number for number in range(len(collected.spans)) if _is_kept_apart(number)]
    is_candidate = np.array([word[0] == CANDIDATE for word in collected.known], dtype=bool)
    if not is_candidate.any() or not any(collected.in_tables):
        raise TooFewExamples(len(collected.spans))
    log.info("cantor: word vectors from %d papers", len(seen))
    vocabulary, vectors = _word_vectors(collected, seen, is_candidate, effort)
    row_of = {word: row for row, word in enumerate(vocabulary)}
    rows = [
        row_of.get(word, row_of[UNKNOWN_NAME if word[0] == CANDIDATE else UNKNOWN_WORD]) for word in collected.known
    ]
    abbreviated = is_candidate[collected.words]
    text = Text(
        np.array(rows, np.int32)[collected.words],
        abbreviated,
        np.where(abbreviated, collected.words, -1),
        collected.starts,
        vectors,
        spelled([collected.spellings.get(word, "") for word in collected.known]),
    )
    pairs, kept_apart = _pairs(text, collected, seen), _pairs(text, collected, apart)
    random = np.random.default_rng(0)
    order = random.permutation(len(pairs.positive))
    held_out, validation, training = np.split(order, [round(0.2 * len(order)), round(0.28 * len(order))])
    if any(len(set(pairs.positive[split].tolist())) < 2 for split in (training, validation, held_out)):
        raise TooFewExamples(len(collected.spans))
    log.info("cantor: %d pairs, of which %d are positive", len(order), pairs.positive.sum())
    return Examples(text, vocabulary, _types(collected, random), pairs, kept_apart, training, validation, held_out)


def _word_vectors(
    collected: _Collected, papers: Sequence[int], is_candidate: NDArray[np.bool_], effort: float
) -> tuple[list[str], NDArray[np.float32]]:
    """Skip-gram. Rare words are left out, but no abbreviation."""
    texts = [collected.words[slice(*collected.spans[paper])] for paper in papers]
    counts = np.bincount(np.concatenate(texts), minlength=len(is_candidate))
    kept = counts >= np.where(is_candidate, 1, _RAREST_WORD)
    known = np.array(collected.known, dtype=object)
    with tempfile.TemporaryDirectory() as scratch:
        with Path(scratch, "text").open("w", encoding="utf-8") as file:
            for words in texts:
                for start, end in pairwise([*range(0, len(words), 1000), len(words)]):
                    print(*known[words[start:end][kept[words[start:end]]]], file=file)
        settings = {"sg": 1, "min_count": 1, "sample": 1e-4, "workers": 1, "epochs": max(1, round(2 * effort))}
        trained = Word2Vec(corpus_file=file.name, vector_size=VECTOR_SIZE, **settings).wv
    # Unit length, or the length would tell the network how common a word is.
    vectors = trained.vectors - trained.vectors.mean(0)
    vectors *= 0.5 * VECTOR_SIZE**0.5 / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    unknown = np.zeros((2, VECTOR_SIZE), np.float32)
    return [UNKNOWN_WORD, UNKNOWN_NAME, *trained.index_to_key], np.concatenate([unknown, vectors])


def _pairs(text: Text, collected: _Collected, papers: Sequence[int]) -> Pairs:
    spans = [collected.spans[paper] for paper in papers]
    places = np.concatenate([instances(text, *span).astype(np.int32) for span in [(0, 0), *spans]])
    bags = Bags.of(text, places)
    in_tables = np.array([pair for paper in papers for pair in collected.in_tables[paper]], np.int64).reshape(-1, 2)
    within = places[text.sentence_of(places[:, 0]) == text.sentence_of(places[:, 1])]
    shared = np.bincount(np.searchsorted(bags.keys, pair_key(*text.names[within].T)), minlength=len(bags.keys))
    return Pairs(bags, np.isin(bags.keys, pair_key(*in_tables.T)), shared, spans)


def _types(collected: _Collected, random: np.random.Generator) -> Integers:
    """The commonest signal; a sample of the candidates that have none is typed Other."""
    types = np.where(random.random(len(collected.known)) < _SHARE_TYPED_OTHER, TYPES.index("other"), UNTYPED)
    for number, word in enumerate(collected.known):
        if word in collected.signals:
            types[number] = collected.signals[word].most_common(1)[0][0]
    return types
