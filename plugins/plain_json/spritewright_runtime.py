"""Plays a Spritewright JSON sheet in pygame-ce: animations, hitboxes, frame events and live reload.

Written by Spritewright. Exporting again replaces this file.
Times are in seconds, angles in degrees clockwise, and y points down.
"""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pygame

Vec = tuple[float, float]
Values = dict[str, Any]

_POLL_SECONDS, _SETTLE_SECONDS = 0.2, 0.05
_EARLY = 1e-9  # A frame ends this much early, so that five ticks of 1/60 make one of 1/12.
_TOUCHING = 1 + 1e-9
_FLAT = 1e-12


class _Matrix(NamedTuple):
    """Maps x, y to a*x + b*y + tx, c*x + d*y + ty."""

    a: float
    b: float
    c: float
    d: float
    tx: float
    ty: float

    def apply(self, x: float, y: float) -> Vec:
        return self.a * x + self.b * y + self.tx, self.c * x + self.d * y + self.ty

    def undo(self, x: float, y: float) -> Vec:
        a, b, c, d, tx, ty = self
        x, y, determinant = x - tx, y - ty, a * d - b * c
        return (d * x - b * y) / determinant, (a * y - c * x) / determinant


class Shape:
    """A marker in the world. `x, y` is the middle of its bounds, and `points` is its outline."""

    def __init__(self, marker: dict[str, Any], matrix: _Matrix) -> None:
        self.name: str = marker["name"]
        self.type: str = marker["type"]
        self.values: Values = marker.get("values", {})
        self._disc: _Matrix | None = None  # An ellipse is the unit disc under this matrix.
        x, y = marker.get("x", 0), marker.get("y", 0)
        if self.type == "circle":
            self._place_circle(matrix.apply(x, y), *(marker["radius"] * number for number in matrix[:4]))
        else:
            corners = marker.get("vertices", [(x, y)])
            if self.type == "rectangle":
                right, bottom = x + marker["w"], y + marker["h"]
                corners = [(x, y), (right, y), (right, bottom), (x, bottom)]
            self.points = [matrix.apply(*corner) for corner in corners]
            xs, ys = zip(*self.points, strict=True)
            self.left, self.top, self.right, self.bottom = min(xs), min(ys), max(xs), max(ys)
        self.x: float = (self.left + self.right) / 2
        self.y: float = (self.top + self.bottom) / 2

    def _place_circle(self, centre: Vec, a: float, b: float, c: float, d: float) -> None:
        (x, y), width, height = centre, math.hypot(a, b), math.hypot(c, d)
        self.left, self.top, self.right, self.bottom = x - width, y - height, x + width, y + height
        if abs(a * d - b * c) > _FLAT * (width * width + height * height):
            self._disc = _Matrix(a, b, c, d, x, y)
        else:  # A scale of 0 leaves a diagonal of the bounds.
            rise = math.copysign(height, a * c + b * d)
            self.points = [(x - width, y - rise), (x + width, y + rise)]

    @cached_property
    def points(self) -> list[Vec]:
        assert self._disc  # Other shapes have set their points.
        return [self._disc.apply(math.cos(n * math.tau / 32), math.sin(n * math.tau / 32)) for n in range(32)]

    def overlaps(self, other: "Shape") -> bool:
        """Shapes are filled, and touching counts."""
        gaps = (
            self.left - other.right,
            other.left - self.right,
            self.top - other.bottom,
            other.top - self.bottom,
        )
        if max(gaps) > 1e-6:
            return False
        if self._disc and other._disc:
            return _discs_meet(self._disc, other._disc)
        if other._disc:
            return other.overlaps(self)
        if self._disc:
            ring = [self._disc.undo(*point) for point in other.points]
            return _contains(ring, (0, 0)) or any(_meets_unit_disc(*edge) for edge in _edges(ring))
        ours, theirs = self.points, other.points
        if _contains(ours, theirs[0]) or _contains(theirs, ours[0]):
            return True
        return any(_edges_meet(*first, *second) for first in _edges(ours) for second in _edges(theirs))


def _edges(ring: list[Vec]) -> Iterator[tuple[Vec, Vec]]:
    return zip(ring, ring[1:] + ring[:1], strict=True)


def _side(p: Vec, q: Vec, point: Vec) -> float:
    return (q[0] - p[0]) * (point[1] - p[1]) - (q[1] - p[1]) * (point[0] - p[0])


