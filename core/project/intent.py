"""What an edit means beyond its result: which animations follow a series, and which doubts it settles."""

from collections.abc import Mapping

from msgspec.structs import replace

from spritewright.core.assist.art_changes.reading import Reading
from spritewright.core.assist.art_changes.series import numbered_series, pictures_of
from spritewright.core.editing.animations import sprites_of
from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.overrides import Follower
from spritewright.core.model.state import DocumentState
from spritewright.core.project.hit_frames import rules_after_edit
from spritewright.core.project.work import with_frame_markers, with_waiting, without_loop_start


def as_meant(before: DocumentState, after: DocumentState, reading: Reading) -> DocumentState:
    """Completes an edit. The editor, the commands and scripts all pass theirs through this."""
    project = after.project
    if after.annotations.animations is not before.annotations.animations:
        project = replace(
            project, follows=_follows(before, after, reading), rules=rules_after_edit(before, after)
        )
        if hidden := _renamed_orphans(before.project.follows, project.follows, reading):
            removed = tuple(dict.fromkeys((*project.removals.removed_animations, *hidden)))
            project = replace(project, removals=replace(project.removals, removed_animations=removed))
    if project.waiting:
        answered = _answered(before, after)
        unanswered = {path: it for path, it in project.waiting.items() if path not in answered}
        project = with_waiting(project, unanswered, after.annotations)
    return after if project == after.project else replace(after, project=project)


def _answered(before: DocumentState, after: DocumentState) -> set[str]:
    """Whoever edits what is in doubt has looked at it on the new art."""
    asked = {
        path: it.reason
        for path, it in after.project.waiting.items()
        if not it.is_set_aside and before.project.waiting.get(path) == it
    }
    old, new = before.annotations, after.annotations
    if "redrawn" in asked.values() and old.animations is not new.animations:
        old, new = with_frame_markers(old), with_frame_markers(new)
    return {
        path
        for path, reason in asked.items()
        if (old.pivot(path) != new.pivot(path) if reason == "moved" else old.notes(path) != new.notes(path))
    }


def _follows(before: DocumentState, after: DocumentState, reading: Reading) -> dict[str, Follower]:
    """A new animation of a whole series follows it. One whose frames were rearranged becomes a list."""
    if not reading.inherits:
        return {}
    old = {animation.name: animation for animation in before.annotations.animations}
    names = {animation.name for animation in after.annotations.animations}
    renamed = {tuple(sprites_of(it.frames)): name for name, it in old.items() if name not in names}
    follows = {}
    for animation in after.annotations.animations:
        name, sprites = animation.name, sprites_of(animation.frames)
        known = after.project.follows.get(name)
        if name in old:
            is_kept = known != before.project.follows.get(name) or sprites == sprites_of(old[name].frames)
            follower = known if is_kept else None
            if (
                follower
                and follower == before.project.follows.get(name)
                and animation.loop_from != old[name].loop_from
            ):
                follower = without_loop_start(follower)
        elif known or tuple(sprites) in renamed:
            follower = known or before.project.follows.get(renamed[tuple(sprites)])
        else:
            series = series_played_by(animation, reading)
            if series is None and after.project.sources != before.project.sources:
                # Its sprites come with a source that has yet to be read.
                series = next((key for key, it in numbered_series(sprites).items() if it == sprites), None)
            follower = None if series is None else Follower(name, series)
        if follower and animation.alias_of is None:
            follows[name] = replace(follower, name=name)
    return follows


def _renamed_orphans(old: Mapping[str, Follower], new: Mapping[str, Follower], reading: Reading) -> list[str]:
    """The missing series whose own animation was renamed, and so must not return beside it."""
    followed = {follower.series for name, follower in new.items() if name not in old} - reading.series.keys()
    return [name for name, follower in old.items() if name == follower.series in followed and name not in new]


def followers_of(annotations: Annotations, reading: Reading) -> dict[str, Follower]:
    """For a plain sheet, which stores lists alone: each animation that plays a whole series follows it."""
    played = ((each.name, series_played_by(each, reading)) for each in annotations.animations)
    return {name: Follower(name, series) for name, series in played if series}


def series_played_by(animation: Animation, reading: Reading) -> str | None:
    """The series that the animation plays whole and in order: that of its own name, or else the first."""
    sprites, pictures = sprites_of(animation.frames), pictures_of(animation.frames)
    showing = reading.series_showing.get(pictures[0], ()) if pictures and animation.alias_of is None else ()
    found = [name for name in showing if sprites_of(reading.series[name].frames) == sprites]
    return animation.name if animation.name in found else next(iter(found), None)
