"""Works from OpenAlex. After the first lasting failure, only the cache answers."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from kgbuild.services.cache import DAY, Cache
from kgbuild.services.web import Service, ServiceError

_KEY_VARIABLE = "OPENALEX_API_KEY"
_INTERVAL = 0.02  # seconds; half the permitted rate
_BATCH = 100  # values in a filter, and results on a page
_LONGEST_FILTER = 3500  # characters once encoded; an address may have 4,096
_MOST_PAGES = 10
_MISS_LIFETIME = 30 * DAY  # a new paper takes a while to be listed
_SELECT = "id,doi,title,publication_year,publication_date,ids,authorships,primary_location,primary_topic,cited_by_count"


class Work(NamedTuple):
    """Unchecked texts, empty where OpenAlex has none. The cache stores them in this order."""

    id: str
    doi: str
    mag_id: str
    title: str
    date: str
    authors: Sequence[str]
    venue: str
    venue_type: str
    fields: Sequence[str]
    citation_count: int | None


class OpenAlex:
    def __init__(self, cache: Path) -> None:
        self._key = os.environ.get(_KEY_VARIABLE, "").strip()
        self._service = Service("OpenAlex", "https://api.openalex.org", _INTERVAL, self._key)
        self._cache = Cache(cache)
        self.problem: str | None = None

    def close(self) -> None:
        self._service.close()
        self._cache.close()

    def by_id(self, key: str) -> Work | None:
        """`key` is like W12, mag:12 or doi:10.1000/x."""
        return next(iter(self._cached(key, f"/works/{quote(key, safe=':/')}", {})), None)

    def search(self, title: str) -> list[Work]:
        words = " ".join(re.findall(r"[^\W_]+", title.lower())[:40])  # capitals and signs would be operators
        return self._cached(f"search:{words}", "/works", {"search": words, "per_page": 10})

    def by_dois(self, dois: Sequence[str]) -> dict[str, list[Work]]:
        found = {}
        unknown = []
        for doi in sorted(set(dois)):
            if (known := self._known(f"doi:{doi}")) is not None:
                found[doi] = known
            elif re.search(r"[|,+!]", doi):  # these mean something in a filter
                found[doi] = list(filter(None, [self.by_id(f"doi:{doi}")]))
            else:
                unknown.append(doi)
        for batch in _batches(unknown):
            works = self._ask("/works", {"filter": "doi:" + "|".join(batch), "per_page": _BATCH, "cursor": "*"})
            if works is not None:
                answers = {doi: [one for one in works if one.doi.lower().endswith(f"/{doi}")] for doi in batch}
                self._keep({f"doi:{doi}": answer for doi, answer in answers.items()})
                found |= answers
        return found

    def _cached(self, question: str, path: str, parameters: Mapping[str, str | int]) -> list[Work]:
        works = self._known(question)
        if works is None and (works := self._ask(path, parameters)) is not None:
            self._keep({question: works})
        return works or []

    def _known(self, question: str) -> list[Work] | None:
        answer = self._cache.get(question)
        return None if answer is None else [Work(*values) for values in answer]

    def _keep(self, answers: Mapping[str, list[Work]]) -> None:
        self._cache.put({question: works for question, works in answers.items() if works})
        self._cache.put({question: [] for question, works in answers.items() if not works}, _MISS_LIFETIME)

    def _ask(self, path: str, parameters: Mapping[str, str | int]) -> list[Work] | None:
        """None if there is no answer."""
        if self.problem:
            return None
        try:
            return list(self._pages(path, {**parameters, "select": _SELECT}))
        except ServiceError as error:
            wants_key = not self._key and re.search("status 4(01|03|29)", str(error))
            self.problem = str(error) + (f"; set {_KEY_VARIABLE}, which is free" if wants_key else "")
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            self.problem = "OpenAlex sends a reply that is not a list of works"
        return None

    def _pages(self, path: str, parameters: dict[str, str | int]) -> Iterator[Work]:
        seen = 0
        for _ in range(_MOST_PAGES):
            status, content = self._service.get(path, parameters)
            if (status == 404 and path != "/works") or (status == 400 and "filter" not in parameters):
                return  # no such work, or a title that it cannot search for
            if status != 200:
                raise ServiceError(f"OpenAlex answers with status {status}")
            reply = json.loads(content)
            records = reply["results"] if path == "/works" else [reply]
            yield from map(_work, records)
            seen += len(records)
            cursor = "cursor" in parameters and records and reply["meta"].get("next_cursor")
            if not cursor or seen >= reply["meta"]["count"]:
                return
            parameters["cursor"] = cursor


def _batches(dois: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    length = 0
    for doi in dois:
        more = len(quote(doi, safe="")) + len("%7C")
        if more > _LONGEST_FILTER:
            continue
        if len(batch) == _BATCH or length + more > _LONGEST_FILTER:
            yield batch
            batch, length = [], 0
        batch.append(doi)
        length += more
    if batch:
        yield batch


def _work(record: dict[str, Any]) -> Work:
    def text(item: Any, *keys: str) -> str:
        for key in keys:
            item = item.get(key) if isinstance(item, dict) else None
        return str(item or "").encode(errors="replace").decode()

    count = record.get("cited_by_count")
    return Work(
        id=str(record["id"]),
        doi=text(record, "doi"),
        mag_id=text(record, "ids", "mag"),
        title=re.sub(r"</?\w+>", "", text(record, "title")),
        date=text(record, "publication_date") or text(record, "publication_year"),
        authors=[
            text(one, "author", "display_name") or text(one, "raw_author_name")
            for one in record.get("authorships") or ()
        ],
        venue=text(record, "primary_location", "source", "display_name"),
        venue_type=text(record, "primary_location", "source", "type"),
        fields=[text(record, "primary_topic", level, "display_name") for level in ("subfield", "field")],
        citation_count=count if type(count) is int and count >= 0 else None,
    )
