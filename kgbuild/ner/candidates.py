"""Everything in a paper that may be a name, with all its mentions. Later stages throw most of it out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kgbuild.names import name_key, without_generic_noun
from kgbuild.ner.abbreviations import definitions
from kgbuild.ner.occurrences import NameFinder
from kgbuild.ner.tagger import Tagged
from kgbuild.paper import Citation, Form, Paper, Passage

_EDGE = " .,;:|¶'\"“”‘’-–_/†‡§=&"
_CITATION_OR_ASIDE = re.compile(r" ?\[.*| \(.*|\([^)]*$")
_NO_NAME = re.compile(r"\bet\.? ?al\b|\bw/|[=|¶<>{}\\]|://|^ours?\b|\bours\b|^(table|fig(ure)?|eq)\b", re.IGNORECASE)
_LEADING_WORDS = re.compile(r"^(?:(?i:our|the|proposed) +|(?:in|on|of|and|with|a|an) +)+")
_CITED_NEXT = re.compile(
    r"[ *†‡)\"”]*(?:\([^()]{2,40}\) ?)?(?:(?:data ?set|model|corpus|network|optimizer|algorithm)s? ?)?"
)


@dataclass(frozen=True)
class Mention:
    passage: int
    start: int
    end: int
    text: str
    scores: NDArray[np.float32]  # the tagger's, by channel
    roles: NDArray[np.float32]  # the tagger's guess, in the order of ROLES
    tagged: bool  # the tagger chose just this span
    nested: bool  # it overlaps a span that the tagger chose for another name
    citation: Citation | None  # the mark right after it

    @property
    def cited(self) -> bool:
        return self.citation is not None


@dataclass(frozen=True)
class Candidate:
    spellings: tuple[str, ...]  # the commonest first
    short_form: str | None
    long_form: str | None
    mentions: tuple[Mention, ...]


def name_candidates(paper: Paper, tagged: Tagged) -> list[Candidate]:
    """Possible methods and datasets. Guesses are searched apart, so that they cannot swallow a likely name."""
    likely = list(tagged.spans(["method", "dataset"], 0.3))
    defined = _defined(paper.passages)
    guesses = [
        *(tagged.stream.text[start:end] for start, end in tagged.spans(["method", "dataset"], 0.08)),
        *(tagged.stream.text[start:end] for start, end in tagged.spans(["scier_method", "scier_dataset"], 0.5)),
        *(form for pair in defined for form in pair),
        *_row_labels(paper),
    ]
    return _candidates(paper, tagged, likely, guesses, defined)


def topic_candidates(paper: Paper, tagged: Tagged) -> list[Candidate]:
    """Possible tasks and metrics."""
    likely = [*tagged.spans(["task"], 0.5), *tagged.spans(["metric"], 0.5)]
    guesses = [tagged.stream.text[start:end] for start, end in tagged.spans(["own_task", "own_metric"], 0.15)]
    keys = {name_key(text) for text in (*guesses, *(tagged.stream.text[start:end] for start, end in likely))}
    defined = [pair for pair in _defined(paper.passages) if name_key(pair[1]) in keys]
    return _candidates(paper, tagged, likely, guesses + [short for short, _ in defined], defined)


def candidates_at(paper: Paper, tagged: Tagged, spans: list[tuple[int, int]]) -> list[Candidate]:
    """The names that stand at these spans of the stream, with their short and long forms."""
    keys = {name_key(tagged.stream.text[start:end]) for start, end in spans}
    defined = [pair for pair in _defined(paper.passages) if keys & set(map(name_key, pair))]
    return _candidates(paper, tagged, spans, [form for pair in defined for form in pair], defined)


@lru_cache(maxsize=1)  # names and topics both ask
def _defined(passages: tuple[Passage, ...]) -> tuple[tuple[str, str], ...]:
    return tuple(pair for passage in passages for pair in definitions(passage))


def _row_labels(paper: Paper) -> Iterator[str]:
    for row in paper.passages:
        for cell in row.cells:
            cited = [citation.start for citation in row.citations if cell.start <= citation.start < cell.end]
            if cited or (cell.column == 0 and len(row.cells) > 1):
                label = row.text[cell.start : min(cited, default=cell.end)]
                if label.count(" ") <= 4 and not label.startswith(("+", "-")):
                    yield label


@lru_cache(maxsize=2**14)
def _cleaned(text: str) -> str:
    """Empty where the text can be no name."""
    name = _LEADING_WORDS.sub("", _CITATION_OR_ASIDE.sub("", text.lstrip("([+* ")).strip(_EDGE))
    name = name if "(" in name else name.partition(")")[0]
    name = re.sub(r" \+$|(?<=..)[ *]*\*$", "", name.partition("]")[0]).strip(_EDGE)
    if not (bare := without_generic_noun(name)).islower():
        name = bare
    plausible = 2 <= len(name) <= 70 and name.count(" ") < 8 and re.search(r"[^\W\d_]", name)
    if plausible and name.count("(") == name.count(")") and not _NO_NAME.search(name) and name_key(name):
        return name
    return ""


def _candidates(
    paper: Paper, tagged: Tagged, likely: list[tuple[int, int]], guesses: list[str], defined: Sequence[tuple[str, str]]
) -> list[Candidate]:
    text = tagged.stream.text
    names = {_cleaned(text[start:end]) for start, end in likely} - {""}
    keys = set(map(name_key, names))
    guessed = {name for name in map(_cleaned, guesses) if name and name_key(name) not in keys}
    chosen_ends = dict(likely)
    chosen = np.zeros(len(text), dtype=bool)
    for start, end in likely:
        chosen[start:end] = True
    by_key: dict[str, list[Mention]] = defaultdict(list)
    for start, end, name in (*NameFinder(names).find(text), *NameFinder(guessed).find(text)):
        segment = tagged.stream.segment_at(start)
        pieces = tagged.pieces.covering(start, end)
        if end > segment.end or text.startswith((" et al", " et. al"), end) or pieces.start >= pieces.stop:
            continue
        exact = start in chosen_ends and _cleaned(text[start : chosen_ends[start]]) == text[start:end]
        nested = not exact and bool(chosen[start:end].any())
        low, high = start - segment.start + segment.offset, end - segment.start + segment.offset
        citation = _citation_after(paper.passages[segment.passage], high)
        scores, roles = _mean(tagged.within[pieces]), _mean(tagged.roles[pieces])
        mention = Mention(segment.passage, low, high, text[start:end], scores, roles, exact, nested, citation)
        by_key[name_key(name)].append(mention)
    return _with_abbreviations_joined(paper, by_key, defined)


def _mean(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Several times quicker than numpy's own on so few rows."""
    mean: NDArray[np.float32] = rows[0].copy() if len(rows) == 1 else np.add.reduce(rows) / len(rows)
    return mean


