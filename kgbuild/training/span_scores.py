"""Score tagged spans against labelled ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np

from kgbuild.findings import Kind
from kgbuild.ner.tagger import Tagged
from kgbuild.training.public_sets import Span
from kgbuild.training.scoring import Counts
from kgbuild.training.windows import Annotated

SCIER_CHANNELS = {"scier_method": Kind.METHOD, "scier_dataset": Kind.DATASET, "scier_task": Kind.TASK}
SCIREX_CHANNELS = {"scirex_method": Kind.METHOD, "scirex_dataset": Kind.DATASET}
_LONGEST = 14  # words
_LIKELY = 0.4  # chosen on SciER dev


def tagged_spans(tagged: Tagged, channels: Mapping[str, Kind], partial: bool = False) -> list[Span]:
    """For partial matches, the runs of likely words. For exact ones, the likeliest spans that do not overlap."""
    if partial:
        return [Span(start, end, kind) for name, kind in channels.items() for start, end in tagged.spans([name], 0.5)]
    text = tagged.stream.text
    options = {span: chance for name, kind in channels.items() for span, chance in _options(tagged, name, kind)}
    # A document labels one phrase alike throughout.
    by_phrase = defaultdict(list)
    for span, chance in options.items():
        by_phrase[text[span.start : span.end].lower(), span.kind].append(chance)
    usual = {phrase: fmean(chances) for phrase, chances in by_phrase.items()}
    options = {
        one: (chance + usual[text[one.start : one.end].lower(), one.kind]) / 2 for one, chance in options.items()
    }
    taken, chosen = np.zeros(len(text), dtype=bool), []
    for span in sorted(options, key=lambda span: -options[span]):
        if options[span] > _LIKELY and not taken[span.start : span.end].any():
            taken[span.start : span.end] = True
            chosen.append(span)
    return chosen


def _options(tagged: Tagged, channel: str, kind: Kind) -> Iterator[tuple[Span, float]]:
    """A span is as likely as its weakest word, and as its end."""
    starts, ends, begin, within = tagged.words([channel])
    goes_on = (within - begin).clip(0)
    for first in np.flatnonzero(within > 0.05).tolist():
        weakest = begin[first] + goes_on[first] * (1 - within[first - 1])
        for last in range(first, min(len(starts) - 1, first + _LONGEST)):
            weakest = min(weakest, goes_on[last]) if last > first else weakest
            if weakest < 0.02:
                break
            phrase = tagged.stream.text[starts[first] : ends[last]]
            if phrase[0] not in "-/," and phrase[-1] not in "-/," and phrase.count("(") == phrase.count(")"):
                yield Span(int(starts[first]), int(ends[last]), kind), float(weakest * (1 - goes_on[last + 1]))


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
