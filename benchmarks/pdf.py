"""Measure the built-in PDF extractor: its speed, and how its graph agrees with the graph from GROBID's TEI.

python benchmarks/pdf.py ../shared [--only speed|pairs|labelled] [--tuned-only [--errors]] [--keep DIR]
"""

import argparse
import csv
import gzip
import json
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import kgbuild
from kgbuild.errors import PaperError
from kgbuild.extractors.pdf.reader import read_pdf

NAMES = "SELECT ?thing ?name WHERE { ?thing skos:prefLabel|skos:altLabel ?name }"
USED = "SELECT ?file ?thing WHERE {{ ?paper :sourceFile ?file ; :{} ?thing }}"
COMPARED = """
SELECT DISTINCT ?file ?thing ?other WHERE {
  ?claim rdf:predicate :comparedWith ; rdf:subject ?thing ; rdf:object ?other ; :evidence/:paper/:sourceFile ?file .
  FILTER (STR(?thing) < STR(?other))
}
"""
HEADERS = """
SELECT ?file ?title ?year WHERE {
  ?paper :sourceFile ?file ; dcterms:title ?title OPTIONAL { ?paper :year ?year }
}
"""
CLAIMS = {
    "used methods": USED.format("used_methods"),
    "used datasets": USED.format("used_datasets"),
    "compared pairs": COMPARED,
}

Claim = tuple[frozenset[str], ...]  # the names of each thing in it


@dataclass(frozen=True)
class Pair:
    name: str  # says nothing, so that the year and the id must come from the page
    pdf: Path
    tei: Path
    title: str
    year: str
    paper: str
    is_held_out: bool


