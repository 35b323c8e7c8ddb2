"""Choosing one match in each frame between key frames, so that together they make a likely movement."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from spritewright.core.assist.follow.matching import Feature, Match
from spritewright.core.assist.follow.patch import Art, difference
from spritewright.core.model.markers import Vec

Costs = NDArray[np.float64]

# What a step from one frame to the next costs, beside a match's mismatch: for crossing the whole of the
# art, for turning one radian, and for looking nothing like the frame before.
_MOVE_COST = 0.3
_SPIN_COST = 0.03
_CHANGE_COST = 0.5
# A frame is unsure if a route through some other place in it costs less than this much more.
_CLOSE_CALL = 0.06


class Sighting(Struct, frozen=True):
    """A place where the feature of one key frame may be."""

    feature: Feature
    match: Match


class Stop(Struct, frozen=True):
    """One frame of the route. Movement is measured from `origin`, as a game would see it."""

    art: Art
    origin: Vec
    sightings: Sequence[Sighting]


def choose_route(stops: Sequence[Stop], guide: Feature) -> list[tuple[Sighting, bool]]:
    """For each stop, the sighting on the cheapest route through them all, and whether it is unsure.

    Costs are summed from both ends, so a later frame can decide an earlier one.
    """
    own = [np.array([sighting.match.mismatch for sighting in stop.sightings]) for stop in stops]
    links = [_link_costs(stops[index], stops[index + 1], guide) for index in range(len(stops) - 1)]
    before, after = [np.zeros(len(own[0]))], [np.zeros(len(own[-1]))]
    for index, link in enumerate(links):
        before.append(((before[-1] + own[index])[:, None] + link).min(axis=0))
    for index in reversed(range(len(links))):
        after.append((links[index] + after[-1] + own[index + 1]).min(axis=1))
    return [
        _choose(stop, sum(costs, np.zeros(1)))
        for stop, *costs in zip(stops, before, own, reversed(after), strict=True)
    ]


def _choose(stop: Stop, totals: Costs) -> tuple[Sighting, bool]:
    best = stop.sightings[int(totals.argmin())]
    has_rival = any(
        total < totals.min() + _CLOSE_CALL
        and math.dist(other.match.point, best.match.point) > best.feature.leeway
        for other, total in zip(stop.sightings, totals, strict=True)
    )
    return best, has_rival or not best.feature.confirms(stop.art, best.match)


def _link_costs(first: Stop, second: Stop, guide: Feature) -> Costs:
    """The cost of going from each sighting of one frame to each of the next."""
    start, end = (
        np.array([sighting.match.pose for sighting in stop.sightings], np.float32) for stop in (first, second)
    )
    step = (end - (*second.origin, 0))[None] - (start - (*first.origin, 0))[:, None]
    distance = np.hypot(step[..., 0], step[..., 1]) / max(guide.art.extent, 1)
    # Angles count from each key's own pose, so those of different keys cannot be compared.
    same_key = np.array([[a.feature is b.feature for b in second.sightings] for a in first.sightings])
    patch = guide.detail
    looks = difference(patch.seen_at(first.art, start)[:, None], patch.seen_at(second.art, end)[None])
    spin = np.abs(step[..., 2]) * same_key
    costs: Costs = _MOVE_COST * distance + _SPIN_COST * spin + _CHANGE_COST * (looks @ patch.weights)
    return costs
