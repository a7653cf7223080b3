"""Check a finished graph's years and arrows against public lists of methods.

python benchmarks/roadmaps.py ../shared OUT [--errors]

Methods are matched by name alone, so a namesake counts as an error. A name that a list dates twice is left out.
"""

import argparse
import csv
import gzip
import json
import zlib
from collections import defaultdict
from pathlib import Path

import networkx

import kgbuild
from kgbuild.names import name_key

METHODS = """
SELECT ?node ?label ?year ?basis (COUNT(?paper) AS ?papers) WHERE {
  ?node a :Method ; skos:prefLabel ?label . ?paper :mentions ?node OPTIONAL { ?node :year ?year ; :yearBasis ?basis }
} GROUP BY ?node ?label ?year ?basis ORDER BY ?papers ?node
"""
ARROWS = "SELECT ?older ?newer WHERE { ?older :evolvesTo ?newer }"
FAMILIES = "SELECT ?variant ?family WHERE { ?variant skos:broader ?family }"
ALIASES = "SELECT ?node ?alias WHERE { ?node a :Method ; skos:altLabel ?alias }"


def table(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def listed_years(labelled: Path) -> dict[str, int]:
    years = defaultdict(set)
    for row in map(json.loads, gzip.decompress((labelled / "pwc" / "methods.jsonl.gz").read_bytes()).splitlines()):
        for name in filter(None, (row["name"], row["full_name"])) if row.get("derived_date") else ():
            years[name_key(name)].add(int(row["derived_date"][:4]))
    for row in table(labelled / "gan-zoo" / "gans.tsv"):
        years[name_key(row["Abbr."])].add(int(row["Year"]))
    return {key: min(found) for key, found in years.items() if len(found) == 1}


def share(right: list[bool]) -> str:
    return f"{sum(right) / max(1, len(right)):.3f} of {len(right):,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the wrong years of one half of the names")
    arguments = parser.parse_args()
    labelled = arguments.shared / "data" / "labelled"
    methods = {row["node"]: row for row in kgbuild.query(arguments.output, METHODS).rows}
    by_name = {name_key(row["label"]): node for node, row in methods.items()}  # the best known namesake comes last
    true = {by_name[key]: year for key, year in listed_years(labelled).items() if key in by_name}
    open_half = {node for node in true if zlib.crc32(name_key(methods[node]["label"]).encode()) % 2}

    common = [node for node in true if methods[node]["papers"] >= 3]
    near = {node: abs((methods[node]["year"] or 0) - true[node]) <= 1 for node in common}
    print("Methods in three or more papers, dated within a year:", share(list(near.values())))
    print("  in the half that --errors never shows:", share([near[node] for node in near.keys() - open_half]))
    for basis in sorted({str(methods[node]["basis"]) for node in common}):
        print(f"  {basis}:", share([near[node] for node in common if str(methods[node]["basis"]) == basis]))

    arrows = [(row["older"], row["newer"]) for row in kgbuild.query(arguments.output, ARROWS).rows]
    dated = [
        (older, newer) for older, newer in arrows if true.get(older, 0) and true.get(newer, 0) not in (0, true[older])
    ]
    print("Arrows that point the right way:", share([true[older] < true[newer] for older, newer in dated]))
    print(f"  all arrows: {len(arrows):,}; acyclic: {networkx.is_directed_acyclic_graph(networkx.DiGraph(arrows))}")

    family = {row["variant"]: row["family"] for row in kgbuild.query(arguments.output, FAMILIES).rows}
    graph = networkx.DiGraph([(family.get(older, older), family.get(newer, newer)) for older, newer in arrows])
    nodes = {name_key(row["alias"]): row["node"] for row in kgbuild.query(arguments.output, ALIASES).rows} | by_name
    edges = table(labelled / "plm-family" / "edges.tsv")
    ends = [[nodes.get(name_key(row[end])) for end in ("predecessor", "successor")] for row in edges]
    present = [pair for pair in ends if all(node in graph for node in pair)]
    paths, direct = (
        sum(found(graph, *pair) for pair in present) for found in (networkx.has_path, networkx.DiGraph.has_edge)
    )
    print(
        f"plm-family: {len(edges)} edges, {len(present)} with both ends in the roadmap,",
        f"{paths} found as a path, {direct} as one arrow",
    )
    for node in sorted(open_half.intersection(common)) if arguments.errors else ():
        if not near[node]:
            print(*(methods[node][column] for column in ("label", "year", "basis", "papers")), "listed as", true[node])


if __name__ == "__main__":
    main()
