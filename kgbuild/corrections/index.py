"""Finding entities without going through them all, since a large graph may have many corrections."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from kgbuild.findings import Kind
from kgbuild.linking.entities import Entity
from kgbuild.names import name_key

_Place = tuple[Kind, str]
_Mark = tuple[str, ...]


class EntityIndex:
    """`entities` may change, provided that each new or changed one is added here."""

    def __init__(self, entities: Mapping[_Place, Entity]) -> None:
        self._entities = entities
        self._places: dict[_Mark, list[_Place]] = defaultdict(list)
        for entity in entities.values():
            self.add(entity)

    def add(self, entity: Entity) -> None:
        place = entity.kind, entity.id
        for mark in _marks(entity):
            self._places[mark].append(place)

    def called(self, name: str) -> list[Entity]:
        return self._with(("name", name_key(name)))

    def led_to_by(self, kind: Kind, identifier: str) -> list[Entity]:
        """By an IRI that is not their own."""
        return self._with(("iri", kind, identifier))

    def homonyms_of(self, entity: Entity) -> list[Entity]:
        return self._with(("homonym", entity.kind, entity.id))

    def _with(self, mark: _Mark) -> list[Entity]:
        candidates = map(self._entities.get, sorted(set(self._places.get(mark, ()))))
        return [one for one in candidates if one and mark in _marks(one)]


def _marks(entity: Entity) -> Iterator[_Mark]:
    yield from (("name", key) for key in entity.keys)
    yield from (("iri", *former) for former in entity.former_iris)
    yield from (("iri", entity.kind, merged) for merged in entity.merged_ids)
    parts = entity.id.split("--")
    yield from (("homonym", entity.kind, "--".join(parts[:length])) for length in range(1, len(parts)))
