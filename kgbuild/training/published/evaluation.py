"""The tables of Färber et al., measured again, with the chosen models and the published figures beside them."""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from kgbuild.findings import Kind
from kgbuild.ner.crf import CrfNames
from kgbuild.ner.tagger import Tagger
from kgbuild.results import Value
from kgbuild.training import public_sets
from kgbuild.training.corpus import Corpus
from kgbuild.training.public_sets import Span
from kgbuild.training.published.classifiers import fitted, texts_of
from kgbuild.training.published.embedder import Embedder
from kgbuild.training.published.tse_ner import read_names, train_tse_ner
from kgbuild.training.roles import called_used
from kgbuild.training.scoring import Score, score
from kgbuild.training.span_scores import SCIREX_CHANNELS, span_counts, tagged_spans
from kgbuild.training.usage_set import AUTHORS_SPLIT, SPLITS, USAGE_KINDS, rows_of, usage_examples, usage_score
from kgbuild.training.windows import Annotated, annotated_document
from kgbuild.usage.published import CLASSIFIERS
from kgbuild.usage.roles import RoleModel

log = logging.getLogger(__name__)

COLUMNS = ("table", "type", "system", "precision", "recall", "f1", "f1_low", "f1_high", "published_f1")

Row = dict[str, Value]

_TRANSFER = "usage, trained on methods"
_ROUNDS = 2
_SHARE_OF_PAPERS = 0.2  # for TSE-NER to learn from

# F1 as Färber, Albers and Schüber (2021) report it, with SciBERT. For usage: without and with context.
_PUBLISHED_NAMES = {Kind.METHOD: 0.33, Kind.DATASET: 0.30}
_PUBLISHED_USAGE = {
    Kind.METHOD: dict(zip(CLASSIFIERS, [(0.67, 0.72), (0.75, 0.75), (0.81, 0.80), (0.77, 0.83)], strict=True)),
    Kind.DATASET: dict(zip(CLASSIFIERS, [(0.67, 0.72), (0.76, 0.78), (0.82, 0.81), (0.67, 0.68)], strict=True)),
    _TRANSFER: dict(zip(CLASSIFIERS, [(0.70, 0.68), (0.71, 0.71), (0.79, 0.76), (0.73, 0.72)], strict=True)),
}


def _row(table: str, kind: Kind, system: str, measured: Score, published: float | None = None) -> Row:
    return dict(zip(COLUMNS, (table, str(kind), system, *measured, published), strict=True))


def names_table(corpus: Corpus, tagger: Tagger, embedder: Embedder, effort: float) -> Iterator[Row]:
    texts = list(map(annotated_document, public_sets.documents(corpus, "scirex", "dev")))
    seeds = {str(one): read_names(corpus.path(f"labelled/usage-faerber/seed_{one}_names.txt")) for one in USAGE_KINDS}
    with tempfile.TemporaryDirectory() as scratch:
        papers = corpus.unlabelled_papers(share=_SHARE_OF_PAPERS * effort)
        crf = CrfNames(train_tse_ner(papers, seeds, (), _ROUNDS, embedder, effort, Path(scratch)))
        seeded = [[Span(one.start, one.end, Kind(one.entity_type)) for one in crf.spans(text.stream)] for text in texts]
    tagged = [tagger(text.stream) for text in texts]
    decoded = {partial: [tagged_spans(one, SCIREX_CHANNELS, partial) for one in tagged] for partial in (True, False)}
    for partial, kind in product(decoded, USAGE_KINDS):
        table = f"names, SciREX dev, {'partial' if partial else 'exact'}"
        published = _PUBLISHED_NAMES[kind] if partial else None
        yield _row(table, kind, "TSE-NER", _span_score(seeded, texts, kind, partial), published)
        yield _row(table, kind, "tagger model", _span_score(decoded[partial], texts, kind, partial))


def _span_score(found: Sequence[list[Span]], texts: Sequence[Annotated], kind: Kind, partial: bool) -> Score:
    return score([span_counts(spans, text, [kind], partial) for spans, text in zip(found, texts, strict=True)])


def usage_table(corpus: Corpus, model: RoleModel, embedder: Embedder, effort: float) -> Iterator[Row]:
    examples, transfer = usage_examples(corpus), []
    datasets = rows_of(examples, Kind.DATASET, AUTHORS_SPLIT, test=True)
    for split, kind in product(SPLITS, USAGE_KINDS):
        table = f"usage, {split}"
        training, test = (rows_of(examples, kind, split, test) for test in (False, True))
        for name, context in product(CLASSIFIERS, (False, True)):
            system = name + " with context" * context
            log.info("%s, %ss: %s", table, kind, system)
            classifier = fitted(name, training, context, embedder, effort)
            published = _PUBLISHED_USAGE[kind][name][context] if split == AUTHORS_SPLIT else None
            yield _row(table, kind, system, usage_score(test, classifier.used(texts_of(test, context))), published)
            if (split, kind) == (AUTHORS_SPLIT, Kind.METHOD):
                measured = usage_score(datasets, classifier.used(texts_of(datasets, context)))
                transfer.append(
                    _row(_TRANSFER, Kind.DATASET, system, measured, _PUBLISHED_USAGE[_TRANSFER][name][context])
                )
        yield _row(table, kind, "roles model", usage_score(test, called_used(test, model)))
        yield _row(table, kind, "always used", usage_score(test, [True] * len(test)))
    yield from transfer
    yield _row(
        _TRANSFER, Kind.DATASET, "roles model (saw both types)", usage_score(datasets, called_used(datasets, model))
    )
    yield _row(_TRANSFER, Kind.DATASET, "always used", usage_score(datasets, [True] * len(datasets)))
