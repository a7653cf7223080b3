"""TSE-NER: from seed names and unlabelled papers to a tagger, by term and sentence expansion."""

import json
import logging
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn_crfsuite import CRF as RandomField

from kgbuild.encodings import decode
from kgbuild.errors import KgbuildError, UsageError
from kgbuild.inference.folder import ModelFolder
from kgbuild.names import name_key
from kgbuild.ner.crf import CRF, FILTERS, TOKEN, has_stop_word_at_an_end, tagged_terms, token_features
from kgbuild.ner.occurrences import NameFinder
from kgbuild.paper import Paper
from kgbuild.training.cards import describe
from kgbuild.training.published.embedder import Embedder
from kgbuild.training.published.terms import STOP_WORDS, Embedded, chosen_contexts, looks_like_a_noun, term_finder

log = logging.getLogger(__name__)

PURPOSE = "TSE-NER: a conditional random field for each entity type, trained from seed names and unlabelled papers."

_CONTEXTS = 4000  # of three sentences, besides those that hold a seed
_TERMS_PER_CLUSTER = 12
_NEAR = 0.25  # cosine to the nearest of the user's seeds
_MOST_TRAINING_SENTENCES = 9000


def read_names(file: Path) -> list[str]:
    """One name a line. A column pasted from a spreadsheet may bring quotes and empty cells."""
    try:
        lines = decode(file.read_bytes()).splitlines()
    except OSError as error:
        raise UsageError(f"cannot read the names in {file}: {error.strerror}") from error
    cleaned = (" ".join(line.split()).strip("\ufeff\"',; ") for line in lines)
    names = [name for name in dict.fromkeys(cleaned) if name_key(name) and not name.startswith("#")]
    if not names:
        raise UsageError(f"{file} holds no names; write one on each line")
    return names


def check_type(entity_type: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,40}", entity_type):
        raise UsageError(f"the type '{entity_type}' must be one word of letters, digits and hyphens, such as reagent")
    return entity_type


def train_tse_ner(
    papers: Iterable[Paper],
    seeds: Mapping[str, Sequence[str]],
    known: Sequence[str],
    rounds: int,
    embedder: Embedder,
    effort: float,
    folder: Path,
) -> ModelFolder:
    """`seeds` are by entity type. `known` names pass the filter even if they are far from the seeds."""
    every_seed = [seed for some in seeds.values() for seed in some]
    contexts = chosen_contexts(papers, every_seed, max(1, round(_CONTEXTS * effort)))
    if not contexts:
        raise KgbuildError("no paper could be read")
    for entity_type, some in seeds.items():
        finder = term_finder(some)
        met = {name_key(found.name) for context in contexts for text in context for found in finder.find(text)}
        if not met:
            raise KgbuildError(f"none of the {entity_type} seeds occurs in a sentence of the papers")
        if absent := [seed for seed in some if name_key(seed) not in met]:
            log.info(
                "%s: %d seeds do not occur in the papers, such as %s", entity_type, len(absent), ", ".join(absent[:5])
            )
    log.info("embedding %d sentences", sum(map(len, contexts)))
    text = Embedded.of(contexts, every_seed, embedder)
    clusters = _clusters(text)
    folder.mkdir(parents=True, exist_ok=True)
    rejected = {}
    for entity_type, some in seeds.items():
        rivals = set(map(name_key, every_seed)) - set(map(name_key, some))
        bootstrap = _Bootstrap(text, clusters, some, rivals, set(map(name_key, known)))
        for number in range(1, rounds + 1):
            counts = bootstrap.round(folder / f"{entity_type}.crfsuite")
            log.info("%s, round %d: %s", entity_type, number, ", ".join(f"{n:,} {of}" for of, n in counts.items()))
        rejected[entity_type] = sorted(bootstrap.rejected - bootstrap.terms.keys())
        terms = sorted(bootstrap.terms.values(), key=str.casefold)
        (folder / f"{entity_type}.txt").write_text("\n".join(terms) + "\n", encoding="utf-8")
    filters = {
        "stop_words": sorted(STOP_WORDS),
        "rejected": rejected,
        "known": sorted(map(name_key, [*every_seed, *known])),
    }
    (folder / FILTERS).write_text(json.dumps(filters))
    return describe(folder, "names", {"architecture": CRF, "types": list(seeds)})


