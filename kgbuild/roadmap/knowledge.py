"""The corpus pass: all papers' findings to everything that the graph will say."""

from collections.abc import Sequence
from dataclasses import dataclass

from kgbuild.corrections.editor import Editor
from kgbuild.corrections.lines import Correction
from kgbuild.linking.claims import Claim, Relation, claims, extensions, rivalries
from kgbuild.linking.entities import Entity, link
from kgbuild.linking.families import dated_by_family, families, family_nodes
from kgbuild.linking.papers import PaperNode, Reading, paper_nodes
from kgbuild.roadmap.arrows import Arrow, arrows
from kgbuild.roadmap.published import dated_by_first_appearance, published_arrows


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
    def of(
        cls, readings: Sequence[Reading], corrections: Sequence[Correction] = (), as_published: bool = False
    ) -> "Knowledge":
        """`readings` are of different papers. `as_published` chooses the published rule for years and arrows."""
        papers = paper_nodes(readings)
        linked = link(papers)
        linked = list(map(dated_by_first_appearance, linked)) if as_published else dated_by_family(linked)
        editor = Editor(papers, linked + family_nodes(linked))
        editor.apply(corrections)
        detached, uncompared, unextended = map(editor.overruled, ("detach", "uncompare", "unextend"))
        broader = {one: family for one, family in families(editor.entities).items() if {one} not in detached}
        with_variants = set(broader.values())
        entities = [one for one in editor.entities if one.uses or one in with_variants]

        def across_families(relations: list[Relation]) -> list[Relation]:
            """A size variant is its family's method, not a successor of it."""
            return [
                one for one in relations if broader.get(one.first, one.first) is not broader.get(one.second, one.second)
            ]

        compared = [one for one in rivalries(papers, entities) if {one.first, one.second} not in uncompared]
        extended = across_families(
            [one for one in extensions(papers, entities) if {one.first, one.second} not in unextended]
        )
        roadmap = (
            published_arrows(across_families(compared)) if as_published else arrows(across_families(compared), extended)
        )
        by_paper = sorted(claims(entities), key=lambda claim: claim.paper)
        return cls(papers, entities, by_paper, compared, extended, roadmap, broader, editor.warnings)
