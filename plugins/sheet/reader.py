"""Cutting the images of an index into frames, as the game's loader does."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import lcm
from pathlib import Path

from msgspec import Struct

from spritewright.core import (
    Atlas,
    FilePicture,
    Layer,
    Limits,
    Page,
    Problem,
    Region,
    Severity,
    Sheet,
    Sprite,
    SpritewrightError,
    beside,
    counted,
    quoted,
    read_metadata,
)
from spritewright.plugins.sheet.index import IMAGE, LAYERS, ROTATED, Entry, Index, parse_index

COLUMNS = 16
"""What the game's own packer uses, and so the best guess for an image that is missing."""
ROTATED_SUFFIX = "r"


class AsRead(Struct, frozen=True):
    """An index and its atlas as they were read. `is_tidy` says that no frame is skipped or given twice."""

    index: Index
    atlas: Atlas
    is_tidy: bool


def read_index_sheet(path: Path) -> Sheet:
    index = parse_index(read_metadata(path), path)
    problems = list(index.faults)
    pages = _pages(index.entries, path, problems)
    page_numbers = {page.name: number for number, page in enumerate(pages)}
    frame_count = max(entry.end for entry in index.entries)
    regions: dict[str, list[Region | None]] = {layer: [None] * frame_count for layer in LAYERS}
    # Only the game's newer loader reads WebP, and it refuses gaps and overlaps.
    severity: Severity = "error" if all(page.name.endswith(".webp") for page in pages) else "warning"
    untidy = []
    for entry in index.entries:
        layer = regions[entry.layer]
        if taken := [frame for frame in range(entry.first, entry.end) if layer[frame]]:
            message = f"overlap: this line replaces the {entry.layer} layer of {_frames(taken)}"
            untidy.append(Problem(message, severity, "sheet-overlap", path, entry.line))
        number = page_numbers[entry.file]
        layer[entry.first : entry.end] = _cut(entry, pages[number], number, path)
    stem = path.stem
    sprites = [
        _sprite(f"{stem}{frame}.png", *pair)
        for frame, pair in enumerate(zip(regions[IMAGE], regions[ROTATED], strict=True))
    ]
    untidy += _gaps(sprites, severity, path)
    problems += [*untidy, *_unequal_layers(sprites, path)]
    atlas = Atlas(pages, {sprite.path: sprite for sprite in sprites})
    return Sheet(atlas, warnings=tuple(problems), extras=AsRead(index, atlas, not untidy))


def _pages(entries: Sequence[Entry], path: Path, problems: list[Problem]) -> tuple[Page, ...]:
    users: dict[str, list[Entry]] = {}
    for entry in entries:
        users.setdefault(entry.file, []).append(entry)
    pages = []
    for name, sharing in users.items():
        picture = FilePicture(beside(path, name))
        try:
            picture.data()
        except SpritewrightError as error:
            problems.append(Problem.from_error(error, "missing-image"))
            width, height = _likely_size(sharing, path)
        else:
            width, height = picture.size()
        pages.append(Page(name, width, height, picture))
    return tuple(pages)


def _likely_size(entries: Sequence[Entry], path: Path) -> tuple[int, int]:
    step = lcm(*(entry.w for entry in entries))
    Limits.require(path, image=(step, 1))
    width = step * min(COLUMNS, Limits.image_side // step)
    height = max(-(-entry.count // (width // entry.w)) * entry.h for entry in entries)
    return width, height


def _cut(entry: Entry, page: Page, number: int, path: Path) -> list[Region]:
    columns, spare = divmod(page.width, entry.w)
    image = f"{quoted(entry.file)} is {page.width}×{page.height}"
    if spare:
        message = f"{image}, and its width is not a multiple of the tile width, {entry.w}"
        raise SpritewrightError(message, path, line=entry.line)
    if (needed := -(-entry.count // columns) * entry.h) > page.height:
        tiles = f"{counted(entry.count, 'tile')} of {entry.w}×{entry.h}"
        message = f"{image}, too small for {tiles}, which need a height of {needed}"
        raise SpritewrightError(message, path, line=entry.line)
    return [
        Region(number, cell % columns * entry.w, cell // columns * entry.h, entry.w, entry.h)
        for cell in range(entry.count)
    ]


def _sprite(path: str, image: Region | None, rotated: Region | None) -> Sprite:
    width, height = sized.upright_size if (sized := image or rotated) else (0, 0)
    return Sprite(path, width, height, image, (Layer(ROTATED, ROTATED_SUFFIX, rotated),) if rotated else ())


def _gaps(sprites: Sequence[Sprite], severity: Severity, path: Path) -> Iterator[Problem]:
    for is_gap, run in groupby(range(len(sprites)), key=lambda frame: not sprites[frame].width):
        if is_gap:
            frames = list(run)
            message = f"gap: no line covers {_frames(frames)}"
            yield Problem(message, severity, "sheet-gap", path, sprite=sprites[frames[0]].path)


def _unequal_layers(sprites: Sequence[Sprite], path: Path) -> Iterator[Problem]:
    frames = [
        frame
        for frame, sprite in enumerate(sprites)
        if sprite.layers and sprite.layers[0].region.upright_size != (sprite.width, sprite.height)
    ]
    if frames:
        message = f"the two layers differ in size in {_frames(frames)}, which spoils a unit's motion blur"
        yield Problem(message, "warning", "sheet-layer-sizes", path, sprite=sprites[frames[0]].path)


def _frames(frames: Sequence[int]) -> str:
    first, last = frames[0], frames[-1]
    if first == last:
        return f"frame {first}"
    some = "" if len(frames) == last - first + 1 else f"{len(frames)} of "
    return f"{some}frames {first} to {last}"
