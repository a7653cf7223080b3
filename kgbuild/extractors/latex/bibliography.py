"""References by key, from \\bibitem lists, biblatex's .bbl files and .bib files. Keys are in lower case."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice, pairwise

from pybtex.bibtex.utils import split_name_list
from pybtex.database import Person
from pybtex.database.input.bibtex import LowLevelParser
from pybtex.exceptions import PybtexError

from kgbuild.extractors.identifiers import clean_doi, with_arxiv_id
from kgbuild.extractors.latex import marks
from kgbuild.extractors.latex.printing import Printer
from kgbuild.extractors.latex.tree import Node, arguments, source_of
from kgbuild.extractors.printed_reference import printed_reference
from kgbuild.paper import Header, Reference

Entry = tuple[str, Reference]
ToText = Callable[[str], str]  # LaTeX to plain text

_LONGEST_ENTRY = 20_000  # characters that are read
_MOST_AUTHORS = 50
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_LABEL_YEAR = re.compile(r"[(, ]((?:1[6-9]|20)\d\d)(?!\d)")
_BIB_ENTRY = re.compile(r"@[ \t]*[A-Za-z]{2,30}\s{0,9}[{(]\s{0,99}([^\s,{}]{1,300})\s{0,9},")
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_BIBLATEX_FIELD = re.compile(r"\\field\{(\w+)\}" + _BRACED + r"|\\verb\{(\w+)\}\s*\\verb (\S+)")
_BIBLATEX_FAMILY = re.compile(r"\bfamily=" + _BRACED + r"|\{\{(?:\w+=\w+,)*hash=\w+\}\{%?\s*" + _BRACED)
_BIBLATEX_OLDEST = re.compile(r"\{\{[^{}]*\}%\s*" + _BRACED)


class _ItemPrinter(Printer):
    """Notes the fields that the styles of ACM, Elsevier, Springer and APS mark."""

    def __init__(self) -> None:
        super().__init__({}, {})
        self.fields: defaultdict[str, list[str]] = defaultdict(list)

    def command(self, name: str, given: list[list[Node]]) -> str:
        text = super().command(name, given)
        if name == "bibinfo":
            self.fields[source_of(given[1])].append(marks.plain(text))
        elif name == "showarticletitle":
            self.fields["title"].append(marks.plain(text))
        return text


def listed_works(nodes: list[Node]) -> Iterator[Entry]:
    """From the content of a thebibliography environment."""
    starts = [place for place, node in enumerate(nodes) if getattr(node, "macroname", "") == "bibitem"]
    for start, end in pairwise([*starts, len(nodes)]):
        printer = _ItemPrinter()
        _, label, key = arguments(nodes[start])
        printed = printer.text(nodes[start + 1 : end])[:_LONGEST_ENTRY]
        work = printed_reference(marks.plain(printed))
        blocks = list(filter(None, map(marks.plain, printed.split(marks.PARAGRAPH))))
        if titles := printer.fields["title"]:
            work = replace(work, title=titles[-1])
        elif len(blocks) > 1 and not _YEAR.fullmatch(blocks[1].strip("().")):
            work = replace(work, title=re.sub(r"(, (\w+\.? )?\d{4}[a-z]?)?[.,]?$", "", blocks[1]))
        if year := _LABEL_YEAR.search(source_of(label).replace("{", " ")):
            work = replace(work, year=int(year[1]))
        yield source_of(key).lower(), work


def biblatex_works(text: str, to_text: ToText) -> Iterator[Entry]:
    for whole in text.split("\\entry{")[1:]:
        key, _, entry = whole.partition("}")
        found = _BIBLATEX_FIELD.findall(entry[: 10 * _LONGEST_ENTRY])
        fields = {name or verb: value or verbatim for name, value, verb, verbatim in found}
        names = re.split(r"\\name\{", entry[:_LONGEST_ENTRY])[1:]
        authors = next((one for one in names if one.startswith("author")), "".join(names[:1]))
        families = ["".join(one) for one in _BIBLATEX_FAMILY.findall(authors)] or _BIBLATEX_OLDEST.findall(authors)
        yield key.lower(), _work(fields, (re.sub(r"\\bibnamedelim\w\s*", " ", one) for one in families), to_text)


def database_works(text: str, keys: Collection[str], to_text: ToText) -> Iterator[Entry]:
    """Each cited entry is parsed alone, so a broken one costs only itself and a huge file little."""
    for found, following in pairwise(chain(_BIB_ENTRY.finditer(text), [None])):
        if not found or found[1].lower() not in keys:
            continue
        entry = text[found.start() : following.start() if following else None][:_LONGEST_ENTRY]
        parser = LowLevelParser(entry, macros={}, handle_error=lambda error: None)
        for kind, content in islice(parser, 1):
            if kind.lower() not in ("string", "preamble"):
                fields = {name.lower(): "".join(value) for name, value in content[1]}
                names = " ".join((fields.get("author") or fields.get("editor", "")).split())
                yield found[1].lower(), _work(fields, _surnames(names), to_text)


def _surnames(names: str) -> Iterator[str]:
    for name in split_name_list(names):
        try:
            person = Person(name)
        except (PybtexError, IndexError):
            yield name.partition(",")[0]
        else:
            yield " ".join(person.last_names)


def _work(fields: Mapping[str, str], surnames: Iterable[str], to_text: ToText) -> Reference:
    year = _YEAR.search(fields.get("year") or fields.get("date", ""))
    places = " ".join(fields.get(name, "") for name in ("eprint", "journal", "journaltitle", "volume", "url", "note"))
    on_arxiv = "eprint" in fields or re.search("arxiv|corr", places, re.IGNORECASE)
    return Reference(
        to_text(fields.get("title", "")),
        tuple(name for name in map(to_text, islice(surnames, _MOST_AUTHORS)) if name not in ("", "others")),
        int(year[0]) if year else None,
        clean_doi(fields.get("doi", "").replace("\\", "")),
        with_arxiv_id(Header(""), places).arxiv_id if on_arxiv else None,
    )
