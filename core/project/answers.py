"""The author's answers to the questions that a change of the art has left."""

from collections.abc import Collection, Container, Iterable, Mapping

from msgspec.structs import asdict, replace

from spritewright.core.assist.art_changes.on_frames import A, measured_by_picture
from spritewright.core.assist.art_changes.reading import Reading
from spritewright.core.editing.animations import by_showing, delete_animation, edit_animation
from spritewright.core.editing.frame_places import without_frames
from spritewright.core.editing.renaming import Renames
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import NO_NOTES, Notes
from spritewright.core.model.overrides import Fields, Follower, Overrides
from spritewright.core.model.project import Waiting
from spritewright.core.model.rules import HitRule
from spritewright.core.model.state import DocumentState
from spritewright.core.project.frame_work import (
    awaited_digests,
    carried_frames,
    digests_in_doubt,
    guesses_moved_along,
)
from spritewright.core.project.hit_frames import with_rules_following
from spritewright.core.project.intent import as_meant
from spritewright.core.project.picture_work import carried_along
from spritewright.core.project.questions import drift_since, loose_ends
from spritewright.core.project.rebasing import renamed_work
from spritewright.core.project.series_changes import home_of
from spritewright.core.project.work import Work, played, state_of, with_loop_start, work_of
from spritewright.core.text import quoted, suggestion


def relinked(
    state: DocumentState, reading: Reading, links: Mapping[str, str], moves: bool | None = None
) -> DocumentState:
    """Gives the work on some pictures to the sprites named, all at once.

    What is on a picture that has drifted moves along, as it would for a sure match, or as `moves` says.
    """
    before = work_of(state, reading)
    links = {old: new for old, new in links.items() if old != new}
    sprites, waiting = dict(before.overrides.sprites), dict(before.project.waiting)
    guesses, arriving, still_waiting = before.project.guesses, {}, {}
    placed, drifts = measured_by_picture(before.overrides.animations, reading.series), {}
    for old, new in links.items():
        fields, known = sprites.pop(old, {}), waiting.pop(old, None)
        is_measured = fields or old in placed
        drift = drift_since(known, new, reading) if known and known.is_set_aside and is_measured else None
        if known and drift and drift.kind == "resized" and moves is None:
            on_frames = known.on_frames + digests_in_doubt(placed.get(old, ()), drift)
            still_waiting[old] = fields, replace(known, reason="resized", guess=new, on_frames=on_frames)
            continue
        if drift and moves is not False:
            fields, guesses = carried_along(old, fields, guesses, drift)
            drifts[old] = drift
        arriving[old] = fields, bool(known and known.guess == new)
    for old, (fields, is_guess) in arriving.items():
        new = links[old]
        sprites[new] = _joined(sprites.get(new, {}), fields, reading.inherited.notes(new), is_guess)
    renames = Renames(links)
    moved = carried_frames(before.overrides.animations, reading, drifts, lambda *_: True)
    guesses = guesses_moved_along(guesses, before.overrides.animations, moved, reading)
    project = replace(before.project, guesses=guesses, waiting={})
    guessed = {old for old, it in before.project.waiting.items() if it.guess == links.get(old)}
    animations = tuple(
        _with_changes_joined(each, links, guessed) if isinstance(each, Follower) else each for each in moved
    )
    overrides = replace(before.overrides, sprites={}, animations=animations)
    after = renamed_work(Work(project, overrides, reading), renames)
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


def _with_changes_joined(follower: Follower, links: Mapping[str, str], guessed: Container[str]) -> Follower:
    """Where a linked picture's frame and the one that it becomes both have changes, they join as notes do."""
    frames = dict(follower.frames)
    for (old, nth), arriving in follower.frames.items():
        if old in links and links[old] not in links and (own := frames.pop((links[old], nth), None)):
            frames[old, nth] = _joined(own, arriving, NO_NOTES, old in guessed)
    return replace(follower, frames=frames)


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
        path: replace(
            state.annotations.notes(path), pivot=drift_since(waiting[path], path, reading).point(pivot)
        )
        for path in paths
        if moves and (pivot := waiting[path].pivot)
    }
    left = {path: it for path, it in waiting.items() if path not in paths or it.is_set_aside}
    state = DocumentState(state.annotations.with_notes(pivots), replace(state.project, waiting=left))
    if moves and (resized := {path: waiting[path] for path in paths if waiting[path].on_frames}):
        state = _with_frames_carried(state, reading, resized)
    links = {path: waiting[path].guess for path in paths if waiting[path].is_set_aside}
    return relinked(state, reading, links, moves) if links else state


