"""Size variants of a method, such as ResNet-50 and BERT-large, and the family that they belong to."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kgbuild.findings import Kind
from kgbuild.linking.entities import Entity
from kgbuild.linking.years import Basis
from kgbuild.names import spelling_key

# One digit (GPT-2), "v3" and a year are versions, which are methods of their own.
_VARIANT = re.compile(
    r"(?P<family>(?:.*[A-Z].*|[a-z]+(?=.-(?:base|large)))[^\W\d_](?:-?\d|\++)??)(?<![vV])(?:"
    r"(?:[ _-]1\d{3}(?<!19\d\d)|(?:[ _-]|(?<=[A-Za-z]{3}))(?:\d{2,3}s?|8s))(?:[ _-]\d+(?:[x×]\d+d)?)?"
    r"|[ _-]?(?:Tiny|Small|Base|Large|Huge|BASE|LARGE)"
    r"|[ _-](?i:tiny|small|base|medium|large|big|huge|x+-?large|B\d|[SBLH]/\d\d)(?:-(?:un)?cased)?)"
)


def family_nodes(entities: Sequence[Entity]) -> list[Entity]:
    """Where no paper names the family itself, two variants make its node."""
    known, nodes = _by_identifier(entities), []
    for key, members in sorted(_variants(entities).items()):
        if key not in known and len(members) > 1:
            ((label, _),) = Counter(label for _, label in members).most_common(1)
            nodes.append(Entity(Kind.METHOD, key, label))
    return nodes


def families(entities: Sequence[Entity]) -> dict[Entity, Entity]:
    """Each variant's family."""
    known = _by_identifier(entities)
    return {
        member: known[key]
        for key, members in _variants(entities).items()
        if key in known and not _VARIANT.fullmatch(known[key].label)
        for member, _ in members
    }


def _by_identifier(entities: Sequence[Entity]) -> dict[str, Entity]:
    return {
        identifier: entity
        for entity in entities
        if entity.kind is Kind.METHOD
        for identifier in (
            entity.id,
            *entity.merged_ids,
            *(one for kind, one in entity.former_iris if kind is Kind.METHOD),
        )
    }


def _variants(entities: Sequence[Entity]) -> dict[str, list[tuple[Entity, str]]]:
    variants = defaultdict(list)
    for entity in entities:
        if entity.kind is Kind.METHOD and entity.uses and (found := _VARIANT.fullmatch(entity.label)):
            variants[spelling_key(found["family"])].append((entity, found["family"]))
    return variants


def dated_by_family(entities: Sequence[Entity]) -> list[Entity]:
    """Few papers cite a work for a size variant, so its family's year is the surer."""
    family_of = families(entities)

    def dated(one: Entity) -> Entity:
        year = family_of[one].dating if one in family_of else None
        if not year or year.basis is Basis.FIRST_SEEN or (one.dating and one.dating.basis is Basis.INTRODUCED):
            return one
        return replace(one, dating=year._replace(basis=Basis.CITED))

    return list(map(dated, entities))
