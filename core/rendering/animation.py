"""An animation as a file that anyone can look at."""

import math
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from spritewright.core.errors import SpritewrightError, UsageError
from spritewright.core.formats.export import ExportPlan
from spritewright.core.formats.report import Report
from spritewright.core.imaging.sprites import paste
from spritewright.core.limits import require_image_size
from spritewright.core.model.sheet import Sheet
from spritewright.core.playback.actors import beats
from spritewright.core.playback.clip import clip_of
from spritewright.core.progress import Progress, no_progress
from spritewright.core.rendering.frames import draw_frames
from spritewright.core.rendering.movies import APNG, GIF, WEBP, encode_movie
from spritewright.core.storage.image_codec import Pixels, blank, encode
from spritewright.core.storage.outputs import among_sources
from spritewright.core.storage.paths import FileSet
from spritewright.core.text import quoted

_CLOCKS = {".gif": GIF, ".webp": WEBP, ".apng": APNG}
RENDER_SUFFIXES = (*_CLOCKS, ".png")
_FRAMES_IN_A_ROW = 8
_LOOPS_AFTER_LEAD_IN = 3


def plan_render(
    sheet: Sheet,
    animation: str,
    destination: Path,
    markers: bool = False,
    zoom: int = 1,
    progress: Progress = no_progress,
) -> ExportPlan:
    """Plans the file and writes nothing. The suffix chooses its kind, and `.png` is a contact sheet."""
    suffix = destination.suffix.lower()
    if suffix not in RENDER_SUFFIXES:
        raise UsageError("the name must end in .gif, .webp, .apng or, for a contact sheet, .png", destination)
    if zoom < 1:
        raise UsageError(f"the zoom must be 1 or more, not {zoom}")
    sources = FileSet(sheet.files())
    if destination in sources:
        raise SpritewrightError("rendering would replace this source image; choose another name", destination)
    clip = clip_of(sheet.annotations, animation)
    if not clip.frames:
        raise SpritewrightError(f"the animation {quoted(animation)} has no frames", sheet.path)

    report = Report()
    for frame in clip.frames:
        if frame.sprite and frame.sprite not in sheet.atlas.sprites:
            report.lose("frames whose sprite no longer exists are blank", frame.sprite)
    count = len(clip.steps) if suffix in _CLOCKS else len(clip.frames)
    if suffix in _CLOCKS and clip.loop_step:
        count += (_LOOPS_AFTER_LEAD_IN - 1) * (count - clip.loop_step)
        report.change(f"the file repeats as a whole, so it has the lead-in and {_LOOPS_AFTER_LEAD_IN} loops")
    played = list(islice(beats(clip), count))
    frames = draw_frames(sheet, clip, markers, zoom, progress, played)
    progress(f"Preparing {destination.name}", 0, 1)
    if suffix in _CLOCKS:
        durations = [clip.durations_ms[clip.steps[beat.step]] for beat in played]
        data = encode_movie(_CLOCKS[suffix], frames, durations, clip.repeats, report)
    else:
        data = encode(_contact_sheet(frames))
    inside = among_sources([destination], sources)
    return ExportPlan(destination, {destination: data}, report.losses, report.changes, among_sources=inside)


def _contact_sheet(frames: Sequence[Pixels]) -> Pixels:
    """The frames in equal cells, left to right and then downwards."""
    height, width = frames[0].shape[:2]
    columns = min(len(frames), max(_FRAMES_IN_A_ROW, math.isqrt(len(frames))))
    size = columns * width, math.ceil(len(frames) / columns) * height
    require_image_size(*size)
    sheet = blank(*size)
    for number, frame in enumerate(frames):
        paste(sheet, frame, number % columns * width, number // columns * height)
    return sheet
