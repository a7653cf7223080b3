"""Train, export and score the tagger."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer

from kgbuild.findings import Kind
from kgbuild.inference.folder import TOKENIZER, ModelFolder
from kgbuild.ner.tagger import Tagger
from kgbuild.training import public_sets
from kgbuild.training.cards import Scores, describe
from kgbuild.training.corpus import Corpus
from kgbuild.training.export import export_network
from kgbuild.training.public_sets import Span
from kgbuild.training.scoring import f_score
from kgbuild.training.student import distil
from kgbuild.training.teacher import train_teacher
from kgbuild.training.windows import Annotated, annotated_document, annotated_paper


def train_tagger(
    corpus: Corpus, encoder: str, tokenizer: Tokenizer, effort: float, folder: Path, checkpoints: Path
) -> ModelFolder:
    teacher = train_teacher(corpus, encoder, tokenizer, effort, checkpoints / "teacher.pt")
    student = distil(corpus, teacher, tokenizer, effort, checkpoints)
    example = torch.zeros((1, 40), dtype=torch.int64)
    export_network(student, {"ids": example, "shapes": example.clone()}, folder / "tagger.onnx")
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    return describe(folder, "tagger", {})


def score_tagger(corpus: Corpus, tagger: Tagger) -> Scores:
    papers = [annotated_paper(paper) for paper in corpus.dev_papers()]
    scier = list(map(annotated_document, public_sets.documents(corpus, "scier", "dev")))
    scirex = list(map(annotated_document, public_sets.documents(corpus, "scirex", "dev")))
    return {
        "Methods, exact spans, dev papers": _span_score(tagger, papers, "method", Kind.METHOD),
        "Datasets, exact spans, dev papers": _span_score(tagger, papers, "dataset", Kind.DATASET),
        "Methods (loose channel), exact spans, SciER dev": _span_score(tagger, scier, "loose_method", Kind.METHOD),
        "Datasets (loose channel), exact spans, SciER dev": _span_score(tagger, scier, "loose_dataset", Kind.DATASET),
        "Tasks, exact spans, SciER dev": _span_score(tagger, scier, "task", Kind.TASK),
        "Metrics, exact spans, SciREX dev": _span_score(tagger, scirex, "metric", Kind.METRIC),
    }


def _span_score(tagger: Tagger, texts: Sequence[Annotated], channel: str, kind: Kind) -> dict[str, float]:
    found, wanted = set(), set()
    for number, (stream, spans, ignored) in enumerate(texts):
        right = {(number, span.start, span.end) for span in spans if span.kind is kind}
        for start, end in tagger(stream).spans([channel], 0.5):
            if (number, start, end) in right or not _overlaps(start, end, ignored):
                found.add((number, start, end))
        wanted |= right
    return f_score(found, wanted)


def _overlaps(start: int, end: int, spans: Iterable[Span]) -> bool:
    return any(span.start < end and start < span.end for span in spans)
