"""Facts about a ring of vertices that may be concave, flat or cross itself."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from spritewright.core.model.markers import Vec

Triangle = tuple[Vec, Vec, Vec]


def turn(a: Vec, b: Vec, c: Vec) -> float:
    """Twice the signed area of the triangle: above 0 where the path turns clockwise on screen."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def is_flat(vertices: Sequence[Vec]) -> bool:
    """Whether all the vertices lie on one line."""
    first, last = min(vertices), max(vertices)
    return not any(turn(first, last, vertex) for vertex in vertices)


def is_simple(vertices: Sequence[Vec]) -> bool:
    """Whether the ring has an area and neither crosses nor touches itself."""
    return len(set(vertices)) >= 3 and bool(shapely.is_valid(shapely.polygons(vertices)))


def not_simple(rings: Iterable[tuple[Vec, ...]]) -> set[tuple[Vec, ...]]:
    """Those that `is_simple` refuses, found many times faster than one by one."""
    by_length = defaultdict(list)
    for ring in set(rings):
        by_length[len(ring) if len(set(ring)) >= 3 else 0].append(ring)
    found = set(by_length.pop(0, ()))
    for group in by_length.values():
        found.update(compress(group, ~shapely.is_valid(shapely.polygons(group))))
    return found


def is_convex(vertices: Sequence[Vec]) -> bool:
    """Whether the ring is convex.

    Repeated vertices and straight corners are allowed. A ring without area is not convex.
    """
    ring = [vertex for index, vertex in enumerate(vertices) if vertex != vertices[index - 1]]
    turns = [turn(ring[index - 2], ring[index - 1], vertex) for index, vertex in enumerate(ring)]
    # Decimal fractions that lie on one line do not quite do so in binary.
    return is_simple(ring) and (min(turns) >= -1e-9 or max(turns) <= 1e-9)


# GEOS sets floating-point flags on slivers, which numpy would print as warnings.
@np.errstate(all="ignore")
def filled(vertices: Sequence[Vec]) -> BaseGeometry:
    """The valid area that the ring fills by the even-odd rule."""
    if len(set(vertices)) < 3:
        return shapely.Polygon()
    polygon = shapely.Polygon(vertices)
    if polygon.is_valid:
        return polygon
    # `make_valid` would fill what the ring goes round twice along the same edges.
    faces = shapely.get_parts(shapely.polygonize([shapely.unary_union(polygon.exterior)]))
    points = shapely.get_coordinates(shapely.point_on_surface(faces))
    area = shapely.MultiPolygon(faces[shapely.contains_xy(polygon, *points.T)].tolist())
    return area if area.is_valid else shapely.union_all(list(area.geoms))


def triangulate(area: BaseGeometry) -> list[Triangle]:
    """Triangles on the area's own vertices. Any points and lines in it are left out."""
    corners = shapely.get_coordinates(shapely.constrained_delaunay_triangles(area))
    return [((c[0], c[1]), (c[2], c[3]), (c[4], c[5])) for c in corners.reshape(-1, 8).tolist()]
