"""Tracing many sprites as one edit."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.tracing.outline import TraceSettings, trace
from spritewright.core.imaging.sprites import sprite_pixels, untrimmed_area
from spritewright.core.limits import require_pixel_count
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Polygon, overlaid
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import Progress, no_progress, reporting
from spritewright.core.text import quoted


class Traced(Struct, frozen=True):
    """The result of tracing several sprites.

    `skipped` has a note for each sprite that had nothing to trace.
    """

    annotations: Annotations
    traced: tuple[str, ...]
    skipped: tuple[Problem, ...]


def trace_sprites(
    sheet: Sheet, paths: Iterable[str], name: str, settings: TraceSettings, progress: Progress = no_progress
) -> Traced:
    """The polygons replace each sprite's markers of that name, and take over the first one's values.

    A skipped sprite keeps the markers that it has.
    """
    sprites = [sheet.atlas.sprites[path] for path in dict.fromkeys(paths) if path in sheet.atlas.sprites]
    require_pixel_count(sum(map(untrimmed_area, sprites)), sheet.path)
    changes, skipped = {}, []
    for sprite in reporting(sprites, "Tracing", progress):
        pixels = sprite_pixels(sheet.atlas, sprite)
        if rings := trace(pixels, settings):
            notes = sheet.annotations.notes(sprite.path)
            old = notes.marker(name)
            polygons = [Polygon(name, ring, old.values if old else ()) for ring in rings]
            changes[sprite.path] = replace(notes, markers=overlaid(notes.markers, polygons))
        else:
            reason = f"no pixel has an alpha of {settings.threshold} or more"
            if (pixels[:, :, 3] >= settings.threshold).any():
                reason = f"an inset of {-settings.outset} px leaves nothing of it"
            message = f"{quoted(sprite.path)} was skipped: {reason}"
            skipped.append(Problem(message, "note", "trace", sprite=sprite.path))
    annotations = sheet.annotations.with_notes(changes) if changes else sheet.annotations
    return Traced(annotations, tuple(changes), tuple(skipped))
