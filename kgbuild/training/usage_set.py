"""The mentions that Färber et al. labelled as used or not, and two ways to split them."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from kgbuild.findings import Kind
from kgbuild.inference.marked import Marked, mark
from kgbuild.paper import Passage
from kgbuild.training.corpus import Corpus
from kgbuild.training.public_sets import Span, detokenised, set_rows
from kgbuild.training.scoring import Counts, Score, score

AUTHORS_SPLIT = "authors' split"  # by row, so most test rows share a paper with training rows
PAPER_SPLIT = "split by paper"
SPLITS = (AUTHORS_SPLIT, PAPER_SPLIT)
USAGE_KINDS = (Kind.METHOD, Kind.DATASET)


@dataclass(frozen=True)
class UsageExample:
    paper: str
    passage: Passage
    mention: Span
    others: tuple[Span, ...]
    before: str  # the neighbouring sentences
    after: str
    used: bool
    balanced: bool  # kept when the authors balanced the classes
    tested_in: frozenset[str]  # splits

    @property
    def marked(self) -> Marked:
        names = [span[:2] for span in self.others if not self.passage.text[span.start : span.end].islower()]
        return mark(self.passage, [self.mention[:2]], names)


def usage_examples(corpus: Corpus) -> list[UsageExample]:
    papers = {row["doc_id"]: row for row in set_rows(corpus, "scirex", "train")}
    examples = []
    for kind in USAGE_KINDS:
        for row in set_rows(corpus, "usage-faerber", kind):
            paper_id, tested = row["doc_id"], row["authors_split"] == "test"
            if row["used"] not in ("0", "1") or (("scirex", paper_id) in corpus.excluded_documents and not tested):
                continue
            paper, (low, high), (start, end) = papers[paper_id], row["scirex_sentence"], row["scirex_mention"]
            others = [span for span in paper["ner"] if span[1] <= start or span[0] >= end]
            sentence = detokenised(paper["words"][low:high], [(start, end, kind), *others], low)
            before, after = (detokenised((row[f"{side}_sentence"] or "").split(), [], 0) for side in ("pre", "post"))
            apart = hashlib.sha256(paper_id.encode()).digest()[0] % 3 == 0
            examples.append(
                UsageExample(
                    paper=paper_id,
                    passage=sentence.as_passage(row["section_name"] or ""),
                    mention=sentence.spans[0],
                    others=sentence.spans[1:],
                    before=before.text,
                    after=after.text,
                    used=row["used"] == "1",
                    balanced=row["authors_split"] is not None,
                    tested_in=frozenset([AUTHORS_SPLIT] * tested + [PAPER_SPLIT] * apart),
                )
            )
    return examples


def rows_of(examples: list[UsageExample], kind: Kind, split: str, test: bool) -> list[UsageExample]:
    """The balanced rows of one kind, on one side of a split."""
    return [one for one in examples if one.balanced and one.mention.kind is kind and (split in one.tested_in) == test]


def usage_score(examples: list[UsageExample], answers: list[bool]) -> Score:
    """For the class "used"."""
    by_paper: dict[str, tuple[set[int], set[int]]] = {}
    for index, (example, answer) in enumerate(zip(examples, answers, strict=True)):
        found, wanted = by_paper.setdefault(example.paper, (set(), set()))
        found.update([index] * answer)
        wanted.update([index] * example.used)
    return score([Counts.of(*one) for one in by_paper.values()])


def split_scores(
    model: str, examples: list[UsageExample], answers_to: Callable[[list[UsageExample]], list[bool]]
) -> dict[str, Score]:
    """For each kind, on the test rows of each split."""
    scores = {}
    for split, kind in product(SPLITS, USAGE_KINDS):
        rows = rows_of(examples, kind, split, test=True)
        scores[f"{model}: used {kind} mentions of Färber et al., {split}"] = usage_score(rows, answers_to(rows))
    return scores
