"""An animation's sprites on canvases of one size, with every pivot on the same point."""

import math
from collections.abc import Iterable
from typing import assert_never

import numpy as np
from PIL import Image, ImageDraw

from spritewright.core.errors import SpritewrightError
from spritewright.core.geometry.boxes import union
from spritewright.core.imaging.sprites import paste, sprite_pixels
from spritewright.core.limits import MAX_IMAGE_SIDE, require_image_size
from spritewright.core.model.atlas import Sprite
from spritewright.core.model.markers import Circle, Marker, Point, Polygon, Rectangle, bounds
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.transform import Affine, Placement, place
from spritewright.core.playback.clip import Clip
from spritewright.core.progress import Progress
from spritewright.core.rendering.colours import Colour, marker_colour
from spritewright.core.storage.image_codec import Pixels, blank
from spritewright.core.text import counted, quoted

_PixelBox = tuple[int, int, int, int]
"""Left, top, right and bottom, at pixel corners."""

_ARM = 3
"""How far the cross on a point or pivot reaches."""
_PIVOT, _PIVOT_EDGE = (255, 255, 255), (0, 0, 0)
_MOST_PIXELS = MAX_IMAGE_SIDE**2


def draw_frames(sheet: Sheet, clip: Clip, markers: bool, zoom: int, progress: Progress) -> list[Pixels]:
    """One canvas for each of the clip's frames. That of a sprite which no longer exists is clear."""
    paths = dict.fromkeys(frame.sprite for frame in clip.frames)
    sprites = [sheet.atlas.sprites[path] for path in paths if path in sheet.atlas.sprites]
    placement = Placement(scale_x=zoom, scale_y=zoom)
    placed = {s.path: place(sheet.annotations.pivot(s.path), placement, clip.flip) for s in sprites}
    shown = {s.path: sheet.annotations.notes(s.path).markers if markers else () for s in sprites}

    boxes = [_sprite_box(sprite, placed[sprite.path]) for sprite in sprites]
    boxes += [_marker_box(marker, placed[path]) for path in shown for marker in shown[path]]
    boxes += [_cross_box(0, 0, _ARM + 1)] if markers else []
    left, top, right, bottom = union(*boxes or [(0, 0, 1, 1)])
    width, height = max(right - left, 1), max(bottom - top, 1)
    _require_room(clip, width, height)

    canvases = {}
    for done, sprite in enumerate(sprites):
        progress("Drawing frames", done, len(sprites))
        onto_canvas = placed[sprite.path].then(Affine(tx=-left, ty=-top))
        canvas = blank(width, height)
        art = sprite_pixels(sheet.atlas, sprite).repeat(zoom, axis=0).repeat(zoom, axis=1)
        art = art[:: -1 if onto_canvas.d < 0 else 1, :: -1 if onto_canvas.a < 0 else 1]
        paste(canvas, art, *_sprite_box(sprite, onto_canvas)[:2])
        # Colour under clear pixels, as alpha bleed leaves, would only make the file larger.
        canvas[canvas[:, :, 3] == 0] = 0
        if markers:
            canvas = _with_markers(canvas, shown[sprite.path], onto_canvas, (-left, -top))
        canvases[sprite.path] = canvas
    missing = blank(width, height)
    return [canvases.get(frame.sprite, missing) for frame in clip.frames]


def _require_room(clip: Clip, width: int, height: int) -> None:
    require_image_size(width, height)
    if width * height * len(clip.steps) > _MOST_PIXELS:
        raise SpritewrightError(
            f"{quoted(clip.name)} has {counted(len(clip.steps), 'frame')} of {width}×{height}, "
            f"above the limit of {_MOST_PIXELS:,} pixels in all"
        )


def _snapped(transform: Affine, x: float, y: float) -> tuple[int, int]:
    x, y = transform((x, y))
    return math.floor(x + 0.5), math.floor(y + 0.5)


def _placed_box(transform: Affine, left: float, top: float, right: float, bottom: float) -> _PixelBox:
    (x0, y0), (x1, y1) = _snapped(transform, left, top), _snapped(transform, right, bottom)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _sprite_box(sprite: Sprite, transform: Affine) -> _PixelBox:
    return _placed_box(transform, 0, 0, sprite.width, sprite.height)


def _cross_box(x: int, y: int, arm: int) -> _PixelBox:
    return x - arm, y - arm, x + arm + 1, y + arm + 1


def _marker_box(marker: Marker, transform: Affine) -> _PixelBox:
    """The pixels that the marker is drawn on: at least one, even for a shape of no size."""
    left, top, right, bottom = _placed_box(transform, *bounds(marker))
    if isinstance(marker, Point):
        return _cross_box(left, top, _ARM)
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _with_markers(
    canvas: Pixels, markers: Iterable[Marker], transform: Affine, pivot: tuple[int, int]
) -> Pixels:
    """Outlines are opaque and one pixel wide, just inside their shape."""
    image = Image.fromarray(canvas).copy()
    pen = ImageDraw.Draw(image)
    for marker in markers:
        colour = marker_colour(marker.name)
        left, top, right, bottom = _marker_box(marker, transform)
        right, bottom = right - 1, bottom - 1
        match marker:
            case Point():
                _cross(pen, left + _ARM, top + _ARM, colour)
            case Circle() if left < right and top < bottom:
                pen.ellipse((left, top, right, bottom), outline=colour)
            case Rectangle() | Circle():
                pen.line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], colour)
            case Polygon(vertices=vertices):
                corners = [_snapped(transform, x, y) for x, y in (*vertices, vertices[0])]
                pen.line([(min(x, right), min(y, bottom)) for x, y in corners], colour)
            case _:
                assert_never(marker)
    _cross(pen, *pivot, _PIVOT_EDGE, edge=1)
    _cross(pen, *pivot, _PIVOT)
    return np.asarray(image)


def _cross(pen: ImageDraw.ImageDraw, x: int, y: int, colour: Colour, edge: int = 0) -> None:
    reach = _ARM + edge
    pen.rectangle((x - reach, y - edge, x + reach, y + edge), colour)
    pen.rectangle((x - edge, y - reach, x + edge, y + reach), colour)
