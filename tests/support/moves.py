"""Random sheets that use all that a move can have, and a brute-force account of what they show."""

import math
from itertools import count
from random import Random

import numpy as np
import shapely
from shapely import affinity

from spritewright.core.model.animation import BLANK, FLIPS, LOOPS, Animation, Frame
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Capsule, Circle, Point, Polygon, Rectangle
from tests.support.awkward_sheets import pixels_of
from tests.support.loose_art import framed, loose_sheet, noise

TICK_MS = 50
_NAMES = ("hit", "hurt", "hand")


def _markers(random):
    def marker(name):
        x, y, w, h = (random.randint(-4, 12), random.randint(-4, 12), *random.sample(range(1, 9), 2))
        angle = random.choice([0, 0, 30, 90, -112.5])
        return random.choice(
            [
                Point(name, x, y, angle=angle, behind=random.random() < 0.3),
                Rectangle(name, x, y, w, h, angle=angle),
                Circle(name, x, y, w),
                Capsule(name, x, y, x + random.choice([0, w, -w]), y + random.choice([0, h, -h]), 2),
                Polygon(name, ((x, y), (x + w, y), (x, y + h))),
            ]
        )

    return tuple(map(marker, random.sample(_NAMES, random.randint(0, 3))))


def random_moves(seed):
    random = Random(seed)

    def sometimes(value, otherwise):
        return value if random.random() < 0.35 else otherwise

    def vector():
        return sometimes((random.randint(-6, 6), random.randint(-6, 6)), (0, 0))

    def frame():
        return Frame(
            random.choice([*images, *images, BLANK]),
            sometimes(random.choice([50, 150]), None),
            markers=sometimes(_markers(random), ()),
            hide=sometimes((random.choice(_NAMES),), ()),
            offset=vector(),
            flip=sometimes(random.choice(FLIPS), ""),
            move=vector(),
            new_swing=sometimes(True, False),
        )

    def animation(name):
        frames = tuple(frame() for _ in range(random.randint(1, 5)))
        loop, loop_from = random.choice([*LOOPS, "loop", "pingpong"]), random.randrange(len(frames) + 1)
        return Animation(name, frames, 10, loop, loop_from=loop_from, values=sometimes((("cost", 3),), ()))

    images = {
        f"art/{name}.png": framed(noise(3 + at, 6 - at, at), *random.sample(range(4), 4))
        for at, name in enumerate("abc")
    }
    notes = {path: Notes((random.randint(1, 7), random.randint(1, 7)), _markers(random)) for path in images}
    alias = Animation("left", flip="h", alias_of="kick", values=sometimes((("side", 1),), ()))
    return loose_sheet(images, notes, [animation("kick"), alias, animation("jump")])


def played(animation):
    """The frames in the order in which they begin. It ends if the animation does."""
    frames, last = animation.frames, len(animation.frames) - 1
    yield from frames
    if animation.loop == "once-pingpong":
        yield from frames[-2::-1]
    start = animation.loop_from if animation.loop_from <= last else 0
    for _ in count() if animation.loop in ("loop", "pingpong") else ():
        if animation.loop == "loop" or start == last:
            yield from frames[start:]
        else:
            yield from (frames[at] for at in range(last - 1, start - 1, -1))
            yield from frames[start + 1 :]


def _from_pivot(sheet, frame):
    """The factors and shifts that take a position on the frame's sprite to one from the pivot."""
    x, y = sheet.annotations.pivot(frame.sprite) if frame.sprite else (0, 0)
    across, down = (-1 if axis in frame.flip else 1 for axis in "hv")
    return across, down, frame.offset[0] - across * x, frame.offset[1] - down * y


def pixels_about_pivot(sheet, frame):
    """The colour of each visible pixel, by the position of its middle."""
    if frame.sprite == BLANK:
        return {}
    pixels, (across, down, dx, dy) = pixels_of(sheet, frame.sprite), _from_pivot(sheet, frame)
    return {
        (round(across * (x + 0.5) + dx, 3), round(down * (y + 0.5) + dy, 3)): tuple(pixels[y, x])
        for y, x in np.argwhere(pixels[:, :, 3]).tolist()
    }


def shape_of(marker):
    match marker:
        case Point():
            return shapely.Point(marker.x, marker.y)
        case Circle():
            return shapely.Point(marker.x, marker.y).buffer(marker.radius, 64)
        case Capsule():
            return shapely.LineString([(marker.x, marker.y), (marker.x2, marker.y2)]).buffer(
                marker.radius, 64
            )
        case Rectangle():
            box = shapely.box(marker.x, marker.y, marker.x + marker.w, marker.y + marker.h)
            return affinity.rotate(box, marker.angle)
    return shapely.MultiPoint(marker.vertices).convex_hull


def boxes_from_pivot(sheet, frame):
    """Each marker in effect by name, with its shape and, for a point, its angle and whether it is behind."""
    across, down, dx, dy = _from_pivot(sheet, frame)
    pictures = [m for m in sheet.annotations.notes(frame.sprite).markers if m.name not in frame.hide]
    return {
        marker.name: (
            marker,
            affinity.affine_transform(shape_of(marker), (across, 0, 0, down, dx, dy)),
            (math.remainder(marker.angle * across * down, 360), marker.behind)
            if isinstance(marker, Point)
            else None,
        )
        for marker in (*pictures, *frame.markers)
    }