def table(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def pairs_in(data: Path) -> list[Pair]:
    folder = data / "papers" / "pairs"
    excluded = {re.sub(r"v\d+$", "", row["paper"]) for row in table(data / "paper-labels" / "excluded.tsv")}
    pairs = []
    for index, row in enumerate(table(folder / "manifest.tsv")):
        paper = row["id"].partition(":")[2]
        files = folder / row["pdf"], folder / row["tei"]
        pairs.append(
            Pair(f"pair{index}", *files, row["title"], row["year"], paper, re.sub(r"v\d+$", "", paper) in excluded)
        )
    return pairs


def built(pairs: dict[str, Pair], folder: Path) -> tuple[Path, Path]:
    """The output folders from the PDFs and from the TEI. The second is not analysed again if it is there."""
    for stale in ("pdf", "tei", "from-pdf"):
        shutil.rmtree(folder / stale, ignore_errors=True)
        (folder / stale).mkdir(parents=True)
    for name, pair in pairs.items():
        shutil.copyfile(pair.pdf, folder / "pdf" / f"{name}.pdf")
        (folder / "tei" / f"{name}.tei.xml").write_bytes(gzip.decompress(pair.tei.read_bytes()))
    for side in ("pdf", "tei"):
        kgbuild.run(folder / side, folder / f"from-{side}", workers=1)
    return folder / "from-pdf", folder / "from-tei"


def claims_in(output: Path, key: Callable[[str], str]) -> dict[tuple[str, str], list[Claim]]:
    """By kind and paper."""
    names = defaultdict(set)
    for row in kgbuild.query(output, NAMES).rows:
        names[row["thing"]].add(key(str(row["name"])))
    claims = defaultdict(list)
    for kind, query in CLAIMS.items():
        for row in kgbuild.query(output, query).rows:
            things = tuple(frozenset(names[row[column]]) for column in ("thing", "other") if column in row)
            claims[kind, str(row["file"]).partition(".")[0]].append(things)
    return claims


def unmatched(claims: list[Claim], others: list[Claim]) -> list[Claim]:
    """Two nodes are one thing if they share a name."""
    either_way = others + [other[::-1] for other in others]
    return [
        claim for claim in claims if not any(all(map(frozenset.intersection, claim, other)) for other in either_way)
    ]


def show_pairs(pairs: list[Pair], folder: Path, scorer: Path, errors: bool) -> None:
    key = runpy.run_path(str(scorer))["key"]
    outputs = built({pair.name: pair for pair in pairs}, folder)
    headers = {str(row["file"]).partition(".")[0]: row for row in kgbuild.query(outputs[0], HEADERS).rows}
    ours, theirs = (claims_in(output, key) for output in outputs)
    groups = {
        name: [pair for pair in pairs if pair.is_held_out == held] for name, held in (("tuned", 0), ("held out", 1))
    }
    for name, group in {**groups, "all": pairs}.items():
        if not group:
            continue
        read = [(pair, headers[pair.name]) for pair in group if pair.name in headers]
        titles = sum(letters(str(header["title"])) == letters(pair.title) for pair, header in read)
        years = sum(str(header["year"]) == pair.year for pair, header in read)
        print(f"{name}: {len(group)} pairs, title right for {titles}, year for {years}")
        for kind in CLAIMS:
            sides = [(ours[kind, pair.name], theirs[kind, pair.name]) for pair in group]
            precision, recall = share_matched(sides), share_matched([side[::-1] for side in sides])
            score = 2 * precision * recall / (precision + recall or 1)
            print(f"  {kind:15} P {precision:.3f}  R {recall:.3f}  F1 {score:.3f}  n {sum(len(b) for _, b in sides)}")
    for pair in groups["tuned"] if errors else []:
        print(pair.pdf.name)
        for kind in CLAIMS:
            for side, one, other in (("PDF", ours, theirs), ("TEI", theirs, ours)):
                if lone := unmatched(one[kind, pair.name], other[kind, pair.name]):
                    print(
                        f"  {kind}, only {side}:",
                        *("/".join(min(sorted(names), key=len) for names in claim) for claim in lone),
                    )


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def share_matched(sides: list[tuple[list[Claim], list[Claim]]]) -> float:
    return 1 - sum(len(unmatched(*side)) for side in sides) / max(1, sum(len(claims) for claims, _ in sides))


def show_labelled(pairs: list[Pair], folder: Path, scorer: Path, labels: Path) -> None:
    wanted = {json.loads(line)["paper"] for line in labels.read_bytes().splitlines()}
    chosen = {pair.paper: pair for pair in pairs if pair.paper in wanted}
    commands = (
        [sys.executable, scorer, out / "graph.ttl", labels, "--subset", "--json"] for out in built(chosen, folder)
    )
    ours, theirs = (json.loads(subprocess.run(command, check=True, capture_output=True).stdout) for command in commands)
    print(f"{len(chosen)} labelled test papers, F1")
    for name in ours:
        pdf, tei = ours[name]["f1"], theirs[name]["f1"]
        print(f"  {name:15} PDF {pdf:.3f}  TEI {tei:.3f}  difference {pdf - tei:+.3f}  n {ours[name]['n']}")


def show_speed(folder: Path) -> None:
    files = sorted(folder.glob("*.pdf"))
    read = 0
    start = time.process_time()
    for file in files:
        try:
            read += any(section.paragraphs for section in read_pdf(file.read_bytes()).sections)
        except PaperError as error:
            print(f"{file.name}: {error}")
    print(f"{read} of {len(files)} PDFs read, {len(files) / (time.process_time() - start):.1f} a second of CPU time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("--only", choices=["speed", "pairs", "labelled"])
    parser.add_argument("--tuned-only", action="store_true", help="leave the held-out papers out of the graphs")
    parser.add_argument("--errors", action="store_true", help="list where the graphs differ, for tuned pairs only")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the graphs, and reuse the TEI's next time")
    arguments = parser.parse_args()
    data, scorer = arguments.shared / "data", arguments.shared / "tools" / "score_graph.py"
    pairs = [pair for pair in pairs_in(data) if not (arguments.tuned_only and pair.is_held_out)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        if arguments.only in (None, "speed"):
            show_speed(data / "papers" / "pdf")
        if arguments.only in (None, "pairs"):
            show_pairs(pairs, folder / f"pairs-{len(pairs)}", scorer, arguments.errors)
        if arguments.only in (None, "labelled") and not arguments.tuned_only:
            show_labelled(pairs, folder / "labelled", scorer, data / "paper-labels" / "test.jsonl")


if __name__ == "__main__":
    main()
