"""Short runs of word pieces, with tags where there are labels: what the taggers train on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from kgbuild.findings import ROLES, Kind
from kgbuild.ner.occurrences import NameFinder
from kgbuild.ner.stream import Pieces, Stream
from kgbuild.paper import Form, Part, Passage
from kgbuild.training.corpus import LabelledPaper
from kgbuild.training.label_files import EITHER
from kgbuild.training.public_sets import Sentence, Span

TAGGED_KINDS = (Kind.METHOD, Kind.DATASET, Kind.TASK, Kind.METRIC)
TAGS = 1 + 2 * len(TAGGED_KINDS)  # outside, then begin and inside for each kind
IGNORED = -100
WINDOW = 96  # pieces


class Annotated(NamedTuple):
    stream: Stream
    spans: Sequence[Span] = ()
    ignored: Sequence[Span] = ()


Layer = Callable[[Pieces], NDArray[np.int64]]  # gives each piece its tag


@dataclass(frozen=True)
class Window:
    ids: NDArray[np.int64]
    shapes: NDArray[np.int64]
    tags: Mapping[str, NDArray[np.int64]]  # by the teacher's head


def begin_tag(kind: Kind) -> int:
    return 1 + 2 * TAGGED_KINDS.index(kind)


def span_layer(text: Annotated) -> Layer:
    def tags_of(pieces: Pieces) -> NDArray[np.int64]:
        tags = np.zeros(len(pieces.ids), dtype=np.int64)
        for span in text.ignored:
            tags[pieces.covering(span.start, span.end)] = IGNORED
        for span in text.spans:
            covered = tags[pieces.covering(span.start, span.end)]
            if span.kind and len(covered):
                covered[:] = begin_tag(span.kind) + 1
                covered[0] = begin_tag(span.kind)
        return tags

    return tags_of


def windows_of(stream: Stream, pieces: Pieces, layers: Mapping[str, Layer]) -> Iterator[Window]:
    """Cut at the last line end that fits, or in mid-line where that would waste half the window."""
    tags = {head: layer(pieces) for head, layer in layers.items()}
    line_starts = pieces.starts.searchsorted(stream.lines)
    start = 0
    while start < len(pieces.ids):
        end = int(line_starts[line_starts.searchsorted(start + WINDOW, side="right") - 1])
        end = end if end > start + WINDOW // 2 else start + WINDOW
        yield Window(pieces.ids[start:end], pieces.shapes[start:end], {h: t[start:end] for h, t in tags.items()})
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


def paper_layers(labelled: LabelledPaper) -> dict[str, Layer]:
    """All that a paper's labels say of its text: names, borderline names, roles, and its own tasks and metrics."""
    stream, spans, ignored = text = annotated_paper(labelled)
    borderline = [span._replace(kind=Kind.METHOD) for span in ignored]
    roles = {name: ROLES.index(role) for name, role in labelled.roles.items()}

    def role_tags(pieces: Pieces) -> NDArray[np.int64]:
        tags = np.full(len(pieces.ids), IGNORED)
        for start, end, name in NameFinder(roles).find(stream.text):
            tags[pieces.covering(start, end)] = roles[name]
        return tags

    layers = {
        "papers": span_layer(text),
        "borderline": span_layer(Annotated(stream, borderline, spans)),
        "roles": role_tags,
    }
    if labelled.topics is not None:
        kinds = {name: label.kind for label in labelled.topics for name in label.names}
        topics = [Span(start, end, kinds[name]) for start, end, name in NameFinder(kinds).find(stream.text)]
        layers["topics"] = span_layer(Annotated(stream, topics))
    return layers


def padded(arrays: Sequence[NDArray[np.generic]], filler: int = 0) -> torch.Tensor:
    tensors = [torch.from_numpy(np.ascontiguousarray(array)) for array in arrays]
    return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=filler)
