"""Merging two versions of a project file that both started from a third."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from spritewright.core.editing.merge import (
    conflict,
    merge_animations,
    merge_items,
    merge_markers,
    merge_projects,
)
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import Project
from spritewright.core.project.overrides import Overrides, animations_by_name
from spritewright.core.text import quoted

_Key = tuple[str, str]
"""The kind of an override, and the name of the sprite, animation or setting that it is about."""
_Stated = tuple[Any]
"""A value that a file states. It is wrapped because a file can state None, which removes a source's value."""


class StoredProject(Struct, frozen=True):
    """The content of a project file."""

    project: Project = Project()
    overrides: Overrides = Overrides()


def merge_stored(
    base: StoredProject,
    theirs: StoredProject,
    ours: StoredProject,
    inherited: Callable[[], Annotations],
    conflicts: list[Problem],
) -> StoredProject:
    """Where both sides changed one thing differently, `ours` stays and `conflicts` is told.

    A file leaves out what it inherits from its sources. `inherited` gives that, and is only called where
    both sides changed something that one of the three files leaves out.
    """

    def resolve(key: _Key, *sides: _Stated | None) -> _Stated | None:
        kind, name = key
        if kind in ("markers", "global markers", "animation"):
            old, new, own = (side[0] if side else _inherited(inherited(), key) for side in sides)
            merged = (
                merge_animations(old, new, own, conflicts)
                if kind == "animation"
                else merge_markers(old, new, own, name if kind == "markers" else None, conflicts)
            )
            return sides[-1] if merged == own else (merged,)
        conflicts.append(conflict(f"the {kind}" + (f" of {quoted(name)}" if name else "")))
        return sides[-1]

    old, new, own = (_flattened(side.overrides) for side in (base, theirs, ours))
    overrides = _overrides(merge_items(old, new, own, resolve))
    return StoredProject(merge_projects(base.project, theirs.project, ours.project, conflicts), overrides)


def _inherited(annotations: Annotations, key: _Key) -> Any:
    kind, name = key
    if kind == "animation":
        return tuple(animation for animation in annotations.animations if animation.name == name)
    return annotations.notes(name).markers if kind == "markers" else annotations.global_markers


def _flattened(overrides: Overrides) -> dict[_Key, _Stated]:
    """Each thing that is overridden by itself. A removed animation is an empty group of that name."""
    values: dict[_Key, Any] = {
        (field, path): value for path, fields in overrides.sprites.items() for field, value in fields.items()
    }
    values |= {("animation", name): () for name in overrides.removed_animations}
    values |= {
        ("animation", n): tuple(group) for n, group in animations_by_name(overrides.animations).items()
    }
    values |= {("value", name): value for name, value in overrides.settings.items()}
    if overrides.animation_order:
        values["order of animations", ""] = overrides.animation_order
    if overrides.global_markers is not None:
        values["global markers", ""] = overrides.global_markers
    return {key: (value,) for key, value in values.items()}


def _overrides(flattened: dict[_Key, _Stated]) -> Overrides:
    kinds: dict[str, dict[str, Any]] = {}
    for (kind, name), (value,) in flattened.items():
        kinds.setdefault(kind, {})[name] = value
    animations, settings = kinds.pop("animation", {}), kinds.pop("value", {})
    order, global_markers = (
        kinds.pop(kind, {}).get("") for kind in ("order of animations", "global markers")
    )
    sprites: dict[str, dict[str, Any]] = {}
    for field, values in kinds.items():
        for path, value in values.items():
            sprites.setdefault(path, {})[field] = value
    return Overrides(
        sprites,
        tuple(animation for group in animations.values() for animation in group),
        tuple(name for name, group in animations.items() if not group),
        order or (),
        global_markers,
        settings,
    )
