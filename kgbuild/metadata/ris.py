"""RIS, as reference managers and publishers export it."""

import re
from collections.abc import Iterator

import rispy

from kgbuild.metadata.entries import Row
from kgbuild.metadata.values import person

_FACTS = {
    "type": ("TY",),
    "title": ("TI", "T1"),
    "year": ("PY", "Y1"),
    "date": ("DA", "Y1", "PY"),
    "DOI": ("DO",),
    "url": ("UR",),
    "note": ("N1", "AN", "M2"),
    "venue": ("T2", "JF", "JO", "C3", "BT", "JA", "J2"),
}
_AUTHORS, _FILES = ("AU", "A1"), ("L1", "L2")
_TAGS = [*_AUTHORS, *_FILES, *(tag for tags in _FACTS.values() for tag in tags)]


def ris_rows(text: str) -> Iterator[Row]:
    # Each record is parsed alone, so that one without its end tag does not swallow the next.
    text = re.sub(r"(?m)^[^\S\n]*([A-Z][A-Z0-9])[^\S\n]{1,4}[-–](?:[^\S\n]|$)", r"\1  - ", text)
    before, *records = re.split(r"(?m)^(?=TY  - )", text)
    line = before.count("\n") + 1
    for record in records:
        lines = "\n".join(filter(str.strip, record.split("\n")))
        (tags,) = rispy.loads(
            f"{lines}\nER  - \n",
            mapping={tag: tag for tag in _TAGS},
            list_tags=[*_AUTHORS, *_FILES, "N1", "UR"],
            delimiter_tags_mapping={},
            skip_unknown_tags=True,
        )[:1]
        cells = {fact: next(filter(None, map(tags.get, names)), "") for fact, names in _FACTS.items()}
        cells = {fact: cell if isinstance(cell, str) else "\n".join(cell) for fact, cell in cells.items()}
        if not re.search(r"\d{4}", cells["date"]):  # some give only the month and day
            del cells["date"]
        authors = [person(name) for tag in _AUTHORS for name in tags.get(tag, ())]
        yield Row(f"line {line}", cells, authors, [file for tag in _FILES for file in tags.get(tag, ())])
        line += record.count("\n")
