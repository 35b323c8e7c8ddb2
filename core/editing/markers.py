"""Edits to the pivots, markers and nine-slices of one sprite or many."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from spritewright.core.editing.naming import fresh_name
from spritewright.core.limits import MAX_COORDINATE
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import SIDES, Annotations, NineSlice, Notes
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.markers import (
    Marker,
    MarkerKey,
    Vec,
    keyed,
    map_numbers,
    map_positions,
    mirrored,
    overlaid,
    tidy,
)


def coordinate(number: float) -> float:
    """A typed or dragged number, within the range that files hold and without binary noise."""
    return tidy(round(min(max(number, -MAX_COORDINATE), MAX_COORDINATE), 4))


def shifted(marker: Marker, dx: float, dy: float) -> Marker:
    """Moved as an edit moves it: each number that changes becomes a `coordinate`."""
    return map_positions(
        marker, lambda x, y: (coordinate(x + dx) if dx else x, coordinate(y + dy) if dy else y)
    )


def edit_notes(
    annotations: Annotations, paths: Iterable[str], edit: Callable[[str, Notes], Notes]
) -> Annotations:
    """Returns `annotations` itself if nothing changes."""
    edited = ((path, edit(path, annotations.notes(path))) for path in paths)
    changes = {path: notes for path, notes in edited if notes != annotations.notes(path)}
    return annotations.with_notes(changes) if changes else annotations


def set_pivot(annotations: Annotations, paths: Iterable[str], pivot: Vec | None) -> Annotations:
    return edit_notes(annotations, paths, lambda _, notes: replace(notes, pivot=pivot))


def edit_pivots(annotations: Annotations, paths: Iterable[str], edit: Callable[[Vec], Vec]) -> Annotations:
    def edited(path: str, notes: Notes) -> Notes:
        x, y = edit(annotations.pivot(path))
        return replace(notes, pivot=(coordinate(x), coordinate(y)))

    return edit_notes(annotations, paths, edited)


def edit_markers(
    annotations: Annotations,
    paths: Iterable[str],
    keys: Collection[MarkerKey],
    edit: Callable[[Marker], Marker | None],
) -> Annotations:
    """Changes these markers wherever the sprites have them. None from `edit` deletes one."""

    def edited(_: str, notes: Notes) -> Notes:
        markers = (edit(marker) if key in keys else marker for key, marker in keyed(notes.markers).items())
        return replace(notes, markers=tuple(marker for marker in markers if marker is not None))

    return edit_notes(annotations, paths, edited)


def put_markers(
    annotations: Annotations, paths: Iterable[str], markers: Sequence[Marker], pivot: Vec | None
) -> Annotations:
    """Gives each sprite these markers, in place of those it has by the same names.

    `pivot` is that of the sprite they come from. On sprites with a pivot they keep their distance from it.
    """

    def with_markers(path: str, notes: Notes) -> Notes:
        own = annotations.stated_pivot(path)
        dx, dy = (own[0] - pivot[0], own[1] - pivot[1]) if own and pivot else (0, 0)
        return replace(notes, markers=overlaid(notes.markers, [shifted(m, dx, dy) for m in markers]))

    return edit_notes(annotations, paths, with_markers)


def names_on(annotations: Annotations, paths: Iterable[str]) -> list[str]:
    """The marker names on any of these sprites, in order of appearance."""
    return list(dict.fromkeys(marker.name for path in paths for marker in annotations.notes(path).markers))


def duplicate_markers(
    annotations: Annotations, paths: Sequence[str], keys: Sequence[MarkerKey]
) -> tuple[Annotations, tuple[MarkerKey, ...]]:
    """Copies the markers under new names. Also returns the keys of the copies."""
    taken = set(names_on(annotations, paths))
    new_names = {}
    for key in keys:
        new_names[key] = fresh_name(key[0], taken)
        taken.add(new_names[key])

    def with_copies(_: str, notes: Notes) -> Notes:
        copies = [replace(m, name=new_names[key]) for key, m in keyed(notes.markers).items() if key in keys]
        return replace(notes, markers=(*notes.markers, *copies))

    return edit_notes(annotations, paths, with_copies), tuple((name, 0) for name in new_names.values())


def mirror_markers(
    annotations: Annotations,
    atlas: Atlas,
    paths: Iterable[str],
    keys: Collection[MarkerKey],
    vertically: bool = False,
) -> Annotations:
    """Mirrors the markers about each sprite's pivot, or about its middle if it has none."""

    def edited(path: str, notes: Notes) -> Notes:
        sprite = atlas.sprites[path]
        about = annotations.stated_pivot(path) or (sprite.width / 2, sprite.height / 2)
        markers = keyed(notes.markers).items()
        return replace(
            notes,
            markers=tuple(
                map_numbers(mirrored(m, "v" if vertically else "h", about), coordinate) if k in keys else m
                for k, m in markers
            ),
        )

    return edit_notes(annotations, paths, edited)


