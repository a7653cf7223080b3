"""The tagger: how likely each word piece is to begin or continue a name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbuild.inference.folder import ModelFolder
from kgbuild.ner.stream import Pieces, Stream

CHANNELS = (
    "method",  # a name that a researcher would look up
    "dataset",
    "borderline",  # software, ablation labels and generic techniques
    "task",
    "metric",
    "own_task",  # of the paper's own experiments
    "own_metric",
    "scier_method",  # the public sets also tag phrases that nobody would look up
    "scier_dataset",
    "scier_task",
    "scirex_method",
    "scirex_dataset",
)
ROLE_CHANNEL = "role"  # its three values are those of ROLES; the others' are outside, begin and continue

_CHUNK = 2048  # pieces per call
_OVERLAP = 32  # more than the network sees to either side


class Words(NamedTuple):
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    begin: NDArray[np.float32]
    within: NDArray[np.float64]


@dataclass(frozen=True)
class Tagged:
    stream: Stream
    pieces: Pieces
    begin: NDArray[np.float32]  # by piece and channel
    within: NDArray[np.float32]  # begin or continue
    roles: NDArray[np.float32]  # by piece: the role in the whole paper of a name that stands here

    @classmethod
    def of(cls, stream: Stream, pieces: Pieces, tags: NDArray[np.float32], channels: Sequence[str]) -> "Tagged":
        """A model lists its channels, so that a new channel never breaks an old model."""
        absent = np.broadcast_to(np.array([1, 0, 0], dtype=np.float32), (len(tags), 3))
        by_name = {channel: tags[:, column] for column, channel in enumerate(channels)}
        known = [by_name.get(channel, absent) for channel in CHANNELS]
        outside, begin = (np.stack([channel[:, tag] for channel in known], 1) for tag in (0, 1))
        return cls(stream, pieces, begin, 1 - outside, by_name.get(ROLE_CHANNEL, absent))

    def words(self, channels: Sequence[str]) -> Words:
        """Pieces joined into words, with the channels added up. The text must not be empty."""
        columns = [CHANNELS.index(channel) for channel in channels]
        shapes = self.pieces.shapes
        is_word = shapes >= 2
        firsts = np.flatnonzero(~((shapes % 2 == 1) & is_word & np.roll(is_word, 1)))
        sizes = np.diff(firsts, append=len(shapes))
        within = np.add.reduceat(self.within[:, columns].sum(1), firsts) / sizes
        ends = self.pieces.ends[firsts + sizes - 1]
        return Words(self.pieces.starts[firsts], ends, self.begin[:, columns].sum(1)[firsts], within)

    def spans(self, channels: Sequence[str], threshold: float) -> Iterator[tuple[int, int]]:
        """Spans of the stream that are a name in any of the channels, in whole words."""
        if not len(self.within):
            return
        starts, ends, begin, within = self.words(channels)
        begins = begin > 0.5 * within
        inside = within > threshold
        opens = inside & (begins | ~np.concatenate([[False], inside[:-1]]))
        closes = inside & np.concatenate([opens[1:] | ~inside[1:], [True]])
        for start, last_end in zip(starts[opens].tolist(), ends[closes].tolist(), strict=True):
            end = min(last_end, self.stream.segment_at(start).end)
            if end > start:
                yield start, end


class Tagger:
    def __init__(self, folder: ModelFolder) -> None:
        self._session = folder.session("tagger")
        self._tokenizer = folder.tokenizer()
        self._channels: list[str] = folder.setting("channels")

    def __call__(self, stream: Stream) -> Tagged:
        pieces = Pieces.of(stream.text, self._tokenizer)
        tags = np.zeros((len(pieces.ids), len(self._channels), 3), dtype=np.float32)
        for start in range(0, len(tags), _CHUNK):
            seen = slice(max(0, start - _OVERLAP), start + _CHUNK + _OVERLAP)
            (chunk,) = self._session.run(None, {"ids": pieces.ids[None, seen], "shapes": pieces.shapes[None, seen]})
            tags[start : start + _CHUNK] = chunk[0, start - seen.start :][:_CHUNK]
        return Tagged.of(stream, pieces, tags, self._channels)
