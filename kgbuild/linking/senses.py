"""Group the names of all papers into things: spellings and short with long forms together, homonyms apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from kgbuild.findings import Kind, Name, Role
from kgbuild.linking.long_forms import same_long_form, share_a_word
from kgbuild.names import name_key

IN_ORDER = itemgetter(0, 1)  # of uses: by paper and position

_OVERWHELMING = 4  # a kind given this many times as often makes the other a tagging error
_DISTINCTIVE = 5  # letters from which an abbreviation is seldom coined twice
_WITH_OPTIONAL_NOUN = re.compile(
    r"(.*?[A-Z\d-].*?) (?:(?:architecture|framework|structure|operation|technique|strategy|approach|method|model"
    r"|network|backbone|[cC]lassifier|clustering|feature|(?:word )?(?:embedding|vector)|activation(?: function)?|score"
    r"|shared task|corpus|database)s?)|([a-z]+[ -][a-z -]+) (?:loss|regularization)"
)


class Use(NamedTuple):
    """One paper's name for a thing."""

    paper: int
    position: int  # among that paper's names
    paper_year: int | None
    name: Name
    key: str  # of its short form, else of its commonest spelling
    authors: tuple[str, ...] = ()  # the paper's, by surname in lower case
    corrected: bool = False  # the user set the role

    @property
    def origin_year(self) -> int | None:
        return self.paper_year if self.name.role is Role.INTRODUCED else self.name.cited_year


@dataclass(eq=False)
class _Sense:
    """One meaning of an abbreviation, with the uses that spell it out."""

    long_form: str
    defining: list[Use]

    @property
    def introduced(self) -> int | None:
        """The year in which it was coined, where most who spell it out claim that."""
        years = [use.paper_year for use in self.defining if use.name.role is Role.INTRODUCED and use.paper_year]
        return min(years) if 2 * len(years) > len(self.defining) else None

    @property
    def origin_year(self) -> int | None:
        years = Counter(filter(None, (use.origin_year for use in self.defining)))
        return min(years, key=lambda year: (-years[year], year), default=None)

    @property
    def origin_author(self) -> str | None:
        own = (
            use.authors[0] if use.authors and use.name.role is Role.INTRODUCED else use.name.cited_author
            for use in self.defining
        )
        authors = Counter(filter(None, own))
        return min(authors, key=lambda author: (-authors[author], author), default=None)

    def is_worded_again_by(self, other: "_Sense") -> bool:
        if same_long_form(self.long_form, other.long_form):
            return True
        if len(self.defining[0].key) < _DISTINCTIVE:
            return False
        years = list(filter(None, (self.origin_year, other.origin_year)))
        coined_apart = (self.introduced and other.introduced) or (years and max(years) - min(years) > 1)
        return not coined_apart and share_a_word(self.long_form, other.long_form)


class _Meaning(NamedTuple):
    """A sense as the uses without a long form see it."""

    group: list[Use]
    introduced: int | None
    origin_year: int | None
    origin_author: str | None


def things(uses: Sequence[Use]) -> list[tuple[Kind, list[Use]]]:
    by_kind: dict[Kind, list[Use]] = defaultdict(list)
    for use, kind in zip(uses, _agreed_kinds(uses), strict=True):
        by_kind[kind].append(use)
    return [(kind, sorted(group, key=IN_ORDER)) for kind in Kind for group in _groups(by_kind[kind])]


def _agreed_kinds(uses: Sequence[Use]) -> Iterable[Kind]:
    votes = Counter((use.key, use.name.kind) for use in uses)
    commonest = {key: (kind, count) for (key, kind), count in reversed(votes.most_common())}
    long_forms = {(use.key, use.name.kind, name_key(use.name.long_form or "")) for use in uses}
    coined = {(use.key, use.name.kind) for use in uses if use.name.role is Role.INTRODUCED}
    for use in uses:
        usual, count = commonest[use.key]
        if usual is use.name.kind:
            yield usual
            continue
        own_meaning = use.name.long_form and (use.key, usual, name_key(use.name.long_form)) not in long_forms
        settled = (use.key, usual) in coined and (use.key, use.name.kind) not in coined
        outvoted = count >= (2 if settled else _OVERWHELMING) * votes[use.key, use.name.kind]
        yield usual if outvoted and not own_meaning else use.name.kind