def delete_marker_name(annotations: Annotations, paths: Iterable[str], name: str) -> Annotations:
    def without(_: str, notes: Notes) -> Notes:
        return replace(notes, markers=tuple(marker for marker in notes.markers if marker.name != name))

    return edit_notes(annotations, paths, without)


def delete_from_frames_too(annotations: Annotations, paths: Collection[str], name: str) -> Annotations:
    """Deletes a marker name from these sprites, and from every frame that shows one of them."""

    def edited(animation: Animation) -> Animation:
        frames = (reverted(it, [name]) if it.sprite in paths else it for it in animation.frames)
        return replace(animation, frames=tuple(frames))

    deleted = delete_marker_name(annotations, paths, name)
    return replace(deleted, animations=tuple(map(edited, annotations.animations)))


def reverted(frame: Frame, names: Collection[str]) -> Frame:
    """The frame with its picture's markers of these names."""
    markers = tuple(marker for marker in frame.markers if marker.name not in names)
    return replace(frame, markers=markers, hide=tuple(name for name in frame.hide if name not in names))


def with_middle_moved(insets: NineSlice, dx: int, dy: int) -> NineSlice:
    """Moves the middle of a nine-slice.

    The part that stretches keeps its size, and stops at the edge of the sprite.
    """
    dx, dy = min(max(dx, -insets.left), insets.right), min(max(dy, -insets.top), insets.bottom)
    return replace(
        insets, left=insets.left + dx, top=insets.top + dy, right=insets.right - dx, bottom=insets.bottom - dy
    )


def with_padding(insets: NineSlice, changes: Mapping[str, int]) -> NineSlice:
    """Sets sides of the content padding by name. Where there was none, the others are as the insets."""
    sides = dict(zip(SIDES, insets.padding or insets.sides, strict=True)) | dict(changes)
    left, top, right, bottom = (max(sides[side], 0) for side in SIDES)
    return replace(insets, padding=(left, top, right, bottom))


def edit_slices(
    annotations: Annotations,
    atlas: Atlas,
    paths: Iterable[str],
    edit: Callable[[NineSlice], NineSlice | None],
    start: Callable[[str], NineSlice] = lambda _: NineSlice(0, 0, 0, 0),
) -> Annotations:
    """Edits the nine-slices of these sprites.

    `start` gives a nine-slice to a sprite that has none. The result is valid whatever `edit` returns. An
    inset that is pushed into the opposite one stops there.
    """

    def edited(path: str, notes: Notes) -> Notes:
        width, height = atlas.sprites[path].width, atlas.sprites[path].height
        old = notes.slice or start(path)
        new = edit(old)
        if new is None:
            return replace(notes, slice=None)
        if new.right == old.right:
            new = replace(new, left=min(new.left, width - new.right))
        if new.bottom == old.bottom:
            new = replace(new, top=min(new.top, height - new.bottom))
        return replace(notes, slice=new.fitted(width, height))

    return edit_notes(annotations, paths, edited)
