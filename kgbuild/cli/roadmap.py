"""kgbuild roadmap"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgbuild.api import roadmaps as api
from kgbuild.cli.options import GraphOption, SourceArgument
from kgbuild.cli.terminal import counted, harmless, say
from kgbuild.lineage.defaults import DEFAULT_DEPTH, DEFAULT_NODES

if TYPE_CHECKING:
    import networkx
    from rich.tree import Tree

_NAMESAKES_SHOWN = 5


def roadmap(
    source: SourceArgument,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Any name of a method, or its IRI.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write .svg, .png, .dot, .graphml or .json.")
    ] = None,
    depth: Annotated[int, typer.Option(metavar="N", help="The most arrows away from NAME.")] = DEFAULT_DEPTH,
    min_confidence: Annotated[float, typer.Option(metavar="X", help="Leave out less sure arrows.")] = 0.0,
    min_papers: Annotated[int, typer.Option(metavar="N", help="Leave out arrows that fewer papers support.")] = 1,
    max_nodes: Annotated[int, typer.Option(metavar="N", help="The most methods; 0 for all, unpruned.")] = DEFAULT_NODES,
    evidence: Annotated[bool, typer.Option("--evidence/--no-evidence", help="Quote the papers.")] = True,
    graph: GraphOption = None,
) -> None:
    """Show what a method came from and what followed it, with the sentence behind each arrow."""
    found = api.roadmap(
        source,
        name,
        output=output,
        graph=graph,
        depth=depth,
        min_confidence=min_confidence,
        min_papers=min_papers,
        max_nodes=max_nodes,
        evidence=evidence,
    )
    if output:
        print(harmless(f"{output} shows {counted(len(found), 'method')} and {counted(len(found.edges), 'arrow')}."))
    else:
        _print_trees(found)
    if found.graph["left_out"]:
        say(f"Left out: {counted(found.graph['left_out'], 'less telling method')}; --max-nodes 0 shows all.")
    elif not found.edges:
        say("No arrow passes the filters. A comparison gives one only where both methods can be dated.")
    for other in found.graph["namesakes"][:_NAMESAKES_SHOWN]:
        say(f"Also called so: {other['label']}, {other['id']}")


def _print_trees(found: "networkx.DiGraph[str]") -> None:
    from rich.console import Console
    from rich.tree import Tree

    from kgbuild.lineage.roadmap import shown_year

    root = found.nodes[found.graph["root"]]
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 10_000  # in a pipe nothing is folded, for grep
    console.print(harmless(f"{root['label']} ({shown_year(root)})"), style="bold")
    for heading, outwards in (("Predecessors", found.reverse(copy=False)), ("Successors", found)):
        if outwards.out_degree(found.graph["root"]):
            _grow(tree := Tree(heading, guide_style="dim"), outwards, found.graph["root"])
            console.print()
            console.print(tree)


def _grow(tree: "Tree", outwards: "networkx.DiGraph[str]", iri: str) -> None:
    """A method with two arrows stands under both, and its own branch under the clearer."""
    from rich.text import Text

    from kgbuild.lineage.roadmap import shown_basis, shown_evidence, shown_year

    for other in sorted(
        outwards[iri], key=lambda other: (outwards.nodes[other]["year"] or 9999, outwards.nodes[other]["label"])
    ):
        node, edge = outwards.nodes[other], outwards[iri][other]
        arrows = outwards.pred[other]
        home = max(arrows, key=lambda one: (arrows[one]["basis"] == "extension", arrows[one]["papers"]))
        elsewhere = f"; its branch is under {outwards.nodes[home]['label']}" if home != iri and outwards[other] else ""
        line = Text(
            harmless(f"{node['label']} ({shown_year(node)})"), "bold blue" if edge["basis"] == "extension" else "bold"
        )
        line.append(harmless(f"  {shown_basis(edge)}{elsewhere}"), "not bold dim")
        if quoted := shown_evidence(edge):
            line.append(f"\n{harmless(quoted)}", "not bold default italic")
        branch = tree.add(line)
        if home == iri:
            _grow(branch, outwards, other)
