"""Merging three values for each field: as last read, as on disk, and as in the editor."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.editing.markers import MarkerKey, keyed
from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Marker
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import Project
from spritewright.core.model.state import SPRITE_RECORDS, DocumentState
from spritewright.core.text import quoted

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
S = TypeVar("S", bound=Struct)
Markers = tuple[Marker, ...]

_WHOLE_FIELDS = tuple(field for field in Project.__struct_fields__ if field not in SPRITE_RECORDS)


class Merge:
    """What changed from `base` to `disk`, ready to be applied to any number of editor states."""

    def __init__(self, base: Annotations, disk: Annotations) -> None:
        self._base, self._disk = base, disk
        paths = {**base.sprites, **disk.sprites}
        self._changed = [path for path in paths if base.notes(path) != disk.notes(path)]

    def apply(self, mine: Annotations, conflicts: list[Problem] | None = None) -> Annotations:
        """Where both sides changed the same thing differently, `mine` stays and `conflicts` is told."""
        base, disk = self._base, self._disk
        found = [] if conflicts is None else conflicts
        if self._changed:
            notes = {p: _notes(p, base.notes(p), disk.notes(p), mine.notes(p), found) for p in self._changed}
            mine = mine.with_notes(notes)
        if base.animations != disk.animations:
            mine = replace(mine, animations=_animations(base, disk, mine, found))
        if base.global_markers != disk.global_markers:
            markers = _markers(base.global_markers, disk.global_markers, mine.global_markers, None, found)
            mine = replace(mine, global_markers=markers)
        if base.settings != disk.settings:
            mine = replace(mine, settings=merge_mappings(base.settings, disk.settings, mine.settings, found))
        return mine


class StateMerge:
    """A `Merge` of the annotations and the project's settings together."""

    def __init__(self, base: DocumentState, disk: DocumentState) -> None:
        self._annotations = Merge(base.annotations, disk.annotations)
        self._base, self._disk = base.project, disk.project
        self._changed = [n for n in SPRITE_RECORDS if getattr(self._base, n) != getattr(self._disk, n)]

    def apply(self, mine: DocumentState, conflicts: list[Problem]) -> DocumentState:
        """Returns `mine` itself where nothing changed on disk."""
        annotations = self._annotations.apply(mine.annotations, conflicts)
        project = merge_fields(self._base, self._disk, mine.project, _WHOLE_FIELDS, conflicts)
        for name in self._changed:
            base, disk, own = (getattr(side, name) for side in (self._base, self._disk, project))
            # The author did not write these records, so a clash between them is not reported.
            project = replace(project, **{name: merge_mappings(base, disk, own, [])})
        is_same = annotations is mine.annotations and project is mine.project
        return mine if is_same else DocumentState(annotations, project)


def conflict(what: str, **where: Any) -> Problem:
    return Problem(f"{what} changed on disk and here; your version is kept", code="conflict", **where)


def merge_fields(
    base: S, disk: S, mine: S, fields: Iterable[str], conflicts: list[Problem], owner: str = "", **where: Any
) -> S:
    """Merges these fields of a struct, each as a whole."""
    taken = {}
    for field in fields:
        old, new, own = (getattr(side, field) for side in (base, disk, mine))
        if old != new and own == old:
            taken[field] = new
        elif old != new and own != new:
            conflicts.append(conflict(f"the {field.replace('_', ' ')}{owner}", **where))
    return replace(mine, **taken) if taken else mine


def merge_mappings(
    base: Mapping[str, V], disk: Mapping[str, V], mine: Mapping[str, V], conflicts: list[Problem]
) -> dict[str, V]:
    """Merges settings, each as a whole."""

    def keep_mine(key: str, _old: V | None, _new: V | None, own: V | None) -> V | None:
        conflicts.append(conflict(f"the setting {quoted(key)}"))
        return own

    return _merge_items(base, disk, mine, keep_mine)


def _merge_items(
    base: Mapping[K, V],
    disk: Mapping[K, V],
    mine: Mapping[K, V],
    resolve: Callable[[K, V | None, V | None, V | None], V | None],
) -> dict[K, V]:
    """`resolve` gets the items that both sides changed. The order is the disk's unless mine changed it."""
    merged = {}
    for key in {**disk, **mine} if list(mine) == list(base) else {**mine, **disk}:
        old, new, own = base.get(key), disk.get(key), mine.get(key)
        item = new if own == old else own if new in (old, own) else resolve(key, old, new, own)
        if item is not None:
            merged[key] = item
    return merged


def _notes(path: str, base: Notes, disk: Notes, mine: Notes, conflicts: list[Problem]) -> Notes:
    if mine == base:
        return disk
    mine = merge_fields(base, disk, mine, ("pivot", "slice"), conflicts, f" of {quoted(path)}", sprite=path)
    return replace(mine, markers=_markers(base.markers, disk.markers, mine.markers, path, conflicts))


def _markers(
    base: Markers, disk: Markers, mine: Markers, path: str | None, conflicts: list[Problem]
) -> Markers:
    """`path` is None for global markers."""

    def keep_mine(key: MarkerKey, _old: V, _new: V, own: V) -> V:
        owner = "the sheet" if path is None else quoted(path)
        conflicts.append(conflict(f"marker {quoted(key[0])} of {owner}", sprite=path, marker=key[0]))
        return own

    # Markers that share a name are matched by their order, which fails once one is added or removed.
    for name in dict.fromkeys(name for side in (base, disk, mine) for name, nth in keyed(side) if nth):
        old, new, own = ([m for m in side if m.name == name] for side in (base, disk, mine))
        if old != new != own != old and not len(old) == len(new) == len(own):
            keep_mine((name, 0), old, new, own)
            base, disk = (tuple(m for m in side if m.name != name) for side in (base, disk))
    return tuple(_merge_items(keyed(base), keyed(disk), keyed(mine), keep_mine).values())


def _animations(
    base: Annotations, disk: Annotations, mine: Annotations, conflicts: list[Problem]
) -> tuple[Animation, ...]:
    def by_key(annotations: Annotations) -> dict[tuple[str, int], Animation]:
        seen: Counter[str] = Counter()
        animations = {}
        for animation in annotations.animations:
            seen[animation.name] += 1
            animations[animation.name, seen[animation.name]] = animation
        return animations

    def resolve(
        key: tuple[str, int], old: Animation | None, new: Animation | None, own: Animation | None
    ) -> Animation | None:
        name = key[0]
        if old and new and own and old.alias_of == new.alias_of == own.alias_of:
            fields = ("frames", "fps", "loop", "flip")
            return merge_fields(old, new, own, fields, conflicts, f" of {quoted(name)}", animation=name)
        conflicts.append(conflict(f"animation {quoted(name)}", animation=name))
        return own

    return tuple(_merge_items(by_key(base), by_key(disk), by_key(mine), resolve).values())
