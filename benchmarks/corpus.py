"""Time a run on a folder of TEI files, then check that it repeats byte for byte and quotes truly.

python benchmarks/corpus.py PAPERS [--keep OUT]
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from functools import lru_cache
from pathlib import Path

import networkx
from lxml import etree

import kgbuild

QUOTES = "SELECT ?file ?quote WHERE { ?node oa:exact ?quote ; :paper/:sourceFile ?file } ORDER BY ?file"
ARROWS = "SELECT ?older ?newer WHERE { ?older :evolvesTo ?newer }"


def timed(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "kgbuild", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def squeezed(text: object) -> str:
    return "".join(str(text).split())


@lru_cache(maxsize=1)
def whole_text(file: Path) -> str:
    return squeezed(etree.tostring(etree.parse(file), method="text", encoding="unicode"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--keep", type=Path, metavar="OUT", help="a new folder in which to keep the first run")
    arguments = parser.parse_args()
    files = {file.name: file for file in arguments.papers.rglob("*.xml")}
    with tempfile.TemporaryDirectory() as scratch:
        first, second = arguments.keep or Path(scratch, "first"), Path(scratch, "second")
        seconds = timed("run", *sorted(files.values()), "-o", first)
        memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (
            2**20 if sys.platform == "darwin" else 2**10
        )
        print(json.loads((first / "report.json").read_bytes())["counts"])
        print(f"run: {seconds:.0f} s, {len(files) / seconds:.1f} papers a second, {memory} MB at the peak")
        print(f"one worker: {timed('run', *sorted(files.values(), reverse=True), '-o', second, '--workers', 1):.0f} s")
        print(f"top-methods: {timed('query', first, 'top-methods'):.1f} s")
        print(f"evidence: {timed('query', first, 'evidence', '--param', 'name=LSTM'):.1f} s")
        for file in (first / "graph.ttl", first / "evidence.ttl", first / ".kgbuild" / "state.sqlite"):
            print(f"{file.name}: {file.stat().st_size / 2**20:.1f} MB")
        same = all(
            (first / name).read_bytes() == (second / name).read_bytes() for name in ("graph.ttl", "evidence.ttl")
        )
        quotes = kgbuild.query(first, QUOTES).rows
        untrue = sum(squeezed(row["quote"]) not in whole_text(files[str(row["file"])]) for row in quotes)
        arrows = networkx.DiGraph([(row["older"], row["newer"]) for row in kgbuild.query(first, ARROWS).rows])
        acyclic = networkx.is_directed_acyclic_graph(arrows)
    print(f"same bytes: {same}; acyclic: {acyclic}; quotes not in their paper: {untrue} of {len(quotes)}")
    sys.exit(0 if same and acyclic and not untrue else 1)


if __name__ == "__main__":
    main()
