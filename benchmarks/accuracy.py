"""Build the graph of one split of the labelled papers and score it.

python benchmarks/accuracy.py ../shared dev [--model DIR] [--reliability] [options of score_graph.py, such as --errors]
"""

import argparse
import json
import runpy
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from statistics import fmean

import rdflib

import kgbuild

CLAIMS = """
SELECT ?file ?predicate ?thing ?class ?confidence WHERE {
  ?claim rdf:subject/:sourceFile ?file ; rdf:predicate ?predicate ; rdf:object ?thing ; :confidence ?confidence .
  ?thing a ?class .
  FILTER (?class IN (:Method, :Dataset))
}
"""
RIGHT_ROLES = {
    "mentions": {"mentioned", "used", "introduced"},
    "used_methods": {"used"},
    "used_datasets": {"used"},
    "introduces": {"introduced"},
}
BANDS = ((0.0, 0.6), (0.6, 0.7), (0.7, 0.8), (0.8, 0.9), (0.9, 1.01))


def show_reliability(output: Path, labels: Path, scorer: Path) -> None:
    """How often claims of each confidence are right, with the scorer's own matching of names."""
    match = runpy.run_path(str(scorer))["match"]
    graph = rdflib.Graph().parse(output / "graph.ttl")
    papers = {row["paper"]: row for row in map(json.loads, labels.read_bytes().splitlines())}
    judged: dict[str, list[tuple[float, bool]]] = {"used": [], "introduces": [], "mentions": []}
    for row in kgbuild.query(output, CLAIMS).rows:
        predicate, kind = (str(row[column]).rpartition("#")[2] for column in ("predicate", "class"))
        entries = papers[str(row["file"]).removesuffix(".tei.xml")][f"{kind.lower()}s"]
        role = (match(graph, rdflib.URIRef(row["thing"]), entries) or {}).get("role")
        if role != "either" and not (role == "introduced" and predicate.startswith("used")):
            judged[predicate.partition("_")[0]].append((float(row["confidence"]), role in RIGHT_ROLES[predicate]))
    print("\nclaim       confidence   claims  mean  right")
    for name, claims in judged.items():
        for low, high in BANDS:
            if band := [claim for claim in claims if low <= claim[0] < high]:
                mean, right = (fmean(values) for values in zip(*band, strict=True))
                print(f"{name:11} {low:.1f} to {high:.1f}  {len(band):7}  {mean:.2f}  {right:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("split", choices=["train", "dev", "test"])
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--reliability", action="store_true", help="also compare confidences with the share right")
    arguments, scorer_options = parser.parse_known_args()
    labels = arguments.shared / "data" / "paper-labels" / f"{arguments.split}.jsonl"
    wanted = {json.loads(line)["paper"] + ".tei.xml" for line in labels.read_bytes().splitlines()}
    with tempfile.TemporaryDirectory() as scratch:
        papers, output = Path(scratch, "papers"), Path(scratch, "out")
        for shard in sorted((arguments.shared / "data" / "papers" / "tei").glob("*.tar.xz")):
            with tarfile.open(shard, "r|xz") as archive:
                for member in archive:
                    if Path(member.name).name in wanted:
                        archive.extract(member, papers, filter="data")
        kgbuild.run(papers, output, model=arguments.model)
        scorer = arguments.shared / "tools" / "score_graph.py"
        subprocess.run([sys.executable, scorer, output / "graph.ttl", labels, *scorer_options], check=True)
        if arguments.reliability:
            show_reliability(output, labels, scorer)


if __name__ == "__main__":
    main()