def _clusters(text: Embedded) -> list[set[str]]:
    count = max(1, len(text.term_vectors) // _TERMS_PER_CLUSTER)
    labels = KMeans(count, n_init=1, max_iter=30, random_state=0).fit_predict(list(text.term_vectors.values()))
    clusters: list[set[str]] = [set() for _ in range(count)]
    for key, label in zip(text.term_vectors, labels, strict=True):
        clusters[label].add(key)
    return clusters


class _Bootstrap:
    """The rounds for one entity type. Terms go by their keys."""

    def __init__(
        self, text: Embedded, clusters: list[set[str]], seeds: Sequence[str], rivals: set[str], known: set[str]
    ) -> None:
        self._text, self._clusters = text, clusters
        self.terms = {name_key(seed): seed for seed in seeds}
        self.rejected: set[str] = set()
        self._known = known | self.terms.keys()
        own, others = self._nearness(self.terms), self._nearness(rivals)
        self._far = rivals | {key for key in text.term_vectors if own[key] < max(_NEAR, others[key])}

    def round(self, file: Path) -> dict[str, int]:
        counts = {"seeds": len(self.terms)}
        expanded = self._expanded_terms()
        finder = term_finder(expanded.values())
        sentences = self._expanded_sentences(finder)
        field = RandomField(c1=0.05, c2=0.3, max_iterations=50, model_filename=str(file))
        field.fit(*self._marked(sentences, finder))
        candidates = self._filter(field.tagger_)
        field.tagger_.close()
        return counts | {
            "terms after expansion": len(expanded),
            "training sentences": len(sentences),
            "candidates": candidates,
            "terms kept": len(self.terms),
        }

    def _nearness(self, seeds: Collection[str]) -> dict[str, float]:
        vectors = self._text.term_vectors
        all_terms = np.array(list(vectors.values()))
        similarities = all_terms @ all_terms[[key in seeds for key in vectors]].T
        return dict(zip(vectors, similarities.max(1, initial=-1).tolist(), strict=True))

    def _expanded_terms(self) -> dict[str, str]:
        joined = {key for cluster in self._clusters if not cluster.isdisjoint(self.terms) for key in cluster}
        return {key: self._text.spellings[key] for key in joined - self._far} | self.terms

    def _expanded_sentences(self, terms: NameFinder) -> list[int]:
        """Those with a term and their neighbours, and for each with a seed the most similar one without."""
        text, seeds = self._text, term_finder(self.terms.values())
        with_term = [at for at, sentence in enumerate(text.sentences) if any(terms.find(sentence))]
        with_seed = [at for at in with_term if any(seeds.find(text.sentences[at]))]
        similar: list[int] = []
        for start in range(0, len(with_seed), 500):
            similarities = text.sentence_vectors[with_seed[start : start + 500]] @ text.sentence_vectors.T
            similarities[:, with_seed] = -1
            similar += similarities.argmax(1).tolist()
        chosen = sorted({near for at in with_term for near in text.neighbours[at]} | set(similar))
        return sorted(np.random.default_rng(0).permutation(chosen)[:_MOST_TRAINING_SENTENCES].tolist())

    def _marked(self, sentences: list[int], terms: NameFinder) -> tuple[list[list[list[str]]], list[list[str]]]:
        random = np.random.default_rng(0)
        features, tags = [], []
        for sentence in (self._text.sentences[at] for at in sentences):
            tokens = list(TOKEN.finditer(sentence))
            words = [token[0] for token in tokens]
            tags.append(["O"] * len(words))
            hidden = {at for at in range(len(words)) if random.random() < 0.05}
            for start, end, _ in terms.find(sentence):
                covered = [at for at, token in enumerate(tokens) if token.start() < end and start < token.end()]
                tags[-1][covered[0] : covered[-1] + 1] = ["B", *"I" * (len(covered) - 1)]
                hidden.update(covered if random.random() < 0.4 else ())
            features.append(token_features(words, hidden))
        return features, tags

    def _filter(self, tagger: Any) -> int:
        """Tags the text, and adds the survivors to the seeds. Returns the number of candidates."""
        spellings: dict[str, str] = {}
        as_noun, seen = Counter[str](), Counter[str]()
        for sentence in self._text.sentences:
            for start, end, _, _ in tagged_terms(tagger, sentence, ""):
                key = name_key(sentence[start:end])
                spellings.setdefault(key, sentence[start:end])
                as_noun[key] += looks_like_a_noun(sentence, start, end)
                seen[key] += 1
        for key, spelling in spellings.items():
            noun = 4 * as_noun[key] >= seen[key] and not has_stop_word_at_an_end(spelling, STOP_WORDS)
            if key not in self._known and (not noun or key in self._far):
                self.rejected.add(key)
            elif key in self._known or key in self._text.term_vectors:  # the others are too rare to judge
                self.terms.setdefault(key, spelling)
        return len(spellings)
