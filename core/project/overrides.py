"""A project's annotations as what differs from its sources' own, so that their changes still come through."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.markers import Marker, Point, Value

_STAND_INS: dict[str, Any] = {
    "pivot": (0, 0),
    "slice": NineSlice(0, 0, 0, 0, padding=(0, 0, 0, 0)),
    "markers": (Point("", 0, 0),),
}


class UnpaddedSlice(NineSlice, frozen=True, gc=False):
    """An override that also removes the source's content padding. Any other without padding inherits it."""


class Overrides(Struct, frozen=True):
    """The differences between a project's annotations and those of its sources.

    `sprites` has, for each path, the fields of `Notes` that are replaced. A setting of None is removed.
    An animation takes the place of an inherited one with its name, or else follows them all.
    `animation_order` is empty while that gives the right order.
    """

    sprites: Mapping[str, Mapping[str, Any]] = {}
    animations: tuple[Animation, ...] = ()
    removed_animations: tuple[str, ...] = ()
    animation_order: tuple[str, ...] = ()
    global_markers: tuple[Marker, ...] | None = None
    settings: Mapping[str, Value | None] = {}


def overrides_of(annotations: Annotations, inherited: Annotations) -> Overrides:
    """The least that `overlay` needs in order to turn `inherited` into `annotations`."""
    sprites = {
        path: _changed_fields(annotations.notes(path), inherited.notes(path))
        for path in {**inherited.sprites, **annotations.sprites}
        if annotations.notes(path) != inherited.notes(path)
    }
    ours, theirs = animations_by_name(annotations.animations), animations_by_name(inherited.animations)
    keys = {**inherited.settings, **annotations.settings}
    overrides = Overrides(
        sprites,
        tuple(own for own in annotations.animations if ours[own.name] != theirs.get(own.name)),
        tuple(name for name in theirs if name not in ours),
        (),
        None if annotations.global_markers == inherited.global_markers else annotations.global_markers,
        {
            k: annotations.settings.get(k)
            for k in keys
            if annotations.settings.get(k) != inherited.settings.get(k)
        },
    )
    if _animations(overrides, inherited) == annotations.animations:
        return overrides
    return replace(overrides, animation_order=tuple(animation.name for animation in annotations.animations))


def overlay(overrides: Overrides, inherited: Annotations) -> Annotations:
    notes = {path: _overlaid(inherited.notes(path), fields) for path, fields in overrides.sprites.items()}
    settings = {**inherited.settings, **overrides.settings}
    return Annotations(
        inherited.with_notes(notes).sprites,
        _animations(overrides, inherited),
        inherited.global_markers if overrides.global_markers is None else overrides.global_markers,
        {key: value for key, value in settings.items() if value is not None},
    )


def removals_of(overrides: Overrides) -> Overrides:
    """The overrides that take something of a source's away, and leave nothing in its place."""
    return Overrides(
        {
            path: {name: value for name, value in fields.items() if not value}
            for path, fields in overrides.sprites.items()
        },
        removed_animations=overrides.removed_animations,
        global_markers=() if overrides.global_markers == () else None,
        settings={key: None for key, value in overrides.settings.items() if value is None},
    )


def with_stand_ins(inherited: Annotations, overrides: Overrides, atlas: Atlas, is_whole: bool) -> Annotations:
    """`inherited`, plus a stand-in for each thing that the author removed from art that is now missing.

    The overrides hide every stand-in. Without them, saving while a source is away would forget the removals.
    """
    notes = {
        path: Notes(**{name: _STAND_INS[name] for name, value in fields.items() if _removes(value)})
        for path, fields in overrides.sprites.items()
        if path not in atlas.sprites and path not in inherited.sprites
    }
    inherited = inherited.with_notes(notes)
    if is_whole:
        return inherited
    removed = (Animation(name) for name in overrides.removed_animations if not inherited.animation(name))
    settings = {key: "" for key, value in overrides.settings.items() if value is None}
    cleared = (Point("", 0, 0),) if overrides.global_markers == () else ()
    return Annotations(
        inherited.sprites,
        (*inherited.animations, *removed),
        inherited.global_markers or cleared,
        {**settings, **inherited.settings},
    )


def _changed_fields(notes: Notes, base: Notes) -> dict[str, Any]:
    fields = {name: getattr(notes, name) for name in Notes.__struct_fields__}
    changed = {name: value for name, value in fields.items() if value != getattr(base, name)}
    if (own := changed.get("slice")) and base.slice and base.slice.padding:
        if own.padding is None:
            changed["slice"] = UnpaddedSlice(*astuple(own))
        elif own.padding == base.slice.padding:
            changed["slice"] = replace(own, padding=None)
    return changed


def _overlaid(base: Notes, fields: Mapping[str, Any]) -> Notes:
    notes = replace(base, **fields)
    if isinstance(notes.slice, UnpaddedSlice):
        return replace(notes, slice=NineSlice(*astuple(notes.slice)))
    if notes.slice and notes.slice.padding is None and base.slice:
        return replace(notes, slice=replace(notes.slice, padding=base.slice.padding))
    return notes


def _removes(value: object) -> bool:
    return not value or isinstance(value, UnpaddedSlice)


def animations_by_name(animations: Iterable[Animation]) -> dict[str, list[Animation]]:
    """Some formats let names repeat. The animations that share one are overridden together."""
    groups = defaultdict(list)
    for animation in animations:
        groups[animation.name].append(animation)
    return groups


def _animations(overrides: Overrides, inherited: Annotations) -> tuple[Animation, ...]:
    removed = set(overrides.removed_animations)
    kept = [animation for animation in inherited.animations if animation.name not in removed]
    waiting = animations_by_name(kept) | animations_by_name(overrides.animations)
    names = (*overrides.animation_order, *(animation.name for animation in (*kept, *overrides.animations)))
    return tuple(waiting[name].pop(0) for name in names if waiting.get(name))
