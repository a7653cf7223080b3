"""Apply corrections to the linked entities, in the order of their lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from urllib.parse import unquote

from kgbuild.corrections.index import EntityIndex
from kgbuild.corrections.lines import ABSENT, Correction
from kgbuild.findings import Kind, Role
from kgbuild.linking.entities import Entity, with_uses
from kgbuild.linking.paper_names import PaperNames
from kgbuild.linking.papers import PaperNode
from kgbuild.linking.senses import Use
from kgbuild.linking.years import Basis, Dating
from kgbuild.names import name_key, spelling_key

_IRI_END = re.compile(rf"(?:.*[/#:])?({'|'.join(Kind)})[/:]([^/\s>]+)>?")


class _NoEffectError(Exception):
    """No failure of the run: the paper or the name may come later."""


class Editor:
    def __init__(self, papers: Sequence[PaperNode], entities: Iterable[Entity]) -> None:
        self._papers = papers
        self._entities = {(entity.kind, entity.id): entity for entity in entities}
        self._overruled: dict[str, list[tuple[Entity, ...]]] = defaultdict(list)
        self._place = ""
        self.warnings: list[str] = []

    def apply(self, corrections: Iterable[Correction]) -> None:
        for correction in corrections:
            self._place = correction.place
            try:
                getattr(self, f"_{correction.action}")(*correction.fields)
            except _NoEffectError as cause:
                self.warnings.append(f"{correction.place} has no effect: {cause}")

    @property
    def entities(self) -> list[Entity]:
        return [self._entities[key] for key in sorted(self._entities)]

    def overruled(self, action: str) -> set[frozenset[Entity | None]]:
        """The entities of each of this action's lines, as they stand after all later lines."""
        return {frozenset(self._at(one.kind, one.id) for one in pair) for pair in self._overruled[action]}

    def _merge(self, name: str, into: str) -> None:
        source, target = self._entity(name), self._entity(into)
        if source is not target:
            self._absorb(source, target)

    def _split(self, name: str, new_name: str, *papers: str) -> None:
        entity, numbers, key = self._entity(name), set(map(self._paper, papers)), name_key(new_name)

        def moves(use: Use) -> bool:
            return use.paper in numbers if papers else key in map(name_key, use.name.spellings)

        moved, kept = list(filter(moves, entity.uses)), [use for use in entity.uses if not moves(use)]
        if not moved:
            raise _NoEffectError("none of these papers names it" if papers else f"no paper calls it '{new_name}'")
        if not kept:
            raise _NoEffectError("nothing would be left of it; use rename")
        gone = {spelling_key(one) for use in moved for one in use.name.spellings}
        gone -= {spelling_key(one) for use in kept for one in use.name.spellings}
        existing = [one for one in self._matches(new_name) if one.kind is entity.kind and one is not entity]
        target = self._only(existing, new_name) if existing else None
        new_id = target.id if target else spelling_key(new_name)
        if new_id == entity.id or (not target and _IRI_END.fullmatch(new_name)):
            raise _NoEffectError(f"'{new_name}' cannot be the new node's name; give it another")
        self._put(replace(with_uses(entity, kept), merged_ids=tuple(sorted(set(entity.merged_ids) - gone - {new_id}))))
        self._free(entity, entity.kind, new_id)
        target = target or self._node(entity.kind, new_id, new_name)
        self._put(with_uses(target, [*target.uses, *moved]))

    def _rename(self, name: str, new_name: str) -> None:
        entity = self._entity(name)
        aliases = sorted({*entity.aliases, entity.label} - {new_name})
        self._put(replace(entity, label=new_name, aliases=tuple(aliases)))

    def _retype(self, name: str, type_name: str) -> None:
        kind = Kind(type_name)
        others = [entity for entity in self._named(name) if entity.kind is not kind]
        if not others:
            return
        entity = self._only(others, name)
        self._absorb(entity, self._node(kind, entity.id, entity.label))

    def _date(self, name: str, year: str) -> None:
        entity = self._entity(name)
        if entity.kind not in (Kind.METHOD, Kind.DATASET):
            raise _NoEffectError(f"only methods and datasets have years, and '{name}' is neither")
        self._put(replace(entity, dating=Dating(int(year), Basis.CORRECTED)))

    def _drop(self, name: str) -> None:
        entity = self._entity(name)
        del self._entities[entity.kind, entity.id]

    def _claim(self, paper: str, role: str, name: str) -> None:
        number = self._paper(paper)
        found = [one for one in self._named(name, best=False) if any(use.paper == number for use in one.uses)]
        if not found:
            raise _NoEffectError(f"'{name}' was not found in that paper, so no sentence would back the claim")
        entity = self._only(found, name)
        if role == Role.INTRODUCED and entity.kind not in (Kind.METHOD, Kind.DATASET):
            raise _NoEffectError("only methods and datasets can be introduced")
        uses = [use for use in entity.uses if use.paper != number]
        for use in entity.uses if role != ABSENT else ():
            if use.paper == number:
                sure = replace(use.name, kind=entity.kind, role=Role(role), name_confidence=1.0, role_confidence=1.0)
                uses.append(use._replace(name=sure, corrected=True))
        if uses:
            self._put(with_uses(entity, uses))
        else:
            del self._entities[entity.kind, entity.id]

    def _detach(self, name: str) -> None:
        self._overruled["detach"].append((self._entity(name),))

    def _uncompare(self, name: str, other: str) -> None:
        self._overruled["uncompare"].append((self._entity(name), self._entity(other)))

    def _unextend(self, name: str, other: str) -> None:
        self._overruled["unextend"].append((self._entity(name), self._entity(other)))

    def _absorb(self, source: Entity, target: Entity) -> None:
        source = self._entities.pop((source.kind, source.id))
        former = {*source.former_iris, *((source.kind, one) for one in (source.id, *source.merged_ids))}
        former = (former | set(target.former_iris)) - {(target.kind, target.id)}
        dated = [one.dating for one in (target, source) if one.dating and one.dating.basis is Basis.CORRECTED]
        target = replace(target, former_iris=tuple(sorted(former)), dating=next(iter(dated), None))
        target = replace(target, aliases=(*target.aliases, source.label, *source.aliases))
        moved = [use._replace(name=replace(use.name, kind=target.kind)) for use in source.uses]
        merged = with_uses(target, [*target.uses, *moved])
        # A paper that seemed to introduce what is now an older thing used that thing.
        later = (source.introduced_by | target.introduced_by) - merged.introduced_by
        uses = [
            use._replace(name=replace(use.name, role=Role.USED)) if use.paper in later else use for use in merged.uses
        ]
        self._put(with_uses(merged, uses))

    def _node(self, kind: Kind, identifier: str, label: str) -> Entity:
        """The node of this kind at an IRI, or a new one there."""
        found = self._at(kind, identifier)
        if found and found.kind is kind:
            return found
        if found:
            self._free(found, kind, identifier)
        return Entity(kind, identifier, label)

    def _free(self, holder: Entity, kind: Kind, identifier: str) -> None:
        """The IRI no longer leads to `holder`."""
        holder = self._entities[holder.kind, holder.id]
        self._put(replace(holder, former_iris=tuple(one for one in holder.former_iris if one != (kind, identifier))))

    def _put(self, entity: Entity) -> None:
        self._entities[entity.kind, entity.id] = entity
        self._index.add(entity)

    @cached_property
    def _index(self) -> EntityIndex:
        return EntityIndex(self._entities)

    @cached_property
    def _paper_names(self) -> PaperNames:
        return PaperNames(self._papers)

    def _at(self, kind: Kind, identifier: str) -> Entity | None:
        """The node at an IRI, or the one that it leads to."""
        return self._entities.get((kind, identifier)) or next(iter(self._index.led_to_by(kind, identifier)), None)

    def _entity(self, name: str) -> Entity:
        entity = self._only(self._named(name), name)
        # Which homonym has the plain label can change as papers are added.
        others = [one.label for one in self._index.homonyms_of(entity)]
        if others and name_key(name) == name_key(entity.label):
            self.warnings.append(
                f"{self._place}: '{name}' is taken in its commonest meaning, not as '{others[0]}'; "
                f"to say which, add its long form in brackets or write {entity.kind}/{entity.id}"
            )
        return entity

    def _matches(self, name: str) -> list[Entity]:
        """By IRI, else by any label."""
        if (iri := _IRI_END.fullmatch(name)) and (found := self._at(Kind(iri[1]), unquote(iri[2]))):
            return [found]
        return self._index.called(name)

    def _named(self, name: str, best: bool = True) -> list[Entity]:
        """With `best`, a preferred label beats other nodes' aliases."""
        key, named = name_key(name), self._matches(name)
        if not named:
            labels = {name_key(entity.label): entity.label for entity in self.entities}
            close = "".join(f"; did you mean '{labels[one]}'?" for one in get_close_matches(key, labels, 1, 0.8))
            raise _NoEffectError(f"nothing in the graph is called '{name}'{close}")
        return [one for one in named if best and name_key(one.label) == key] or named

    @staticmethod
    def _only(entities: Sequence[Entity], name: str) -> Entity:
        if len(entities) > 1:
            options = " or ".join(f"{entity.kind}/{entity.id}" for entity in entities)
            raise _NoEffectError(f"'{name}' has several meanings; write {options}")
        return entities[0]

    def _paper(self, name: str) -> int:
        found = self._paper_names.papers_called(name)
        if len(found) != 1:
            raise _NoEffectError(f"{'more than one' if found else 'no'} paper has '{name}' as its id, file or title")
        return found[0]
