"""What a change of the art leaves for the author to decide, and the author's answers."""

import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.art_changes.drift import Drift
from spritewright.core.assist.art_changes.reading import Reading
from spritewright.core.assist.art_changes.series import former_path
from spritewright.core.editing.animations import by_showing, delete_animation, edit_animation
from spritewright.core.editing.renaming import Renames
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import NO_NOTES, Notes
from spritewright.core.model.overrides import Fields, Follower, Overrides
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import Waiting
from spritewright.core.model.rules import HitRule
from spritewright.core.model.state import DocumentState
from spritewright.core.project.intent import as_meant
from spritewright.core.project.rebasing import carried_along, renamed_work, with_rules_following
from spritewright.core.project.series_changes import home_of
from spritewright.core.project.work import Work, played, sprites_in_use, state_of, work_of
from spritewright.core.text import counted, listed, quoted, suggestion


class LooseEnd(Struct, frozen=True):
    """Work whose picture is gone, or unsure if there is a `guess`. It is kept under the name `path`."""

    path: str
    guess: str | None


def loose_ends(state: DocumentState, reading: Reading) -> list[LooseEnd]:
    """The unsure matches, and then the orphans."""
    project, annotations = state.project, state.annotations
    stated = set(reading.inherited.animations) if project.sources else set()
    own = (animation for animation in annotations.animations if animation not in stated)
    ends = []
    for path in (
        sprites_in_use(replace(project, removals=Overrides()), annotations.sprites, own)
        - reading.pictures.paths
    ):
        waiting = project.waiting.get(path)
        if waiting is None or waiting.reason != "resized":
            ends.append(LooseEnd(path, (waiting and waiting.guess) or None))
    return sorted(ends, key=lambda end: (end.guess is None, len(former_path(end.path)), end.path))


def drifted_sprites(state: DocumentState) -> dict[str, str]:
    """Each sprite that was resized, moved or redrawn under the author's work, with the path that waits."""
    waiting = state.project.waiting.items()
    return {it.guess or path: path for path, it in waiting if it.reason not in ("gone", "unsure")}


def drift_in_doubt(state: DocumentState, reading: Reading, path: str) -> Drift:
    """How one of the `drifted_sprites` differs from the picture that its work was made on."""
    waiting = state.project.waiting[path]
    return _drift(waiting, waiting.guess or path, reading)


def _drift(waiting: Waiting, path: str, reading: Reading) -> Drift:
    from spritewright.core.assist.art_changes.measuring import drift_of

    pictures, record = reading.pictures, waiting.record
    if (drift := pictures.matches.get((record, path))) is None:
        retouch = Drift("redrawn", record.outline, pictures.outlines().get(path, record.outline))
        drift = pictures.matches[record, path] = drift_of(record, pictures, path) or retouch
    found: Drift = drift
    return found


def art_problems(state: DocumentState, reading: Reading, path: Path | None = None) -> list[Problem]:
    """A warning for everything that waits."""
    return [replace(problem, path=path) for problem, _ in _problems(state, reading)]


def art_doubts(state: DocumentState, reading: Reading, path: Path | None = None) -> list[Problem]:
    """Those of `art_problems` with which an export might be wrong."""
    return [replace(problem, path=path) for problem, is_doubt in _problems(state, reading) if is_doubt]


def require_sure(doubts: Sequence[Problem]) -> None:
    """Stops an export, and says what to look at and which command settles it."""
    if not doubts:
        return
    first, more = doubts[0], len(doubts) - 1
    reasons = first.message + (f" (and {counted(more, 'more problem')})" if more else "")
    relink = f"`spritewright relink {shlex.quote(str(first.path))}"
    advice = {
        "unsure": f"review it in the editor, or settle it with {relink} --accept-unsure`",
        "drift": f"review it in the editor, or settle it with {relink} --accept-drift` or --keep-markers",
        "orphan": f"put the art back, review it in the editor, or drop it with {relink} --discard-orphans`",
    }.get(first.code, "`spritewright check` lists what to mend")
    raise SpritewrightError(
        f"nothing was written, because {reasons}; {advice}; --draft writes all the same", first.path
    )


def draft_note(doubts: Sequence[Problem]) -> Problem:
    message = f"this is a draft, with {counted(len(doubts), 'problem')} that would otherwise stop it"
    return Problem(message, "note", "draft", doubts[0].path)


