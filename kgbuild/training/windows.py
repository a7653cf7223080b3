"""Short runs of word pieces, with tags where there are labels: what the taggers train on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgbuild.findings import Kind
from kgbuild.ner.occurrences import NameFinder
from kgbuild.ner.stream import Pieces, Stream
from kgbuild.paper import Form, Part, Passage
from kgbuild.training.corpus import EITHER, LabelledPaper
from kgbuild.training.public_sets import Sentence, Span

TAGS = 1 + 2 * len(Kind)  # outside, then begin and inside for each kind
IGNORED = -100
WINDOW = 96  # pieces


class Annotated(NamedTuple):
    stream: Stream
    spans: Sequence[Span] = ()
    ignored: Sequence[Span] = ()


@dataclass(frozen=True)
class Window:
    ids: NDArray[np.int64]
    shapes: NDArray[np.int64]
    tags: NDArray[np.int64]


def begin_tag(kind: Kind) -> int:
    return 1 + 2 * list(Kind).index(kind)


def windows_of(text: Annotated, tokenizer: Tokenizer) -> Iterator[Window]:
    """Cut at the last line end that fits, or in mid-line where that would waste half the window."""
    stream, spans, ignored = text
    pieces = Pieces.of(stream.text, tokenizer)
    tags = np.zeros(len(pieces.ids), dtype=np.int64)
    for span in ignored:
        tags[pieces.covering(span.start, span.end)] = IGNORED
    for span in spans:
        covered = tags[pieces.covering(span.start, span.end)]
        if span.kind and len(covered):
            covered[:] = begin_tag(span.kind) + 1
            covered[0] = begin_tag(span.kind)
    line_starts = pieces.starts.searchsorted(stream.lines)
    start = 0
    while start < len(tags):
        end = int(line_starts[line_starts.searchsorted(start + WINDOW, side="right") - 1])
        end = end if end > start + WINDOW // 2 else start + WINDOW
        yield Window(pieces.ids[start:end], pieces.shapes[start:end], tags[start:end])
        start = end


def annotated_document(sentences: Sequence[Sentence]) -> Annotated:
    stream = Stream.of([Passage(sentence.text, Form.SENTENCE, Part.APPROACH, "") for sentence in sentences])
    spans = [
        Span(line + span.start, line + span.end, span.kind)
        for line, sentence in zip(stream.lines, sentences, strict=True)
        for span in sentence.spans
    ]
    return Annotated(stream, spans)


def annotated_paper(labelled: LabelledPaper) -> Annotated:
    """Tag every occurrence of a paper's labelled names; borderline names count for nothing."""
    by_name = {name: label for label in labelled.labels for name in label.names}
    stream = Stream.of(labelled.paper.passages)
    certain = NameFinder(name for name, label in by_name.items() if label.role != EITHER)
    borderline = NameFinder(name for name, label in by_name.items() if label.role == EITHER)
    spans = [Span(start, end, by_name[name].kind) for start, end, name in certain.find(stream.text)]
    ignored = [Span(start, end, None) for start, end, _ in borderline.find(stream.text)]
    return Annotated(stream, spans, ignored)


def padded(arrays: Sequence[NDArray[np.generic]], filler: int = 0) -> torch.Tensor:
    tensors = [torch.from_numpy(np.ascontiguousarray(array)) for array in arrays]
    return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=filler)
