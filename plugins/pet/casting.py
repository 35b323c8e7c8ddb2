"""Choosing which of a sheet's frames goes into each cell of a pet."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from spritewright.core import Clip, Options, Report, Sheet, SpritewrightError, clips_of
from spritewright.plugins.pet.layout import IDLE, LEFT, LOOK, NEUTRAL, NEUTRAL_CELL, RIGHT, Row, rows_of
from spritewright.plugins.shared.frame_grids import (
    Shot,
    choose_clip,
    name_words,
    report_left_out,
    shots_of,
    without_repeats,
)
from spritewright.plugins.shared.paths import sprite_name

_SIDEWAYS = {"left", "right", "east", "west"}


def choose_version(sheet: Sheet, options: Options) -> int:
    if options["version"] != "auto":
        return int(options["version"])
    return 2 if _clip_for(LOOK, sheet, options) else 1


def cast_cells(sheet: Sheet, version: int, options: Options, report: Report) -> dict[int, Shot]:
    """The shot for every cell that this version uses."""
    if not sheet.atlas.sprites:
        raise SpritewrightError("there are no sprites to make a pet of")
    clips = {row: clip for row in rows_of(version) if (clip := _clip_for(row, sheet, options))}
    if IDLE not in clips and (first := next((c for c in clips_of(sheet.annotations) if c.frames), None)):
        clips[IDLE] = first
    shots = {row: _fitted(row, clip, report) for row, clip in clips.items()}
    for row, clip in clips.items():
        if clip.name != row.name and not options[row.name]:
            report.change(
                "rows are filled from the animation closest in name", f"{row.name} from {clip.name}"
            )
    idle = shots.get(IDLE) or [Shot(next(iter(sheet.atlas.sprites)))]
    cells: dict[int, Shot] = {}
    for row in rows_of(version):
        cells.update(zip(row.cells, shots.get(row) or _stand_in(row, shots, idle, report), strict=True))
    if version == 2:
        named = (Shot(path) for path in sheet.atlas.sprites if sprite_name(path) == sprite_name(NEUTRAL))
        cells[NEUTRAL_CELL] = next(named, idle[0])
    report_left_out(sheet, cells.values(), (clip.name for clip in clips.values()), report)
    return cells


def _clip_for(row: Row, sheet: Sheet, options: Options) -> Clip | None:
    chosen, names = str(options[row.name]), (row.name, *row.also_called)
    if row is IDLE:
        return choose_clip(sheet.annotations, chosen, names)
    unlike = _other_characters(sheet, options)
    if row is RIGHT:
        return choose_clip(sheet.annotations, chosen, (*names, "run", "walk"), unlike | {"left", "west"})
    return choose_clip(sheet.annotations, chosen, names, unlike if row is LEFT else unlike | _SIDEWAYS)


def _other_characters(sheet: Sheet, options: Options) -> set[str]:
    """The words that mark another character's animations.

    Where the pet idles as `idle`, a `slime_idle` shows that `slime_hop` is someone else's jump.
    """
    own = _clip_for(IDLE, sheet, options)
    idles = (words for a in sheet.annotations.animations if IDLE.name in (words := name_words(a.name)))
    return set().union(*idles) - name_words(own.name if own else "") - _SIDEWAYS - {IDLE.name}


def _stand_in(row: Row, shots: dict[Row, list[Shot]], idle: Sequence[Shot], report: Report) -> list[Shot]:
    if opposite := shots.get({LEFT: RIGHT, RIGHT: LEFT}.get(row, row)):
        report.change("a direction without an animation mirrors the other", row.name)
        return [shot.mirrored() for shot in opposite]
    report.change("rows without an animation show the idle pose", row.name)
    return _spread(idle[:1] if row is LOOK else idle, len(row.cells))


def _fitted(row: Row, clip: Clip, report: Report) -> list[Shot]:
    """The shots, adjusted to the number of cells in the row."""
    shots, count = shots_of(clip), len(row.cells)
    if len(shots) != count:
        shots = without_repeats(shots)
    if tuple(round(shot.duration_ms) for shot in shots) != row.durations_ms:
        report.lose("the players fix each row's frame count and timing, so these lose their own", clip.name)
    if len(shots) <= count:
        return _spread(shots, count)
    ends = list(accumulate(shot.duration_ms for shot in shots))
    return [shots[bisect_right(ends, ends[-1] * cell / count)] for cell in range(count)]


def _spread(shots: Sequence[Shot], count: int) -> list[Shot]:
    return [shots[cell * len(shots) // count] for cell in range(count)]
