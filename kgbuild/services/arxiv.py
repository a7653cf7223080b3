"""Searches and PDFs from arXiv, one request every three seconds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from kgbuild.encodings import decode
from kgbuild.errors import PaperError, UsageError
from kgbuild.extractors import xml
from kgbuild.extractors.xml import text_of
from kgbuild.services.cache import DAY, Cache
from kgbuild.services.web import Service, ServiceError

MOST_RESULTS = 30_000  # of one query

_INTERVAL = 3  # seconds
_PAGE = 100
_TRIES_OF_AN_EMPTY_PAGE = 4
_ID = re.compile(r"/abs/((?:\d{4}\.\d{4,5}|[a-z-]+/\d{7})(?:v\d{1,3})?)$")


class Preprint(NamedTuple):
    """The cache stores the values in this order."""

    id: str  # with its version
    title: str
    authors: Sequence[str]
    date: str  # of the first version
    doi: str
    categories: Sequence[str]


class Arxiv:
    def __init__(self, cache: Path) -> None:
        self._service = Service("arXiv", "https://export.arxiv.org", _INTERVAL)
        self._cache = Cache(cache)
        self.total = 0  # results of the last question

    def close(self) -> None:
        self._service.close()
        self._cache.close()

    def search(self, query: str, limit: int) -> Iterator[Preprint]:
        return self._results({"search_query": query, "sortBy": "relevance", "sortOrder": "descending"}, limit)

    def by_ids(self, ids: Sequence[str]) -> Iterator[Preprint]:
        for start in range(0, len(ids), _PAGE):
            batch = ids[start : start + _PAGE]
            yield from self._results({"id_list": ",".join(batch)}, len(batch))

    def pdf(self, identifier: str) -> bytes:
        status, content = self._service.get(f"/pdf/{identifier}")
        if status != 200:
            raise PaperError(f"arXiv has no PDF of it (status {status}); it may be withdrawn")
        if b"%PDF-" not in content[:1024]:
            raise PaperError("arXiv sent something other than a PDF; try again later")
        return content

    def _results(self, question: Mapping[str, str], limit: int) -> Iterator[Preprint]:
        start = 0
        while start < limit:
            page = self._page({**question, "start": start, "max_results": min(_PAGE, limit - start)}, start)
            yield from (one for one in page[: limit - start] if one.id)
            start += len(page)
            if start >= self.total:
                return

    def _page(self, parameters: Mapping[str, str | int], start: int) -> list[Preprint]:
        key = urlencode(parameters)
        if known := self._cache.get(key):
            self.total = known[0]
            return [Preprint(*values) for values in known[1]]
        for _ in range(_TRIES_OF_AN_EMPTY_PAGE):
            total, page = _feed(*self._service.get("/api/query", parameters))
            if page:
                self.total = total
                self._cache.put({key: (total, page)}, DAY)  # arXiv's answers change once a day
                return page
            if not start and not total:
                self.total = 0
                return []
        raise ServiceError(f"arXiv keeps sending an empty page after {start:,} results")


def _feed(status: int, content: bytes) -> tuple[int, list[Preprint]]:
    try:
        root = xml.parse(decode(content).strip())
    except PaperError:
        root = None
    if root is not None and "/api/errors" in text_of(root.find("entry/id")):
        raise UsageError(f"arXiv refuses the request: {text_of(root.find('entry/summary'))}")
    if status != 200:
        raise ServiceError(f"arXiv answers with status {status}")
    if root is None or not (total := text_of(root.find("totalResults"))).isdecimal():
        raise ServiceError("arXiv sends a reply that is not a list of papers")
    return int(total), list(map(_preprint, root.iterfind("entry")))


def _preprint(entry: xml.Element) -> Preprint:
    found = _ID.search(text_of(entry.find("id")))
    terms = (one.get("term", "") for one in (*entry.iterfind("primary_category"), *entry.iterfind("category")))
    return Preprint(
        id=found[1] if found else "",
        title=text_of(entry.find("title")),
        authors=list(map(text_of, entry.iterfind("author/name"))),
        date=text_of(entry.find("published"))[:10],
        doi=text_of(entry.find("doi")),
        # The rest are ACM and MSC classes, such as I.2.7.
        categories=[term for term in dict.fromkeys(terms) if re.fullmatch(r"[a-z-]+(\.[A-Za-z-]+)?", term)],
    )