def _contains(ring: list[Vec], point: Vec) -> bool:
    """By the even-odd rule."""
    spanning = ((p, q) for p, q in _edges(ring) if (p[1] > point[1]) != (q[1] > point[1]))
    return sum((_side(p, q, point) > 0) == (q[1] > p[1]) for p, q in spanning) % 2 == 1


def _edges_meet(p: Vec, q: Vec, r: Vec, s: Vec) -> bool:
    if any(min(p[i], q[i]) > max(r[i], s[i]) or min(r[i], s[i]) > max(p[i], q[i]) for i in (0, 1)):
        return False
    return _side(p, q, r) * _side(p, q, s) <= 0 and _side(r, s, p) * _side(r, s, q) <= 0


def _meets_unit_disc(p: Vec, q: Vec) -> bool:
    (x, y), dx, dy = p, q[0] - p[0], q[1] - p[1]
    along = min(max(-(x * dx + y * dy) / (dx * dx + dy * dy or 1), 0), 1)
    return (x + along * dx) ** 2 + (y + along * dy) ** 2 <= _TOUCHING


def _discs_meet(first: _Matrix, second: _Matrix) -> bool:
    """Where `first` is the unit disc, Newton's method finds the point of `second` nearest to its centre."""
    x, y = first.undo(second.tx, second.ty)
    turned = first._replace(tx=0, ty=0)
    (a, c), (b, d) = turned.undo(second.a, second.c), turned.undo(second.b, second.d)
    major = (math.hypot(a + d, b - c) + math.hypot(a - d, b + c)) / 2
    turn = math.atan2(2 * (a * c + b * d), a * a + b * b - c * c - d * d) / 2
    u, v = x * math.cos(turn) + y * math.sin(turn), y * math.cos(turn) - x * math.sin(turn)
    long, short, t = major**2, ((a * d - b * c) / major) ** 2, 0.0
    for _ in range(64):
        p, q = long * (u / (long + t)) ** 2, short * (v / (short + t)) ** 2
        excess = math.sqrt(p + q) - 1
        if excess < 1e-13:
            break
        t += excess * (p + q) / (p / (long + t) + q / (short + t))
    return (u * t / (long + t)) ** 2 + (v * t / (short + t)) ** 2 <= _TOUCHING


class Sprite:
    """One picture of a sheet. `image` is upright and untrimmed; `pivot` and `markers` are in its pixels."""

    def __init__(self, entry: dict[str, Any], pages: list[pygame.Surface], default_pivot: Vec) -> None:
        self.path: str = entry["path"]
        self.pivot: Vec = entry["pivot"] or default_pivot
        self.markers: list[dict[str, Any]] = entry["markers"]
        self._size = entry["size"]
        regions = filter(None, [entry["region"], *(layer["region"] for layer in entry.get("layers", ()))])
        self._parts = [(pages[r["page"]].subsurface(r["x"], r["y"], r["w"], r["h"]), r) for r in regions]
        for marker in self.markers:
            Shape(marker, _Matrix(1, 0, 0, 1, 0, 0))  # A damaged marker fails the load, and not the game.

    @cached_property
    def image(self) -> pygame.Surface:
        image = pygame.Surface(self._size, pygame.SRCALPHA)
        for pixels, region in self._parts:
            image.blit(pygame.transform.rotate(pixels, region["rotation"]), (region["left"], region["top"]))
        return image


class _Step(NamedTuple):
    sprite: Sprite
    position: int
    seconds: float
    values: Values


class _Clip(NamedTuple):
    """One pass of an animation, which for ping-pong goes there and back."""

    steps: list[_Step]
    repeats: bool = False
    flip_x: bool = False
    flip_y: bool = False


def _clip(animation: dict[str, Any], by_name: dict[str, Any], sprites: dict[str, Sprite]) -> _Clip:
    flips = animation["flip"]
    for _ in by_name:
        if animation["alias_of"] is None:
            break
        animation = by_name[animation["alias_of"]]
        flips += animation["flip"]
    tick, loop = 1000 / animation["fps"], animation["loop"]
    steps = [
        _Step(sprites[frame["sprite"]], at, (frame["duration_ms"] or tick) / 1000, frame.get("values", {}))
        for at, frame in enumerate(animation["frames"])
    ]
    steps += {"pingpong": steps[-2:0:-1], "once-pingpong": steps[-2::-1]}.get(loop, [])
    return _Clip(steps, loop in ("loop", "pingpong"), flips.count("h") % 2 == 1, flips.count("v") % 2 == 1)


