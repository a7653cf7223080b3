"""Features from the words around a candidate's mentions."""

import re
from collections import Counter
from functools import lru_cache

from kgbuild.ner.candidates import Candidate
from kgbuild.paper import Paper


def _cues(**patterns: str) -> dict[str, re.Pattern[str]]:
    """For text in lower case, which is searched twice as fast as when case is ignored."""
    return {name: re.compile(pattern) for name, pattern in patterns.items()}


_BEFORE = _cues(
    before_named=r"\b(call(ed)?( it| this \w+)?|named?|termed|dubbed|coined|(refer|denote)\w*( \w+){0,3} as)"
    r",? (the )?\W?$",
    before_proposed=r"\bwe( \w+)? (propose|introduce|present|develop|design)\b[^.;]{0,60}$",
    before_software=r"\b(implement\w*|code|written|built|experiments)\b[^.;,]{0,50}\b(in|with|using|on|upon)( the)? $",
    before_example=r"\b(such as|e\.g\.?,?|like|including)\W[^.;]{0,40}$",
)
_IN_LAST_FOUR_WORDS = _cues(
    before_our=r"\b(our|the proposed)( \w+)? $",
    before_applied=r"\b(use[ds]?|using|appl(y|ied)|adopt(ed)?|employ(ed)?|utilized?|with|via)( the| an?)? $",
    before_on=r"\bon( the)? $",
    before_contrast=r"\b(unlike|instead of|rather than|in contrast to|different from|replac\w+)( the)? $",
    before_article=r"\ban? $",
    before_joined=r"[-+/_]$|\+ $",
)
_AFTER = _cues(
    after_data_noun=r" (data ?sets?|corpus|benchmarks?|database|(test|training|validation|dev) set)",
    after_method_noun=r" (models?|methods?|networks?|algorithms?|architectures?|framework|approach|layers?|module)",
    after_software=r"( ?[(\[][^)\]]*[)\]])?( \w+){0,2} (library|toolbox|toolkit|package|platform|backend)",
    after_ours=r"[ *]*\(ours?\b",
    after_colon=r" ?:",
    after_joined=r"[-+/_]\w| \+",
)
_IN_PASSAGE = _cues(
    with_first_person=r"\b(we|our)\b",
    with_comparison=r"\b(outperform|compar|baseline|better than|surpass)",
    with_others=r"\b(they|their|et al)\b",
    with_software=r"\b(implement|library|toolbox|toolkit|gpu|code\b)",
    with_future=r"\b(future|could|might|would)\b",
)


def context_features(paper: Paper, candidate: Candidate) -> dict[str, float]:
    cues: list[str] = []
    opening = near_citation = 0
    for mention in candidate.mentions:
        passage = paper.passages[mention.passage]
        cues += _cues_of_passage(passage.text, passage.part, passage.form)
        cues += _cues_before(passage.text[max(0, mention.start - 80) : mention.start].lower())
        after = passage.text[mention.end :].lower()
        cues += [cue for cue, pattern in _AFTER.items() if pattern.match(after)]
        opening += mention.start == 0
        near_citation += bool(passage.citations)
    counts = {**Counter(cues), "opens_passage": opening, "near_citation": near_citation}
    return {
        **counts,
        **{f"share_{name}": count / len(candidate.mentions) for name, count in counts.items()},
        "first_place": candidate.mentions[0].passage / len(paper.passages),
        "last_place": candidate.mentions[-1].passage / len(paper.passages),
    }


@lru_cache(maxsize=2**11)
def _cues_of_passage(text: str, part: str, form: str) -> tuple[str, ...]:
    text = text.lower()
    return (f"in_{part}", f"as_{form}", *[cue for cue, pattern in _IN_PASSAGE.items() if pattern.search(text)])


@lru_cache(maxsize=2**11)
def _cues_before(before: str) -> tuple[str, ...]:
    last_words = " ".join(before.split(" ")[-5:])
    return (
        *[cue for cue, pattern in _BEFORE.items() if pattern.search(before)],
        *[cue for cue, pattern in _IN_LAST_FOUR_WORDS.items() if pattern.search(last_words)],
    )
