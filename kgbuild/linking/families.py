"""Size variants of a method, such as ResNet-50 and BERT-large, and the family that they belong to."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from kgbuild.findings import Kind
from kgbuild.linking.entities import Entity
from kgbuild.names import spelling_key

# One digit (GPT-2), "v3" and a year are versions, which are methods of their own.
_VARIANT = re.compile(
    r"(?P<family>.*[A-Z].*[^\W\d_](?:-?\d|\++)??)(?<![vV])(?:"
    r"(?:[ _-]|(?<!\d))(?!(?:19|20)\d\d$)(?:\d{2,4}s?|8s)(?:[ _-]\d+(?:[x×]\d+d)?)?"
    r"|[ _-]?(?:Tiny|Small|Base|Large|Huge|BASE|LARGE)"
    r"|[ _-](?i:tiny|small|base|medium|large|big|huge|x+-?large|B\d|[SBLH]/\d\d))"
)


def with_families(entities: Sequence[Entity]) -> tuple[list[Entity], dict[Entity, Entity]]:
    """The entities, and each variant's family. Where no paper names the family itself, two variants make its node."""
    methods = [entity for entity in entities if entity.kind is Kind.METHOD]
    by_id = {merged: one for one in methods for merged in one.merged_ids} | {one.id: one for one in methods}
    taken = {identifier for entity in entities for kind, identifier in entity.former_iris if kind is Kind.METHOD}
    variants = defaultdict(list)
    for entity in methods:
        if found := _VARIANT.fullmatch(entity.label):
            variants[spelling_key(found["family"])].append((entity, found["family"]))
    added, families = [], {}
    for key, members in sorted(variants.items()):
        family = by_id.get(key)
        if family is None and len(members) > 1 and key not in taken:
            ((label, _),) = Counter(label for _, label in members).most_common(1)
            added.append(family := Entity(Kind.METHOD, key, label, (), (), None, frozenset(), ()))
        if family and not _VARIANT.fullmatch(family.label):
            families |= {member: family for member, _ in members}
    added = [family for family in added if family in families.values()]
    return sorted([*entities, *added], key=lambda entity: (entity.kind, entity.id)), families
