"""Measuring how alike the pictures are that equal pixels could not pair."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from spritewright.core.assist.art_changes.landmarks import landmark_votes, patterns_of
from spritewright.core.assist.art_changes.looks import Colours, readable_looks
from spritewright.core.assist.art_changes.pairing import Pairing
from spritewright.core.assist.art_changes.record import Bounds, recorded_landmarks, recorded_sketch
from spritewright.core.assist.art_changes.sketch import LENGTH, cells_of, sketch_distances, sketch_of
from spritewright.core.model.atlas import Atlas

_ALL_PAIRS = 600
_NEAREST = 6
_NEIGHBOURS = 2
_ROWS_AT_ONCE = 512


class Likeness:
    """Distances between old and new pictures: 0 if they look the same, and about 1 if they are unrelated.

    Only pairs that have been given to `measure` are known. Any other is infinitely far apart.
    """

    def __init__(self, pairing: Pairing, atlas: Atlas) -> None:
        self._pairing, self._atlas = pairing, atlas
        self.from_old: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self.from_new: defaultdict[str, dict[str, float]] = defaultdict(dict)
        sketches = ((path, recorded_sketch(pairing.records[path])) for path in pairing.old_outlines)
        self.old_sketches = {path: sketch for path, sketch in sketches if sketch and len(sketch) == LENGTH}
        free = (path for path in pairing.new.position if pairing.is_free(path))
        self.new_sketches = {
            path: sketch_of(colours) for path, (_, colours) in readable_looks(atlas, free) if colours.size
        }

    def between(self, old: str, new: str) -> float:
        return self.from_old[old].get(new, math.inf)

    def measure(self, pairs: Iterable[tuple[str, str]]) -> None:
        pairing = self._pairing
        wanted: defaultdict[str, dict[str, Bounds]] = defaultdict(dict)
        for old, new in pairs:
            outline = pairing.old_outlines.get(old)
            if outline and outline.bounds and new not in self.from_old[old]:
                wanted[new][old] = outline.bounds
        for new, (outline, colours) in readable_looks(self._atlas, wanted):
            if outline.bounds:
                for old, distance in self._distances(colours, outline.bounds, wanted[new]).items():
                    self.from_old[old][new] = self.from_new[new][old] = distance

    def measure_likely_pairs(self, olds: Sequence[str]) -> None:
        """Measures each old picture against the free ones that are most like it, and those near its place.

        Neighbours that are paired already are measured too. They serve as rivals, since a small distance
        proves little in a series whose poses are all alike.
        """
        pairing = self._pairing
        free = {path: sketch for path, sketch in self.new_sketches.items() if pairing.is_free(path)}
        if len(olds) * len(free) <= _ALL_PAIRS:
            pairs = [(old, new) for old in olds for new in free]
        else:
            sketched = {path: self.old_sketches[path] for path in olds if path in self.old_sketches}
            pairs = _nearest(sketched, free)
            pairs += self._nearest_in_extent([path for path in olds if path not in sketched], list(free))
        for old in olds if free else ():
            around = [pairing.old.beside(old, step) for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1)]
            places = [pairing.pairs.get(path, path) for path in around if path]
            pairs += [(old, new) for new in places if new in pairing.new.series]
        self.measure(pairs)

    def _nearest_in_extent(self, olds: list[str], news: list[str]) -> list[tuple[str, str]]:
        extents = np.array([self._pairing.new_content[path][:2] for path in news])
        gaps = (np.abs(extents - self._pairing.old_content[old][:2]).sum(axis=1) for old in olds)
        nearest = (gap.argsort(kind="stable")[:_NEAREST].tolist() for gap in gaps)
        return [(old, news[at]) for old, found in zip(olds, nearest, strict=True) for at in found]

    def _distances(self, colours: Colours, bounds: Bounds, olds: Mapping[str, Bounds]) -> dict[str, float]:
        distances = {}
        if sketched := [path for path in olds if path in self.old_sketches]:
            cells = cells_of([self.old_sketches[path] for path in sketched])
            found = sketch_distances(colours, bounds, cells, [olds[path] for path in sketched])
            distances = dict(zip(sketched, found, strict=True))
        if unsketched := [path for path in olds if path not in distances]:
            [patterns] = patterns_of([colours])
            for path in unsketched:
                landmarks = recorded_landmarks(self._pairing.records[path])
                agreeing = max(landmark_votes(landmarks, patterns, bounds).values(), default=0)
                distances[path] = _landmark_distance(agreeing, len(landmarks), olds[path], bounds)
        return distances


def _landmark_distance(agreeing: int, count: int, old: Bounds, new: Bounds) -> float:
    """The distance from a record of version 0.1, which has no sketch. It is never 0: landmarks are few."""
    sides = [(old[axis + 2] - old[axis], new[axis + 2] - new[axis]) for axis in (0, 1)]
    growth = sum(abs(before - after) / max(before, after) for before, after in sides)
    return 0.05 + 0.4 * (1 - agreeing / max(count, 1)) + min(growth, 0.5)


def _nearest(olds: Mapping[str, str], news: Mapping[str, str]) -> list[tuple[str, str]]:
    """A quick shortlist, by the sketches as they are, without lining them up."""
    if not olds or not news:
        return []
    weights = np.array([1, 0.5, 0.5], np.float32)[:, None, None]
    old, new = ((cells_of(list(side.values())) * weights).reshape(len(side), -1) for side in (olds, news))
    lengths, count, names = (new * new).sum(axis=1) / 2, min(_NEAREST, len(news)), list(news)
    chosen: list[list[int]] = []
    for start in range(0, len(old), _ROWS_AT_ONCE):
        gaps = lengths - old[start : start + _ROWS_AT_ONCE] @ new.T
        chosen += gaps.argpartition(count - 1, axis=1)[:, :count].tolist()
    return [(path, names[at]) for path, found in zip(olds, chosen, strict=True) for at in found]
