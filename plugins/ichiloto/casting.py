"""Choosing a sheet's four walks, and bringing them to the frames and timing that a form allows."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import groupby

from spritewright.core import Clip, Options, Report, Sheet, SpritewrightError, clips_of
from spritewright.plugins.ichiloto.fields import DIRECTIONS, MAX_DURATION_MS
from spritewright.plugins.shared.frame_grids import Shot, choose_clip, cut_out, shots_of, without_repeats

Walks = Mapping[str, list[Shot]]

_CALLED = {
    "north": ("north", "up", "n", "back"),
    "east": ("east", "right", "e"),
    "south": ("south", "down", "s", "front"),
    "west": ("west", "left", "w"),
}
_GAITS = ("walk", "walking", "run", "running")
_OPPOSITE = {"east": "west", "west": "east"}
_MOST_REPEATS = 8


def choose_walks(sheet: Sheet, options: Options, report: Report) -> tuple[Walks, list[str]]:
    """The shots for each direction, and the names of the animations that they come from."""
    clips = {way: clip for way in DIRECTIONS if (clip := _clip_for(way, sheet, options))}
    if "east" not in clips:
        # Side views face right, so a plain `run` is the one that goes with `run_left`.
        gaits = [gait for gait in _GAITS if "west" not in clips or gait in clips["west"].name.lower()]
        pointing = [word for words in _CALLED.values() for word in words]
        if side := choose_clip(sheet.annotations, "", gaits, unlike=pointing):
            clips["east"] = side
    if not clips:
        if (first := next((clip for clip in clips_of(sheet.annotations) if clip.frames), None)) is None:
            raise SpritewrightError("there is no animation to make a walk of; make one for each direction")
        clips["east"] = first
    walks = {}
    for way in DIRECTIONS:
        if clip := clips.get(way):
            walks[way] = shots_of(clip)
            if clip.name != way and not options[way]:
                report.change("directions take the animation closest in name", f"{way} from {clip.name}")
            if not clip.repeats:
                report.lose("walks always loop, so these no longer play once", clip.name)
        elif clip := clips.get(_OPPOSITE.get(way, "")):
            walks[way] = [shot.mirrored() for shot in shots_of(clip)]
            report.change("a direction without an animation mirrors the other", way)
        else:
            clip = clips.get("south") or clips.get("east") or next(iter(clips.values()))
            walks[way] = shots_of(clip)
            report.change("directions without an animation borrow one", f"{way} from {clip.name}")
    return walks, [clip.name for clip in clips.values()]


def _clip_for(way: str, sheet: Sheet, options: Options) -> Clip | None:
    names = [f"{gait} {word}" for gait in (*_GAITS, "") for word in _CALLED[way]]
    others = [word for other in DIRECTIONS if other != way for word in _CALLED[other]]
    return choose_clip(sheet.annotations, str(options[way]), names, unlike=others)


def at_one_duration(walks: Walks, report: Report) -> tuple[Walks, int]:
    """The walks with longer frames repeated, and the one duration that the engine gives all frames."""
    held = {way: without_repeats(shots) for way, shots in walks.items()}
    durations = Counter(max(1, round(shot.duration_ms)) for shots in held.values() for shot in shots)
    tick = math.gcd(*durations)
    if min(durations) // tick > _MOST_REPEATS / 2 or max(durations) // tick > _MOST_REPEATS:
        tick = durations.most_common(1)[0][0]
    tick = min(tick, MAX_DURATION_MS)
    even: dict[str, list[Shot]] = {way: [] for way in walks}
    for way, shots in held.items():
        for shot in shots:
            repeats = min(max(1, round(shot.duration_ms / tick)), _MOST_REPEATS)
            even[way] += [shot] * repeats
            if abs(shot.duration_ms / repeats - tick) > 0.5:
                report.lose(f"every frame lasts {tick} ms, which changes the timing", way)
        if len(even[way]) > len(walks[way]):
            report.change("longer frames are written as repeated frames", way)
    return even, tick


def as_character_columns(sheet: Sheet, way: str, shots: list[Shot], report: Report) -> list[Shot]:
    """The three poses of a character sheet: one stride, standing, and the other stride.

    Frames that look the same are one pose.
    """
    by_look: dict[bytes, Shot] = {}
    alike = (by_look.setdefault(cut_out(sheet, shot).pixels.tobytes(), shot) for shot in shots)
    poses = [pose for pose, _ in groupby(alike)]
    if len(poses) == 4 and poses[1] == poses[3]:
        return poses[2::-1]
    if len(poses) == 3:
        return poses
    columns = [poses[len(poses) * 3 // 4], poses[0], poses[len(poses) // 4]]
    if set(columns) != set(poses):
        report.lose("a character sheet has three poses a direction, so the others are left out", way)
    return columns
