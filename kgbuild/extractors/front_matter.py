"""The YAML or percent-sign block that pandoc and site generators put at the top of Markdown."""

import re
from dataclasses import replace

import yaml

from kgbuild.extractors.identifiers import clean_doi, with_arxiv_id
from kgbuild.extractors.json_values import Record, record, string
from kgbuild.extractors.paper_size import refuse_past
from kgbuild.extractors.written_dates import year_and_day
from kgbuild.paper import Header

MOST_AUTHORS = 1000
MOST_BRACKETS = 1000  # the YAML parser slows down with the square of their depth

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w\"'#])(.{0,100000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_PERCENT_LINES = re.compile(r"% (.+)\n%(.*)\n(?:%(.*)\n)?")
_FIELD = re.compile(r"^(\w+): +(.+)", re.MULTILINE)


def split_front_matter(text: str) -> tuple[Record, str]:
    """The fields, by their names in lower case, and the text after them."""
    if found := _PERCENT_LINES.match(text):
        return {"title": found[1], "author": found[2], "date": found[3]}, text[found.end() :]
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    refuse_past(MOST_BRACKETS, found[1].count("[") + found[1].count("{"), "brackets in the front matter")
    try:
        # The base loader makes only strings, lists and mappings, and runs nothing.
        fields = record(yaml.load(found[1], yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError, ValueError):
        fields = dict(_FIELD.findall(found[1]))  # a title with a colon and no quotes is the usual fault
    return ({key.lower(): value for key, value in fields.items()}, text[found.end() :]) if fields else ({}, text)


def with_front_matter(header: Header, fields: Record) -> Header:
    """What the fields state outranks what was read off the page."""
    year, day = year_and_day(string(fields.get("date")) or string(fields.get("year")))
    header = replace(
        header,
        authors=_authors(fields.get("author") or fields.get("authors")) or header.authors,
        year=year or header.year,
        date=day,
        doi=clean_doi(string(fields.get("doi"))) or header.doi,
    )
    return with_arxiv_id(header, " ".join(string(fields.get(key)) for key in ("arxiv", "arxiv_id", "eprint")))


def _authors(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        listed = re.split(r";| and ", value)
        # "Lee, Ada" is one person, and "Ada Lee, Bo Kim" two.
        value = [name for one in listed for name in (one.split(",") if " " in one.split(",")[0].strip() else [one])]
    people = value[:MOST_AUTHORS] if isinstance(value, list) else [value]
    names = (string(one.get("name") if isinstance(one, dict) else one) for one in people)
    # Pandoc keeps a LaTeX author's affiliation and notes after the name.
    bare = (re.split(r"[\\\n^\[`$]", name.strip())[0] for name in names)
    turned = (" ".join(" ".join(reversed(name.split(",", 1))).split()) for name in bare)
    return tuple(filter(None, turned))
