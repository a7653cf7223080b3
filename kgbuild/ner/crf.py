"""Names by TSE-NER: a conditional random field per entity type, trained from seed names alone."""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import pycrfsuite

from kgbuild.errors import KgbuildError
from kgbuild.findings import Kind
from kgbuild.inference.folder import ModelFolder
from kgbuild.names import name_key
from kgbuild.ner.candidates import candidates_at
from kgbuild.ner.decision import Named
from kgbuild.ner.features import name_features
from kgbuild.ner.stream import Stream
from kgbuild.ner.tagger import Tagged
from kgbuild.paper import Paper

CRF = "tse-ner"
FILTERS = "filters.json"
TOKEN = re.compile(r"\w+(?:[-.]\w+)*\+*|\S")


class Found(NamedTuple):
    start: int
    end: int
    entity_type: str
    confidence: float


def _shape(word: str) -> str:
    return re.sub(
        r"(.)\1{2,}",
        r"\1\1",
        "".join("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word),
    )


def token_features(words: Sequence[str], hidden: Collection[int] = ()) -> list[list[str]]:
    """The words at `hidden` show only their form. Without that, training would just memorise the terms."""
    lower = ["" if at in hidden else word.lower() for at, word in enumerate(words)]
    shapes = list(map(_shape, words))
    features = []
    for at, word in enumerate(words):
        own = ["bias", f"shape={shapes[at]}", f"end={word[-3:].lower()}"]
        own += [f"word={lower[at]}", f"start={lower[at][:3]}"] if lower[at] else []
        for step in (-2, -1, 1, 2):
            inside = 0 <= at + step < len(words)
            own += [f"word{step}={lower[at + step]}", f"shape{step}={shapes[at + step]}"] if inside else [f"edge{step}"]
        features.append(own)
    return features


def tagged_terms(tagger: Any, text: str, entity_type: str) -> Iterator[Found]:
    """`tagger` is a pycrfsuite.Tagger with the tags B, I and O."""
    tokens = list(TOKEN.finditer(text))
    tags = "".join(tagger.tag(token_features([token[0] for token in tokens]))) if tokens else ""
    for run in re.finditer("[BI]I*", tags):
        confidence = min(tagger.marginal(tags[at], at) for at in range(*run.span()))
        yield Found(tokens[run.start()].start(), tokens[run.end() - 1].end(), entity_type, confidence)


def has_stop_word_at_an_end(term: str, stop_words: Collection[str]) -> bool:
    words = term.split()
    return any(word.lower() in stop_words and not word[1:].isupper() for word in (words[0], words[-1]))


class CrfNames:
    def __init__(self, folder: ModelFolder) -> None:
        filters = folder.table(FILTERS)
        self._stop_words = frozenset(filters["stop_words"])
        self._rejected = {entity_type: frozenset(keys) for entity_type, keys in filters["rejected"].items()}
        self._known = frozenset(filters["known"])
        self._lock = threading.Lock()  # a CRFsuite tagger holds its last sentence
        self._taggers = {entity_type: pycrfsuite.Tagger() for entity_type in folder.setting("types")}
        for entity_type, tagger in self._taggers.items():
            file = folder.path / f"{entity_type}.crfsuite"
            try:
                tagger.open(str(file))
            except (OSError, ValueError) as error:
                raise KgbuildError(f"cannot load {file}: {error}") from error

    def spans(self, stream: Stream) -> list[Found]:
        """Terms that the filters threw out in training stay out. A new term meets the stop words only."""
        found = []
        with self._lock:
            for segment in stream.segments:
                text = stream.text[segment.start : segment.end]
                for entity_type, tagger in self._taggers.items():
                    for one in tagged_terms(tagger, text, entity_type):
                        term = text[one.start : one.end]
                        stopped = name_key(term) not in self._known and has_stop_word_at_an_end(term, self._stop_words)
                        if not stopped and name_key(term) not in self._rejected[entity_type]:
                            found.append(one._replace(start=segment.start + one.start, end=segment.start + one.end))
        return found

    def __call__(self, paper: Paper, tagged: Tagged) -> list[Named]:
        found = self.spans(tagged.stream)
        by_key = defaultdict(list)
        for one in found:
            by_key[name_key(tagged.stream.text[one.start : one.end])].append(one)
        candidates = candidates_at(paper, tagged, [(one.start, one.end) for one in found])
        names = []
        for candidate, row in zip(candidates, name_features(paper, candidates, {}), strict=True):
            own = [one for key in sorted(set(map(name_key, candidate.spellings))) for one in by_key[key]]
            if 2 * len(own) >= len(candidate.mentions):  # one slip must not make a name of a common word
                ((entity_type, _),) = Counter(one.entity_type for one in own).most_common(1)
                confidence = fmean(one.confidence for one in own if one.entity_type == entity_type)
                kind = Kind(entity_type) if entity_type in list(Kind) else Kind.OTHER
                features = {**row, "is_name": confidence, "is_dataset": kind is Kind.DATASET}
                names.append(Named(candidate, kind, confidence, features, entity_type if kind is Kind.OTHER else None))
        return names