def _problems(state: DocumentState, reading: Reading) -> Iterator[tuple[Problem, bool]]:
    annotations, project, present = state.annotations, state.project, reading.pictures.paths
    asked = {path for path, waiting in project.waiting.items() if waiting.guess}
    for path, waiting in project.waiting.items():
        if waiting.reason == "unsure":
            name = quoted(former_path(path))
            if waiting.guess == former_path(path):
                message = f"{name} may show another picture than the one that your work was made on"
            else:
                message = f"the picture that was {name} may now be {quoted(waiting.guess)}"
            yield Problem(message, code="unsure", sprite=waiting.guess), True
    for sprite, path in drifted_sprites(state).items():
        reason, drift = project.waiting[path].reason, drift_in_doubt(state, reading, path)
        ending = {
            "resized": ", so its markers wait",
            "moved": " with all the frames of its source, and its pivot may have to move too",
        }.get(reason, " since its markers were placed")
        message = f"the art of {quoted(sprite)} {drift.summary}{ending}"
        yield Problem(message, code="drift", sprite=sprite), reason != "redrawn"
    for path in (path for path in annotations.sprites if path not in present and path not in asked):
        yield (
            Problem(f"{quoted(path)} has annotations, but the sprite is gone", code="orphan", sprite=path),
            False,
        )
    for animation in annotations.animations:
        name, follower = animation.name, project.follows.get(animation.name)
        if follower and follower.series not in reading.series:
            message = f"the art that the animation {quoted(name)} plays is gone"
            yield Problem(message, code="orphan", animation=name), True
        elif follower and (
            missing := [
                key[0] for key, it in follower.frames.items() if any(it.values()) and key[0] not in asked
            ]
        ):
            message = (
                f"{quoted(name)} no longer plays {listed(missing)}, so the duration or values set there wait"
            )
            yield Problem(message, code="orphan", animation=name), False
        for position, frame in enumerate(animation.frames if animation.alias_of is None else ()):
            if frame.sprite not in present and frame.sprite not in asked:
                message = f"frame {position} of {quoted(name)} shows {quoted(frame.sprite)}, which is gone"
                is_own = reading.inherits and not follower and animation not in reading.stated.animations
                yield Problem(message, code="orphan", animation=name, frame=position), is_own


def relinked(
    state: DocumentState, reading: Reading, links: Mapping[str, str], moves: bool | None = None
) -> DocumentState:
    """Gives the work on some pictures to the sprites named, all at once.

    Notes move along with a picture that has drifted, as they would for a sure match, or as `moves` says.
    """
    before = work_of(state, reading)
    links = {old: new for old, new in links.items() if old != new}
    sprites, waiting = dict(before.overrides.sprites), dict(before.project.waiting)
    guesses, arriving, still_waiting = before.project.guesses, {}, {}
    for old, new in links.items():
        fields, known = sprites.pop(old, {}), waiting.pop(old, None)
        drift = _drift(known, new, reading) if known and known.is_set_aside and fields else None
        if known and drift and drift.kind == "resized" and moves is None:
            still_waiting[old] = fields, replace(known, reason="resized", guess=new)
            continue
        if drift and moves is not False:
            fields, guesses = carried_along(old, fields, guesses, drift)
        arriving[old] = fields, bool(known and known.guess == new)
    for old, (fields, is_guess) in arriving.items():
        new = links[old]
        sprites[new] = _joined(sprites.get(new, {}), fields, reading.inherited.notes(new), is_guess)
    renames = Renames(links)
    project = replace(before.project, guesses=guesses, waiting={})
    after = renamed_work(Work(project, replace(before.overrides, sprites={}), reading), renames)
    sprites |= {old: fields for old, (fields, _) in still_waiting.items()}
    waiting |= {old: known for old, (_, known) in still_waiting.items()}
    animations = tuple(_with_series_found(each, reading) for each in after.overrides.animations)
    overrides = replace(
        after.overrides, sprites={p: it for p, it in sprites.items() if it}, animations=animations
    )
    after = Work(replace(after.project, waiting=waiting), overrides, reading)
    return state_of(with_rules_following(before, after, renames))


def _joined(own: Fields, arriving: Fields, inherited: Notes, is_guess: bool) -> Fields:
    """What the author has placed on the new art wins over a guess, and yields only to a link made by hand."""
    weak, strong = (arriving, own) if is_guess else (own, arriving)
    joined = {**weak, **{name: value for name, value in strong.items() if value or name not in weak}}
    if own.get("markers") and arriving.get("markers"):
        placed = [it for it in strong["markers"] if not (is_guess and it in inherited.markers)]
        names = {marker.name for marker in placed}
        kept = [marker for marker in weak["markers"] if marker.name not in names]
        names |= {marker.name for marker in kept}
        others = [marker for marker in strong["markers"] if marker.name not in names]
        joined["markers"] = (*kept, *placed, *others) if is_guess else (*placed, *kept)
    return joined


