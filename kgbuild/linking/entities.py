"""Each thing's labels, identifier and year."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from kgbuild.findings import Kind, Name
from kgbuild.linking.origins import apart_by_origin, joined_by_origin, joined_by_shortening, origin, with_mended_years
from kgbuild.linking.papers import PaperNode
from kgbuild.linking.senses import IN_ORDER, Use, things
from kgbuild.linking.years import Basis, Dating, dating, introducers
from kgbuild.names import name_key, spelling_key

_LINE_END_HYPHEN = re.compile(r"(?<=[a-z])- (?!(?:and|or) )(?=[a-z])")
_PLAIN_PLURAL = re.compile(r"[A-Z]{2}s$|Nets$|[nN]etworks$")
_RARE = 20  # a spelling is a slip if at most one in this many papers has it
_DATED = (Kind.METHOD, Kind.DATASET)
_NOBODY: frozenset[int] = frozenset()  # shared, since each empty set takes 200 bytes


@dataclass(frozen=True, eq=False, slots=True)
class Entity:
    kind: Kind
    id: str  # unique within the kind
    label: str
    aliases: tuple[str, ...] = ()
    merged_ids: tuple[str, ...] = ()  # what its aliases would be called on their own
    dating: Dating | None = None
    introduced_by: frozenset[int] = _NOBODY
    uses: tuple[Use, ...] = ()
    former_iris: tuple[tuple[Kind, str], ...] = ()  # of nodes that a correction merged or retyped into this one

    @property
    def keys(self) -> frozenset[str]:
        """Of its labels, and of "SHORT (long form)", which tells homonyms apart whichever is the commoner."""
        defined = {f"{use.name.short_form} {use.name.long_form}" for use in self.uses if use.name.long_form}
        return frozenset(map(name_key, (self.label, *self.aliases, *defined)))

    @property
    def own_types(self) -> list[str]:
        return sorted({use.name.own_type for use in self.uses if use.name.own_type and self.kind is Kind.OTHER})


def with_uses(entity: Entity, uses: Iterable[Use]) -> Entity:
    """The entity with all that follows from other uses. What the user set stays."""
    ordered = tuple(sorted(uses, key=IN_ORDER))
    before, now = ({one for use in some for one in use.name.spellings} for some in (entity.uses, ordered))
    aliases = tuple(sorted(((set(entity.aliases) - before) | now) - {entity.label}))
    introduced_by, year = _origins(entity.kind, ordered)
    if entity.kind in _DATED and entity.dating and entity.dating.basis is Basis.CORRECTED:
        year = entity.dating
    return replace(entity, aliases=aliases, dating=year, introduced_by=introduced_by, uses=ordered)


def _origins(kind: Kind, uses: Sequence[Use]) -> tuple[frozenset[int], Dating | None]:
    introduced_by = introducers(uses) or _NOBODY
    return introduced_by, dating(uses, introduced_by) if kind in _DATED else None


def link(papers: Sequence[PaperNode]) -> list[Entity]:
    authors = list(map(_surnames, papers))
    uses = [
        Use(number, index, paper.findings.header.year, name, _key(name, paper.findings.names), authors[number])
        for number, paper in enumerate(papers)
        for index, name in enumerate(paper.findings.names)
    ]
    # The plain identifier goes to the commoner homonym, or to the one with no long form or origin to tell it by.
    groups = sorted(_things(uses), key=lambda group: (bool(_long_form(group[1]) or origin(group[1])), -len(group[1])))
    taken: set[tuple[Kind, str]] = set()
    named = [_identify(kind, group, taken) for kind, group in groups]
    entities: list[Entity] = []
    for (kind, group), (identifier, label) in sorted(
        zip(groups, named, strict=True), key=lambda pair: -len(pair[0][1])
    ):
        aliases = sorted({spelling for use in group for spelling in use.name.spellings} - {label})
        singulars = [alias[:-1] for alias in aliases if _PLAIN_PLURAL.search(alias)]
        merged = sorted({key for key in map(spelling_key, aliases + singulars) if key and (kind, key) not in taken})
        taken.update((kind, key) for key in merged)
        introduced_by, year = _origins(kind, group)
        entities.append(
            Entity(kind, identifier, label, tuple(aliases), tuple(merged), year, introduced_by, tuple(group))
        )
    return sorted(_without_stray_aliases(entities), key=lambda entity: (entity.kind, entity.id))


def _key(name: Name, of_paper: Sequence[Name]) -> str:
    """A heading's "CNNS" is a plural if the paper also writes "CNNs"."""
    spelling = name.short_form or name.spellings[0]
    if spelling.endswith("S") and spelling.isupper() and not name.long_form:
        plural = f"{spelling[:-1]}s"
        return name_key(plural if any(plural in one.spellings for one in of_paper if one is not name) else spelling)
    return name_key(spelling)


