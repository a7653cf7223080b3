"""What the per-paper decisions know about a candidate name."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from kgbuild.findings import ROLES
from kgbuild.inference.trees import Features
from kgbuild.names import name_key, spelling_key
from kgbuild.ner.candidates import Candidate
from kgbuild.ner.grid import Grid, Place
from kgbuild.ner.memory import Memory, remembered
from kgbuild.ner.tagger import CHANNELS
from kgbuild.paper import Form, Paper, Part


def cue_patterns(**patterns: str) -> dict[str, re.Pattern[str]]:
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in patterns.items()}


_BEFORE = cue_patterns(
    our=r"\b(our|the proposed)( \w+)? $",
    named=r"\b(call(ed)?( it| this \w+)?|named?|termed|dubbed|coined|(refer|denote)\w*( \w+){0,3} as),? (the )?\W?$",
    proposed=r"\bwe( \w+)? (propose|introduce|present|develop|design)\b[^.;]{0,60}$",
    applied=r"\b(use[ds]?|using|appl(y|ied)|adopt(ed)?|employ(ed)?|utilized?|with|via)( the| an?)? $",
    software=r"\b(implement\w*|code|written|built|experiments)\b[^.;,]{0,50}\b(in|with|using|on|upon)( the)? $",
    on=r"\bon( the)? $",
    example=r"\b(such as|e\.g\.?,?|like|including)\W[^.;]{0,40}$",
    contrast=r"\b(unlike|instead of|rather than|in contrast to|different from|replac\w+)( the)? $",
    article=r"\ban? $",
    joined=r"[-+/_]$|\+ $",
)
_AFTER = cue_patterns(
    data_noun=r" (data ?sets?|corpus|benchmarks?|database|(test|training|validation|dev) set)",
    method_noun=r" (models?|methods?|networks?|algorithms?|architectures?|framework|approach|layers?|module)",
    software=r"( ?[(\[][^)\]]*[)\]])?( \w+){0,2} (library|toolbox|toolkit|package|platform|backend)",
    ours=r"[ *]*\(ours?\b",
    colon=r" ?:",
    joined=r"[-+/_]\w| \+",
)
_IN_PASSAGE = cue_patterns(
    first_person=r"\b(we|our)\b",
    comparison=r"\b(outperform|compar|baseline|better than|surpass)",
    others=r"\b(they|their|et al)\b",
    software=r"\b(implement|library|toolbox|toolkit|GPU|code\b)",
    future=r"\b(future|could|might|would)\b",
)
_IN_SPELLING = {
    "digit": r"\d",
    "inner_capital": r"\w[A-Z]",
    "all_capitals": r"^[^a-z]+$",
    "no_capitals": r"^[^A-Z]+$",
    "hyphen": r"-",
    "plus": r"\+ ?\w",
    "bracket": r"\(",
    "comma_or_slash": r"[,/]",
    "ends_in_number": r"\d$",
    "plural": r"[^s]s$",
    "ends_in_loss": r"(?i)loss$",
    "ends_in_network": r"(?i)net(work)?s?$",
    "ends_in_part": r"(?i)(module|block|layer|unit|branch|encoder|decoder|head|mechanism)s?$",
    "ends_in_field": r"(?i)(learning|training|model|method|approach|feature)s?$",
    "conjunction": r" (and|or|with|for) ",
}


def name_features(paper: Paper, candidates: Sequence[Candidate], memory: Memory) -> list[Features]:
    grid = Grid(paper)
    places = [[p for m in c.mentions if (p := grid.place(m.passage, m.start, m.end))] for c in candidates]
    rows = [
        _of_spelling(candidate)
        | _of_tags(candidate)
        | _of_context(paper, candidate)
        | role_features(paper, candidate, np.array([mention.roles for mention in candidate.mentions]))
        | remembered(memory, candidate.spellings)
        for candidate in candidates
    ]
    _add_tables(rows, candidates, places)
    _add_neighbours(rows, paper, candidates)
    _add_relatives(rows, candidates)
    _add_standing(rows, paper, candidates)
    return list(rows)


def _of_spelling(candidate: Candidate) -> dict[str, float]:
    name = candidate.short_form or candidate.spellings[0]
    return {f"spelling_{cue}": float(bool(re.search(pattern, name))) for cue, pattern in _IN_SPELLING.items()} | {
        "length": len(name),
        "words": len(name.split()),
        "capitals": sum(map(str.isupper, name)),
        "spellings": len(candidate.spellings),
        "defined": candidate.long_form is not None,
        "long_form_capitals": sum(map(str.isupper, candidate.long_form or "")),
        "share_lower_case": fmean(mention.text.islower() for mention in candidate.mentions),
    }


def _of_tags(candidate: Candidate) -> dict[str, float]:
    scores = np.array([mention.scores for mention in candidate.mentions])
    features = {f"mean_{channel}": score for channel, score in zip(CHANNELS, scores.mean(0).tolist(), strict=True)}
    features |= {f"max_{channel}": score for channel, score in zip(CHANNELS, scores.max(0).tolist(), strict=True)}
    return features | {
        "mean_name": features["mean_method"] + features["mean_dataset"],
        "method_over_dataset": features["mean_method"] - features["mean_dataset"],
        "max_name": float(scores[:, :2].sum(1).max()),
        "min_name": float(scores[:, :2].sum(1).min()),
        "sum_name": float(scores[:, :2].sum()),
        "mentions": len(scores),
        "tagged": sum(mention.tagged for mention in candidate.mentions),
        "share_tagged": fmean(mention.tagged for mention in candidate.mentions),
        "share_nested": fmean(mention.nested for mention in candidate.mentions),
        "cited": sum(mention.cited for mention in candidate.mentions),
        "share_cited": fmean(mention.cited for mention in candidate.mentions),
    }


def _of_context(paper: Paper, candidate: Candidate) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for mention in candidate.mentions:
        passage = paper.passages[mention.passage]
        before = passage.text[max(0, mention.start - 80) : mention.start]
        counts.update([f"in_{passage.part}", f"as_{passage.form}"])
        counts.update(f"before_{cue}" for cue, pattern in _BEFORE.items() if pattern.search(before))
        counts.update(f"after_{cue}" for cue, pattern in _AFTER.items() if pattern.match(passage.text, mention.end))
        counts.update(f"with_{cue}" for cue, pattern in _IN_PASSAGE.items() if pattern.search(passage.text))
        counts["opens_passage"] += mention.start == 0
        counts["near_citation"] += bool(passage.citations)
    return {
        **counts,
        **{f"share_{name}": count / len(candidate.mentions) for name, count in counts.items()},
        "first_place": candidate.mentions[0].passage / len(paper.passages),
        "last_place": candidate.mentions[-1].passage / len(paper.passages),
    }


def role_features(paper: Paper, candidate: Candidate, roles: NDArray[np.float32]) -> dict[str, float]:
    """`roles` holds a row of probabilities for each mention."""
    in_prose = roles[[paper.passages[mention.passage].form is not Form.ROW for mention in candidate.mentions]]
    features = {}
    for column, role in enumerate(ROLES):
        features[f"mean_{role}"] = float(roles[:, column].mean())
        features[f"max_{role}"] = float(roles[:, column].max())
        features[f"sum_{role}"] = float(roles[:, column].sum())
        features[f"prose_{role}"] = float(in_prose[:, column].max(initial=-1))
    return features


def _add_tables(rows: list[dict[str, float]], candidates: Sequence[Candidate], places: list[list[Place]]) -> None:
    """A cell is likely what the other cells of its column are."""
    columns: dict[tuple[int, int], list[tuple[int, bool]]] = defaultdict(list)
    for index, candidate in enumerate(candidates):
        cited = {mention.passage for mention in candidate.mentions if mention.cited}
        for place in places[index]:
            if place.leads and place.scored:
                columns[place.table, place.column].append((index, place.passage in cited))
    for index, (row, own) in enumerate(zip(rows, places, strict=True)):
        row["tables"] = len({place.table for place in own})
        row["scored_cells"] = sum(place.scored for place in own)
        row["header_cells"] = sum(not place.scored for place in own)
        row["leading_cells"] = sum(place.leads and place.first_label and place.scored for place in own)
        row["cell_share"] = max((place.share for place in own), default=-1)
        own_columns = sorted({(place.table, place.column) for place in own if place.scored})
        others = [(other, cited) for column in own_columns for other, cited in columns[column] if other != index]
        row["column_cited"] = fmean(cited for _, cited in others) if others else -1
        for feature in ("mean_method", "mean_dataset", "mean_borderline", "mean_introduced", "mean_metric"):
            row[f"column_{feature}"] = fmean(rows[other][feature] for other, _ in others) if others else -1


def _add_neighbours(rows: list[dict[str, float]], paper: Paper, candidates: Sequence[Candidate]) -> None:
    """Names that share a sentence tend to share a kind and a role."""
    by_passage = defaultdict(list)
    for index, candidate in enumerate(candidates):
        for passage in {mention.passage for mention in candidate.mentions if mention.tagged}:
            by_passage[passage].append(index)
    for index, (row, candidate) in enumerate(zip(rows, candidates, strict=True)):
        prose = [m.passage for m in candidate.mentions if paper.passages[m.passage].form is not Form.ROW]
        others = [other for passage in prose for other in by_passage[passage] if other != index]
        for feature in ("max_used", "method_over_dataset"):
            row[f"neighbour_{feature}"] = fmean(rows[other][feature] for other in others) if others else -2


def _add_relatives(rows: list[dict[str, float]], candidates: Sequence[Candidate]) -> None:
    """Ablation labels extend a commoner name; fragments are part of one."""
    keys = [name_key(candidate.short_form or candidate.spellings[0]) for candidate in candidates]
    likely = [index for index, row in enumerate(rows) if row["mean_name"] > 0.4 and len(keys[index]) > 2]
    for row, key in zip(rows, keys, strict=True):
        bases = [rows[other] for other in likely if keys[other] in key and keys[other] != key]
        longer = [rows[other] for other in likely if key in keys[other] and keys[other] != key]
        row["bases"], row["longer_names"] = len(bases), len(longer)
        for feature in ("mentions", "max_introduced", "max_used"):
            row[f"base_{feature}"] = max((base[feature] for base in bases), default=0)
            row[f"longer_{feature}"] = max((name[feature] for name in longer), default=0)
        row["base_is_name"] = max((base["mean_name"] for base in bases), default=0)
        row["base_remembered"] = max((base["remembered"] for base in bases), default=0)


def _add_standing(rows: list[dict[str, float]], paper: Paper, candidates: Sequence[Candidate]) -> None:
    """The name against the paper's other names and its references."""
    titles = " ".join(spelling_key(reference.title) for reference in paper.references)
    likely = [row for row in rows if row["mean_name"] > 0.4]
    citations = sum(len(passage.citations) for passage in paper.passages)
    table_rows = sum(passage.part is Part.TABLE for passage in paper.passages)
    for row, candidate in zip(rows, candidates, strict=True):
        longest = max(map(name_key, candidate.spellings), key=len)
        row["in_reference_titles"] = titles.count(longest) if len(longest) > 4 else -1
        row["paper_table_rows"] = table_rows
        row["paper_names"] = len(likely)
        row["paper_citations"] = citations
        for feature in ("mentions", "sum_introduced"):
            row[f"rank_{feature}"] = min(30, sum(other[feature] > row[feature] for other in likely))
