"""The four published classifiers of mentions. They see the sentence, not which name in it is meant."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgbuild.findings import Kind
from kgbuild.inference.folder import ModelFolder
from kgbuild.ner.decision import Named
from kgbuild.paper import Form, Paper
from kgbuild.usage.decided import MentionRoles

TFIDF_FOREST, EMBEDDING_FOREST, FINE_TUNED, EMBEDDING_CNN = CLASSIFIERS = (
    "tfidf-forest",
    "embedding-forest",
    "fine-tuned",
    "embedding-cnn",
)

_LONGEST = 192  # pieces


def tfidf_vectors(texts: Sequence[str], idf: Mapping[str, float]) -> NDArray[np.float32]:
    columns = {word: column for column, word in enumerate(idf)}
    vectors = np.zeros((len(texts), len(idf)), dtype=np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word, count in Counter(words_of(text)).items():
            if word in idf:
                vector[columns[word]] = count * idf[word]
    normalised: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return normalised


def words_of(text: str) -> list[str]:
    return re.findall(r"\w\w+", text.lower())


def piece_ids(text: str, tokenizer: Tokenizer) -> NDArray[np.int64]:
    ids = tokenizer.encode(text).ids
    return np.array(ids if len(ids) <= _LONGEST else [*ids[: _LONGEST - 1], ids[-1]], dtype=np.int64)


class _Classifier:
    """TF-IDF or a network makes a vector of the text, and a forest, if there is one, decides on that."""

    def __init__(self, folder: ModelFolder, kind: Kind) -> None:
        by_words = folder.architecture == TFIDF_FOREST
        self._idf = folder.table(f"{kind}-idf.json") if by_words else {}
        self._network = None if by_words else (folder.session(f"{kind}-network"), folder.tokenizer())
        has_forest = folder.architecture in (TFIDF_FOREST, EMBEDDING_FOREST)
        self._forest = folder.session(f"{kind}-forest") if has_forest else None

    def __call__(self, text: str) -> float:
        """The probability of "used"."""
        if self._network:
            session, tokenizer = self._network
            ids = piece_ids(text, tokenizer)[None]
            (answer,) = session.run(None, {"ids": ids, "mask": np.ones_like(ids)})
        else:
            answer = tfidf_vectors([text], self._idf)
        if self._forest:
            (answer,) = self._forest.run(["probabilities"], {"features": answer})
        return float(np.clip(answer[0, 1], 0, 1))


class PublishedRoles:
    def __init__(self, folder: ModelFolder) -> None:
        self._methods, self._datasets = _Classifier(folder, Kind.METHOD), _Classifier(folder, Kind.DATASET)
        self._context: bool = folder.setting("context")

    def __call__(self, paper: Paper, names: Sequence[Named]) -> list[MentionRoles]:
        """They have no class for what a paper introduces."""
        answers: dict[tuple[_Classifier, int], float] = {}
        roles = []
        for named in names:
            classifier = self._datasets if named.kind is Kind.DATASET else self._methods
            keys = [(classifier, mention.passage) for mention in named.candidate.mentions]
            answers |= {key: classifier(self._text(paper, key[1])) for key in set(keys) - answers.keys()}
            roles.append(np.array([(1 - answers[key], answers[key], 0) for key in keys], dtype=np.float32))
        return roles

    def _text(self, paper: Paper, index: int) -> str:
        own = paper.passages[index]
        near = paper.passages[max(0, index - 1) : index + 2] if self._context else [own]
        return " ".join(one.text for one in near if one is own or one.form is own.form is Form.SENTENCE)
