"""Guessing the cells of one sheet, or of all the strips in a folder together."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.cells import Size, cell_scores
from spritewright.core.model.picture import Picture
from spritewright.core.model.project import FolderSource, Grid, ImageSource
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.sources.cutting import opaque_mask
from spritewright.core.project.sources.name_hints import hinted_grid

# A strip takes the cell of the others unless a cell of its own scores this much better.
_CONFORMITY = 0.5


def guess_sheet(source: ImageSource, picture: Picture) -> ImageSource:
    """The source with its likeliest grid, and an animation for each row, or just one for a strip."""
    scores = _scores(source.path, picture, source.colour_key)
    cell = max(scores, key=scores.__getitem__)
    is_strip = any(side == whole for side, whole in zip(cell, picture.size(), strict=True))
    return replace(source, cut=Grid(*cell), animations="all" if is_strip else "rows")


def looks_like_sheet(name: str, picture: Picture) -> bool:
    scores = _scores(name, picture, "")
    cell = max(scores, key=scores.__getitem__)
    return cell != picture.size() and scores[cell] > 0.5


def looks_like_strips(pictures: Mapping[str, Picture]) -> bool:
    sample = list(pictures.items())[:: len(pictures) // 24 + 1]
    return 2 * sum(looks_like_sheet(*each) for each in sample) > len(sample)


def guess_strips(
    source: FolderSource, pictures: Mapping[str, Picture], progress: Progress = no_progress
) -> FolderSource:
    """The source with the cell that suits most of the pictures, and a cut of their own for the others."""
    if not pictures:
        raise SpritewrightError("this folder has no images that could be strips")
    scores = {}
    for done, (name, picture) in enumerate(pictures.items()):
        progress("Looking for cells", done, len(pictures))
        scores[name] = _scores(name, picture, source.colour_key)
    support: Counter[Size] = Counter()
    choices = {}
    for name, own in scores.items():
        floor = max(own.values()) - _CONFORMITY
        choices[name] = {cell: score - floor for cell, score in own.items() if score > floor}
        support.update(choices[name])
    cells = {name: max(own, key=support.__getitem__) for name, own in choices.items()}
    [(usual, _)] = Counter(cells.values()).most_common(1)
    cuts = {name: Grid(*cell) for name, cell in cells.items() if cell != usual}
    return replace(source, strips=Grid(*usual), cuts=cuts)


def _scores(name: str, picture: Picture, colour_key: str) -> dict[Size, float]:
    if hint := hinted_grid(name, picture.size()):
        return {(hint.cell_width, hint.cell_height): 1}
    pixels = picture.pixels()
    return cell_scores(pixels, opaque_mask(pixels, colour_key))
