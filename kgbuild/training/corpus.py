"""The training folder: papers, whole-paper labels, and what must be kept out of training."""

import csv
import gzip
import json
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError, PaperError
from kgbuild.extractors.formats import read_paper
from kgbuild.findings import Kind
from kgbuild.paper import Paper

EITHER = "either"  # the label of borderline names, which are neither right nor wrong

Row = dict[str, Any]

_ENDING = ".tei.xml"


@dataclass(frozen=True)
class Label:
    kind: Kind
    names: tuple[str, ...]
    role: str


@dataclass(frozen=True)
class LabelledPaper:
    id: str
    paper: Paper
    labels: tuple[Label, ...]
    compared: frozenset[frozenset[str]]  # pairs of first names


def _unversioned(paper_id: str) -> str:
    return re.sub(r"(?<=\d)v\d+$", "", paper_id)


class Corpus:
    """A data folder laid out as docs/training.md describes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._labelled: dict[str, list[LabelledPaper]] = {}

    def path(self, relative: str) -> Path:
        path = self.folder / relative
        if not path.exists():
            raise KgbuildError(f"{path} is missing; docs/training.md describes the data folder")
        return path

    @cached_property
    def excluded(self) -> frozenset[str]:
        """Papers that scores are measured on, without their arXiv version."""
        return frozenset(_unversioned(row["paper"]) for row in self._table("paper-labels/excluded.tsv"))

    @cached_property
    def excluded_documents(self) -> frozenset[tuple[str, str]]:
        """(set, document) for each copy of an excluded paper, or of a held-out document, in a public set."""
        copies = set()
        for row in self._table("labelled/overlaps.tsv"):
            for this, other in ("ab", "ba"):
                held_out = row[f"split_{other}"] in ("dev", "test", "test_ood") and row[f"set_{other}"] != "ncg"
                if held_out or _unversioned(row[f"doc_{other}"]) in self.excluded:
                    copies.add((row[f"set_{this}"], row[f"doc_{this}"]))
        return frozenset(copies)

    def training_papers(self) -> list[LabelledPaper]:
        return [paper for paper in self._read_split("train") if _unversioned(paper.id) not in self.excluded]

    def dev_papers(self) -> list[LabelledPaper]:
        """For thresholds and scores only."""
        return self._read_split("dev")

    def unlabelled_papers(self) -> Iterator[Paper]:
        """Papers to distil on. Training papers stay out too, so that later stages meet them unseen."""
        unwanted = self.excluded | {_unversioned(row["paper"]) for row in self._label_rows("train")}
        for paper_id, content in self._files():
            if _unversioned(paper_id) not in unwanted and ("papers/tei", paper_id) not in self.excluded_documents:
                try:
                    yield read_paper(content, paper_id + _ENDING)
                except PaperError:
                    continue

    def _read_split(self, split: str) -> list[LabelledPaper]:
        if split not in self._labelled:
            rows = {row["paper"]: row for row in self._label_rows(split)}
            papers = {name: read_paper(content, name + _ENDING) for name, content in self._files() if name in rows}
            if absent := sorted(rows.keys() - papers.keys()):
                raise KgbuildError(f"{self.folder / 'papers/tei'} lacks the labelled papers {', '.join(absent)}")
            self._labelled[split] = [_labelled_paper(row, papers[name]) for name, row in rows.items()]
        return self._labelled[split]

    def _label_rows(self, split: str) -> list[Row]:
        return read_rows(self.path(f"paper-labels/{split}.jsonl"))

    def _table(self, relative: str) -> list[dict[str, str]]:
        with self.path(relative).open(encoding="utf-8-sig", newline="") as lines:
            return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))

    def _files(self) -> Iterator[tuple[str, bytes]]:
        for path in sorted(self.path("papers/tei").iterdir()):
            if path.name.endswith(_ENDING):
                yield path.name.removesuffix(_ENDING), path.read_bytes()
            elif ".tar" in path.suffixes:
                with tarfile.open(path, "r|*") as shard:
                    for member in shard:
                        if member.name.endswith(_ENDING) and (file := shard.extractfile(member)):
                            yield Path(member.name).name.removesuffix(_ENDING), file.read()


def _labelled_paper(row: Row, paper: Paper) -> LabelledPaper:
    labels = tuple(
        Label(kind, tuple(entry["names"]), entry["role"])
        for kind in (Kind.METHOD, Kind.DATASET)
        for entry in row[f"{kind}s"]
    )
    pairs = frozenset(frozenset(pair) for group in row["compared"] for pair in combinations(group, 2))
    return LabelledPaper(row["paper"], paper, labels, pairs)


def read_rows(path: Path) -> list[Row]:
    """A JSON Lines file, gzipped or not."""
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return [json.loads(line) for line in content.splitlines() if line.strip()]
    except (OSError, EOFError, ValueError) as error:
        raise KgbuildError(f"{path} is not readable JSON Lines: {error}") from error
