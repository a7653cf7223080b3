"""Group the names of all papers into things: spellings and short with long forms together, homonyms apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from kgbuild.findings import Kind, Name, Role
from kgbuild.names import name_key

_FILLER = re.compile(r"net(work)?s?|neural|models?|based|the|of|for|and|with|in|an?|from|to")
_OVERWHELMING = 4  # a kind given this many times as often makes the other a tagging error


class Use(NamedTuple):
    """One paper's name for a thing."""

    paper: int
    position: int  # among that paper's names
    paper_year: int | None
    name: Name

    @property
    def key(self) -> str:
        return name_key(self.name.short_form or self.name.spellings[0])

    @property
    def origin_year(self) -> int | None:
        return self.paper_year if self.name.role is Role.INTRODUCED else self.name.cited_year


@dataclass
class _Sense:
    """One meaning of an abbreviation, with the uses that spell it out."""

    kind: Kind
    long_form: str
    defining: list[Use] = field(default_factory=list)

    @cached_property
    def introduced(self) -> int | None:
        """The year in which it was coined, where most who spell it out claim that."""
        years = [use.paper_year for use in self.defining if use.name.role is Role.INTRODUCED and use.paper_year]
        return min(years) if 2 * len(years) > len(self.defining) else None

    @cached_property
    def origin_year(self) -> int | None:
        years = Counter(filter(None, (use.origin_year for use in self.defining)))
        return min(years, key=lambda year: (-years[year], year), default=None)

    def group(self, short_key: str) -> tuple[Kind, str, str]:
        """CNN and ConvNet share a long form and are one; a newly coined name is its own thing."""
        return self.kind, short_key if self.introduced else "", name_key(self.long_form)


def things(uses: Sequence[Use]) -> list[tuple[Kind, list[Use]]]:
    by_key: dict[tuple[Kind, str], list[Use]] = defaultdict(list)
    for use, kind in zip(uses, _agreed_kinds(uses), strict=True):
        by_key[kind, use.key].append(use)
    senses = {key: _senses(key[0], same_key) for key, same_key in by_key.items()}
    by_long_form: dict[tuple[Kind, str], tuple[Kind, str, str]] = {}
    groups: dict[tuple[Kind, str, str], list[Use]] = defaultdict(list)
    every_sense = [(key, sense) for (_, key), some in sorted(senses.items()) for sense in some]
    for key, sense in sorted(every_sense, key=lambda item: -len(item[1].defining)):
        groups[sense.group(key)] += sense.defining
        for use in sense.defining:
            by_long_form.setdefault((sense.kind, name_key(use.name.long_form or "")), sense.group(key))
    for (kind, key), same_key in by_key.items():
        for use in same_key:
            if not use.name.long_form:
                meant = _meant(use, senses[kind, key])
                groups[meant.group(key) if meant else by_long_form.get((kind, key), (kind, key, ""))].append(use)
    return [(kind, sorted(group, key=lambda use: use[:2])) for (kind, _, _), group in sorted(groups.items())]


def _agreed_kinds(uses: Sequence[Use]) -> Iterable[Kind]:
    votes: dict[str, Counter[Kind]] = defaultdict(Counter)
    long_forms = defaultdict(set)
    for use in uses:
        votes[use.key][use.name.kind] += 1
        long_forms[use.key, use.name.kind].add(name_key(use.name.long_form or ""))
    for use in uses:
        usual, count = votes[use.key].most_common(1)[0]
        own_meaning = use.name.long_form and name_key(use.name.long_form) not in long_forms[use.key, usual]
        outvoted = count >= _OVERWHELMING * votes[use.key][use.name.kind]
        yield usual if outvoted and not own_meaning else use.name.kind


def _senses(kind: Kind, uses: Sequence[Use]) -> list[_Sense]:
    """The commonest first."""
    by_long_form = defaultdict(list)
    for use in uses:
        if use.name.long_form:
            by_long_form[name_key(use.name.long_form)].append(use)
    senses: list[_Sense] = []
    for _, defining in sorted(by_long_form.items(), key=lambda item: (-len(item[1]), item[0])):
        long_form = defining[0].name.long_form or ""
        sense = next((sense for sense in senses if _same_long_form(sense.long_form, long_form)), None)
        if sense is None:
            senses.append(sense := _Sense(kind, long_form))
        sense.defining += defining
    return sorted(senses, key=lambda sense: -len(sense.defining))


def _meant(use: Use, senses: Sequence[_Sense]) -> _Sense | None:
    """What an abbreviation stands for in a paper that does not say: never something coined later."""
    known_by = min(filter(None, (use.paper_year, use.origin_year)), default=None)
    possible = [sense for sense in senses if not (sense.introduced and known_by and known_by < sense.introduced - 1)]
    same_origin = [sense for sense in possible if use.origin_year and sense.origin_year == use.origin_year]
    return next(iter(same_origin or possible), None)


def _same_long_form(first: str, second: str) -> bool:
    """ "Convolution network" is "convolutional neural network"; "graph" and "global" convolutions differ."""
    shorter, longer = sorted(map(name_key, (first, second)), key=len)
    fewer, more = sorted(map(_telling_words, (first, second)), key=len)
    return shorter in longer or (bool(fewer) and all(any(_same_word(a, b) for b in more) for a in fewer))


def _telling_words(long_form: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", long_form.casefold()) if not _FILLER.fullmatch(word)]


def _same_word(first: str, second: str) -> bool:
    return first[:6] == second[:6] or SequenceMatcher(None, first, second).ratio() >= 0.8
