"""A roadmap for Graphviz: years from left to right, extensions solid and comparisons dashed."""

import re
import textwrap
from collections import defaultdict
from itertools import pairwise

import networkx
import pygraphviz

from kgbuild.lineage.roadmap import shown_basis, shown_evidence, shown_year

_FONT = "Helvetica,Arial,sans-serif"
_BLUE, _GREY = "#1f5fa8", "#8b949e"
_STYLES = {
    "extension": {"color": _BLUE, "penwidth": "1.5", "weight": "3"},
    "comparison": {"color": _GREY, "style": "dashed", "arrowhead": "vee"},
}
_LEGEND = "Solid: a paper says that the method extends the older one.    Dashed: papers compare it with the older one."
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def drawing(roadmap: "networkx.DiGraph[str]") -> pygraphviz.AGraph:
    picture = pygraphviz.AGraph(directed=True, name="roadmap", rankdir="LR", nodesep="0.14", ranksep="0.45", pad="0.2")
    picture.graph_attr.update(label=_LEGEND, fontname=_FONT, fontsize="11", fontcolor="#57606a")
    picture.node_attr.update(shape="box", style="rounded,filled", fillcolor="#eef4fb", color="#b6cbe3", height="0.3")
    picture.node_attr.update(fontname=_FONT, fontsize="12", margin="0.12,0.04")
    picture.edge_attr.update(arrowsize="0.7")
    columns = _columns(roadmap)
    _add_axis(picture, sorted(columns))
    names = {iri: f"method{number}" for number, iri in enumerate(roadmap)}
    for number, column in enumerate(sorted(columns)):
        for iri in columns[column]:
            node = roadmap.nodes[iri]
            # The axis gives the year, unless it is a guess or an extension overruled it.
            doubt = [] if shown_year(node) == str(column[0]) else [f"({shown_year(node)})"]
            lines = textwrap.wrap(_UNPRINTABLE.sub(" ", node["label"]), 24)  # an empty line would crash Graphviz
            label = _as_text("\n".join([*lines, *doubt]) or "?")
            tooltip = _as_tooltip(f"{node['label']}, {shown_year(node)}; papers that mention it: {node['papers']:,}")
            style = {"fillcolor": _BLUE, "fontcolor": "white", "color": _BLUE} if iri == roadmap.graph["root"] else {}
            picture.add_node(names[iri], label=label, tooltip=tooltip, id=names[iri], **style)
        picture.add_subgraph(
            [f"axis{number}", *(names[iri] for iri in columns[column])], f"column{number}", rank="same"
        )
    for older, newer, edge in roadmap.edges(data=True):
        tooltip = _as_tooltip(f"{shown_basis(edge)}\n{shown_evidence(edge)}".strip())
        ends = names[older], names[newer]
        picture.add_edge(*ends, tooltip=tooltip, id="-".join(ends), **_STYLES[edge["basis"]])
    return picture


def _columns(roadmap: "networkx.DiGraph[str]") -> dict[tuple[int, int], list[str]]:
    """By year, and by step within it. No method stands left of its predecessors."""
    years = {iri: node["year"] for iri, node in roadmap.nodes(data=True) if node["year"] is not None}
    order = list(networkx.topological_sort(roadmap))
    for iri in reversed(order):  # a guessed year gives way to those of the successors
        later = [years[newer] for newer in roadmap.successors(iri) if newer in years]
        if later and roadmap.nodes[iri]["year_basis"] in (None, "first-seen"):
            years[iri] = min(years.get(iri, min(later)), *later)
    places: dict[str, tuple[int, int]] = {}
    for iri in order:
        after = [(places[older][0], places[older][1] + 1) for older in roadmap.predecessors(iri)]
        places[iri] = max([(years.get(iri, 0), 0), *after])
    columns = defaultdict(list)
    for iri in roadmap:
        columns[places[iri]].append(iri)
    return columns


def _add_axis(picture: pygraphviz.AGraph, columns: list[tuple[int, int]]) -> None:
    for number, (year, _) in enumerate(columns):
        opens = year and (number == 0 or columns[number - 1][0] != year)
        look = (
            {"shape": "plaintext", "label": str(year), "fontsize": "14"}
            if opens
            else {"shape": "point", "width": "0", "height": "0"}
        )
        picture.add_node(f"axis{number}", style="solid", color="#d0d7de", fontcolor="#57606a", tooltip=" ", **look)
    for earlier, later in pairwise(range(len(columns))):
        picture.add_edge(f"axis{earlier}", f"axis{later}", color="#d0d7de", arrowhead="none", weight="100", tooltip=" ")


def _as_text(text: str) -> str:
    """Graphviz gives backslashes, entities and a label in angle brackets meanings of their own."""
    return (
        _UNPRINTABLE.sub(" ", text)
        .replace("\\", "\\\\")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace("\n", "\\n")
    )


def _as_tooltip(text: str) -> str:
    """Graphviz reads a tooltip's backslashes twice."""
    return _as_text(text.replace("\\", "\\\\"))
