"""Score tagged spans against labelled ones."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from kgbuild.findings import Kind
from kgbuild.ner.tagger import Tagged
from kgbuild.training.public_sets import Span
from kgbuild.training.scoring import Counts
from kgbuild.training.windows import Annotated

SCIER_CHANNELS = {"scier_method": Kind.METHOD, "scier_dataset": Kind.DATASET, "scier_task": Kind.TASK}
SCIREX_CHANNELS = {"scirex_method": Kind.METHOD, "scirex_dataset": Kind.DATASET}


def tagged_spans(tagged: Tagged, channels: Mapping[str, Kind]) -> list[Span]:
    return [Span(start, end, kind) for name, kind in channels.items() for start, end in tagged.spans([name], 0.5)]


def span_counts(found: Sequence[Span], text: Annotated, kinds: Iterable[Kind], partial: bool = False) -> Counts:
    """With `partial`, any overlap with a span of the same kind is a match."""
    totals = np.zeros(4, dtype=int)
    for kind in kinds:
        wanted = {span for span in text.spans if span.kind is kind}
        own = {span for span in found if span.kind is kind}
        own -= _overlapping(own, text.ignored, text) - wanted
        if partial:
            totals += len(_overlapping(own, wanted, text)), len(own), len(_overlapping(wanted, own, text)), len(wanted)
        else:
            totals += Counts.of(own, wanted)
    return Counts(*totals.tolist())


def _overlapping(spans: Iterable[Span], others: Iterable[Span], text: Annotated) -> set[Span]:
    covered = np.zeros(len(text.stream.text), dtype=bool)
    for other in others:
        covered[other.start : other.end] = True
    return {span for span in spans if covered[span.start : span.end].any()}
