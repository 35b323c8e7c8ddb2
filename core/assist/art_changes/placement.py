"""Telling equal pictures apart by where they lie on their canvas, as the frames of a bouncing ball do."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from statistics import median_low

from spritewright.core.assist.art_changes.pairing import Pairing
from spritewright.core.assist.art_changes.record import Bounds, Outline

Group = tuple[list[str], list[str]]
"""Old and new paths, each in order, that all show one picture."""

_MOST_PLACES = 64
_RETOUCH = 1.5
"""How far painting on a picture may move its middle, in pixels."""


def by_placement(pairing: Pairing, groups: list[Group]) -> list[Group]:
    """Splits each group by place, allowing for a shift of the whole series on its canvas."""
    if all(len(olds) + len(news) == 2 for olds, news in groups):
        return groups
    candidates: dict[str, frozenset[complex]] = {}
    for olds, news in groups:
        candidates |= dict.fromkeys(olds, frozenset(_middle(pairing.new_outlines[path]) for path in news))

    @cache
    def shift_of(series: str) -> complex:
        """The shift that explains most of the series, and of several the smallest."""
        votes = Counter({0j: 0})
        for old in pairing.old.members[series]:
            paired = pairing.new_outlines.get(pairing.pairs.get(old, ""))
            places = frozenset([_middle(paired)]) if paired else candidates.get(old, frozenset())
            if (outline := pairing.old_outlines.get(old)) and outline.bounds and len(places) <= _MOST_PLACES:
                votes.update(place - _middle(outline) for place in places)
        return min(votes, key=lambda shift: (-votes[shift], abs(shift), shift.real, shift.imag))

    def split(olds: list[str], news: list[str]) -> Iterator[Group]:
        expected: defaultdict[complex, list[str]] = defaultdict(list)
        nearest: defaultdict[complex, dict[str, float]] = defaultdict(dict)
        places = {old: _middle(pairing.old_outlines[old]) + shift_of(pairing.old.series[old]) for old in olds}
        for old, place in places.items():
            expected[place].append(old)
        has_same_paths = places.keys() == set(news)
        for new in news:
            middle = _middle(pairing.new_outlines[new])
            place = middle if middle in expected else min(expected, key=lambda place: abs(place - middle))
            # A frame at a place where none was has been moved by hand, which says nothing of its order.
            if has_same_paths and abs(place - middle) > _RETOUCH:
                place = places[new]
            nearest[place][new] = abs(place - middle)
        for place, distances in nearest.items():
            farthest = sorted(distances.values())[: len(expected[place])][-1]
            yield expected[place], [new for new, distance in distances.items() if distance <= farthest]

    def is_plain(olds: list[str], news: list[str]) -> bool:
        return len(olds) + len(news) == 2 or not pairing.new_outlines[news[0]].bounds

    return [part for group in groups for part in ([group] if is_plain(*group) else split(*group))]


def displaced_pairs(pairing: Pairing) -> dict[str, list[str]]:
    """The old pictures whose pair lies elsewhere on the canvas, each with the free pictures in its place.

    The place allows for a shift of the whole series. Painting may move one edge of the art on each axis.
    """
    displaced = {}
    for series in {pairing.new.series[path] for path in pairing.new_outlines if pairing.is_free(path)}:
        outlines = ((path, pairing.new_outlines.get(path)) for path in pairing.new.members[series])
        news = {path: outline.bounds for path, outline in outlines if outline and outline.bounds}
        owners = ((path, pairing.old_outlines.get(pairing.owners.get(path, ""))) for path in news)
        olds = {path: outline.bounds for path, outline in owners if outline and outline.bounds}
        if not olds:
            continue
        shift = [median_low(news[path][edge] - old[edge] for path, old in olds.items()) for edge in range(4)]
        free = list(filter(pairing.is_free, news))
        for path, old in olds.items():
            if not _is_in_place(old, news[path], shift) and (
                others := [other for other in free if _is_in_place(old, news[other], shift)]
            ):
                displaced[pairing.owners[path]] = others
    return displaced


def _is_in_place(old: Bounds, new: Bounds, shift: list[int]) -> bool:
    left, top, right, bottom = (new[edge] - old[edge] == shift[edge] for edge in range(4))
    return (left or right) and (top or bottom)


def _middle(outline: Outline) -> complex:
    """The middle of the art on its canvas. A complex number is a point that can be subtracted and hashed."""
    left, top, right, bottom = outline.bounds or (0, 0, 0, 0)
    return complex(left + right, top + bottom) / 2