class Sheet:
    """An export and its images. `sprites` is keyed by path."""

    def __init__(self, path: str | Path) -> None:
        self._path = Path(path)
        self._on_error: Callable[[Exception], object] | None = None
        self._next_poll, self._complaint = 0.0, ""
        self._load()
        self._loaded = self._seen = self._stamps()

    def watch(self, on_error: Callable[[Exception], object] | None = None) -> None:
        """Has actors follow changes to the files. A broken export leaves the last good one in use."""
        self._on_error = on_error or (lambda error: print(f"{self._path}: {error!r}", file=sys.stderr))

    def _load(self) -> None:
        data = json.loads(self._path.read_bytes())
        if (data.get("format"), data.get("version")) != ("spritewright-sheet", 1):
            raise ValueError(f"{self._path} is not Spritewright JSON of version 1")
        files = [self._path.parent / page["image"] for page in data["pages"]]
        pages = [pygame.image.load(file) for file in files]
        if [list(page.get_size()) for page in pages] != [page["size"] for page in data["pages"]]:
            raise ValueError(f"an image is not of the size that {self._path} states")
        points = (m for m in data["global_markers"] if (m["name"], m["type"]) == ("pivot", "point"))
        pivot = next(((point["x"], point["y"]) for point in points), (0, 0))
        sprites = {entry["path"]: Sprite(entry, pages, pivot) for entry in data["sprites"]}
        by_name = {animation["name"]: animation for animation in reversed(data["animations"])}
        clips = {path: _Clip([_Step(sprite, 0, 1, {})]) for path, sprite in sprites.items()}
        clips |= {name: _clip(animation, by_name, sprites) for name, animation in by_name.items()}
        self._clips = {name: clip for name, clip in clips.items() if clip.steps}
        self.sprites, self._files = sprites, [self._path, *files]

    def _stamps(self) -> list[tuple[int, int]]:
        present = filter(Path.exists, self._files)  # A new export may have fewer pages.
        return [(status.st_mtime_ns, status.st_size) for status in map(Path.stat, present)]

    def _poll(self) -> None:
        """Loads the files once they have changed and then stayed the same for a moment."""
        if not self._on_error or time.monotonic() < self._next_poll:
            return
        self._next_poll = time.monotonic() + _POLL_SECONDS
        try:
            before, self._seen = self._seen, self._stamps()
            if self._seen != before:
                self._next_poll = time.monotonic() + _SETTLE_SECONDS
            elif self._seen != self._loaded:
                self._load()
                self._loaded, self._complaint = self._seen, ""
        except Exception as error:  # A damaged file can fail in any way.
            if repr(error) != self._complaint:
                self._complaint = repr(error)
                self._on_error(error)


@dataclass
class _Moment:
    """A frame that an actor has shown. `struck` lists, by marker name, whom the swing has hit so far."""

    step: _Step
    clip: _Clip
    struck: dict[str, list["Actor"]]