def _without_stray_aliases(entities: Sequence[Entity]) -> Iterator[Entity]:
    """One paper's "SGC" for SGD must not make a question about the real SGC find every user of SGD."""
    owned: Counter[str] = Counter()
    for entity in entities:
        owned[name_key(entity.label)] += len(entity.uses)
    for entity in entities:
        uses = entity.uses if len(entity.uses) >= _RARE else ()
        papers = Counter(key for use in uses for key in set(map(name_key, use.name.spellings)))
        stray = {key for key, count in papers.items() if _RARE * count <= len(uses) and count < owned[key]}
        kept = tuple(alias for alias in entity.aliases if name_key(alias) not in stray) if stray else entity.aliases
        yield replace(entity, aliases=kept) if stray else entity


def _surnames(paper: PaperNode) -> tuple[str, ...]:
    return tuple(author.split()[-1].casefold() for author in paper.findings.header.authors if author.strip())


def _things(uses: Sequence[Use]) -> list[tuple[Kind, list[Use]]]:
    groups = [(kind, part) for kind, group in things(with_mended_years(uses)) for part in apart_by_origin(group)]
    joiners = {Kind.METHOD: joined_by_shortening, Kind.DATASET: joined_by_origin}
    by_kind = {kind: [group for its_kind, group in groups if its_kind is kind] for kind in Kind}
    return [
        (kind, group) for kind, some in by_kind.items() for group in (joiners[kind](some) if kind in joiners else some)
    ]


def _identify(kind: Kind, uses: Sequence[Use], taken: set[tuple[Kind, str]]) -> tuple[str, str]:
    """The identifier and the preferred label. The identifier is added to `taken`."""
    label = _usual_spelling((use.name.spellings[0] for use in uses), uses, kind)
    short_forms = [use.name.short_form for use in uses if use.name.short_form]
    is_short = not short_forms or name_key(label) in map(name_key, short_forms)
    short = label if is_short else _usual_spelling(short_forms, uses, kind)
    identifier = spelling_key(short)
    if (kind, identifier) in taken and (long_form := _long_form(uses)):
        identifier += f"--{spelling_key(long_form)}"
        label = f"{label} ({long_form})" if is_short else label
    elif (kind, identifier) in taken and (work := origin(uses)):
        identifier += f"--{spelling_key(work[0])}{work[1]}"
        label = f"{label} ({work[0].title()} {work[1]})"
    while (kind, identifier) in taken:
        identifier += f"--{hashlib.sha256(label.encode()).hexdigest()[:6]}"
    taken.add((kind, identifier))
    return identifier, label


def _long_form(uses: Sequence[Use]) -> str | None:
    forms = [use.name.long_form for use in uses if use.name.long_form]
    return _usual_spelling(forms, uses, uses[0].name.kind) if forms else None


def _usual_spelling(spellings: Iterable[str], uses: Sequence[Use], kind: Kind) -> str:
    """The commonest spelling of the commonest name, in the singular where that is attested or plain."""
    usual = _commonest(list(spellings))
    if not usual.endswith("s"):
        return usual
    attested = (
        kind is not Kind.DATASET
        and "of" not in re.split("[ -]", usual)
        and _RARE * sum(usual[:-1] in use.name.spellings for use in uses) > len(uses)
    )
    plain_plural = kind is Kind.METHOD and _PLAIN_PLURAL.search(usual)
    return usual[:-1] if attested or plain_plural else usual


def _commonest(spellings: list[str]) -> str:
    mended = [_LINE_END_HYPHEN.sub("", one) if "- " in one else one for one in spellings]
    if len(set(mended)) == 1:
        return mended[0]
    counts, by_key = Counter(mended), Counter(map(name_key, mended))
    key = min(by_key, key=lambda key: (-by_key[key], len(key), key))
    return min((one for one in counts if name_key(one) == key), key=lambda one: (-counts[one], len(one), one))
