"""The edits of animations and frames that scripts call. They are public and pure, as those in `edits` are."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.editing import animations
from spritewright.core.editing.frame_places import places_of, with_frames, without_frames
from spritewright.core.errors import SpritewrightError, UsageError
from spritewright.core.formats.validation import validated
from spritewright.core.model.animation import BLANK, Animation, Frame
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.rules import HitRule, Rule
from spritewright.core.model.sheet import Sheet
from spritewright.core.playback.time_units import TICKS
from spritewright.core.text import counted, quoted, suggestion
from spritewright.core.workflows.edits import require_known

S = TypeVar("S", bound=Struct)
_Frame = Frame | str | None
"""A frame, or the path of its sprite. None is a blank frame."""
_Ticks = float | Iterable[float] | None


def add_animation(
    sheet: Sheet, name: str, frames: Iterable[_Frame] = (), *, ticks: _Ticks = None, **fields: Any
) -> Sheet:
    """Appends an animation. `fields` are those of `Animation`, and `ticks` is for every frame or for each."""
    if not name or not isinstance(name, str):
        raise SpritewrightError(f"an animation needs a name, as text, and not {name!r}")
    if sheet.annotations.animation(name):
        raise SpritewrightError(f"there is already an animation {quoted(name)}")
    added = replace(sheet, annotations=animations.add_animation(sheet.annotations, Animation(name)))
    return set_animation(added, name, frames=frames, ticks=ticks, **fields)


def set_animation(sheet: Sheet, name: str, /, *, ticks: _Ticks = None, **fields: Any) -> Sheet:
    """Changes these fields of an animation. With new `frames`, the loop's start stays on its frame."""
    old = _animation(sheet, name)
    if "name" in fields:
        raise UsageError("an animation is renamed with `rename`, so that all that names it follows")
    if "frames" in fields:
        if isinstance(given := fields["frames"], str) or not isinstance(given, Iterable):
            raise SpritewrightError(f"frames must be a list, not {given!r}")
        fields["frames"] = tuple(map(_frame, given))
    if fields.get("alias_of", old.alias_of) != old.alias_of:
        if (source := fields.pop("alias_of")) is not None:
            _animation(sheet, source)
        sheet = replace(sheet, annotations=animations.set_alias(sheet.annotations, name, source))
        old = _animation(sheet, name)
    if ticks is not None or fields.get("frames") or fields.keys() & {"fps", "loop", "loop_from"}:
        _require_own_frames(old)
    new = untimed = _checked(_with_fields(old, fields), old, sheet)
    if ticks is not None:
        counts = list(ticks) if isinstance(ticks, Iterable) else [ticks] * len(new.frames)
        if len(counts) != len(new.frames):
            raise SpritewrightError(
                f"{quoted(name)} has {counted(len(new.frames), 'frame')}, but `ticks` has {len(counts):,}"
            )
        timed = (_with_fields(*pair) for pair in zip(new.frames, map(_duration, counts), strict=True))
        new = _checked(replace(new, frames=tuple(timed)), old, sheet)
    if "loop_from" not in fields:
        new = replace(new, loop_from=with_frames(old, untimed.frames).loop_from)
    elif new.loop_from:
        _position(new, new.loop_from)
    return _with_animation(sheet, new, places_of(old.frames, untimed.frames).get)


def remove_animation(sheet: Sheet, name: str) -> Sheet:
    """Removes an animation. Its aliases become animations of their own, and so keep playing."""
    _animation(sheet, name)
    return replace(sheet, annotations=animations.delete_animation(sheet.annotations, name))


def add_frame(
    sheet: Sheet,
    animation: str,
    frame: _Frame,
    *,
    at: int | None = None,
    ticks: float | None = None,
    **fields: Any,
) -> Sheet:
    """Adds a frame at a position, or else at the end. `fields` are those of `Frame`."""
    old = _require_own_frames(_animation(sheet, animation))
    gap = len(old.frames) if at is None or at == len(old.frames) else _position(old, at)
    frames = animations.inserted(old.frames, gap, [_edited(_frame(frame), ticks, fields)])
    new = replace(old, frames=frames, loop_from=old.loop_from + (0 < old.loop_from >= gap))
    return _with_animation(sheet, _checked(new, old, sheet), lambda was: was + (was >= gap))


