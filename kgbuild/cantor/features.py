"""What the decision on a pair knows: its tables, its sentences and its two names."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from kgbuild.cantor.model import Verdict
from kgbuild.cantor.pairs import Pair, TableMeeting
from kgbuild.cantor.spots import Entry, Methods
from kgbuild.inference.trees import Features
from kgbuild.names import name_key
from kgbuild.ner.grid import Grid
from kgbuild.paper import Paper, Part
from kgbuild.usage.decided import Decided

_OF_EACH_NAME = (
    "is_name",
    "is_used",
    "is_introduced",
    "is_mentioned",
    "borderline",
    "mentions",
    "cited",
    "leading_cells",
    "cell_share",
    "base_max_introduced",
    "share_lower_case",
    "share_before_joined",
    "share_before_applied",
    "share_with_comparison",
)
_CAPTION_CUES = {
    "comparison": re.compile(r"compar|state.of.the.art|baseline", re.IGNORECASE),
    "ablation": re.compile(r"ablat|variant|component|effect of", re.IGNORECASE),
}


def pair_features(
    methods: Methods,
    pairs: Sequence[Pair],
    sentence_scores: Sequence[NDArray[np.float32]],
    verdicts: Mapping[tuple[int, int], Verdict],
) -> list[Features]:
    """`sentence_scores` holds the sentence model's two probabilities for each sentence of each pair."""
    paper, names, grid, entries, own = methods.paper, methods.names, methods.grid, methods.by_table, methods.own
    by_name = defaultdict(list)
    for ends, verdict in verdicts.items():
        for end in ends:
            by_name[end].append(verdict.probability)
    rows: list[Features] = []
    for pair, scores in zip(pairs, sentence_scores, strict=True):
        row = _of_names(names[pair.first], names[pair.second]) | _of_sentences(paper, pair, scores)
        row |= {"has_own": own in (pair.first, pair.second), "share_a_cell": pair.share_a_cell}
        row["cantor"] = verdicts[pair.key].probability if pair.key in verdicts else -1
        row |= _both("best_cantor", *(max(by_name[end], default=-1) for end in pair.key))
        if pair.tables:
            clearest = max(pair.tables, key=lambda meeting: meeting.clarity)
            row |= _of_table(clearest, entries[clearest.first.place.table], grid)
            row |= {"tables": len(pair.tables), "tables_side_by_side": sum(m.clarity[0] for m in pair.tables)}
        rows.append(row)
    return rows


def _both(name: str, first: float, second: float) -> dict[str, float]:
    """A comparison has no direction, so neither may its features."""
    return {f"lower_{name}": min(first, second), f"higher_{name}": max(first, second)}


def _of_names(first: Decided, second: Decided) -> dict[str, float]:
    features: dict[str, float] = {}
    for name in _OF_EACH_NAME:
        features |= _both(name, first.features.get(name, 0), second.features.get(name, 0))
    a, b = (name_key(one.name.short_form or one.name.spellings[0]) for one in (first, second))
    common_prefix = sum(a[:length] == b[:length] for length in range(1, min(len(a), len(b)) + 1))
    return features | {"one_within_other": a in b or b in a, "common_prefix": common_prefix}


def _of_sentences(paper: Paper, pair: Pair, scores: NDArray[np.float32]) -> dict[str, float]:
    parts = Counter(paper.passages[meeting.passage].part for meeting in pair.sentences)
    return {
        "sentences": len(pair.sentences),
        "sentences_on_results": parts[Part.EXPERIMENTS] + parts[Part.TABLE] + parts[Part.FIGURE],
        "sentences_on_others": parts[Part.INTRODUCTION] + parts[Part.RELATED_WORK],
        "sentences_by_stand_in": sum(meeting.stand_in for meeting in pair.sentences),
        "smallest_gap": min((meeting.gap for meeting in pair.sentences), default=-1),
        "max_stated": float(scores[:, 0].max(initial=-1)),
        "sum_stated": float(scores[:, 0].sum()),
        "max_rivals": float(scores[:, 1].max(initial=-1)),
        "sum_rivals": float(scores[:, 1].sum()),
    }


def _of_table(meeting: TableMeeting, entries: list[Entry], grid: Grid) -> dict[str, float]:
    first, second = meeting
    table = first.place.table
    features = {
        "in_one_column": meeting.in_one_column,
        "in_one_row": meeting.in_one_row,
        "rows_apart": abs(first.place.row - second.place.row),
        "table_rows": len(grid.tables[table].rows),
        "table_methods": len({entry.spot.method for entry in entries}),
        "table_share_cited": sum(entry.spot.cited for entry in entries) / len(entries),
        "by_stand_in": first.spot.stand_in or second.spot.stand_in,
        **{f"caption_{cue}": bool(pattern.search(grid.caption(table))) for cue, pattern in _CAPTION_CUES.items()},
    }
    first_features, second_features = _of_entry(first, entries), _of_entry(second, entries)
    for name, value in first_features.items():
        features |= _both(name, value, second_features[name])
    return features


def _of_entry(entry: Entry, entries: list[Entry]) -> dict[str, float]:
    """A backbone repeats down its column and has a method to its left."""
    place = entry.place
    column = [other.spot.method for other in entries if other.place.column == place.column]
    row = [other for other in entries if other.place.row == place.row]
    return {
        "entry_share": place.share,
        "entry_leads": place.leads,
        "entry_scored": place.scored,
        "entry_first_label": place.first_label,
        "entry_cited": entry.spot.cited,
        "entry_column": place.column,
        "entry_repeats": column.count(entry.spot.method),
        "column_variety": len(set(column)) / len(column),
        "methods_to_the_left": sum(other.spot.start < entry.spot.start for other in row),
    }
