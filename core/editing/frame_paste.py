"""Copying the markers of several frames, and pasting them on as many others, frame for frame."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.editing.markers import shifted
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Marker, Vec, mirrored, overlaid
from spritewright.core.model.sheet import Sheet


class CopiedFrame(Struct, frozen=True):
    """The markers of one frame, with the pivot of the sprite that they were on."""

    markers: tuple[Marker, ...]
    pivot: Vec | None


def copy_frames(
    sheet: Sheet, paths: Sequence[str], names: Collection[str] | None = None
) -> tuple[CopiedFrame, ...]:
    """All the markers of each sprite, or those with these `names`."""
    annotations = sheet.annotations
    return tuple(
        CopiedFrame(
            tuple(m for m in annotations.notes(path).markers if names is None or m.name in names),
            annotations.stated_pivot(path),
        )
        for path in paths
    )


def paste_frames(
    sheet: Sheet, copied: Sequence[CopiedFrame], paths: Sequence[str], mirror: bool = False
) -> Annotations:
    """Gives the first sprite the first frame's markers and so on, in place of its own of the same names.

    If the counts differ, the copied frames are spread evenly over the sprites. Where both sprites have a
    pivot, markers keep their distance from it. Otherwise they keep their place in the cell. With `mirror`,
    left and right change over. A sprite that is listed twice takes the first frame that falls to it.
    """
    annotations, changes = sheet.annotations, {}
    for position, path in enumerate(paths if copied else ()):
        if path in changes or path not in sheet.atlas.sprites:
            continue
        frame, notes = copied[position * len(copied) // len(paths)], annotations.notes(path)
        old, new = frame.pivot, annotations.stated_pivot(path)
        if not (old and new):
            old, new = (0, 0), (sheet.atlas.sprites[path].width if mirror else 0, 0)
        markers = [mirrored(marker, "h", old) if mirror else marker for marker in frame.markers]
        markers = [shifted(marker, new[0] - old[0], new[1] - old[1]) for marker in markers]
        changes[path] = replace(notes, markers=overlaid(notes.markers, markers))
    return annotations.with_notes(changes)