def _with_frames_carried(
    state: DocumentState, reading: Reading, resized: Mapping[str, Waiting]
) -> DocumentState:
    """Moves what waits on frames. That is done in the shown form, which has what sources state too."""
    drifts = {it.guess: drift_since(it, it.guess, reading) for it in resized.values()}
    awaited, follows = awaited_digests(resized), state.project.follows

    def carried(animations: Iterable[A]) -> tuple[A, ...]:
        return carried_frames(animations, reading, drifts, lambda *part: part in awaited)

    return DocumentState(
        replace(state.annotations, animations=carried(state.annotations.animations)),
        replace(state.project, follows=dict(zip(follows, carried(follows.values()), strict=True))),
    )


def discarded(state: DocumentState, reading: Reading, paths: Collection[str]) -> DocumentState:
    """Drops the work on these missing pictures, and each orphaned animation that is then left with none."""
    project = state.project
    animations = tuple(
        without_frames(each, lambda _, frame: frame.sprite in paths) for each in state.annotations.animations
    )
    annotations = replace(state.annotations.with_notes(dict.fromkeys(paths, NO_NOTES)), animations=animations)
    follows = {}
    for name, follower in project.follows.items():
        frames = {key: fields for key, fields in follower.frames.items() if key[0] not in paths}
        if (
            follower.series not in reading.series
            and frames != follower.frames
            and all(path in reading.pictures.paths for path, _ in frames if path)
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


def with_orphans_discarded(state: DocumentState, reading: Reading) -> DocumentState:
    """Drops all the work whose picture, frame or series is gone with no guess at it."""
    state = discarded(state, reading, {end.path for end in loose_ends(state, reading) if end.guess is None})
    annotations, waiting, follows = state.annotations, state.project.waiting, {}
    for name, follower in state.project.follows.items():
        series = reading.series.get(follower.series)
        shown = by_showing(series.frames) if series else {}
        frames = {key: fields for key, fields in follower.frames.items() if key[0] in waiting or key in shown}
        if series or frames:
            follows[name] = replace(follower, frames=frames)
        else:
            annotations = delete_animation(annotations, name)
    return DocumentState(annotations, replace(state.project, follows=follows, removals=Overrides()))


def playing_series(state: DocumentState, reading: Reading, name: str, series: str | None) -> DocumentState:
    """Makes an animation follow a series, or with None list the frames that it plays now."""
    animation, known = state.annotations.animation(name), state.project.follows.get(name)
    follows = {other: it for other, it in state.project.follows.items() if other != name}
    if animation is None or series is None:
        return replace(state, project=replace(state.project, follows=follows))
    if series not in reading.series:
        raise SpritewrightError(f"there is no series {quoted(series)}{suggestion(series, reading.series)}")
    own = by_showing(animation.frames)
    changes = {key: fields for key, fields in known.frames.items() if fields} if known else {}
    fields = {key: it for key, it in asdict(animation).items() if key not in ("name", "frames", "alias_of")}
    follower = with_loop_start(Follower(name, series, fields, changes), list(own))
    played_now, follows[name] = played(follower, reading.series[series])
    if played_now.loop_from >= len(played_now.frames):
        played_now = replace(played_now, loop_from=0)
    frames = tuple(own.get(key, frame) for key, frame in by_showing(played_now.frames).items())
    annotations = edit_animation(state.annotations, name, lambda _: replace(played_now, frames=frames))
    return DocumentState(annotations, replace(state.project, follows=follows))
