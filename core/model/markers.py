"""Named shapes on a sprite, measured on the upright, untrimmed image from pixel corners, y down.

Each shape defines its own geometry, in methods that are private only to keep them out of the public API. The
functions below build on them and so work for every shape. Code that must tell the shapes apart ends its
`match` with `assert_never`, so that mypy lists the places where a new shape needs a case.
"""

from collections.abc import Callable
from typing import ClassVar, Literal

from msgspec import Struct
from msgspec.structs import force_setattr

Vec = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""

Value = bool | int | float | str
Values = tuple[tuple[str, Value], ...]
"""The author's own data, such as damage: pairs with distinct keys, so that `dict(values)` works."""


class ExactValues(tuple[tuple[str, Value], ...]):
    """Values that tell `true` from 1.

    Python holds the two equal, so changing one to the other would otherwise not count as a change.
    """

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple) and tuple.__eq__(self, other) and _flags(self) == _flags(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def _flags(values: Values) -> list[bool]:
    return [type(pair[-1]) is bool for pair in values]


class Valued(Struct, frozen=True, gc=False):
    """A marker or a frame, whose `values` are made exact however it was read or built."""

    def __post_init__(self) -> None:
        if (values := self.values) and type(values) is tuple:  # type: ignore[attr-defined]
            force_setattr(self, "values", ExactValues(values))


MarkerType = Literal["point", "rectangle", "circle", "polygon"]


_MapPosition = Callable[[float, float], Vec]
_MapLength = Callable[[float], float]


class Point(Valued, frozen=True, gc=False):
    """A named position, such as where a hand holds a weapon."""

    type: ClassVar[MarkerType] = "point"
    name: str
    x: float
    y: float
    values: Values = ()

    def _numbers(self) -> list[float]:
        return [self.x, self.y]

    def _bounds(self) -> Box:
        return self.x, self.y, self.x, self.y

    def _mapped(self, position: _MapPosition, _: _MapLength) -> "Point":
        return Point(self.name, *position(self.x, self.y), self.values)


class Rectangle(Valued, frozen=True, gc=False):
    """A named, upright box with its top left corner at `x`, `y`."""

    type: ClassVar[MarkerType] = "rectangle"
    name: str
    x: float
    y: float
    w: float
    h: float
    values: Values = ()

    def _numbers(self) -> list[float]:
        return [self.x, self.y, self.w, self.h]

    def _bounds(self) -> Box:
        return self.x, self.y, self.x + self.w, self.y + self.h

    def _mapped(self, position: _MapPosition, length: _MapLength) -> "Rectangle":
        return Rectangle(self.name, *position(self.x, self.y), length(self.w), length(self.h), self.values)


class Circle(Valued, frozen=True, gc=False):
    """A named disc with its centre at `x`, `y`."""

    type: ClassVar[MarkerType] = "circle"
    name: str
    x: float
    y: float
    radius: float
    values: Values = ()

    def _numbers(self) -> list[float]:
        return [self.x, self.y, self.radius]

    def _bounds(self) -> Box:
        return self.x - self.radius, self.y - self.radius, self.x + self.radius, self.y + self.radius

    def _mapped(self, position: _MapPosition, length: _MapLength) -> "Circle":
        return Circle(self.name, *position(self.x, self.y), length(self.radius), self.values)


class Polygon(Valued, frozen=True, gc=False):
    """A named, closed outline of one vertex or more. It may be concave, flat or cross itself."""

    type: ClassVar[MarkerType] = "polygon"
    name: str
    vertices: tuple[Vec, ...]
    values: Values = ()

    def _numbers(self) -> list[float]:
        return [number for vertex in self.vertices for number in vertex]

    def _bounds(self) -> Box:
        xs, ys = zip(*self.vertices, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def _mapped(self, position: _MapPosition, _: _MapLength) -> "Polygon":
        return Polygon(self.name, tuple(position(x, y) for x, y in self.vertices), self.values)


Marker = Point | Rectangle | Circle | Polygon


def tidy(number: float) -> float:
    """A whole number as an `int`, so that files say 4 and not 4.0."""
    return int(number) if number == int(number) else number


def numbers_of(marker: Marker) -> list[float]:
    """The coordinates and lengths, in the order of the fields. `map_numbers` visits them in this order."""
    return marker._numbers()


def bounds(marker: Marker) -> Box:
    return marker._bounds()


def centre(marker: Marker) -> Vec:
    """A polygon's area centroid; for other shapes, and polygons without area, the middle of the bounds."""
    if isinstance(marker, Polygon):
        area = sum_x = sum_y = 0.0
        vertices = marker.vertices
        for (x0, y0), (x1, y1) in zip(vertices, vertices[1:] + vertices[:1], strict=True):
            cross = x0 * y1 - x1 * y0
            area += cross
            sum_x += (x0 + x1) * cross
            sum_y += (y0 + y1) * cross
        if area:
            return sum_x / (3 * area), sum_y / (3 * area)
    left, top, right, bottom = bounds(marker)
    return (left + right) / 2, (top + bottom) / 2


def map_positions(marker: Marker, convert: _MapPosition) -> Marker:
    """The marker with its position, or each of its vertices, converted. Lengths stay as they are."""
    return marker._mapped(convert, lambda length: length)


def moved(marker: Marker, dx: float, dy: float) -> Marker:
    return map_positions(marker, lambda x, y: (tidy(x + dx), tidy(y + dy)))


def map_numbers(marker: Marker, convert: Callable[[float], float]) -> Marker:
    """The marker with each coordinate and length converted separately, as scaling and rounding need."""
    return marker._mapped(lambda x, y: (convert(x), convert(y)), convert)


def round_half_away(number: float) -> int:
    """Rounds 2.5 to 3 and -1.5 to -2, so that mirrored shapes stay mirrored."""
    return int(number + 0.5) if number >= 0 else -int(0.5 - number)


def scaled_whole(number: int, scale: float) -> int:
    """Rounds as `round_half_away`, but exactly: the double nearest 0.3 is below it, so 5 × 0.3 is 1."""
    numerator, denominator = scale.as_integer_ratio()
    rounded = (2 * abs(number) * numerator + denominator) // (2 * denominator)
    return rounded if number >= 0 else -rounded
