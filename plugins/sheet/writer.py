"""Writing an index: as it was read where that is possible, else with its tiles laid out anew."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import groupby
from pathlib import PurePosixPath

from spritewright.core import (
    FileNames,
    Limits,
    Output,
    Picture,
    Report,
    Sheet,
    Sprite,
    SpritewrightError,
    Target,
    beside,
    safe_name,
    sprite_pixels,
)
from spritewright.plugins.shared.frame_grids import grid_picture, report_lost_maps
from spritewright.plugins.sheet.index import IMAGE, Entry, respell_index, spell_index
from spritewright.plugins.sheet.numbering import Tiles, number_tiles
from spritewright.plugins.sheet.reader import COLUMNS, AsRead

_MOST_TILES = 256
_CLEAR_TILE = Sprite("", 1, 1, None)


def write_index_sheet(sheet: Sheet, target: Target) -> Output:
    kind = str(target.options["images"])
    as_read = sheet.extras
    if isinstance(as_read, AsRead) and as_read.atlas == sheet.atlas:
        if target.in_place and kind == "auto":
            return Output({target.path.name: as_read.index.data})
        if as_read.is_tidy:
            return _copy(sheet, as_read, target, kind)
        if kind == "auto" and all(page.name.endswith(".webp") for page in sheet.atlas.pages):
            kind = "webp"
    return _lay_out(sheet, target, "png" if kind == "auto" else kind)


def _copy(sheet: Sheet, as_read: AsRead, target: Target, kind: str) -> Output:
    names = FileNames(target.path.parent, sheet.files())
    new_names: dict[str, str] = {}
    files: dict[str, bytes | Picture] = {}
    for page in sheet.atlas.pages:
        name = page.name.replace("\\", "/")
        if kind != "auto":
            name = name.removesuffix(PurePosixPath(name).suffix) + f".{kind}"
        if not page.picture.is_at(beside(target.path, name)):
            name = names.take(name)
        new_names[page.name] = name
        files[name] = page.picture
    files[target.path.name] = respell_index(as_read.index, new_names)
    mended = ("lines that the game would refuse are mended",) if as_read.index.faults else ()
    return Output(files, changes=mended)


def _lay_out(sheet: Sheet, target: Target, kind: str) -> Output:
    report = Report()
    report_lost_maps(sheet.atlas, report)
    if isinstance(sheet.extras, AsRead) and not sheet.extras.is_tidy:
        report.change("the images are laid out anew, without gaps or overlaps")
    tiles = number_tiles(sheet.atlas, target.path.stem, report)
    if not any(tiles.values()):
        raise SpritewrightError("there are no frames to write, and an index needs one", target.path)
    _fill_gaps(tiles, report)
    names = FileNames(target.path.parent, sheet.files())
    # The grammar has no quoting, and a leading # would make the line a comment.
    stem = re.sub(r"[\s#]", "_", safe_name(target.path.stem))
    entries: list[Entry] = []
    files: dict[str, bytes | Picture] = {}
    for layer, sprites in tiles.items():
        for frames in _runs(sprites):
            w, h = sprites[frames[0]].width, sprites[frames[0]].height
            name = names.take(f"{stem}-sheet-{len(entries)}.{kind}")
            cells = [partial(sprite_pixels, sheet.atlas, sprites[frame]) for frame in frames]
            files[name] = grid_picture(cells, min(_columns(w), len(frames)), w, h)
            entries.append(Entry(name, layer, frames[0], len(frames), w, h))
    files[target.path.name] = spell_index(entries)
    return Output(files, report.losses, report.changes)


def _fill_gaps(tiles: Tiles, report: Report) -> None:
    present = {frame for sprites in tiles.values() for frame in sprites}
    for frame in range(max(present)):
        if frame not in present:
            tiles[IMAGE][frame] = _CLEAR_TILE
            report.change("frame numbers that have no image get one clear pixel", str(frame))


def _columns(tile_width: int) -> int:
    return max(1, min(COLUMNS, Limits.image_side // tile_width))


def _runs(sprites: Mapping[int, Sprite]) -> Iterator[list[int]]:
    """Consecutive frames of one size, as many as one image holds."""

    def run_of(numbered: tuple[int, int]) -> tuple[int, int, int]:
        position, frame = numbered
        return frame - position, sprites[frame].width, sprites[frame].height

    for (_, w, h), run in groupby(enumerate(sorted(sprites)), key=run_of):
        frames = [frame for _, frame in run]
        most = max(1, min(_MOST_TILES, _columns(w) * (Limits.image_side // h)))
        for start in range(0, len(frames), most):
            yield frames[start : start + most]
