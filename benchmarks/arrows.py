"""Print random arrows of default roadmaps with their evidence, for a reader to judge.

python benchmarks/arrows.py OUT [--seed N] [--arrows N]

Each is drawn from the picture of another method, which is drawn from those that five or more papers mention.
"""

import argparse
import random
from pathlib import Path

import kgbuild
from kgbuild.lineage.roadmap import shown_basis, shown_year

KNOWN = """
SELECT ?method WHERE { ?method a :Method . ?paper :mentions ?method }
GROUP BY ?method HAVING (COUNT(*) >= 5) ORDER BY ?method
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path, metavar="OUT")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--arrows", type=int, default=100)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    methods = [str(row["method"]) for row in kgbuild.query(arguments.output, KNOWN).rows]
    chance.shuffle(methods)
    pictures = (picture for method in methods if (picture := kgbuild.roadmap(arguments.output, method)).edges)
    for number, picture in zip(range(1, arguments.arrows + 1), pictures, strict=False):
        *ends, edge = chance.choice(list(picture.edges(data=True)))
        older, newer, root = (
            f"{picture.nodes[iri]['label']} ({shown_year(picture.nodes[iri])})"
            for iri in (*ends, picture.graph["root"])
        )
        print(f"{number}. {older} -> {newer}; {shown_basis(edge)}; in the picture of {root}")
        for quote in edge["evidence"][:4]:
            print(f"    [{quote['title']}, {quote['year']}, {quote['section']}] {quote['text']}")


if __name__ == "__main__":
    main()
