"""The job of each section, told from its heading, its number and its place."""

import re
from collections.abc import Sequence

from kgbuild.paper import Part

_BY_HEADING = [
    (part, re.compile(pattern, re.IGNORECASE))
    for part, pattern in (
        (Part.RELATED_WORK, r"related|(previous|prior|earlier|existing) (work|research|art)|background|literature"),
        (Part.INTRODUCTION, r"introduction"),
        (Part.CONCLUSION, r"conclu|future (work|direction)|outlook"),
        (Part.APPENDIX, r"appendix|supplement"),
        (
            Part.EXPERIMENTS,
            r"experiment|evaluation|results?\b|ablation|comparison|baselines?\b|set-?up|empirical|benchmark"
            r"|implementation details|training details|data ?sets?\b|hyper-?param",
        ),
        (
            Part.APPROACH,
            r"method|approach|proposed|\bour\b|framework|architecture|\bmodels?\b|formulation|overview|problem|preliminar",
        ),
    )
]
_EARLY = (Part.INTRODUCTION, Part.RELATED_WORK)
_TOP_NUMBER = re.compile(r"(\d+|[IVX]+)\.?$")
_ROMAN_PREFIX = re.compile(r"[IVX]+\. ")


def section_parts(headings: Sequence[tuple[str, str]]) -> list[Part]:
    """One part per (number, heading). Subsections follow their section."""
    parts: list[Part] = []
    current = Part.INTRODUCTION
    for number, heading in headings:
        named = next((part for part, pattern in _BY_HEADING if pattern.search(heading)), None)
        if current in (Part.CONCLUSION, Part.APPENDIX) and named not in (Part.CONCLUSION, Part.RELATED_WORK):
            current = Part.APPENDIX if heading and not number[:1].isdigit() else named or current
        elif _TOP_NUMBER.match(number) or _ROMAN_PREFIX.match(heading):
            current = named or (Part.EXPERIMENTS if current is Part.EXPERIMENTS else Part.APPROACH)
        elif named is Part.APPROACH:
            # "Models" under Experiments or "Graph methods" under Related Work open no new part.
            if not number and (current is Part.INTRODUCTION or heading.count(" ") < 2) and current in _EARLY:
                current = named
        elif named and not (number and current is Part.RELATED_WORK):
            current = named
        parts.append(current)
    return parts
