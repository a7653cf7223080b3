"""Train, export and score the tagger."""

from collections.abc import Callable
from pathlib import Path

import torch
from tokenizers import Tokenizer

from kgbuild.findings import Kind
from kgbuild.inference.folder import TOKENIZER, ModelFolder
from kgbuild.ner.stream import Stream
from kgbuild.ner.tagger import Tagged
from kgbuild.training import public_sets
from kgbuild.training.cards import Scores, describe
from kgbuild.training.corpus import Corpus
from kgbuild.training.export import export_network
from kgbuild.training.scoring import score
from kgbuild.training.span_scores import SCIER_CHANNELS, SCIREX_CHANNELS, span_counts, tagged_spans
from kgbuild.training.student import distil
from kgbuild.training.teacher import TAUGHT_CHANNELS, Teacher
from kgbuild.training.windows import annotated_document, annotated_paper


def train_tagger(
    corpus: Corpus, teacher: Teacher, tokenizer: Tokenizer, effort: float, checkpoints: Path
) -> ModelFolder:
    folder = checkpoints / "tagger"
    student = distil(corpus, teacher, tokenizer, effort, checkpoints)
    example = torch.zeros((1, 40), dtype=torch.int64)
    export_network(student, {"ids": example, "shapes": example.clone()}, folder / "tagger.onnx")
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    return describe(folder, "tagger", {"channels": TAUGHT_CHANNELS})


def score_tagger(corpus: Corpus, tag: Callable[[Stream], Tagged], model: str) -> Scores:
    scores = {}
    papers = [annotated_paper(paper) for paper in corpus.dev_papers()]
    scirex = list(map(annotated_document, public_sets.documents(corpus, "scirex", "dev")))
    for measure, texts, channels, partial in (
        ("exact spans, dev papers", papers, {"method": Kind.METHOD, "dataset": Kind.DATASET}, False),
        ("partial spans, SciREX dev", scirex, SCIREX_CHANNELS, True),
    ):
        found = [(tagged_spans(tag(text.stream), channels, partial), text) for text in texts]
        for kind in channels.values():
            scores[f"{model}: {kind}s, {measure}"] = score([span_counts(*one, [kind], partial) for one in found])
    for split in ("dev", "test"):
        texts = list(map(annotated_document, public_sets.documents(corpus, "scier", split)))
        found = [(tagged_spans(tag(text.stream), SCIER_CHANNELS), text) for text in texts]
        counts = [span_counts(*one, SCIER_CHANNELS.values()) for one in found]
        scores[f"{model}: all three types, exact spans, SciER {split}"] = score(counts)
    return scores
