"""The text that TSE-NER learns from: sentences with their neighbours, their candidate terms, and vectors for both."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from kgbuild.names import name_key
from kgbuild.ner.crf import TOKEN
from kgbuild.ner.occurrences import NameFinder
from kgbuild.paper import Form, Paper
from kgbuild.training.published.embedder import Embedder

STOP_WORDS = frozenset(ENGLISH_STOP_WORDS) | {"use", "uses", "used", "using", "based", "et", "al", "e.g", "i.e"}

_PER_SEED = 30
_LONGEST_TERM = 5  # words
_BEFORE_NOUNS = re.compile(r"(?i)\b(the|an?|of|on|with|in|for|by|from|using|our|their|this|these|than|as) $")
_CODE_LIKE = re.compile(r"\w[A-Z]|[A-Za-z]-?\d")

Vectors = NDArray[np.float32]


def term_finder(terms: Iterable[str]) -> NameFinder:
    """Seed lists are often all in lower case, where "svm" stands for SVM. "SUN" never stands for the sun."""
    return NameFinder(
        form for term in terms for form in (term, term.upper() if term.islower() and len(term) < 4 else term)
    )


def noun_phrases(text: str) -> Iterator[tuple[int, int]]:
    """Runs of words between stop words and punctuation, and words that look like a coined name."""
    for is_content, run in groupby(TOKEN.finditer(text), lambda token: _is_content(token[0])):
        tokens = list(run)
        if is_content and len(tokens) < _LONGEST_TERM and looks_like_a_noun(text, tokens[0].start(), tokens[-1].end()):
            yield tokens[0].start(), tokens[-1].end()
        if is_content and len(tokens) > 1:
            yield from (token.span() for token in tokens if _CODE_LIKE.search(token[0]))


def _is_content(word: str) -> bool:
    return len(word) > 1 and word[0].isalpha() and word.lower() not in STOP_WORDS and not re.search("[a-z]{3}ed$", word)


def looks_like_a_noun(text: str, start: int, end: int) -> bool:
    """In place of a part-of-speech tagger: it follows an article or a preposition, or is written like a name."""
    named = _CODE_LIKE.search(text[start:end]) or (start > 0 and text[start].isupper())
    return bool(named or _BEFORE_NOUNS.search(text[max(0, start - 8) : start]))


def chosen_contexts(papers: Iterable[Paper], seeds: Sequence[str], count: int) -> list[list[str]]:
    """Sentences with a neighbour on each side: some for each seed, and a random sample of the rest."""
    finder = term_finder(seeds)
    random, per_seed = np.random.default_rng(0), Counter[str]()
    with_seed: list[list[str]] = []
    others: list[list[str]] = []
    seen = 0
    for paper in papers:
        texts = [one.text for one in paper.passages if one.form is Form.SENTENCE and len(one.text) < 600]
        for context in (texts[start : start + 3] for start in range(0, len(texts), 3)):
            found = {name_key(one.name) for text in context for one in finder.find(text)}
            if any(per_seed[key] < _PER_SEED for key in found):
                per_seed.update(found)
                with_seed.append(context)
            elif (place := seen if seen < count else int(random.integers(seen + 1))) < count:  # reservoir sampling
                others[place : place + 1] = [context]
            seen += 1
    return with_seed + others


@dataclass(frozen=True)
class Embedded:
    sentences: list[str]
    neighbours: list[range]  # of each sentence: itself and those beside it
    sentence_vectors: Vectors
    spellings: dict[str, str]  # by term key
    term_vectors: dict[str, Vectors]  # the mean over its occurrences

    @classmethod
    def of(cls, contexts: Sequence[list[str]], seeds: Sequence[str], embedder: Embedder) -> "Embedded":
        sentences: list[str] = []
        neighbours = []
        for context in contexts:
            neighbours += [range(len(sentences), len(sentences) + len(context))] * len(context)
            sentences += context
        spans = [set(noun_phrases(text)) for text in sentences]
        seed_keys, finder = set(map(name_key, seeds)), term_finder(seeds)
        for text, own in zip(sentences, spans, strict=True):
            own.update(found[:2] for found in finder.find(text))
        counts = Counter(name_key(text[a:b]) for text, own in zip(sentences, spans, strict=True) for a, b in own)
        sums: dict[str, Vectors] = defaultdict(lambda: np.zeros(1, dtype=np.float32))
        spellings: dict[str, str] = {}
        whole = {}
        for index, states in embedder.stream(sentences):
            text, whole[index] = sentences[index], states.mean(0)
            offsets = embedder.tokenizer.encode(text).offsets[: len(states)]
            for start, end in sorted(spans[index]):
                key = name_key(text[start:end])
                pieces = [at for at, (low, high) in enumerate(offsets) if low < end and start < high]
                if pieces and (counts[key] > 1 or key in seed_keys):
                    sums[key] = sums[key] + states[pieces].mean(0)
                    spellings.setdefault(key, text[start:end])
        centre = np.mean([unit(vector) for vector in sums.values()], 0)  # what all terms share says nothing
        vectors = {key: unit(unit(sums[key]) - centre) for key in sorted(sums)}
        return cls(sentences, neighbours, unit(np.array([whole[at] for at in sorted(whole)])), spellings, vectors)


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return scaled
