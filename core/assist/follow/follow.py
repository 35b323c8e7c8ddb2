"""Follow: carrying a marker from key frames through an animation by matching the pixels around it."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import count, pairwise

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.follow.between import blend, centred_on
from spritewright.core.assist.follow.matching import Feature, Match, feature_around
from spritewright.core.assist.follow.patch import Art
from spritewright.core.assist.follow.route import Sighting, Stop, choose_route
from spritewright.core.assist.follow.run import Run, run_of, snapped_like
from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Marker, Polygon, Vec, bounds, centre, moved, round_half_away
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.transform import Placement, place
from spritewright.core.progress import Progress, no_progress
from spritewright.core.storage.image_codec import blank
from spritewright.core.text import quoted


class Followed(Struct, frozen=True):
    """The result of following a marker.

    The numbers are frame positions, counted from 0, and `unsure` has those of `placed` that the author should
    check.
    """

    annotations: Annotations
    keys: tuple[int, ...]
    placed: tuple[int, ...]
    unsure: tuple[int, ...]


class _Span(Struct, frozen=True):
    """The frames from `start` to `end`, of which one or both are `keys`. A loop's last span wraps round."""

    start: int
    end: int
    keys: tuple[int, ...]

    @property
    def positions(self) -> range:
        return range(self.start, self.end + 1)


def follow(
    sheet: Sheet,
    animation: str,
    marker: str,
    keys: Collection[int] | None = None,
    only: Collection[int] | None = None,
    progress: Progress = no_progress,
) -> Followed:
    """Places the marker on every frame that is not a key, or on those of them at the positions in `only`.

    `keys` are positions whose marker is right, by default all that have it. They are never changed.
    """
    run = run_of(sheet.annotations, animation, marker)
    keys = keys or run.marked()
    run.require_marked(keys)
    key_sprites = {run.sprites[position] for position in keys}
    key_positions = [position for position, path in enumerate(run.sprites) if path in key_sprites]
    wanted = {path for position, path in enumerate(run.sprites) if only is None or position in only}
    wanted = (wanted - key_sprites) & sheet.atlas.sprites.keys()
    spans = [span for span in _spans(run, key_positions) if wanted & set(map(run.sprite, span.positions))]
    total = sum(len(span.positions) * _shape_count(run, span) for span in spans)
    done = count()
    tracker = _Tracker(sheet, run, lambda: progress(f"Following {marker}", next(done), total))
    shapes: dict[str, list[Marker]] = {}
    unsure: dict[str, bool] = {}
    for span in spans:
        for position, found in tracker.across(span).items():
            path = run.sprite(position)
            is_unsure = any(doubt for _, doubt in found)
            # A sprite that is shown more than once has one set of markers: the first that is sure, if any.
            if path in wanted and unsure.get(path, True):
                shapes[path], unsure[path] = [shape for shape, _ in found], is_unsure
    placed = tuple(position for position, path in enumerate(run.sprites) if path in shapes)
    doubted = tuple(position for position in placed if unsure[run.sprites[position]])
    return Followed(run.with_shapes(shapes), tuple(key_positions), placed, doubted)


def _spans(run: Run, keys: Sequence[int]) -> Iterator[_Span]:
    length = len(run.sprites)
    wraps = run.clip.loop == "loop"
    for start, end in pairwise([*keys, keys[0] + length] if wraps else keys):
        yield _Span(start, end, (start, end))
    if not wraps:
        yield _Span(0, keys[0], (keys[0],))
        yield _Span(keys[-1], length - 1, (keys[-1],))


def _shape_count(run: Run, span: _Span) -> int:
    return max(len(run.shapes(key)) for key in span.keys)


class _Tracker:
    """A matcher for the spans of one run.

    It caches each frame's art and each key's feature, which neighbouring spans share.
    """

    def __init__(self, sheet: Sheet, run: Run, on_frame: Callable[[], None]) -> None:
        self._sheet, self._run, self._on_frame = sheet, run, on_frame
        self._art = cache(self._load_art)
        self._feature = cache(self._load_feature)
        self._has_pivots = all(sheet.annotations.stated_pivot(path) for path in run.sprites)

    def across(self, span: _Span) -> dict[int, list[tuple[Marker, bool]]]:
        """Each frame's shapes, and whether each is unsure. A frame gets as many as its nearest key has."""
        found = defaultdict(list)
        for index in range(_shape_count(self._run, span)):
            keys = {
                key: self._run.shapes(key)[index] for key in span.keys if index < len(self._run.shapes(key))
            }
            for position, result in self._track(span, keys):
                if min(span.keys, key=lambda key: abs(key - position)) in keys:
                    found[position].append(result)
        return found

    def _track(self, span: _Span, keys: dict[int, Marker]) -> Iterator[tuple[int, tuple[Marker, bool]]]:
        features = {key: self._feature(self._run.sprite(key), shape) for key, shape in keys.items()}
        stops = [self._stop(position, features) for position in span.positions]
        route = choose_route(stops, next(iter(features.values())))
        for position, (sighting, is_unsure) in zip(span.positions, route, strict=True):
            source = next(keys[key] for key, feature in features.items() if feature is sighting.feature)
            shape = source
            if isinstance(source, Polygon):
                shape = _turned(source, sighting.match.angle)
            elif len(keys) == 2 and keys[span.start].type == keys[span.end].type:
                share = self._run.share(span.start, position, span.end)
                shape = centred_on(blend(keys[span.start], keys[span.end], share), centre(source))
            (x, y), (old_x, old_y) = sighting.match.point, centre(source)
            shape = moved(shape, round_half_away(x - old_x), round_half_away(y - old_y))
            yield position, (snapped_like(shape, keys.values()), is_unsure)

    def _stop(self, position: int, features: dict[int, Feature]) -> Stop:
        self._on_frame()
        path = self._run.sprite(position)
        art = self._art(path)
        if position in features:
            sightings = [Sighting(features[position], Match(features[position].point))]
        else:
            distinct = dict.fromkeys(features.values())
            sightings = [Sighting(feature, match) for feature in distinct for match in feature.matches(art)]
        if not sightings:
            nearest = features[min(features, key=lambda key: abs(key - position))]
            sightings = [Sighting(nearest, Match(nearest.point, mismatch=1))]
        origin: Vec = self._sheet.annotations.pivot(path) if self._has_pivots else (0, 0)
        return Stop(art, origin, sightings)

    def _load_art(self, path: str) -> Art:
        atlas = self._sheet.atlas
        return Art(sprite_pixels(atlas, atlas.sprites[path]) if path in atlas.sprites else blank(1, 1))

    def _load_feature(self, path: str, shape: Marker) -> Feature:
        if path not in self._sheet.atlas.sprites:
            raise SpritewrightError(f"the key frame {quoted(path)} is not among the sprites")
        left, top, right, bottom = bounds(shape)
        return feature_around(self._art(path), centre(shape), (abs(right - left), abs(bottom - top)))


def _turned(polygon: Polygon, radians: float) -> Polygon:
    middle = centre(polygon)
    turn = place(middle, Placement(*middle, angle=math.degrees(radians)))
    return replace(polygon, vertices=tuple(map(turn, polygon.vertices)))
