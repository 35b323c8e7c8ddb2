"""The grid and the timing, which the players fix and no pet stores."""

from pathlib import Path

from msgspec import Struct

from spritewright.core import Animation, Annotations, Frame, Notes, SpritewrightError

CARD, MANIFEST, IMAGE = "pet.json", "manifest.json", "spritesheet.webp"
CELL_W, CELL_H, COLUMNS = 192, 208, 8
ANCHOR = CELL_W // 2, CELL_H
SIZES = {1: (COLUMNS * CELL_W, 9 * CELL_H), 2: (COLUMNS * CELL_W, 11 * CELL_H)}
NEUTRAL_CELL, NEUTRAL = 6, "neutral.png"


class Row(Struct, frozen=True):
    """One row of the pet's grid, which is one animation.

    `also_called` are the names that an animation for this row has in other sheets, the likeliest first.
    """

    name: str
    number: int
    durations_ms: tuple[int, ...]
    meaning: str
    also_called: tuple[str, ...] = ()

    @property
    def cells(self) -> range:
        return range(self.number * COLUMNS, self.number * COLUMNS + len(self.durations_ms))

    @property
    def sprites(self) -> list[str]:
        return [f"{self.name}/{self.name}_{frame}.png" for frame in range(len(self.durations_ms))]

    @property
    def animation(self) -> Animation:
        frames = tuple(map(Frame, self.sprites, self.durations_ms))
        return Animation(self.name, frames, loop="once" if self is LOOK else "loop")


def _timing(frames: int, each: int, last: int) -> tuple[int, ...]:
    return (each,) * (frames - 1) + (last,)


IDLE, RIGHT, LEFT, *_ = ROWS = (
    Row("idle", 0, (280, 110, 110, 140, 140, 320), "At rest", ("stand", "rest")),
    Row("running-right", 1, _timing(8, 120, 220), "Dragged right", ("run right", "walk right", "east")),
    Row("running-left", 2, _timing(8, 120, 220), "Dragged left", ("run left", "walk left", "west")),
    Row("waving", 3, _timing(4, 140, 280), "A greeting", ("wave", "greet", "hello")),
    Row("jumping", 4, _timing(5, 140, 280), "A jump", ("jump", "hop")),
    Row("failed", 5, _timing(8, 140, 240), "A task failed", ("fail", "sad", "hurt", "die", "death")),
    Row("waiting", 6, _timing(6, 150, 260), "Waiting for an answer", ("wait", "sit")),
    Row("running", 7, _timing(6, 120, 220), "Busy with a task", ("busy", "work", "working")),
    Row("review", 8, _timing(6, 150, 280), "Looking over a result", ("think", "inspect", "read")),
)
LOOK = Row("look", 9, (250,) * 16, "Looking round, clockwise from up")


def rows_of(version: int) -> tuple[Row, ...]:
    return (*ROWS, LOOK) if version == 2 else ROWS


def used_cells(version: int) -> dict[int, str]:
    """The sprite in each cell that a player shows, in the order of the cells."""
    cells = {
        cell: path for row in rows_of(version) for cell, path in zip(row.cells, row.sprites, strict=True)
    }
    if version == 2:
        cells[NEUTRAL_CELL] = NEUTRAL
    return dict(sorted(cells.items()))


def cell_corner(cell: int) -> tuple[int, int]:
    return cell % COLUMNS * CELL_W, cell // COLUMNS * CELL_H


def fixed_annotations(version: int) -> Annotations:
    sprites = dict.fromkeys(used_cells(version).values(), Notes(pivot=ANCHOR))
    return Annotations(sprites, tuple(row.animation for row in rows_of(version)))


def version_of(size: tuple[int, int], path: Path) -> int:
    for version, valid in SIZES.items():
        if size == valid:
            return version
    expected = " or ".join(f"{w}×{h} (version {version})" for version, (w, h) in SIZES.items())
    raise SpritewrightError(f"Invalid sheet size: found {size[0]}×{size[1]}, expected {expected}", path)
