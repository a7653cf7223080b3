"""Tell things apart, or join them, by the work that papers cite for them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kgbuild.findings import Role
from kgbuild.linking.long_forms import same_long_form, shortens
from kgbuild.linking.senses import IN_ORDER, Use
from kgbuild.linking.years import introducers
from kgbuild.names import name_key

_SURE = 0.8  # of a claim to introduce a name that is already taken
_YEARS_TO_A_JOURNAL = 3  # two versions of one work can lie this far apart
_LIKELY_PAGES = range(2001, 2010)
_WITH_MAKER = re.compile(r"[A-Z]{2,}[ -]([A-Z].{2,})")


def origin(uses: Sequence[Use]) -> tuple[str, int] | None:
    """The first author and year of the work that introduces the thing, else of the one most often cited for it."""
    coined = [(use.authors[0], use.paper_year) for use in uses if _coins(use)]
    cited = [(use.name.cited_author, use.name.cited_year) for use in uses if use.name.cited_year]
    found = [(author, year) for author, year in coined or cited if author and year]
    if len(found) < 2:
        return found[0] if found else None
    works = Counter(found)
    return min(works, key=lambda work: (-works[work], work[1], work[0]))


def with_mended_years(uses: Sequence[Use]) -> list[Use]:
    """GROBID reads the page list after a reference ("NIPS, 2017. 5") as its year, 2005. Other papers mend it.

    It also reads the start of an arXiv id as the year, 1906; but a year that older papers cite too is a true one.
    """
    true_years = {(use.key, use.name.cited_year) for use in uses if _may_be_an_id(use) and (use.paper_year or 0) < 2019}
    uses = [
        _cited_in(use, 2019) if _may_be_an_id(use) and (use.key, use.name.cited_year) not in true_years else use
        for use in uses
    ]
    years: dict[tuple[str, str | None], Counter[int]] = defaultdict(Counter)
    for use in uses:
        if _coins(use) and use.paper_year:
            years[use.key, use.authors[0]][use.paper_year] += len(uses)
        elif use.name.cited_author and use.name.cited_year:
            years[use.key, use.name.cited_author][use.name.cited_year] += 1
    usual = {work: max(counts, key=lambda year: (counts[year], year)) for work, counts in years.items()}
    mended = []
    for use in uses:
        cited, year = use.name.cited_year or 0, usual.get((use.key, use.name.cited_author), 0)
        is_a_page = 2000 < cited < min(year - _YEARS_TO_A_JOURNAL, 2016) and year <= (use.paper_year or year) + 1
        mended.append(_cited_in(use, year) if is_a_page else use)
    return _without_likely_pages(mended, {use.paper for use, now in zip(uses, mended, strict=True) if use is not now})


def _without_likely_pages(uses: list[Use], with_page_lists: set[int]) -> list[Use]:
    """In a paper where one year was a page, any such year that no sounder paper bears out is unknown."""
    sound = {(use.key, use.name.cited_year) for use in uses if use.paper not in with_page_lists}
    return [
        _cited_in(use, None)
        if use.paper in with_page_lists
        and use.name.cited_year in _LIKELY_PAGES
        and (use.key, use.name.cited_year) not in sound
        else use
        for use in uses
    ]


def _may_be_an_id(use: Use) -> bool:
    return 1900 < (use.name.cited_year or 0) <= 1912


def _cited_in(use: Use, year: int | None) -> Use:
    return use._replace(name=replace(use.name, cited_year=year))


def apart_by_origin(uses: list[Use]) -> Iterator[list[Use]]:
    """A name coined a second time, by other people, is another thing. It takes the papers that cite that work."""
    coining = sorted(filter(_coins, uses), key=lambda use: (use.paper_year, use.paper), reverse=True)
    if not coining:
        yield uses
        return
    left = dict(enumerate(uses))
    by_paper, by_author = defaultdict(list), defaultdict(list)
    for index, use in left.items():
        by_paper[use.paper].append(index)
        by_author[use.name.cited_author].append(index)
    for claim in list(coining):
        if by_paper[claim.paper]:
            own = {*by_paper[claim.paper], *(at for at in by_author[claim.authors[0]] if _cites(uses[at], claim))}
            others = [use for use in coining if use.paper != claim.paper]
            if _is_another_thing(claim, left, own, others):
                yield [left.pop(index) for index in sorted(own & left.keys())]
                coining, by_paper[claim.paper] = others, []
    yield list(left.values())


def _coins(use: Use) -> bool:
    name = use.name
    sure = name.role is Role.INTRODUCED and name.role_confidence >= _SURE and not name.cited_year
    return sure and bool(use.authors and use.paper_year)


def _cites(use: Use, claim: Use) -> bool:
    near = abs((use.name.cited_year or 0) - (claim.paper_year or 0)) <= 1
    return near and use.name.cited_author == claim.authors[0] and not _coins(use)


def _is_another_thing(claim: Use, uses: Mapping[int, Use], own: set[int], coining: Sequence[Use]) -> bool:
    """`coining` are the other papers' claims. Where there are some, they settle most of it without the many uses."""

    def rest() -> Iterator[Use]:
        return (use for index, use in uses.items() if index not in own)

    earlier = origin(coining or list(rest()))
    coiners = {author for use in coining for author in use.authors}
    if not earlier or earlier[0] in claim.authors or not coiners.isdisjoint(claim.authors):
        return False  # nothing shows another origin, or this is a later paper on the same work
    long_form = claim.name.long_form
    if long_form and any(same_long_form(long_form, one) for one in {use.name.long_form for use in rest()} if one):
        return False
    return bool(coiners) or claim.paper not in introducers(list(uses.values()))


