"""The corpus pass: all papers' findings to everything that the graph will say."""

from collections.abc import Sequence
from dataclasses import dataclass

from kgbuild.corrections.editor import Editor
from kgbuild.corrections.lines import Correction
from kgbuild.linking.claims import Claim, Rivalry, claims, rivalries
from kgbuild.linking.entities import Entity, link
from kgbuild.linking.families import with_families
from kgbuild.linking.papers import PaperNode, Reading, paper_nodes
from kgbuild.roadmap.arrows import Arrow, arrows


@dataclass(frozen=True)
class Knowledge:
    papers: list[PaperNode]
    entities: list[Entity]
    claims: list[Claim]
    rivalries: list[Rivalry]
    arrows: list[Arrow]
    families: dict[Entity, Entity]  # of size variants
    warnings: list[str]  # on corrections that had no effect

    @classmethod
    def of(cls, readings: Sequence[Reading], corrections: Sequence[Correction] = ()) -> "Knowledge":
        """`readings` are of different papers."""
        papers = paper_nodes(readings)
        editor = Editor(papers, link(papers))
        editor.apply(corrections)
        entities, families = with_families(editor.entities)
        uncompared = editor.uncompared
        compared = [one for one in rivalries(papers, entities) if {one.first, one.second} not in uncompared]
        by_paper = sorted(claims(entities), key=lambda claim: claim.paper)
        return cls(papers, entities, by_paper, compared, arrows(compared), families, editor.warnings)
