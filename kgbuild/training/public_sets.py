"""The public sets labelled by people, as plain sentences with character spans."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kgbuild.extractors.citations import find_citations
from kgbuild.extractors.parts import section_parts
from kgbuild.findings import Kind
from kgbuild.paper import Citation, Form, Passage
from kgbuild.training.corpus import Corpus
from kgbuild.training.label_files import Row, read_rows

_KINDS = {
    "method": Kind.METHOD,
    "mlmodel": Kind.METHOD,
    "modelarchitecture": Kind.METHOD,
    "dataset": Kind.DATASET,
    "material": Kind.DATASET,
    "task": Kind.TASK,
    "metric": Kind.METRIC,
}
_COMPARE = {"Compare-With", "compareWith", "COMPARE"}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_NO_BLANK_BEFORE = re.compile(r"[-.,;:)\]%/]$|'s$")
_NO_BLANK_AFTER = re.compile(r"[-(\[/]$")


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind | None  # None: a name of some other sort


@dataclass(frozen=True)
class Sentence:
    text: str
    spans: tuple[Span, ...]
    compared: tuple[tuple[Span, Span], ...] = ()

    def as_passage(self, heading: str = "Method") -> Passage:
        found = [Citation(*mark.span()) for mark in re.finditer(r"\[ ?reference ?\]", self.text)]
        citations = tuple(found or find_citations(self.text, (), {}))
        return Passage(self.text, Form.SENTENCE, section_parts([("1", heading)])[0], heading, citations)


def documents(corpus: Corpus, name: str, split: str = "train") -> Iterator[list[Sentence]]:
    """Each document of a set. Training splits come without copies of papers that are scored on."""
    if name == "gsap-ner":
        yield from _gsap_documents(corpus)
    elif name == "tdmsci":
        held_out = [row["tokens"] for row in set_rows(corpus, name, "test")] if split == "train" else []
        yield [_tagged_sentence(row) for row in set_rows(corpus, name, split) if row["tokens"] not in held_out]
    else:
        for row in set_rows(corpus, name, "train_derived" if (name, split) == ("scier", "train") else split):
            if split != "train" or (name, row.get("doc_id") or row["doc_key"]) not in corpus.excluded_documents:
                yield list(_scirex_sentences(row) if name == "scirex" else _relation_sentences(row, name == "scier"))


def set_rows(corpus: Corpus, name: str, file: str) -> list[Row]:
    return read_rows(corpus.path(f"labelled/{name}/{file}.jsonl.gz"))


def _gsap_documents(corpus: Corpus) -> Iterator[list[Sentence]]:
    papers: dict[str, list[Sentence]] = {}
    for path in sorted(corpus.path("labelled/gsap-ner").glob("fold*.jsonl.gz")):
        for row in read_rows(path):
            if ("gsap-ner", row["doc_id"]) not in corpus.excluded_documents:
                spans = tuple(Span(start, end, _KINDS.get(kind.lower())) for start, end, kind in row["flat_base"])
                papers.setdefault(row["doc_id"], []).append(Sentence(row["text"], spans))
    yield from papers.values()


def _scirex_sentences(row: Row) -> Iterator[Sentence]:
    for low, high in row["sentences"]:
        yield detokenised(row["words"][low:high], row["ner"], low)


def _relation_sentences(row: Row, split_digits: bool) -> Iterator[Sentence]:
    low = 0
    for tokens, entities, relations in zip(row["sentences"], row["ner"], row["relations"], strict=True):
        inside = [(start, end + 1, kind) for start, end, kind in entities if low <= start <= end < low + len(tokens)]
        sentence = detokenised(tokens, inside, low, split_digits)
        by_token = {(start, end - 1): span for (start, end, _), span in zip(inside, sentence.spans, strict=True)}
        compared = tuple(
            (by_token[a, b], by_token[c, d])
            for a, b, c, d, relation in relations
            if relation in _COMPARE and (a, b) in by_token and (c, d) in by_token
        )
        yield Sentence(sentence.text, sentence.spans, compared)
        low += len(tokens)


def _tagged_sentence(row: Row) -> Sentence:
    spans: list[tuple[int, int, str]] = []
    for index, tag in enumerate(row["tags"]):
        if tag.startswith("I-") and spans and spans[-1][1] == index:
            spans[-1] = (spans[-1][0], index + 1, spans[-1][2])
        elif tag != "O":
            spans.append((index, index + 1, tag[2:]))
    return detokenised(row["tokens"], spans, 0)


def detokenised(
    tokens: Sequence[str], spans: Sequence[tuple[int, int, str]], first: int, split_digits: bool = False
) -> Sentence:
    """Undo the tokenisation, so that the text looks like a paper's. `first` is the index of tokens[0]."""
    inside = [
        (low - first, high - first, kind) for low, high, kind in spans if first <= low < high <= first + len(tokens)
    ]
    within_name = {index for low, high, _ in inside for index in range(low + 1, high)}
    text, previous = "", ""
    starts, ends = [], []
    for index, raw in enumerate(tokens):
        token = _BRACKETS.get(raw, raw.strip())
        joined = bool(not text or not token or _NO_BLANK_BEFORE.match(token) or _NO_BLANK_AFTER.match(previous))
        if split_digits and (token.isdigit() or previous.isdigit()):
            in_number = token.isdigit() and (previous.isdigit() or re.search(r"\d\.$", text[-2:]))
            joined = joined or bool(in_number) or (index in within_name and not token[1:].islower())
        text += "" if joined else " "
        starts.append(len(text))
        text += token
        ends.append(len(text))
        previous = token or previous
    return Sentence(
        text, tuple(Span(starts[low], ends[high - 1], _KINDS.get(kind.lower())) for low, high, kind in inside)
    )
