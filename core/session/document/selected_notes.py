"""What the selected sprites have on them, worked out once for all the fields that show it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from operator import attrgetter
from typing import Any

from spritewright.core.model.annotations import NO_NOTES, Annotations, NineSlice
from spritewright.core.model.markers import Marker, MarkerKey, MarkerType, Values, Vec, marker_keys

_NAME, _VALUES = attrgetter("name"), attrgetter("values")


class SelectedNotes:
    """The notes of some sprites, summed up. It stays quick for thousands, because they mostly repeat."""

    def __init__(self, annotations: Annotations, paths: Sequence[str]) -> None:
        self.annotations, self.paths = annotations, paths
        self._annotated = [path for path in paths if path in annotations.sprites]
        self._notes = [annotations.sprites[path] for path in self._annotated]
        self._bare = next((path for path in paths if path not in annotations.sprites), None)
        self._keys: Sequence[MarkerKey] = ()
        self._chosen: list[Marker] = []
        self._common: dict[str, Any] = {}
        self._values: list[Values] | None = None

    @cached_property
    def pivots(self) -> list[Vec | None]:
        """The distinct stated pivots, with None if a sprite has none."""
        paths = self._annotated if self._bare is None else (*self._annotated, self._bare)
        return list(dict.fromkeys(map(self.annotations.stated_pivot, paths)))

    @cached_property
    def slices(self) -> list[NineSlice | None]:
        """The distinct nine-slices, with None if a sprite has none."""
        notes = self._notes if self._bare is None else (*self._notes, NO_NOTES)
        return list(dict.fromkeys(each.slice for each in notes))

    @cached_property
    def census(self) -> dict[MarkerKey, tuple[MarkerType, int]]:
        """For each marker on any of the sprites, its type and how many of the sprites lack it."""
        census: dict[MarkerKey, tuple[MarkerType, int]] = {}
        for group in self._alike:
            for key, marker in zip(marker_keys(group[0]), group[0], strict=True):
                lacking = census[key][1] if key in census else len(self.paths)
                census[key] = marker.type, lacking - len(group)
        return census

    def markers(self, keys: Sequence[MarkerKey]) -> list[Marker]:
        """The markers with these keys, on all of the sprites."""
        self._choose(keys)
        return self._chosen

    def common(self, keys: Sequence[MarkerKey], field: str) -> Any:
        """The value that all of those markers have in a field, or None."""
        self._choose(keys)
        if field not in self._common:
            found = set(map(getattr, self._chosen, repeat(field), repeat(None)))
            self._common[field] = found.pop() if len(found) == 1 else None
        return self._common[field]

    def values(self, keys: Sequence[MarkerKey]) -> list[Values]:
        """The author's values on each of those markers. The markers without any count as one."""
        self._choose(keys)
        if self._values is None:
            stated = list(filter(None, map(_VALUES, self._chosen)))
            self._values = stated if len(stated) == len(self._chosen) else [*stated, ()]
        return self._values

    @cached_property
    def _alike(self) -> list[list[tuple[Marker, ...]]]:
        """The sprites' markers, grouped where they have the same names and types in the same order."""
        groups: defaultdict[object, list[tuple[Marker, ...]]] = defaultdict(list)
        for markers in (notes.markers for notes in self._notes if notes.markers):
            groups[tuple(map(_NAME, markers)), tuple(map(type, markers))].append(markers)
        return list(groups.values())

    def _choose(self, keys: Sequence[MarkerKey]) -> None:
        if keys != self._keys:
            self._keys, self._chosen, self._common, self._values = keys, [], {}, None
            for group in self._alike:
                columns = dict(zip(marker_keys(group[0]), zip(*group, strict=True), strict=True))
                for key in keys:
                    self._chosen += columns.get(key, ())