def set_frame(sheet: Sheet, animation: str, at: int, *, ticks: float | None = None, **fields: Any) -> Sheet:
    """Changes these fields of one frame."""
    old = _require_own_frames(_animation(sheet, animation))
    frames = animations.edited_at(old.frames, [_position(old, at)], lambda it: _edited(it, ticks, fields))
    return _with_animation(sheet, _checked(replace(old, frames=frames), old, sheet), lambda was: was)


def remove_frame(sheet: Sheet, animation: str, at: int) -> Sheet:
    """Removes one frame. If the loop started there, it starts on the next."""
    old = _require_own_frames(_animation(sheet, animation))
    gone = _position(old, at)
    new = without_frames(old, lambda position, _: position == gone)
    return _with_animation(sheet, new, lambda was: None if was == gone else was - (was > gone))


def _animation(sheet: Sheet, name: str) -> Animation:
    names = animations.animation_names(sheet.annotations)
    require_known("animation", [name], names)
    return sheet.annotations.animations[names.index(name)]


def _require_own_frames(animation: Animation) -> Animation:
    if animation.alias_of is not None:
        raise SpritewrightError(
            f"{quoted(animation.name)} is an alias, so it plays the frames of {quoted(animation.alias_of)}"
        )
    return animation


def _position(animation: Animation, at: int) -> int:
    """Counted from 0, or from the end if negative."""
    count = len(animation.frames)
    if not isinstance(at, Integral) or not -count <= at < count:
        raise SpritewrightError(
            f"{quoted(animation.name)} has {counted(count, 'frame')}, counted from 0, and no frame {at!r}"
        )
    return int(at) % count


def _frame(given: _Frame) -> Frame:
    return given if isinstance(given, Frame) else Frame(BLANK if given is None else given)


def _duration(ticks: object) -> dict[str, float]:
    if not isinstance(ticks, Real) or not float(ticks) > 0:
        raise SpritewrightError(f"ticks must be a number above 0, not {ticks!r}")
    return {"duration_ms": TICKS.to_ms(float(ticks))}


def _edited(frame: Frame, ticks: float | None, fields: Mapping[str, Any]) -> Frame:
    if ticks is not None and "duration_ms" in fields:
        raise UsageError("give ticks or duration_ms, not both")
    return _with_fields(frame, fields if ticks is None else {**fields, **_duration(ticks)})


def _with_fields(value: S, fields: Mapping[str, Any]) -> S:
    known = value.__struct_fields__
    if name := min(fields.keys() - known, default=None):
        raise UsageError(f"{type(value).__name__} has no field {quoted(name)}{suggestion(name, known)}")
    return replace(value, **fields)


def _checked(new: Animation, old: Animation, sheet: Sheet) -> Animation:
    """With plain values throughout. A sprite that was missing already may stay so."""
    [new] = validated(Annotations(animations=(new,)), sheet.path or Path()).animations
    shown = {BLANK, *animations.sprites_of(old.frames)}
    require_known("sprite", (it.sprite for it in new.frames if it.sprite not in shown), sheet.atlas.sprites)
    return new


def _with_animation(sheet: Sheet, new: Animation, place: Callable[[int], int | None]) -> Sheet:
    """`place` gives the position that each earlier frame has now, so that hit rules stay on their frames."""
    annotations = animations.edit_animation(sheet.annotations, new.name, lambda _: new)

    def following(rule: Rule) -> Rule:
        if not isinstance(rule, HitRule) or rule.a.sheet:
            return rule
        if animations.alias_chain(annotations, rule.a.animation)[-1] != new.name:
            return rule
        return replace(rule, frames=tuple(sorted(at for at in map(place, rule.frames) if at is not None)))

    project = sheet.project and replace(sheet.project, rules=tuple(map(following, sheet.project.rules)))
    return replace(sheet, annotations=annotations, project=project)
