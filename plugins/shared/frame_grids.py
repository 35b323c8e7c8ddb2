"""For formats that draw their own images: choosing animations, and laying frames out in a grid."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec import Struct

from spritewright.core import (
    Annotations,
    Atlas,
    Clip,
    DrawnPicture,
    Feature,
    Flip,
    Limits,
    Report,
    Sheet,
    Sprite,
    SpritewrightError,
    clip_of,
    clips_of,
    quoted,
    sprite_pixels,
)
from spritewright.plugins.shared.animations import flip_of
from spritewright.plugins.shared.model_terms import Vec

if TYPE_CHECKING:
    from spritewright.plugins.shared.pixels import Pixels

DRAWN_IN = frozenset(
    {
        Feature.FRACTIONS,
        Feature.PLAY_ONCE,
        Feature.PINGPONG,
        Feature.ALIASES,
        Feature.FLIPS,
        Feature.LOOP_STARTS,
    }
)
"""The features that these formats draw into their images, so the core must not fit them away first."""
STANDING = 0.5, 1
"""A sprite without a pivot stands on the middle of its bottom edge."""


class Shot(Struct, frozen=True):
    """A sprite as an animation shows it."""

    sprite: str
    flip: Flip = ""
    duration_ms: float = 0

    def mirrored(self) -> Shot:
        return Shot(self.sprite, flip_of("h" not in self.flip, "v" in self.flip), self.duration_ms)


class Cutout(Struct, frozen=True):
    """A shot's pixels, untrimmed and flipped, and where its pivot is among them."""

    pixels: Pixels
    pivot: Vec


def shots_of(clip: Clip) -> list[Shot]:
    """The shots of one pass, with ping-pong written out and without the lead-in of a loop."""
    steps = clip.steps[clip.loop_step :]
    return [Shot(clip.frames[at].sprite, clip.flip, clip.durations_ms[at]) for at in steps]


def without_repeats(shots: Iterable[Shot]) -> list[Shot]:
    """The shots with each run of equal ones joined into one longer shot."""
    runs = groupby(shots, key=lambda shot: (shot.sprite, shot.flip))
    return [Shot(sprite, flip, sum(shot.duration_ms for shot in run)) for (sprite, flip), run in runs]


def choose_clip(
    annotations: Annotations, chosen: str, names: Sequence[str], unlike: Iterable[str] = ()
) -> Clip | None:
    """The animation that the author chose, or else the one whose name comes closest to one of `names`.

    `hero/Walk_Left` matches `walk left` and `left`. Earlier names win, then shorter animation names.
    Animations with one of the words in `unlike` are passed over.
    """
    if chosen:
        clip = clip_of(annotations, chosen)
        if not clip.frames:
            raise SpritewrightError(f"the animation {quoted(chosen)} has no frames")
        return clip
    avoided = set(unlike)
    candidates = [(clip, name_words(clip.name)) for clip in clips_of(annotations) if clip.frames]
    candidates.sort(key=lambda candidate: len(candidate[1]))
    for wanted in map(name_words, names):
        for clip, words in candidates:
            if wanted <= words and not avoided & words:
                return clip
    return None


def name_words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)}


def cut_out(sheet: Sheet, shot: Shot) -> Cutout:
    sprite = sheet.atlas.sprites[shot.sprite]
    pixels = sprite_pixels(sheet.atlas, sprite)
    x, y = sheet.annotations.stated_pivot(sprite.path) or (
        STANDING[0] * sprite.width,
        STANDING[1] * sprite.height,
    )
    if "h" in shot.flip:
        pixels, x = pixels[:, ::-1], sprite.width - x
    if "v" in shot.flip:
        pixels, y = pixels[::-1], sprite.height - y
    return Cutout(pixels, (x, y))


def grid_picture(
    cells: Sequence[Callable[[], Pixels] | None], columns: int, cell_width: int, cell_height: int
) -> DrawnPicture:
    """An image of cells in row-major order, copied without blending. None leaves a cell clear."""
    width, height = columns * cell_width, -(-len(cells) // columns) * cell_height
    Limits.require(image=(width, height))

    def draw() -> Pixels:
        from spritewright.plugins.shared.pixels import blank

        page = blank(width, height)
        for index, cell in enumerate(cells):
            if cell is not None:
                row, column = divmod(index, columns)
                pixels = cell()[:cell_height, :cell_width]
                x, y = column * cell_width, row * cell_height
                page[y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels
        return page

    return DrawnPicture(width, height, draw)


def report_left_out(sheet: Sheet, shots: Iterable[Shot], used: Iterable[str], report: Report) -> None:
    """Reports what a sheet has beyond these shots, which come from the animations named in `used`."""
    drawn, played = {shot.sprite for shot in shots}, set(used)
    for clip in clips_of(sheet.annotations):
        if clip.name not in played:
            report.lose("animations that the game has no place for are left out", clip.name)
        elif clip.loop_step:
            report.lose("the frames before the start of a loop are left out", clip.name)
    for sprite in sheet.atlas.sprites.values():
        if sprite.path not in drawn:
            report.lose("sprites that the game has no place for are left out", sprite.path)
        elif len(sprite.regions) > 1:
            report_merged_layers(sprite, report)
    report_lost_maps(sheet.atlas, report)


def report_merged_layers(sprite: Sprite, report: Report) -> None:
    for layer in sprite.layers:
        report.lose("layers are merged into one image", layer.name)


def report_lost_maps(atlas: Atlas, report: Report) -> None:
    for page in atlas.pages:
        for page_map in page.maps:
            report.lose(f"{page_map.kind} maps are left out", page_map.name)


def moved_pivots(sheet: Sheet, as_read: Annotations) -> list[str]:
    """The sprites whose pivot is no longer the one that their format gave them."""
    now = sheet.annotations
    return [path for path in sheet.atlas.sprites if now.stated_pivot(path) != as_read.stated_pivot(path)]


def sprite_prefix(atlas: Atlas, known: str) -> str:
    """What a project has put before the paths of a format's sprites, of which `known` is one."""
    return next((path.removesuffix(known) for path in atlas.sprites if path.endswith(known)), "")