def _groups(uses: Sequence[Use]) -> list[list[Use]]:
    """The things among names of one kind."""
    groups: list[list[Use]] = []
    by_long_form: dict[str, list[Use]] = {}
    meanings: dict[str, list[_Meaning]] = defaultdict(list)
    for sense in _senses(uses):
        # CNN and ConvNet share a long form and are one; a newly coined name is its own thing.
        group = None if sense.introduced else by_long_form.get(name_key(sense.long_form))
        if group is None:
            groups.append(group := [])
        group += sense.defining
        meanings[sense.defining[0].key].append(
            _Meaning(group, sense.introduced, sense.origin_year, sense.origin_author)
        )
        for use in sense.defining:
            by_long_form.setdefault(name_key(use.name.long_form or ""), group)
    known = {use.key for use in uses} | by_long_form.keys()
    undefined: dict[str, list[Use]] = defaultdict(list)
    for key, (author, year) in _unspelt_origins(uses, meanings):
        meanings[key].insert(0, _Meaning(undefined[key], None, year, author))
    for use in uses:
        if not use.name.long_form:
            key = use.key if use.key in by_long_form else _without_optional_noun(use, known)
            meant = _meant(use, meanings[key]) if key in meanings else None
            (meant if meant is not None else by_long_form.get(key) or undefined[key]).append(use)
    return groups + list(filter(None, undefined.values()))


def _unspelt_origins(
    uses: Sequence[Use], meanings: Mapping[str, list[_Meaning]]
) -> Iterator[tuple[str, tuple[str, int]]]:
    """Short abbreviations whose commonest meaning no paper spells out, each with the work that papers cite for it."""
    works: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    for use in uses:
        if use.key in meanings and len(use.key) < _DISTINCTIVE and use.name.cited_author and use.name.cited_year:
            works[use.key][use.name.cited_author, use.name.cited_year] += 1
    for key, counts in works.items():
        author, year = work = min(counts, key=lambda one: (-counts[one], one))
        is_spelt_out = any(
            one.origin_author == author or abs((one.origin_year or year) - year) <= 1 or len(one.group) >= counts[work]
            for one in meanings[key]
        )
        if counts[work] >= 3 and not is_spelt_out:
            yield key, work


def _without_optional_noun(use: Use, known: set[str]) -> str:
    """The key of "k-means" for "k-means clustering", provided that some paper calls it just that."""
    found = " " in use.name.spellings[0] and _WITH_OPTIONAL_NOUN.fullmatch(use.name.spellings[0])
    return key if found and (key := name_key(found[1] or found[2])) in known else use.key


def _senses(uses: Sequence[Use]) -> list[_Sense]:
    """The commonest first."""
    wordings = defaultdict(list)
    for use in uses:
        if use.name.long_form:
            wordings[use.key, name_key(use.name.long_form)].append(use)
    senses: dict[str, list[_Sense]] = defaultdict(list)
    authors = _usual_authors(uses)

    def are_one(sense: _Sense, wording: _Sense) -> bool:
        """Fast and Faster R-CNN are worded alike, but papers cite different people for them."""
        cited = {authors[key] for one in (sense, wording) if (key := name_key(one.long_form)) in authors}
        return len(cited) < 2 and sense.is_worded_again_by(wording)

    for (key, _), defining in sorted(wordings.items(), key=lambda item: (-len(item[1]), item[0])):
        wording = _Sense(defining[0].name.long_form or "", defining)
        if same := next((sense for sense in senses[key] if are_one(sense, wording)), None):
            same.defining += defining
        else:
            senses[key].append(wording)
    return sorted((sense for some in senses.values() for sense in some), key=lambda sense: -len(sense.defining))


def _usual_authors(uses: Sequence[Use]) -> dict[str, str]:
    """By a name as it is written out: the first author whom most papers, and several, cite for it."""
    cited: dict[str, Counter[str]] = defaultdict(Counter)
    for use in uses:
        if use.name.cited_author:
            cited[name_key(use.name.long_form or "") or use.key][use.name.cited_author] += 1
    usual = {key: authors.most_common(1)[0] for key, authors in cited.items()}
    return {key: author for key, (author, count) in usual.items() if count >= 5 and count > 0.7 * cited[key].total()}


def _meant(use: Use, meanings: Sequence[_Meaning]) -> list[Use] | None:
    """What an abbreviation stands for in a paper that does not say: never something coined later."""
    known_by = min(filter(None, (use.paper_year, use.origin_year)), default=None)
    possible = [one for one in meanings if not (one.introduced and known_by and known_by < one.introduced - 1)]
    # A work is cited as a preprint and as printed a year later, so an exact year must not outweigh a common meaning.
    near = [
        one for one in possible if use.origin_year and one.origin_year and abs(one.origin_year - use.origin_year) <= 1
    ]
    by_author = [one for one in near if use.name.cited_author and use.name.cited_author == one.origin_author]
    by_author.sort(key=lambda one: not one.introduced)
    return next((one.group for one in by_author or near or possible), None)