def _citation_after(passage: Passage, end: int) -> Citation | None:
    for citation in passage.citations:
        if citation.start >= end and _CITED_NEXT.fullmatch(passage.text[end : citation.start].rstrip("([")):
            return citation
    return None


def _with_abbreviations_joined(
    paper: Paper, by_key: dict[str, list[Mention]], defined: Sequence[tuple[str, str]]
) -> list[Candidate]:
    """A short form takes the long form that the paper gives it most often."""
    candidates = []
    for (short, long), _ in Counter(defined).most_common():
        short_key, long_key = name_key(short), name_key(long)
        if short_key in by_key and short_key != long_key:
            mentions = by_key.pop(short_key) + by_key.pop(long_key, [])
            candidates.append(_candidate(paper, mentions, short, long))
    candidates += [_candidate(paper, mentions, None, None) for mentions in by_key.values()]
    return sorted(candidates, key=lambda candidate: candidate.spellings)


def _candidate(paper: Paper, mentions: list[Mention], short: str | None, long: str | None) -> Candidate:
    # Titles and headings have their own letter case, which says nothing about the name.
    in_text = [m for m in mentions if paper.passages[m.passage].form not in (Form.TITLE, Form.HEADING)]
    counts = Counter(mention.text for mention in in_text or mentions)
    spellings = dict.fromkeys([*(text for text, _ in counts.most_common()), *filter(None, (short, long))])
    return Candidate(tuple(spellings), short, long, tuple(sorted(mentions, key=lambda m: (m.passage, m.start))))