def joined_by_origin(groups: Sequence[list[Use]]) -> list[list[Use]]:
    """MS COCO is COCO and PASCAL VOC is VOC, provided that papers cite the same work for both."""
    by_key = {use.key: group for group in sorted(groups, key=len) for use in group}
    origins = {id(group): origin(group) for group in groups}
    absorbed = set()
    for group in groups:
        spellings = sorted({spelling for use in group for spelling in use.name.spellings})
        # Headings put any word in capitals: TINY IMAGENET.
        is_usual = 4 * sum(any(map(_WITH_MAKER.fullmatch, use.name.spellings)) for use in group) >= len(group)
        for found in filter(None, map(_WITH_MAKER.fullmatch, spellings if is_usual else ())):
            other = by_key.get(name_key(found[1]), group)
            same_work = origins[id(group)] and origins[id(group)] == origins[id(other)]
            if same_work and other is not group and id(other) not in absorbed:
                other[:] = sorted(other + group, key=IN_ORDER)
                absorbed.add(id(group))
                break
    return [group for group in groups if id(group) not in absorbed]


def joined_by_shortening(groups: Sequence[list[Use]]) -> list[list[Use]]:
    """ProGAN is Progressive GAN, if papers cite the same work for both and none runs the two side by side."""
    by_work = defaultdict(list)
    for group in groups:
        if work := origin(group):
            by_work[work[0]].append(
                (work[1], Counter(use.name.spellings[0] for use in group).most_common(1)[0][0], group)
            )
    absorbed = set()
    for of_author in by_work.values():
        by_start = defaultdict(list)
        for one in of_author:
            for start in _starts_of_shortenings(one[1]):
                by_start[one[1][0].lower(), start].append(one)
        for year, short, group in of_author:
            for other_year, long, other in by_start.get((short[0].lower(), name_key(short)[:2]), ()):
                if (
                    abs(year - other_year) <= 1
                    and id(other) not in absorbed
                    and shortens(short, long)
                    and not _meet(group, other)
                ):
                    other[:] = sorted(other + group, key=IN_ORDER)
                    absorbed.add(id(group))
                    break
    return [group for group in groups if id(group) not in absorbed]


def _starts_of_shortenings(long: str) -> set[str]:
    """Their first two letters, which spare comparing all the methods of all who are called Wang."""
    words = re.findall(r"[^\W_]+\+*", long.casefold()) if " " in long else []
    return {words[0][:2], "".join(word[0] for word in words[:2])} if words else set()


def _meet(first: Sequence[Use], second: Sequence[Use]) -> bool:
    running = [{use.paper for use in uses if use.name.role is not Role.MENTIONED} for uses in (first, second)]
    return not running[0].isdisjoint(running[1])
