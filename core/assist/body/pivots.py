"""Pivots at a character's feet: one for frames that are in register, or one each to bring them into it."""

from collections.abc import Mapping, Sequence
from statistics import median, median_high, multimode

from msgspec.structs import replace

from spritewright.core.assist.body.characters import Series, series_of
from spritewright.core.assist.body.overlay import best_overlay
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Vec, round_half_away
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import Progress, no_progress


def pivots_at_feet(sheet: Sheet, paths: Sequence[str], progress: Progress = no_progress) -> Annotations:
    """Puts the pivot under the body, on the ground that the character most often stands on.

    A character's frames in cells of one size all get the same pivot, which keeps the jumps and lunges that
    the artist drew. An animation whose frames differ in size has no such register, so it is aligned.
    """
    pivots: dict[str, Vec] = {}
    for series in series_of(sheet, paths, "Placing pivots", progress):
        cells = {figure.cell for figure in series.figures.values()}
        if len(cells) > 1:
            pivots |= _aligned(series)
            continue
        alike = [figure for figure in series.character.sample if figure.cell in cells]
        boxes = [series.character.body_box(figure) for figure in alike or series.figures.values()]
        x = round_half_away(median((left + right) / 2 for left, _, right, _ in boxes))
        pivots |= dict.fromkeys(series.figures, (x, median_high(multimode(box[3] for box in boxes))))
    return _with_pivots(sheet.annotations, pivots)


def align(
    sheet: Sheet, paths: Sequence[str], axes: str = "xy", progress: Progress = no_progress
) -> Annotations:
    """Gives each frame its own pivot, so that the feet stay on one line and the body steady across.

    With `axes` of `x`, frames keep the height of their pivots, as a jump needs; with `y`, their side.
    A frame that has no pivot yet starts from the one that `pivots_at_feet` gives it.
    """
    before = sheet.annotations
    standing = before if axes == "xy" else pivots_at_feet(sheet, paths, progress)
    pivots = {}
    for series in series_of(sheet, paths, "Aligning", progress):
        for path, (x, y) in _aligned(series).items():
            old_x, old_y = before.stated_pivot(path) or standing.pivot(path)
            pivots[path] = x if "x" in axes else old_x, y if "y" in axes else old_y
    return _with_pivots(before, pivots)


def _aligned(series: Series) -> dict[str, Vec]:
    """Pivots that keep the body steady.

    Each frame is laid over the one that shows most of the body, so that a swinging arm does not count.
    """
    palette, figures = series.character.palette, series.figures
    boxes = {path: series.character.body_box(figure) for path, figure in figures.items()}
    fullest = max(figures, key=lambda path: palette.visible_share(figures[path]))
    body = palette.body(figures[fullest])
    shifts = {
        path: best_overlay(figures[fullest], body, figure, boxes[fullest], boxes[path]).dx
        for path, figure in figures.items()
    }
    middle = round_half_away(median((box[0] + box[2]) / 2 - shifts[path] for path, box in boxes.items()))
    return {path: (middle + shifts[path], box[3]) for path, box in boxes.items()}


def _with_pivots(annotations: Annotations, pivots: Mapping[str, Vec]) -> Annotations:
    return annotations.with_notes(
        {path: replace(annotations.notes(path), pivot=pivot) for path, pivot in pivots.items()}
    )
