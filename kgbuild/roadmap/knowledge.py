"""The corpus pass: all papers' findings to everything that the graph will say."""

from collections.abc import Sequence
from dataclasses import dataclass

from kgbuild.corrections.editor import Editor
from kgbuild.corrections.lines import Correction
from kgbuild.linking.claims import Claim, Relation, claims, extensions, rivalries
from kgbuild.linking.entities import Entity, link
from kgbuild.linking.families import with_families
from kgbuild.linking.papers import PaperNode, Reading, paper_nodes
from kgbuild.roadmap.arrows import Arrow, arrows


@dataclass(frozen=True)
class Knowledge:
    papers: list[PaperNode]
    entities: list[Entity]
    claims: list[Claim]
    rivalries: list[Relation]
    extensions: list[Relation]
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
        uncompared, unextended = editor.overruled("uncompare"), editor.overruled("unextend")
        compared = [one for one in rivalries(papers, entities) if {one.first, one.second} not in uncompared]
        # A size variant is its family's method, not a successor of it.
        extended = [
            one
            for one in extensions(papers, entities)
            if {one.first, one.second} not in unextended
            and families.get(one.first, one.first) is not families.get(one.second, one.second)
        ]
        by_paper = sorted(claims(entities), key=lambda claim: claim.paper)
        return cls(
            papers, entities, by_paper, compared, extended, arrows(compared, extended), families, editor.warnings
        )
