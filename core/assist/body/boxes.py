"""Rectangles fitted to part of a sprite: what lies in a region, the body, or the swing of an attack."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from PIL import Image, ImageFilter

from spritewright.core.assist.body.characters import Series, series_of
from spritewright.core.assist.body.figure import Figure, Mask
from spritewright.core.editing.markers import names_on
from spritewright.core.errors import SpritewrightError
from spritewright.core.geometry.boxes import union
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Box, Rectangle, bounds, overlaid
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import Progress, no_progress, reporting
from spritewright.core.text import quoted, suggestion

# A smear and a trail cover at least these shares of the character's usual area.
_LEAST_SMEAR, _LEAST_TRAIL = 0.2, 0.01
# Without a smear, the swing is on the frames that reach this share of the way from the animation's least
# reach to its greatest, provided that those differ by this share of the body's longer side.
_NEARLY_FULL_REACH = 0.7
_LEAST_THRUST = 0.15


def fit_inside(
    sheet: Sheet, paths: Sequence[str], name: str, region: Box, progress: Progress = no_progress
) -> Annotations:
    """Gives each sprite a rectangle around its opaque pixels in `region`. One with none is left alone."""
    boxes = {}
    for path in reporting(paths, "Fitting markers", progress):
        if sprite := sheet.atlas.sprites.get(path):
            figure = Figure(sprite_pixels(sheet.atlas, sprite))
            boxes[path] = figure.bounds_of(figure.inside(region) & (figure.alpha > 0))
    return _with_rectangles(sheet.annotations, name, boxes)


def fit_body(
    sheet: Sheet, paths: Sequence[str], name: str, region: Box | None = None, progress: Progress = no_progress
) -> Annotations:
    """Gives each sprite a rectangle around its body, without weapon or smear, and within `region` if given.

    The body is learnt from all of the character's animations in the sheet, whichever sprites are asked for.
    """
    boxes = {
        path: series.character.body_box(figure, region)
        for series in series_of(sheet, paths, "Fitting the body", progress)
        for path, figure in series.figures.items()
        if not region or figure.alpha[figure.inside(region)].any()
    }
    return _with_rectangles(sheet.annotations, name, boxes)


def fit_beyond(
    sheet: Sheet, paths: Sequence[str], name: str, beyond: str, progress: Progress = no_progress
) -> Annotations:
    """Puts a rectangle around what reaches beyond the marker `beyond`, on the frames that have a swing.

    In each animation those are the frames with a smear or, if it has none, those that reach farthest.
    Other frames are left alone. Raises `SpritewrightError` if no sprite has the marker `beyond`.
    """
    annotations = sheet.annotations
    if name == beyond:
        raise SpritewrightError(f"what reaches beyond {quoted(beyond)} needs a name of its own")
    marked = [path for path in paths if annotations.notes(path).marker(beyond)]
    if not marked:
        hint = suggestion(beyond, names_on(annotations, paths)) or "; fit the body first"
        raise SpritewrightError(f"none of these sprites has a marker {quoted(beyond)}{hint}")
    bodies = {
        path: union(*(bounds(marker) for marker in annotations.notes(path).markers if marker.name == beyond))
        for path in marked
    }
    boxes: dict[str, Box | None] = {}
    for series in series_of(sheet, marked, "Fitting the swing", progress):
        boxes |= _smears(series, bodies) or _with_trails(series, _thrusts(series, bodies))
    return _with_rectangles(annotations, name, boxes)


def _smears(series: Series, bodies: Mapping[str, Box]) -> dict[str, Box | None]:
    """Broad patches of colours that the character does not usually have. Sparks are too thin to count."""
    usual = series.character.palette.usual
    radius = max(1, round(float(np.sqrt(usual.sum())) / 25))
    boxes = {}
    for path, figure in series.figures.items():
        is_strange = (figure.alpha > 0) & series.character.palette.strange(figure)[figure.colours]
        smear = _without_thin_parts(is_strange, radius) & ~figure.inside(bodies[path])
        if smear.sum() >= _LEAST_SMEAR * usual.sum():
            boxes[path] = figure.bounds_of(smear)
    return boxes


def _thrusts(series: Series, bodies: Mapping[str, Box]) -> dict[str, Box | None]:
    """What sticks out on one side of the body, on the frames where it sticks out most."""
    sides = {path: _sides(figure, bodies[path]) for path, figure in series.figures.items()}
    reaches = np.array([[reach for reach, _ in own] for own in sides.values()])
    least = reaches.min(axis=0) if len(sides) > 1 else np.zeros(4)
    gains = reaches - least
    size = np.median([max(bodies[p][2] - bodies[p][0], bodies[p][3] - bodies[p][1]) for p in sides])
    enough = max(_NEARLY_FULL_REACH * gains.max(), _LEAST_THRUST * size)
    return {
        path: own[int(gain.argmax())][1]
        for (path, own), gain in zip(sides.items(), gains, strict=True)
        if gain.max() >= enough
    }


def _with_trails(series: Series, thrusts: dict[str, Box | None]) -> dict[str, Box | None]:
    """The thrusts that leave a thin trail, or all of them if none does.

    If the weapon leaves a thin trail on some frames, it is only held out on the others.
    """
    palette = series.character.palette
    trailing: dict[str, Box | None] = {}
    for path, box in thrusts.items():
        figure = series.figures[path]
        if (
            box
            and figure.count(figure.inside(box))[palette.strange(figure)].sum()
            >= _LEAST_TRAIL * palette.usual.sum()
        ):
            trailing[path] = box
    return trailing or thrusts


def _sides(figure: Figure, body: Box) -> list[tuple[float, Box | None]]:
    """For the left, top, right and bottom: how far the art reaches beyond the body, and the box of it."""
    sides = []
    for side, edge in enumerate(body):
        outside = [-np.inf, -np.inf, np.inf, np.inf]
        outside[(side + 2) % 4] = edge
        left, top, right, bottom = outside
        box = figure.bounds_of(figure.inside((left, top, right, bottom)) & (figure.alpha > 0))
        sides.append((abs(box[side] - edge) if box else 0, box))
    return sides


def _without_thin_parts(mask: Mask, radius: int) -> Mask:
    blur = ImageFilter.BoxBlur(radius)
    image = Image.fromarray(np.pad(mask, radius) * np.uint8(255))
    cores = image.filter(blur).point(lambda level: 255 * (level == 255))
    return mask & (np.asarray(cores.filter(blur))[radius:-radius, radius:-radius] > 0)


def _with_rectangles(annotations: Annotations, name: str, boxes: Mapping[str, Box | None]) -> Annotations:
    """Gives each sprite its box as a rectangle. A marker that is replaced keeps its values."""
    changes = {}
    for path, box in boxes.items():
        if box:
            notes, (left, top, right, bottom) = annotations.notes(path), box
            old = notes.marker(name)
            fitted = Rectangle(name, left, top, right - left, bottom - top, old.values if old else ())
            changes[path] = replace(notes, markers=overlaid(notes.markers, [fitted]))
    return annotations.with_notes(changes)
