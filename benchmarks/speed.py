"""Time a whole run against one fp32 pass of BERT-base over the same sentences, on the same cores.

python benchmarks/speed.py PAPERS [--papers N] [--baseline-share SHARE] [--keep OUT]

PAPERS is a folder of TEI files or of PDFs. It needs the train and test extras, and a quiet machine.
"""

import argparse
import json
import math
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import FrameType

import numpy as np
import psutil

from kgbuild.errors import PaperError
from kgbuild.paper import Form
from kgbuild.pipeline.analyser import Analyser
from kgbuild.pipeline.inputs import Input
from kgbuild.pipeline.loose_papers import readable_papers
from kgbuild.pipeline.models import open_models
from kgbuild.pipeline.reading import Job, converted, paper_of

ENCODER = "google-bert/bert-base-uncased"
BATCH = 32
PAPERS_FOR_STAGES = 30
PHASES = {"Reading papers": "papers", "Writing the graph": "corpus pass and Turtle"}  # by the progress line
STAGES = {  # by the start of the module's name
    "kgbuild.pipeline.reading": "reading",
    "kgbuild.ner.stream": "tagger",
    "kgbuild.ner.tagger": "tagger",
    "kgbuild.ner.": "names",
    "kgbuild.usage.topics": "tasks and metrics",
    "kgbuild.usage.": "roles and usage",
    "kgbuild.cantor.extensions": "extensions",
    "kgbuild.cantor.": "comparisons",
}


def peak_memory(run: subprocess.Popen[str]) -> int:
    """Resident bytes of the run and its workers together. Libraries that they share count in each."""
    peak = 0
    while run.returncode is None:
        with suppress(psutil.Error):
            process = psutil.Process(run.pid)
            peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
        time.sleep(0.2)
    return peak


def timed_run(files: list[Path], folder: Path, output: Path) -> float:
    command = [sys.executable, "-m", "kgbuild", "run", "-o", output.resolve()]
    command += [os.path.join(".", file.relative_to(folder)) for file in files]
    starts, said = {"start-up": time.perf_counter()}, []
    with (
        subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run,
        ThreadPoolExecutor() as pool,
    ):
        memory = pool.submit(peak_memory, run)
        try:
            for line in run.stderr:
                said.append(line)
                if phase := PHASES.get(line.partition(":")[0].strip()):
                    starts.setdefault(phase, time.perf_counter())
        finally:
            run.wait()
        times = [*starts.values(), time.perf_counter()]
    if run.returncode:
        sys.exit("".join(said[-20:]))
    seconds = times[-1] - times[0]
    statuses = Counter(paper["status"] for paper in json.loads((output / "report.json").read_bytes())["papers"])
    print(f"kgbuild run: {seconds:.1f} s, {len(files) / seconds:.2f} papers a second; {dict(statuses)}")
    print("  " + ", ".join(f"{phase} {spent:.1f} s" for phase, spent in zip(starts, np.diff(times), strict=True)))
    print(f"  peak memory of all processes together: {memory.result() / 2**20:.0f} MB", flush=True)
    return seconds


def show_stages(files: list[Path]) -> None:
    """In this process, by looking every few milliseconds at what is running."""
    analyser = Analyser(open_models({}))
    spent: Counter[str] = Counter()
    last = time.thread_time()

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal last
        modules = reversed([one.f_globals.get("__name__", "") for one, _ in traceback.walk_stack(frame)])
        stages = (stage for module in modules for start, stage in STAGES.items() if module.startswith(start))
        before, last = last, time.thread_time()
        spent[next(stages, "other")] += last - before

    signal.signal(signal.SIGPROF, look)
    signal.setitimer(signal.ITIMER_PROF, 0.005, 0.005)
    for file in files:
        one = Input.of(file, True)
        with suppress(PaperError):
            analyser(paper_of(one, converted(Job(one, file.read_bytes()))))
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"processor time per paper, on {len(files)} papers: {1000 * spent.total() / len(files):.0f} ms")
    print("  " + ", ".join(f"{stage} {1000 * seconds / len(files):.0f}" for stage, seconds in spent.most_common()))


def timed_baseline(files: list[Path], share: float, cores: int) -> float:
    """The encoder alone: loading it, reading the papers and tokenising are free. Table rows are left out."""
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_num_threads(cores)
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    encoder = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False).float().eval()
    sentences: list[tuple[int, str]] = []
    for paper in readable_papers(files, None, None):
        if texts := [one.text for one in paper.passages if one.form in (Form.SENTENCE, Form.CAPTION)]:
            sentences += zip(map(len, tokenizer(texts, truncation=True)["input_ids"]), texts, strict=True)
    sentences.sort()
    batches = [sentences[start : start + BATCH] for start in range(0, len(sentences), BATCH)]
    timed = random.Random(0).sample(batches, math.ceil(share * len(batches)))

    def seconds_for(batch: list[tuple[int, str]]) -> float:
        inputs = tokenizer([text for _, text in batch], truncation=True, padding=True, return_tensors="pt")
        start = time.perf_counter()
        with torch.inference_mode():
            encoder(**inputs)
        return time.perf_counter() - start

    seconds_for(batches[len(batches) // 2])  # to warm up
    measured = sum(map(seconds_for, timed))
    pieces, timed_pieces = (sum(len(batch) * batch[-1][0] for batch in some) for some in (batches, timed))
    seconds = measured * pieces / timed_pieces
    print(f"baseline: {seconds:.1f} s for {len(sentences):,} sentences, {pieces:,} padded pieces")
    if len(timed) < len(batches):
        print(f"  scaled by padded pieces from {measured:.1f} s on {len(timed):,} random batches of {len(batches):,}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="PAPERS")
    parser.add_argument("--papers", type=int, metavar="N", help="take a random sample of N papers")
    parser.add_argument(
        "--baseline-share", type=float, default=1, metavar="SHARE", help="time this share of its batches; 0 for none"
    )
    parser.add_argument("--keep", type=Path, metavar="OUT", help="a new folder in which to keep the run")
    arguments = parser.parse_args()
    files = sorted(file for file in arguments.folder.rglob("*") if file.suffix.lower() in (".xml", ".pdf"))
    random.Random(0).shuffle(files)
    files = files[: arguments.papers]
    if not files:
        parser.error(f"{arguments.folder} holds no TEI file or PDF")
    if not 0 <= arguments.baseline_share <= 1:
        parser.error("--baseline-share lies between 0 and 1")
    if arguments.keep and arguments.keep.exists():
        parser.error(f"{arguments.keep} exists, and its stored results would shorten the run")
    cores = os.cpu_count() or 1
    print(f"{len(files):,} papers, {cores} cores", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        seconds = timed_run(files, arguments.folder, arguments.keep or Path(scratch, "out"))
    show_stages(files[:PAPERS_FOR_STAGES])
    if arguments.baseline_share:
        print(f"ratio: {timed_baseline(files, arguments.baseline_share, cores) / seconds:.1f} times the baseline")


if __name__ == "__main__":
    main()
