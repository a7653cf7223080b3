"""Recall of tasks, used datasets and metrics against the leaderboards that a graph's papers stand on.

python benchmarks/leaderboards.py ../shared OUT

OUT is a run on any of the TEI papers. Those with training labels are left out.
"""

import argparse
import csv
import json
import re
from collections import defaultdict
from pathlib import Path

import kgbuild

PROPERTIES = {"task": ":addressesTask", "dataset": ":used_datasets|:introduces", "metric": ":reportsMetric"}
NAMES = "SELECT ?file ?name WHERE {{ ?paper :sourceFile ?file ; ({})/(skos:prefLabel|skos:altLabel) ?name }}"


def words(name: object) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[^\W\d_]+|\d+", str(name).casefold())]


def forms(name: object) -> set[str]:
    """Every run of the name's words. Leaderboards add settings: "COCO test-dev", "Average MPJPE (mm)"."""
    own = words(name)
    return {"".join(own[start:end]) for start in range(len(own)) for end in range(start + 1, len(own) + 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    data = arguments.shared / "data"
    training = [data / "paper-labels" / "train.jsonl", *Path(__file__).parents[1].glob("labels/*.jsonl")]
    seen = {json.loads(line)["paper"] + ".tei.xml" for file in training for line in file.read_bytes().splitlines()}
    files = {row["file"] for row in kgbuild.query(arguments.output, "SELECT ?file { ?p :sourceFile ?file }").rows}
    with (data / "papers" / "tei" / "leaderboard-labels.tsv").open(encoding="utf-8", newline="") as lines:
        rows = [
            row for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE) if row["file"] in files - seen
        ]
    print(f"{len({row['file'] for row in rows})} papers\ntype     labels  same name  within the label")
    for column, path in PROPERTIES.items():
        found = defaultdict(set)
        for row in kgbuild.query(arguments.output, NAMES.format(path)).rows:
            found[row["file"]].add("".join(words(row["name"])))
        wanted = {(row["file"], row[column]) for row in rows if row[column]}
        same = sum("".join(words(name)) in found[file] for file, name in wanted)
        within = sum(not forms(name).isdisjoint(found[file]) for file, name in wanted)
        print(f"{column:8} {len(wanted):6}  {same / len(wanted):9.2f}  {within / len(wanted):16.2f}")


if __name__ == "__main__":
    main()