class Actor:
    """An animated sprite whose pivot is at `x, y`. A negative `speed` plays backwards."""

    def __init__(self, sheet: Sheet, animation: str, x: float = 0, y: float = 0) -> None:
        self.sheet, self.x, self.y = sheet, x, y
        self.scale_x, self.scale_y, self.angle, self.speed = 1.0, 1.0, 0.0, 1.0
        self.flip_x = self.flip_y = self.finished = False
        self.animation = animation
        self._shown: list[_Moment] = []  # Every frame since the last update began.
        self._is_new = False  # No update has followed `play` yet.
        self.play(animation, restart=True)

    @property
    def sprite(self) -> Sprite:
        return self._shown[-1].step.sprite

    @property
    def frame(self) -> int:
        """The position in the animation, from 0."""
        return self._shown[-1].step.position

    def play(self, name: str, restart: bool = False) -> None:
        """Starts an animation, or shows the sprite with that path. One that is under way goes on."""
        if name == self.animation and not (restart or self.finished):
            return
        clip = self.sheet._clips.get(name)
        if clip is None:
            raise KeyError(f"the sheet has no animation or sprite {name!r}")
        if self._is_new:
            self._shown.pop()
        self.animation, self.finished, self._is_new = name, False, True
        self._enter(clip, len(clip.steps) - 1 if self.speed < 0 else 0, {})
        self._elapsed = self._shown[-1].step.seconds if self.speed < 0 else 0

    def update(self, seconds: float) -> list[Values]:
        """Lets time pass. Returns the values of each frame that began, even if it is already over."""
        self.sheet._poll()
        now = self._shown[-1]
        clip = self.sheet._clips.get(self.animation, now.clip)
        if clip is not now.clip:
            self._enter(clip, min(self._index, len(clip.steps) - 1), now.struck)
        del self._shown[:-1]
        self._advance(clip, seconds * self.speed)
        begun = self._shown if self._is_new else self._shown[1:]
        self._shown, self._is_new = begun or self._shown, False
        return [moment.step.values for moment in begun if moment.step.values]

    def _advance(self, clip: _Clip, seconds: float) -> None:
        if not seconds:
            return
        way, steps = (1 if seconds > 0 else -1), clip.steps
        length = sum(step.seconds for step in steps)
        # After a long pause, one pass is enough to catch up on.
        self._elapsed += seconds if abs(seconds) < 2 * length else way * (length + abs(seconds) % length)
        self.finished = False
        while self._elapsed >= steps[self._index].seconds - _EARLY if way > 0 else self._elapsed <= _EARLY:
            left, index = steps[self._index], self._index + way
            if not (clip.repeats or 0 <= index < len(steps)):
                self._elapsed, self.finished = left.seconds if way > 0 else 0, True
                return
            self._enter(clip, index % len(steps), self._shown[-1].struck)
            self._elapsed += -left.seconds if way > 0 else steps[self._index].seconds

    def _enter(self, clip: _Clip, index: int, struck: dict[str, list["Actor"]]) -> None:
        step, self._index = clip.steps[index], index
        names = (marker["name"] for marker in step.sprite.markers)
        self._shown.append(_Moment(step, clip, {name: struck.get(name, []) for name in names}))

    def _scales(self, moment: _Moment) -> Vec:
        flip_x, flip_y = self.flip_x != moment.clip.flip_x, self.flip_y != moment.clip.flip_y
        return -self.scale_x if flip_x else self.scale_x, -self.scale_y if flip_y else self.scale_y

    def _matrix(self, moment: _Moment) -> _Matrix:
        (scale_x, scale_y), (x, y) = self._scales(moment), moment.step.sprite.pivot
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        if self.angle % 90 == 0:
            cos, sin = round(cos), round(sin)
        a, b, c, d = cos * scale_x, -sin * scale_y, sin * scale_x, cos * scale_y
        return _Matrix(a, b, c, d, self.x - (a * x + b * y), self.y - (c * x + d * y))

    def _shapes(self, moment: _Moment, name: str | None) -> list[Shape]:
        matrix = self._matrix(moment)
        return [Shape(m, matrix) for m in moment.step.sprite.markers if name in (None, m["name"])]

    def markers(self, name: str | None = None) -> list[Shape]:
        """The current frame's markers in the world: all, or those of one name."""
        return self._shapes(self._shown[-1], name)

    def marker(self, name: str) -> Shape | None:
        return next(iter(self.markers(name)), None)

    def overlaps(self, name: str, other: "Actor", other_name: str) -> bool:
        theirs = other.markers(other_name)
        return any(shape.overlaps(target) for shape in self.markers(name) for target in theirs)

    def hit(self, name: str, other: "Actor", other_name: str) -> Shape | None:
        """The marker that hits `other`, once for each swing: a run of frames that have a marker `name`.

        Frames that the last update passed over count too.
        """
        for moment in self._shown:
            if other is not self and name in moment.struck and other not in moment.struck[name]:
                theirs = other.markers(other_name)
                for shape in self._shapes(moment, name):
                    if any(map(shape.overlaps, theirs)):
                        moment.struck[name].append(other)
                        return shape
        return None

    def draw(self, surface: pygame.Surface, camera: Vec = (0, 0)) -> None:
        """`camera` is the point of the world at the surface's top-left corner."""
        image, (scale_x, scale_y) = self.sprite.image, self._scales(self._shown[-1])
        width, height = image.get_size()
        if (scale_x, scale_y) != (1, 1):
            size = round(width * abs(scale_x)), round(height * abs(scale_y))
            image = pygame.transform.scale(pygame.transform.flip(image, scale_x < 0, scale_y < 0), size)
        if self.angle:
            image = pygame.transform.rotate(image, -self.angle)
        x, y = self._matrix(self._shown[-1]).apply(width / 2, height / 2)
        left, top = x - camera[0] - image.get_width() / 2, y - camera[1] - image.get_height() / 2
        surface.blit(image, (math.floor(left + 0.5), math.floor(top + 0.5)))

    def draw_markers(self, surface: pygame.Surface, camera: Vec = (0, 0), colour: Any = "magenta") -> None:
        for shape in self.markers():
            points = [(x - camera[0], y - camera[1]) for x, y in shape.points]
            if len(points) > 1:
                pygame.draw.lines(surface, colour, True, points)
            else:
                pygame.draw.circle(surface, colour, points[0], 2, 1)
