"""Whether a text that nobody called a paper is one, or a README, a licence or somebody's notes."""

import re

from kgbuild.paper import Form, Paper, Part

_ENOUGH = 3
_RESEARCH_HEADINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"introduction",
        r"(?:related|previous|prior) work|background",
        r"\bmethods?$|methodology|approach$",
        r"experiment|evaluation$|results$",
        r"conclu|discussion$",
    )
]
_SOFTWARE_HEADING = re.compile(
    r"install(?:ation|ing)?\b|(?:basic |example )?usage$|licen[sc]e$|getting started|quick ?start|requirements$"
    r"|dependencies$|prerequisites$|contributing|citation$|citing\b|bibtex|change ?log|how to (?:run|use|cite)|to ?do$",
    re.IGNORECASE,
)
_RESEARCH_VOICE = re.compile(
    r"\b[Ww]e (?:propose|present|introduce|show|evaluate|train|compare|report|stud(?:y|ie)|investigate|demonstrate)"
    r"|\b[Tt]his (?:paper|study|article)\b"
)


def resembles_a_paper(paper: Paper) -> bool:
    """No single sign is enough: a README may quote an abstract, and notes may cite."""
    headings = {passage.text for passage in paper.passages if passage.form is Form.HEADING}
    sentences = [passage for passage in paper.passages if passage.form is Form.SENTENCE]
    kinds = sum(any(map(pattern.search, headings)) for pattern in _RESEARCH_HEADINGS)
    voiced = sum(bool(_RESEARCH_VOICE.search(sentence.text)) for sentence in sentences)
    citing = sum(bool(sentence.citations) for sentence in sentences)
    signs = (
        2 * any(sentence.part is Part.ABSTRACT for sentence in sentences)
        + (kinds >= 2)
        + (kinds >= 4)
        + (voiced >= 1)
        + (voiced >= 5)
        + (citing >= 3)
        + any(work.year for work in paper.references)
    )
    return signs - 2 * sum(bool(_SOFTWARE_HEADING.match(heading)) for heading in headings) >= _ENOUGH
