"""Build the graph of one split of the labelled papers and score it.

python benchmarks/accuracy.py ../shared dev [--model DIR] [options of score_graph.py, such as --errors]
"""

import argparse
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import kgbuild


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("split", choices=["train", "dev", "test"])
    parser.add_argument("--model", default="default")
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


if __name__ == "__main__":
    main()
