"""Time and memory of whole runs on a folder of TEI files, and checks of what they write. Needs psutil.

python benchmarks/corpus.py PAPERS [--keep OUT] [--parts PART...]

one      one paper into an empty folder
tenth    every tenth paper
all      all papers but ten, into OUT
add      the whole folder into OUT, which adds those ten; they are first removed if OUT has them
check    query times; that the roadmap is acyclic and each quote is in its paper
repeat   that one worker writes the same bytes from the papers in reverse order (not by default)
"""

import argparse
import filecmp
import json
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import networkx
import psutil
from lxml import etree

import kgbuild

QUOTES = "SELECT ?file ?quote WHERE { ?node oa:exact ?quote ; :paper/:sourceFile ?file } ORDER BY ?file"
ARROWS = "SELECT ?older ?newer WHERE { ?older :evolvesTo ?newer }"
PARTS = ("one", "tenth", "all", "add", "check", "repeat")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # resident in all processes together, at the highest of ten looks a second

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.megabytes:,.0f} MB at the peak"

    def for_each(self, papers: int) -> str:
        return (
            f"{papers:,} papers: {self}; {self.seconds / papers:.3f} s a paper, {self.cpu_seconds / papers:.3f} of CPU"
        )


def cost(*arguments: object, within: Path | None = None) -> Cost:
    start, cpu, peak = time.perf_counter(), children_cpu(), 0
    command = [sys.executable, "-m", "kgbuild", *map(str, arguments)]
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, cwd=within, stdout=log, stderr=log) as process:
        run = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (run, *run.children())))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode())
    return Cost(time.perf_counter() - start, children_cpu() - cpu, peak / 2**20)


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def squeezed(text: object) -> str:
    return "".join(str(text).split())


@lru_cache(maxsize=1)
def whole_text(file: Path) -> str:
    return squeezed(etree.tostring(etree.parse(file), method="text", encoding="unicode"))


def is_sound(output: Path, files: dict[str, Path]) -> bool:
    print(f"top-methods: {cost('query', output, 'top-methods')}")
    print(f"evidence: {cost('query', output, 'evidence', '--param', 'name=LSTM')}")
    quotes = kgbuild.query(output, QUOTES).rows
    untrue = sum(squeezed(row["quote"]) not in whole_text(files[str(row["file"])]) for row in quotes)
    arrows = networkx.DiGraph([(row["older"], row["newer"]) for row in kgbuild.query(output, ARROWS).rows])
    acyclic = networkx.is_directed_acyclic_graph(arrows)
    print(f"acyclic: {acyclic}; quotes not in their paper: {untrue} of {len(quotes)}")
    return acyclic and not untrue


def measure(folder: Path, output: Path, scratch: Path, parts: list[str]) -> bool:
    files = sorted(file.relative_to(folder) for file in folder.rglob("*.xml"))
    ten = files[:: max(1, len(files) // 10)][:10]
    if "one" in parts:
        print(f"one paper: {cost('run', files[len(files) // 2], '-o', scratch / 'one', within=folder)}")
    if "tenth" in parts:
        print(cost("run", *files[::10], "-o", scratch / "tenth", within=folder).for_each(len(files[::10])))
    if "all" in parts:
        others = [file for file in files if file not in ten]
        whole = cost("run", *others, "-o", output, within=folder)
        print(whole.for_each(len(others)))
        print(json.loads((output / "report.json").read_bytes())["counts"])
        for file in (output / "graph.ttl", output / "evidence.ttl", output / ".kgbuild" / "state.sqlite"):
            print(f"{file.name}: {file.stat().st_size / 2**20:.1f} MB")
    if "add" in parts:
        with suppress(kgbuild.KgbuildError):
            if "all" not in parts:
                kgbuild.remove(output, [folder / file for file in ten])
        added = cost("run", folder, "-o", output)
        print(
            f"ten more: {added}" + (f"; {added.seconds / whole.seconds:.1%} of a fresh run" if "all" in parts else "")
        )
    is_good = "check" not in parts or is_sound(output, {file.name: folder / file for file in files})
    if "repeat" in parts:
        print(f"one worker: {cost('run', *reversed(files), '-o', scratch / 'again', '--workers', 1, within=folder)}")
        same = all(
            filecmp.cmp(output / name, scratch / "again" / name, False) for name in ("graph.ttl", "evidence.ttl")
        )
        print(f"same bytes: {same}")
        is_good &= same
    return is_good


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--keep", type=Path, metavar="OUT", help="where 'all' writes, and the later parts read")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS[:-1], metavar="PART")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        output = arguments.keep or Path(scratch, "all")
        sys.exit(0 if measure(arguments.papers.resolve(), output.resolve(), Path(scratch), arguments.parts) else 1)


if __name__ == "__main__":
    main()
