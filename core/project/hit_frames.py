"""Keeping each hit rule on its frames, through edits and through changes of the art."""

import dataclasses
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from spritewright.core.assist.art_changes.reading import Reading
from spritewright.core.editing.animations import alias_chain
from spritewright.core.editing.frame_places import Traits, places_of
from spritewright.core.editing.renaming import Renames
from spritewright.core.model.animation import BLANK, Frame
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.rules import HitRule, Rule
from spritewright.core.model.state import DocumentState
from spritewright.core.playback.clip import clip_of
from spritewright.core.project.work import Work, state_of

F = TypeVar("F", bound=Frame | Traits)


def rules_after_edit(before: DocumentState, after: DocumentState) -> tuple[Rule, ...]:
    """Each hit rule that was not edited itself, about the same pictures as before."""
    if len(before.project.rules) != len(after.project.rules):
        return after.project.rules

    def following(old: Rule, new: Rule) -> Rule:
        if not (isinstance(old, HitRule) and isinstance(new, HitRule) and old.frames == new.frames):
            return new
        if old.a.animation != new.a.animation and after.annotations.animation(old.a.animation):
            return new
        was, now = _played_frames(old, before.annotations), _played_frames(new, after.annotations)
        followed = _hitting_as_before(new, was, now, is_edit=True)
        return replace(followed, waiting=tuple(path for path in followed.waiting if path in new.waiting))

    return tuple(map(following, before.project.rules, after.project.rules))


def _hitting_as_before(
    rule: HitRule, before: Sequence[F] | None, after: Sequence[F] | None, is_edit: bool = False
) -> HitRule:
    """The rule about the frames that now show its pictures. Those that are not played are its `waiting` ones.

    A rule about frames that did not exist stays as it is. So does one on a frame that an edit gave another
    picture.
    """
    if before is None or after is None or not all(0 <= at < len(before) for at in rule.frames):
        return rule
    if before == after and not rule.waiting:
        return rule
    places, hitting = places_of(before, after), set(rule.frames)
    origins = {new: old for old, new in places.items()}
    replaced = hitting - places.keys() - origins.keys() if is_edit and len(before) == len(after) else set()
    origins |= {at: at for at in replaced}
    # A new frame hits if it is a copy of frames that all did.
    copied = {before[at] for at in hitting} - {it for at, it in enumerate(before) if at not in hitting}
    frames = tuple(
        at
        for at, frame in enumerate(after)
        if frame.sprite in rule.waiting or (origins[at] in hitting if at in origins else frame in copied)
    )
    shown = {BLANK, *(frame.sprite for frame in after)}
    wanted = dict.fromkeys((*(before[at].sprite for at in rule.frames if at not in replaced), *rule.waiting))
    waiting = tuple(path for path in wanted if path not in shown)
    return replace(
        rule, frames=rule.frames if sorted(rule.frames) == list(frames) else frames, waiting=waiting
    )


def _played_frames(rule: HitRule, annotations: Annotations) -> tuple[Frame, ...] | None:
    """The frames that the rule counts. None if they are another sheet's, or their animation is missing."""
    is_own = not rule.a.sheet and annotations.animation(rule.a.animation)
    return clip_of(annotations, rule.a.animation).frames if is_own else None


def with_rules_following(before: Work, after: Work, renames: Renames) -> Work:
    """`after`, with each hit rule about the pictures that it was about `before`."""
    if not any(isinstance(rule, HitRule) for rule in before.project.rules):
        return after
    if (reading := before.reading).notes_hashes is not None:
        # A file keeps its sources' series, but not their aliases.
        aliases = (each for each in after.reading.stated.animations if each.alias_of is not None)
        reading = dataclasses.replace(
            reading, stated=Annotations(animations=(*reading.stated.animations, *aliases))
        )
    old, new = (
        state_of(Work(work.project, replace(work.overrides, sprites={}), it))
        for work, it in ((before, reading), (after, after.reading))
    )

    def following(was: Rule, rule: Rule) -> Rule:
        if isinstance(was, HitRule) and isinstance(rule, HitRule):
            frames = _counted_frames(was, old, reading)
            moved = frames and [replace(it, sprite=renames.sprite(it.sprite)) for it in frames]
            return _hitting_as_before(rule, moved, _counted_frames(rule, new, after.reading))
        return rule

    rules = tuple(map(following, before.project.rules, after.project.rules))
    return Work(replace(after.project, rules=rules), after.overrides, after.reading)


def _counted_frames(rule: HitRule, state: DocumentState, reading: Reading) -> list[Traits] | None:
    """The frames that the rule counts, without the author's changes, which rebasing may have moved."""
    if (frames := _played_frames(rule, state.annotations)) is None:
        return None
    follower = state.project.follows.get(alias_chain(state.annotations, rule.a.animation)[-1])
    return list(reading.traits(follower.series)) if follower else [Traits(it.sprite) for it in frames]
