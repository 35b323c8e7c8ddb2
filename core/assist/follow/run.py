"""One marker name along one animation: what Follow, in-betweening and stabilising share."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.limits import MAX_IMAGE_SIDE
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Marker, bounds, map_numbers, round_half_away, tidy
from spritewright.core.playback.clip import Clip, clip_of
from spritewright.core.text import counted, quoted, suggestion

_FARTHEST = 4 * MAX_IMAGE_SIDE


class Run(Struct, frozen=True, dict=True):
    """One marker name along one animation.

    Positions index the animation's frames from 0, and may run on into a further pass.
    """

    annotations: Annotations
    clip: Clip
    name: str

    @cached_property
    def sprites(self) -> tuple[str, ...]:
        return tuple(frame.sprite for frame in self.clip.frames)

    @cached_property
    def _starts_ms(self) -> tuple[float, ...]:
        return (0, *accumulate(self.clip.durations_ms))

    def sprite(self, position: int) -> str:
        return self.sprites[position % len(self.sprites)]

    def shapes(self, position: int) -> list[Marker]:
        """The markers of the name on this frame. There may be several."""
        markers = self.annotations.notes(self.sprite(position)).markers
        return [marker for marker in markers if marker.name == self.name]

    def marked(self) -> list[int]:
        return [position for position in range(len(self.sprites)) if self.shapes(position)]

    def share(self, start: int, position: int, end: int) -> float:
        """How far `position` lies from `start` to `end` in time."""
        first, now, last = map(self._start_ms, (start, position, end))
        return (now - first) / (last - first) if last > first else 0

    def _start_ms(self, position: int) -> float:
        passes, position = divmod(position, len(self.sprites))
        return passes * self._starts_ms[-1] + self._starts_ms[position]

    def require_marked(self, positions: Iterable[int]) -> None:
        """Raises `SpritewrightError` unless each frame has the marker, near enough to compute with."""
        animation = quoted(self.clip.name)
        for position in positions:
            if not 0 <= position < len(self.sprites):
                frames = counted(len(self.sprites), "frame")
                raise SpritewrightError(
                    f"{animation} has no frame {position}; it has {frames}, counted from 0"
                )
            if not self.shapes(position):
                raise SpritewrightError(f"frame {position} of {animation} has no marker {quoted(self.name)}")
            notes = self.annotations.notes(self.sprite(position))
            require_near(notes, self.name, f"frame {position} of {animation}")

    def with_shapes(self, shapes: Mapping[str, Sequence[Marker]]) -> Annotations:
        """The annotations with these in place of each sprite's markers of the name."""
        notes = self.annotations.notes
        return self.annotations.with_notes(
            {path: self._put(notes(path), new) for path, new in shapes.items()}
        )

    def _put(self, notes: Notes, shapes: Sequence[Marker]) -> Notes:
        """The notes with these shapes.

        A shape that replaces another keeps its place in the list, and its values if it had any.
        """
        waiting = iter(shapes)
        markers = []
        for old in notes.markers:
            if old.name != self.name:
                markers.append(old)
            elif new := next(waiting, None):
                markers.append(replace(new, values=old.values or new.values))
        return replace(notes, markers=(*markers, *waiting))


def run_of(annotations: Annotations, animation: str, marker: str) -> Run:
    """Raises `SpritewrightError` unless some frame of the animation has the marker."""
    run = Run(annotations, clip_of(annotations, animation), marker)
    if not run.marked():
        names = dict.fromkeys(other.name for path in run.sprites for other in annotations.notes(path).markers)
        hint = suggestion(marker, names) or "; place it on one frame first"
        raise SpritewrightError(f"no frame of {quoted(animation)} has a marker {quoted(marker)}{hint}")
    return run


def require_near(notes: Notes, name: str, where: str) -> None:
    """Raises `SpritewrightError` if the marker is too far from its sprite to compute with."""
    if any(abs(edge) > _FARTHEST for m in notes.markers if m.name == name for edge in bounds(m)):
        raise SpritewrightError(
            f"{quoted(name)} on {where} reaches more than {_FARTHEST:,} px from the sprite"
        )


def snapped_like(marker: Marker, models: Iterable[Marker]) -> Marker:
    """The marker rounded to whole pixels if the `models` all are, and otherwise to two decimals."""
    if all(map_numbers(model, round_half_away) == model for model in models):
        return map_numbers(marker, round_half_away)
    return map_numbers(marker, lambda number: tidy(round(number, 2)))
