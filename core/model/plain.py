"""Annotations as plain JSON values, in the shape that `info --json` and exports for game code share."""

from typing import assert_never

from msgspec.structs import asdict

from spritewright.core.model.annotations import SIDES, NineSlice
from spritewright.core.model.markers import Capsule, Circle, Marker, Point, Polygon, Rectangle, angle_of, tidy


def marker_to_json(marker: Marker) -> dict[str, object]:
    plain: dict[str, object] = {"name": marker.name, "type": marker.type}
    match marker:
        case Point(x=x, y=y):
            plain.update(x=tidy(x), y=tidy(y))
        case Rectangle(x=x, y=y, w=w, h=h):
            plain.update(x=tidy(x), y=tidy(y), w=tidy(w), h=tidy(h))
        case Circle(x=x, y=y, radius=radius):
            plain.update(x=tidy(x), y=tidy(y), radius=tidy(radius))
        case Capsule(x=x, y=y, x2=x2, y2=y2, radius=radius):
            plain.update(x=tidy(x), y=tidy(y), x2=tidy(x2), y2=tidy(y2), radius=tidy(radius))
        case Polygon(vertices=vertices):
            plain["vertices"] = tuple([(tidy(x), tidy(y)) for x, y in vertices])
        case _:
            assert_never(marker)
    if angle := angle_of(marker):
        plain["angle"] = tidy(angle)
    if isinstance(marker, Point) and marker.behind:
        plain["behind"] = True
    if marker.values:
        plain["values"] = dict(marker.values)
    return plain


def slice_to_json(insets: NineSlice | None) -> dict[str, object] | None:
    """The key `padding` is there only if the slice has some."""
    if insets is None:
        return None
    plain = asdict(insets)
    if padding := plain.pop("padding"):
        plain["padding"] = dict(zip(SIDES, padding, strict=True))
    return plain
