"""The training folder: papers, whole-paper labels, and what must be kept out of training."""

import csv
import hashlib
import json
import re
import tarfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from pathlib import Path
from typing import NamedTuple

from kgbuild.errors import KgbuildError, PaperError
from kgbuild.extractors.formats import read_paper
from kgbuild.findings import Kind, Role
from kgbuild.names import name_key
from kgbuild.paper import Paper, Passage
from kgbuild.training.label_files import EITHER, Row, read_labels

_ENDING = ".tei.xml"


@dataclass(frozen=True)
class Label:
    kind: Kind
    names: tuple[str, ...]
    role: str

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(map(name_key, self.names))


@dataclass(frozen=True)
class LabelledPaper:
    id: str
    paper: Paper
    labels: tuple[Label, ...]
    compared: frozenset[frozenset[str]]  # pairs of first names
    extends: frozenset[tuple[str, ...]]  # (newer, base)
    topics: tuple[Label, ...] | None  # the paper's own tasks and metrics, where those were labelled

    @property
    def roles(self) -> dict[str, Role]:
        """By spelling, less the borderline names."""
        return {name: Role(label.role) for label in self.labels if label.role != EITHER for name in label.names}


class LabelledStatement(NamedTuple):
    passage: Passage
    own: str  # the name of the paper's own method
    methods: list[list[tuple[int, int]]]  # the spans of each
    extends: dict[tuple[int, int], float]  # (newer, base), with how sure the label is


def _unversioned(paper_id: str) -> str:
    return re.sub(r"(?<=\d)v\d+$", "", paper_id)


class Corpus:
    """A data folder laid out as docs/training.md describes."""

    def __init__(self, folder: Path, more_labels: Sequence[Path] = ()) -> None:
        self.folder = folder
        self._more_labels = more_labels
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
        return [paper for paper in self._read_split("train") if self._may_train_on(paper.id)]

    def labelled_copies(self, public_set: str) -> set[str]:
        """The documents of a public set that are also papers with whole-paper training labels."""
        labelled = {_unversioned(row["paper"]) for row in self._label_rows("train")}
        return {
            row[f"doc_{this}"]
            for row in self._table("labelled/overlaps.tsv")
            for this, other in ("ab", "ba")
            if row[f"set_{this}"] == public_set and _unversioned(row[f"doc_{other}"]) in labelled
        }

    def dev_papers(self) -> list[LabelledPaper]:
        """For thresholds and scores only."""
        return self._read_split("dev")

    def labelled_sentences(self) -> list[tuple[Passage, dict[tuple[int, int], Role]]]:
        """Each with the roles of some of its spans. Labels find their sentence by a digest of its text."""
        sentences = []
        for row, passages in self._rows_on_sentences("mentions"):
            roles: dict[str, dict[tuple[int, int], Role]] = {}
            for digest, start, end, role in row["mentions"]:
                roles.setdefault(digest, {})[start, end] = Role(role)
            sentences += [(passages[digest], spans) for digest, spans in roles.items() if digest in passages]
        return sentences

    def labelled_statements(self) -> list[LabelledStatement]:
        return [
            LabelledStatement(passages[digest], row.get("own") or "", methods, {(a, b): sure for a, b, sure in extends})
            for row, passages in self._rows_on_sentences("statements")
            for digest, methods, extends in row["statements"]
            if digest in passages
        ]

    def _rows_on_sentences(self, kind: str) -> Iterator[tuple[Row, dict[str, Passage]]]:
        rows = {row["paper"]: row for row in self._more_rows if kind in row and self._may_train_on(row["paper"])}
        for name, paper in self._papers(rows):
            yield rows[name], {hashlib.sha256(one.text.encode()).hexdigest()[:8]: one for one in paper.passages}

    def unlabelled_papers(self, share: float = 1.0, apart_from: str | None = None) -> Iterator[Paper]:
        """Papers to distil on. Training papers stay out too, so that later stages meet them unseen.

        `apart_from` names a public set whose papers stay out as well.
        """
        unwanted = {_unversioned(row["paper"]) for row in self._label_rows("train")}
        for row in self._table("labelled/overlaps.tsv"):
            if apart_from in (row["set_a"], row["set_b"]):
                unwanted |= {_unversioned(row["doc_a"]), _unversioned(row["doc_b"])}
        files = (one for one in self._files() if self._may_train_on(one[0]) and _unversioned(one[0]) not in unwanted)
        for paper_id, content in islice(files, 0, None, max(1, round(1 / share))):
            try:
                yield read_paper(content, paper_id + _ENDING)
            except PaperError:
                continue

    def _papers(self, ids: Collection[str]) -> Iterator[tuple[str, Paper]]:
        unread = set(ids)
        for name, content in self._files() if ids else ():
            if name in unread:
                unread.remove(name)
                yield name, read_paper(content, name + _ENDING)
        if absent := sorted(unread):
            more = f" and {len(absent) - 5} more" if len(absent) > 5 else ""
            raise KgbuildError(f"{self.folder / 'papers/tei'} lacks the labelled papers {', '.join(absent[:5])}{more}")

    def _may_train_on(self, paper_id: str) -> bool:
        return _unversioned(paper_id) not in self.excluded and ("papers/tei", paper_id) not in self.excluded_documents

    def _read_split(self, split: str) -> list[LabelledPaper]:
        if split not in self._labelled:
            rows = {row["paper"]: row for row in self._label_rows(split)}
            papers = dict(self._papers(rows))
            self._labelled[split] = [_labelled_paper(row, papers[name]) for name, row in rows.items()]
        return self._labelled[split]

    def _label_rows(self, split: str) -> list[Row]:
        rows = read_labels(self.path(f"paper-labels/{split}.jsonl"))
        return rows + [row for row in self._more_rows if "methods" in row] if split == "train" else rows

    @cached_property
    def _more_rows(self) -> list[Row]:
        return [row for path in self._more_labels for row in read_labels(path)]

    @cached_property
    def files_digest(self) -> str:
        """Changes with the papers, the public sets and what is kept out of them."""
        files = [*self.path("papers/tei").iterdir(), *self.path("labelled").glob("*/*.gz")]
        sizes = sorted((file.name, file.stat().st_size) for file in files)
        return hashlib.sha256(
            repr((sizes, sorted(self.excluded), sorted(self.excluded_documents))).encode()
        ).hexdigest()

    @cached_property
    def labels_digest(self) -> str:
        """Changes whenever the training labels do."""
        labels = self._label_rows("train"), self._more_rows
        return hashlib.sha256(json.dumps(labels).encode()).hexdigest()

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
    topics = tuple(
        Label(kind, tuple(entry["names"]), Role.USED)
        for kind in (Kind.TASK, Kind.METRIC)
        for entry in row.get(f"{kind}s", ())
    )
    extends = frozenset(map(tuple, row.get("extends", ())))
    return LabelledPaper(row["paper"], paper, labels, pairs, extends, topics if "tasks" in row else None)