def _with_series_found(animation: Animation | Follower, reading: Reading) -> Animation | Follower:
    """An orphan follows the series to which most of its pictures have been linked."""
    if not isinstance(animation, Follower) or animation.series in reading.series:
        return animation
    series = home_of([path for path, _ in animation.frames], reading, lambda _: True)
    return replace(animation, series=series) if series else animation


def with_drift_answered(
    state: DocumentState, reading: Reading, paths: Collection[str], moves: bool
) -> DocumentState:
    """Moves what waits on these paths of `drifted_sprites` along with the art, or keeps it where it was."""
    waiting = state.project.waiting
    pivots = {
        path: replace(state.annotations.notes(path), pivot=_drift(waiting[path], path, reading).point(pivot))
        for path in paths
        if moves and (pivot := waiting[path].pivot)
    }
    left = {path: it for path, it in waiting.items() if path not in paths or it.is_set_aside}
    state = DocumentState(state.annotations.with_notes(pivots), replace(state.project, waiting=left))
    links = {path: waiting[path].guess for path in paths if waiting[path].is_set_aside}
    return relinked(state, reading, links, moves) if links else state


def discarded(state: DocumentState, reading: Reading, paths: Collection[str]) -> DocumentState:
    """Drops the work on these missing pictures, and each orphaned animation that is then left with none."""
    project = state.project
    animations = tuple(
        replace(animation, frames=tuple(frame for frame in animation.frames if frame.sprite not in paths))
        for animation in state.annotations.animations
    )
    annotations = replace(state.annotations.with_notes(dict.fromkeys(paths, NO_NOTES)), animations=animations)
    follows = {}
    for name, follower in project.follows.items():
        frames = {key: fields for key, fields in follower.frames.items() if key[0] not in paths}
        if (
            follower.series not in reading.series
            and frames != follower.frames
            and all(path in reading.pictures.paths for path, _ in frames)
        ):
            annotations = delete_animation(annotations, name)
        else:
            follows[name] = replace(follower, frames=frames)
    actors = (
        replace(it, sprite="") if it.sprite in paths and not it.sheet else it for it in project.stage.actors
    )
    rules = (
        replace(rule, waiting=tuple(path for path in rule.waiting if path not in paths))
        if isinstance(rule, HitRule)
        else rule
        for rule in project.rules
    )
    project = replace(
        project,
        rules=tuple(rules),
        stage=replace(project.stage, actors=tuple(actors)),
        guesses={path: own for path, own in project.guesses.items() if path not in paths},
        follows=follows,
    )
    return as_meant(state, DocumentState(annotations, project), reading)


def without_orphans(state: DocumentState, reading: Reading) -> DocumentState:
    """Drops all the work whose picture, frame or series is gone with no guess at it."""
    state = discarded(state, reading, {end.path for end in loose_ends(state, reading) if end.guess is None})
    annotations, waiting, follows = state.annotations, state.project.waiting, {}
    for name, follower in state.project.follows.items():
        frames = {key: fields for key, fields in follower.frames.items() if key[0] in waiting}
        if follower.series in reading.series or frames:
            follows[name] = replace(follower, frames=frames)
        else:
            annotations = delete_animation(annotations, name)
    return DocumentState(annotations, replace(state.project, follows=follows, removals=Overrides()))


def following(state: DocumentState, reading: Reading, name: str, series: str | None) -> DocumentState:
    """Makes an animation follow a series, or with None list the frames that it plays now."""
    animation, known = state.annotations.animation(name), state.project.follows.get(name)
    follows = {other: it for other, it in state.project.follows.items() if other != name}
    if animation is None or series is None:
        return replace(state, project=replace(state.project, follows=follows))
    if series not in reading.series:
        raise SpritewrightError(f"there is no series {quoted(series)}{suggestion(series, reading.series)}")
    own = by_showing(animation.frames)
    changes = {key: fields for key, fields in known.frames.items() if fields} if known else {}
    follower = Follower(
        name, series, {field: getattr(animation, field) for field in ("fps", "loop", "flip")}, changes
    )
    played_now, follows[name] = played(follower, reading.series[series])
    frames = tuple(own.get(key, frame) for key, frame in by_showing(played_now.frames).items())
    annotations = edit_animation(state.annotations, name, lambda _: replace(played_now, frames=frames))
    return DocumentState(annotations, replace(state.project, follows=follows))
