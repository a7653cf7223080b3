"""The chosen methods and arrows as a networkx graph, with the sentences behind each arrow."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import networkx

from kgbuild.lineage.atlas import Atlas
from kgbuild.lineage.choice import Limits, choose
from kgbuild.stores.lookup import as_matched

_PAPERS_QUOTED = 3

Quote = Mapping[str, Any]


def roadmap_of(atlas: Atlas, name: str, limits: Limits, evidence: bool) -> "networkx.DiGraph[str]":
    """Nodes come in the order in which they were chosen, and a node's clearest arrow comes first."""
    root, *namesakes = atlas.named(name)
    if root.family and not any(atlas.arrows(root.iri, forward) for forward in (True, False)):
        root = atlas[root.family]
    choice = choose(atlas, root, limits)
    roadmap: networkx.DiGraph[str] = networkx.DiGraph(
        root=root.iri,
        left_out=len(choice.left_out),
        namesakes=[{"id": one.iri, "label": one.label} for one in namesakes],
    )
    for one in choice.methods:
        roadmap.add_node(one.iri, label=one.label, year=one.year, year_basis=one.year_basis, papers=one.papers)
    quotes = atlas.quotes(claim for arrow in choice.arrows for claim in arrow.claims) if evidence else {}
    for arrow in choice.arrows:
        found = [quote for claim in arrow.claims for quote in quotes.get(claim, ())]
        roadmap.add_edge(
            arrow.older,
            arrow.newer,
            confidence=arrow.confidence,
            papers=arrow.papers,
            basis="extension" if arrow.is_extension else "comparison",
            evidence=_most_telling(found, [atlas[end].label for end in arrow[:2]]),
        )
    return roadmap


def _most_telling(quotes: Sequence[Quote], labels: Sequence[str]) -> list[dict[str, Any]]:
    """First the papers that name both methods in one quote, and of them the earliest."""
    by_paper: dict[str, dict[tuple[int, str, str], Quote]] = defaultdict(dict)
    for quote in quotes:
        named = sum(as_matched(label) in as_matched(quote["text"]) for label in labels)
        by_paper[quote["paper"]][-named, quote["section"], quote["text"]] = quote

    def rank(paper: str) -> tuple[int, int, str]:
        best = min(by_paper[paper])
        return best[0], by_paper[paper][best]["year"] or 9999, paper

    return [
        {column: quote[column] for column in ("text", "section", "paper", "title", "year")}
        for paper in sorted(by_paper, key=rank)[:_PAPERS_QUOTED]
        for _, quote in sorted(by_paper[paper].items())
    ]


def shown_year(node: Mapping[str, Any]) -> str:
    if node["year"] is None:
        return "undated"
    return f"by {node['year']}" if node["year_basis"] == "first-seen" else str(node["year"])


def shown_basis(edge: Mapping[str, Any]) -> str:
    papers = f"{edge['papers']:,} paper{'s' * (edge['papers'] != 1)}"
    return f"{edge['basis']}, {papers}, confidence {edge['confidence']:.2f}"


def shown_evidence(edge: Mapping[str, Any]) -> str:
    """One sentence, or the rows of one table, with the paper that holds it."""
    if not edge["evidence"]:
        return ""
    first = edge["evidence"][0]
    in_table = first["section"].startswith("Table")
    quotes = [one for one in edge["evidence"] if (one["paper"], one["section"]) == (first["paper"], first["section"])]
    source = ", ".join(str(part) for part in (first["title"], first["year"], in_table and first["section"]) if part)
    return " / ".join(f"“{one['text']}”" for one in quotes[: 2 if in_table else 1]) + f" ({source})"
