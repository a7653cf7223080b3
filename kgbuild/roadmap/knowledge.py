"""The corpus pass: all papers' findings to everything that the graph will say."""

from collections.abc import Sequence
from dataclasses import dataclass

from kgbuild.linking.claims import Claim, Rivalry, claims, rivalries
from kgbuild.linking.entities import Entity, link
from kgbuild.linking.papers import PaperNode, Reading, paper_nodes
from kgbuild.roadmap.arrows import Arrow, arrows


@dataclass(frozen=True)
class Knowledge:
    papers: list[PaperNode]
    entities: list[Entity]
    claims: list[Claim]
    rivalries: list[Rivalry]
    arrows: list[Arrow]

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> "Knowledge":
        """`readings` are of different papers."""
        papers = paper_nodes(readings)
        entities = link(papers)
        compared = rivalries(papers, entities)
        by_paper = sorted(claims(entities), key=lambda claim: claim.paper)
        return cls(papers, entities, by_paper, compared, arrows(compared))
