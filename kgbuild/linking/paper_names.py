"""What users call a paper: its IRI, arXiv id, DOI, file name with or without its endings, or whole title."""

import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

from kgbuild.linking.papers import PaperNode
from kgbuild.names import spelling_key

_WRAPPING = re.compile(r"^(?:.*\bpaper[/:]|arxiv: ?|doi: ?|.*\bdoi\.org/|.*\barxiv\.org/(?:abs|pdf)/)|>$")


class PaperNames:
    def __init__(self, papers: Sequence[PaperNode]) -> None:
        self._by_id: dict[str, set[int]] = defaultdict(set)
        self._by_file: dict[str, set[int]] = defaultdict(set)
        self._by_title: dict[str, set[int]] = defaultdict(set)
        for number, paper in enumerate(papers):
            header = paper.findings.header
            for identifier in filter(None, (paper.id, header.arxiv_id, header.doi)):
                self._by_id[identifier.casefold()].add(number)
            if title := spelling_key(header.title):
                self._by_title[title].add(number)
            self.add_file(number, paper.file_name)

    def add_file(self, number: int, name: str) -> None:
        """A dot between digits, as in an arXiv id, starts no ending."""
        name = name.casefold()
        for end in re.finditer(r"(?<=\D)\.|(?<=.)\.(?=\D)|$", name):
            self._by_file[name[: end.start()]].add(number)

    def papers_called(self, name: str) -> list[int]:
        typed = name.strip().casefold()
        plain = unquote(_WRAPPING.sub("", typed)).casefold()
        found = (
            *(self._by_id.get(one) for one in (plain, re.sub(r"v\d+$", "", plain))),
            *(self._by_file.get(one) for one in (plain, typed)),
            self._by_title.get(spelling_key(name)),
        )
        return sorted({number for some in found if some for number in some})
