"""Fitting animations to what a format holds."""

from msgspec.structs import replace

from spritewright.core.editing.naming import fresh_name
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.features import Feature
from spritewright.core.formats.fit_notes import fit_position
from spritewright.core.formats.fit_poses import has_own_pose, without_pose
from spritewright.core.formats.report import Report
from spritewright.core.limits import MAX_FRAMES, require_frame_count
from spritewright.core.model.animation import BLANK, Animation, Frame
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas
from spritewright.core.playback.clip import Clip, as_animation, clips_of, own_clip
from spritewright.core.playback.even_timing import MAX_FPS, even_timing
from spritewright.core.text import number_text, quoted


def split_loops(
    annotations: Annotations, atlas: Atlas, holds: frozenset[Feature], report: Report
) -> tuple[Annotations, frozenset[int]]:
    """Makes two animations of each loop that starts at a later frame, where the format needs that.

    Also returns the positions of the lead-ins, each of which comes right before its loop.
    """
    if Feature.LOOP_STARTS in holds or Feature.ANIMATIONS not in holds:
        return annotations, frozenset()

    def has_two_parts(clip: Clip) -> bool:
        parts = clip.frames[: clip.loop_step], clip.frames[clip.loop_step :]
        return all(any(f.sprite == BLANK or f.sprite in atlas.sprites for f in part) for part in parts)

    clips = clips_of(annotations)
    # An alias of an animation that is gone must not come to mean a new one.
    taken = {name for each in annotations.animations for name in (each.name, each.alias_of) if name}
    loop_names: dict[int, str] = {}
    first_loop_names: dict[str, str] = {}
    for at, clip in enumerate(clips):
        if has_two_parts(clip):
            loop_names[at] = fresh_name(f"{clip.name}_loop", taken)
            taken.add(loop_names[at])
            first_loop_names.setdefault(clip.name, loop_names[at])

    animations: list[Animation] = []
    lead_ins = set()
    for at, (animation, clip) in enumerate(zip(annotations.animations, clips, strict=True)):
        if at not in loop_names:
            animations.append(animation)
            continue
        sentence = "loops that start at a later frame become two animations, to be played in turn"
        report.change(sentence, f"{clip.name} then {loop_names[at]}")
        lead_ins.add(len(animations))
        lead_in = replace(animation, loop_from=0)
        loop = replace(lead_in, name=loop_names[at])
        if animation.alias_of is None:
            lead_in = replace(lead_in, frames=clip.frames[: clip.loop_step], loop="once")
            loop = replace(loop, frames=clip.frames[clip.loop_step :])
        else:
            loop = replace(loop, alias_of=first_loop_names[animation.alias_of])
        animations += lead_in, loop
    return replace(annotations, animations=tuple(animations)), frozenset(lead_ins)


def fit_animations(
    annotations: Annotations, atlas: Atlas, holds: frozenset[Feature], report: Report
) -> Annotations:
    """Each animation keeps its position. What `fit_poses` and `split_loops` have not replaced is lost."""
    if Feature.ANIMATIONS not in holds:
        for animation in annotations.animations:
            report.lose("animations are left out", animation.name)
        return replace(annotations, animations=())
    names = {animation.name for animation in annotations.animations}
    fitted = []
    total = 0
    for animation, clip in zip(annotations.animations, clips_of(annotations), strict=True):
        if animation.alias_of is not None and animation.alias_of not in names:
            report.lose("aliases of animations that no longer exist are left empty", animation.name)
            animation = Animation(animation.name, values=animation.values)
        elif animation.alias_of is not None and Feature.ALIASES not in holds:
            report.change("aliases are written as animations of their own", animation.name)
            animation = as_animation(clip)
        if animation.flip and Feature.FLIPS not in holds:
            report.lose("flips are left out, so the game must flip these itself", animation.name)
            animation = replace(animation, flip="")
        if animation.values and Feature.ANIMATION_VALUES not in holds:
            report.lose("animation values are left out", *dict(animation.values))
            animation = replace(animation, values=())
        if animation.alias_of is None:
            animation = _fit_frames(animation, atlas, holds, report)
            animation = _fit_timing(_fit_loop(animation, holds, report), holds, report)
        total += len(animation.frames)
        require_frame_count(total)
        fitted.append(animation)
    return replace(annotations, animations=tuple(fitted))


def _fit_frames(animation: Animation, atlas: Atlas, holds: frozenset[Feature], report: Report) -> Animation:
    frames, loop_from = [], animation.loop_from
    for position, frame in enumerate(animation.frames):
        if frame.sprite in atlas.sprites or (frame.sprite == BLANK and Feature.POSES in holds):
            frames.append(_fit_frame(frame, animation.name, holds, report))
            continue
        if frame.sprite == BLANK:
            report.lose("blank frames are left out", animation.name)
        else:
            report.lose("frames whose sprite no longer exists are left out", frame.sprite)
        loop_from -= position < animation.loop_from
    return replace(animation, frames=tuple(frames), loop_from=loop_from)


