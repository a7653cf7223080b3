"""Which papers of the corpus cite which.

A reference is kept as a key for each of its title, DOI and arXiv id: a digest of that, then one of each of its first
surnames. Matching is one look-up for each key.
"""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kgbuild.linking.likeness import is_boilerplate, is_telling, name_words, surnames, title_key
from kgbuild.linking.papers import WORK_DIGEST, PaperNode
from kgbuild.paper import Header, Reference

_NAME_DIGEST = 3  # characters
_SURNAMES_KEPT = 3
_MOST_NAMESAKES = 20  # a title or DOI that more papers have points to none


class _Target(NamedTuple):
    paper: int
    names: str  # the digests of the words in its authors' names, between blanks
    is_telling: bool  # the title or DOI is enough where authors are unknown


def cited_works(references: Iterable[Reference]) -> tuple[str, ...]:
    keys = set()
    for work in references:
        names = "".join(_digest(name, _NAME_DIGEST) for name in surnames(work.surnames[:_SURNAMES_KEPT]))
        keys |= {_digest(mark) + names for mark in (title_key(work.title), work.doi, work.arxiv_id) if mark}
    return tuple(sorted(keys))


def is_among(header: Header, cited: Iterable[str]) -> bool:
    """Whether a reference list holds a work of that title or DOI."""
    digests = tuple(_digest(mark) for mark in (title_key(header.title), header.doi) if mark)
    return any(key.startswith(digests) for key in cited)


def citations(papers: Sequence[PaperNode]) -> Iterator[list[int]]:
    """For each paper, the indices of those that it cites."""
    targets: dict[str, list[_Target]] = defaultdict(list)
    for index, paper in enumerate(papers):
        for mark, target in _marks(index, paper).items():
            targets[_digest(mark)].append(target)
    for index, paper in enumerate(papers):
        cited: set[int] = set()
        for key in paper.findings.cited:
            namesakes = targets.get(key[:WORK_DIGEST], ())
            if 0 < len(namesakes) <= _MOST_NAMESAKES:
                fitting = [one.paper for one in namesakes if _fits(one, key[WORK_DIGEST:])]
                cited.update(fitting if len(fitting) == 1 else ())
        yield sorted(cited - {index})


def _marks(index: int, paper: PaperNode) -> dict[str, _Target]:
    header = paper.findings.header
    names = " ".join(_digest(word, _NAME_DIGEST) for author in header.authors for word in name_words(author))
    titles = [title for title in (*paper.other_titles, header.title) if not is_boilerplate(title)]
    marks = {title_key(title): _Target(index, names, is_telling(title)) for title in titles}
    # A DOI from the paper's own reference list was taken for its own by mistake.
    if header.doi and not is_among(Header("", doi=header.doi), paper.findings.cited):
        marks[header.doi] = _Target(index, names, True)
    if header.arxiv_id:
        marks[header.arxiv_id] = _Target(index, "", True)
    return marks


def _fits(target: _Target, names: str) -> bool:
    if not names or not target.names:
        return target.is_telling
    return any(names[at : at + _NAME_DIGEST] in target.names for at in range(0, len(names), _NAME_DIGEST))


def _digest(text: str, length: int = WORK_DIGEST) -> str:
    return base64.b64encode(hashlib.blake2s(text.encode(errors="replace"), digest_size=6).digest()).decode()[:length]
