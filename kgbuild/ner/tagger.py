"""The tagger: how likely each word piece is to begin or continue a name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kgbuild.inference.folder import ModelFolder
from kgbuild.ner.stream import Pieces, Stream

# The loose channels follow the public sets, which also tag phrases that nobody would look up.
CHANNELS = ("method", "dataset", "task", "metric", "loose_method", "loose_dataset")

_CHUNK = 2048  # pieces per call
_OVERLAP = 32  # more than the network sees to either side


@dataclass(frozen=True)
class Tagged:
    stream: Stream
    pieces: Pieces
    begin: NDArray[np.float32]  # by piece and channel
    within: NDArray[np.float32]  # begin or continue

    def spans(self, channels: Sequence[str], threshold: float) -> Iterator[tuple[int, int]]:
        """Spans of the stream that are a name in any of the channels, in whole words."""
        if not len(self.within):
            return
        columns = [CHANNELS.index(channel) for channel in channels]
        starts, ends, shapes = self.pieces.starts, self.pieces.ends, self.pieces.shapes
        is_word = shapes >= 2
        firsts = np.flatnonzero(~((shapes % 2 == 1) & is_word & np.roll(is_word, 1)))
        sizes = np.diff(firsts, append=len(shapes))
        within = np.add.reduceat(self.within[:, columns].sum(1), firsts) / sizes
        begins = self.begin[firsts][:, columns].sum(1) > 0.5 * within
        inside = within > threshold
        opens = inside & (begins | ~np.concatenate([[False], inside[:-1]]))
        closes = inside & np.concatenate([opens[1:] | ~inside[1:], [True]])
        for first, last in zip(np.flatnonzero(opens), np.flatnonzero(closes), strict=True):
            start = int(starts[firsts[first]])
            end = min(int(ends[firsts[last] + sizes[last] - 1]), self.stream.segment_at(start).end)
            if end > start:
                yield start, end


class Tagger:
    def __init__(self, folder: ModelFolder) -> None:
        self._session = folder.session("tagger")
        self._tokenizer = folder.tokenizer()

    def __call__(self, stream: Stream) -> Tagged:
        pieces = Pieces.of(stream.text, self._tokenizer)
        tags = np.zeros((len(pieces.ids), len(CHANNELS), 3), dtype=np.float32)  # outside, begin, continue
        for start in range(0, len(tags), _CHUNK):
            seen = slice(max(0, start - _OVERLAP), start + _CHUNK + _OVERLAP)
            (chunk,) = self._session.run(None, {"ids": pieces.ids[None, seen], "shapes": pieces.shapes[None, seen]})
            tags[start : start + _CHUNK] = chunk[0, start - seen.start :][:_CHUNK]
        return Tagged(stream, pieces, tags[..., 1], 1 - tags[..., 0])
