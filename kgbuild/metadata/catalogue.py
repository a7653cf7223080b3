"""The first step of the corpus pass: the user's metadata, then duplicates, then OpenAlex."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kgbuild.linking.papers import Reading, united, winners
from kgbuild.metadata.entries import Entry
from kgbuild.metadata.matching import with_metadata


class Catalogue(NamedTuple):
    readings: list[Reading]  # in the order given; a winner holds all that is known of its paper
    winners: list[int]
    warnings: list[str]


def catalogue(readings: Sequence[Reading], entries: Sequence[Entry] = (), enrich_in: Path | None = None) -> Catalogue:
    """With `enrich_in`, OpenAlex is asked, and its answers are kept in that folder."""
    described, warnings = with_metadata(readings, entries)
    chosen = winners(described)
    losers: dict[int, list[Reading]] = defaultdict(list)
    for index, winner in enumerate(chosen):
        losers[winner] += [described[index]] if index != winner else []
    papers = [united(described[winner], others) for winner, others in losers.items()]
    if enrich_in:
        from kgbuild.metadata.enrichment import enriched

        papers, problems = enriched(papers, enrich_in)
        warnings = problems + warnings
    for winner, paper in zip(losers, papers, strict=True):
        described[winner] = paper
    return Catalogue(described, chosen, warnings)
