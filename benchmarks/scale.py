"""Time the corpus pass, from stored findings to Turtle on disk, on more papers than there are at hand.

python benchmarks/scale.py OUT [--sizes 5000 50000]

OUT's papers are repeated. In each round the rare names are enciphered anew, so new names keep appearing at the rate of
the real corpus, while common names gather papers and short abbreviations gather meanings. Needs 70 KB of disk a paper.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from string import ascii_lowercase

from kgbuild.findings import Findings, Name
from kgbuild.linking.papers import Reading
from kgbuild.names import name_key
from kgbuild.pipeline.corpus_pass import CorpusPass, without_garbage_collection
from kgbuild.pipeline.intake import Taken
from kgbuild.pipeline.state import STATE_FOLDER, open_state

COMMON = 3  # papers that have a name


def cipher(seed: int) -> dict[int, int]:
    letters = ascii_lowercase.replace("s", "")  # plurals stay plurals
    shuffled = "".join(random.Random(seed).sample(letters, len(letters)))
    return str.maketrans(letters + letters.upper(), shuffled + shuffled.upper())


def varied(findings: Findings, table: dict[int, int], common: set[str], number: int) -> Findings:
    def renamed(name: Name) -> Name:
        if name_key(name.spellings[0]) in common:
            return name
        short, long = (form and form.translate(table) for form in (name.short_form, name.long_form))
        spellings = tuple(one.translate(table) for one in name.spellings)
        return replace(name, spellings=spellings, short_form=short, long_form=long)

    header = replace(findings.header, title=findings.header.title.translate(table), arxiv_id=f"0.{number}", doi=None)
    return replace(findings, header=header, text_digest=f"{number:064x}", names=tuple(map(renamed, findings.names)))


def measure(output: Path, size: int) -> None:
    with open_state(output) as state, tempfile.TemporaryDirectory() as scratch, without_garbage_collection():
        Path(scratch, STATE_FOLDER).mkdir()
        corpus, records = CorpusPass(Path(scratch), state, {}), state.records()
        papers = Counter(name_key(name.spellings[0]) for one in records for name in state.findings(one.path).names)
        common = {key for key, count in papers.items() if count >= COMMON}
        tables = [cipher(seed) for seed in range(size // len(records) + 1)]
        readings: list[Reading] = []
        start, varying = time.process_time(), 0.0
        for number, record in enumerate(islice(cycle(records), size)):
            (one,) = corpus.readings([record])
            if turn := number // len(records):
                varying -= time.process_time()
                one = replace(one, findings=varied(one.findings, tables[turn], common, number))
                varying += time.process_time()
            readings.append(one)
        counts = corpus.write(readings, Taken()).counts
        seconds = time.process_time() - start - varying
        written = sum(file.stat().st_size for file in Path(scratch).glob("*.ttl"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{counts['papers']:,} papers, {counts['methods']:,} methods, {counts['roadmap_edges']:,} arrows: "
        f"{seconds:.0f} s of CPU, {1000 * seconds / size:.1f} ms a paper, {peak:,} MB at the peak, "
        f"{written / 2**20:,.0f} MB of Turtle"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path, metavar="OUT", help="the output folder of a run with this kgbuild")
    parser.add_argument("--sizes", type=int, nargs="+", default=[5000, 50000])
    arguments = parser.parse_args()
    if not (arguments.output / STATE_FOLDER).is_dir():
        parser.error(f"{arguments.output} is not an output folder")
    if len(arguments.sizes) == 1:
        measure(arguments.output, arguments.sizes[0])
        return
    for size in arguments.sizes:  # each in a process of its own, for its peak of memory
        subprocess.run([sys.executable, __file__, arguments.output, "--sizes", str(size)], check=True)


if __name__ == "__main__":
    main()