def _fit_frame(frame: Frame, name: str, holds: frozenset[Feature], report: Report) -> Frame:
    if frame.values and Feature.FRAME_VALUES not in holds:
        report.lose("frame values are left out", *dict(frame.values))
        frame = replace(frame, values=())
    if has_own_pose(frame) and Feature.POSES not in holds:
        report.lose("frames lose their own markers, offsets and flips, and show their pictures", name)
        frame = without_pose(frame)
    if any(frame.move) and Feature.TRAVEL not in holds:
        report.lose("travel is left out, so the game must move the actor itself", name)
        frame = replace(frame, move=(0, 0))
    if frame.new_swing and Feature.SWINGS not in holds:
        report.lose("new swings are left out", name)
        frame = replace(frame, new_swing=False)
    if any(frame.offset) or any(frame.move):
        offset = fit_position(frame.offset, "offsets", name, holds, report)
        frame = replace(frame, offset=offset, move=fit_position(frame.move, "moves", name, holds, report))
    return frame


def _fit_loop(animation: Animation, holds: frozenset[Feature], report: Report) -> Animation:
    if Feature.LOOP_STARTS not in holds:
        if own_clip(animation).loop_step:
            report.lose("the start of a loop is left out, so these repeat all their frames", animation.name)
        animation = replace(animation, loop_from=0)
    clip = own_clip(animation)
    if not clip.repeats and Feature.PLAY_ONCE not in holds:
        report.lose("playing once is left out, so the game must stop these itself", animation.name)
    if "pingpong" in animation.loop and Feature.PINGPONG not in holds:
        report.change("ping-pong is written out frame by frame", animation.name)
        frames = tuple(animation.frames[position] for position in clip.steps)
        animation = replace(
            animation, frames=frames, loop="loop" if clip.repeats else "once", loop_from=clip.loop_step
        )
    if Feature.PLAY_ONCE not in holds:
        is_pingpong = "pingpong" in animation.loop
        animation = replace(animation, loop="pingpong" if is_pingpong else "loop", loop_from=clip.loop_step)
    return animation


def _fit_timing(animation: Animation, holds: frozenset[Feature], report: Report) -> Animation:
    if Feature.DURATIONS in holds:
        return animation
    is_even = all(frame.duration_ms is None for frame in animation.frames)
    if is_even and animation.fps == int(animation.fps) and 1 <= animation.fps <= MAX_FPS:
        return replace(animation, fps=int(animation.fps))
    clip = own_clip(animation)
    timing = even_timing(clip.durations_ms)
    if sum(timing.repeats) > MAX_FRAMES:
        raise SpritewrightError(
            f"{quoted(animation.name)} is too long to be written as repeated frames, "
            f"of which the limit is {MAX_FRAMES:,}"
        )
    if "pingpong" in animation.loop and clip.frames and _turns_wrongly(clip, timing.repeats):
        return _fit_timing(_fit_loop(animation, holds - {Feature.PINGPONG}, report), holds, report)
    if timing.error_ms:
        error = number_text(round(timing.error_ms, 1))
        report.lose(f"frames of {quoted(animation.name)} are up to {error} ms off at {timing.fps} fps")
    if max(timing.repeats, default=1) > 1:
        report.change("uneven durations are written as repeated frames", animation.name)
    frames: list[Frame] = []
    for frame, repeats in zip(animation.frames, timing.repeats, strict=True):
        first = replace(frame, duration_ms=None)
        frames += [first, *[_held(first)] * (repeats - 1)]
    loop_from = sum(timing.repeats[: clip.loop_step])
    return replace(animation, frames=tuple(frames), fps=timing.fps, loop_from=loop_from)


def _held(frame: Frame) -> Frame:
    """The frame without what happens as it begins."""
    return replace(frame, values=(), move=(0, 0), new_swing=False)


def _turns_wrongly(clip: Clip, repeats: tuple[int, ...]) -> bool:
    """Whether a player's own ping-pong would get these repeated frames wrong.

    It would turn round inside a repeated end frame, and so hold that nearly twice as long. On the way back,
    what happens as a frame begins would come with its last repeat.
    """
    repeated = (frame for frame, count in zip(clip.frames, repeats, strict=True) if count > 1)
    is_still = clip.repeats and len(repeats) == 1
    holds_an_end = not is_still and max(repeats[clip.loop_step], repeats[-1]) > 1
    return holds_an_end or any(frame != _held(frame) for frame in repeated)
