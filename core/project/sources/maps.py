"""Finding the normal and collision maps that lie beside a source's images, such as `hero_n.png`."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.editing.subsets import only_sprites
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.atlas import Page, PageMap
from spritewright.core.model.picture import FilePicture, Picture
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.project.sources.derived import DerivedPicture
from spritewright.core.storage.paths import folded


def with_maps(
    sheet: Sheet, normal_suffix: str, collision_suffix: str, read: Callable[[Path], FilePicture] = FilePicture
) -> Sheet:
    """Gives each page the images named like its own with one of the suffixes, as its maps.

    Such an image is then no sprite. One that has no image to belong to stays a sprite.
    """
    suffixes = {
        kind: suffix
        for kind, suffix in (("normal", normal_suffix), ("collision", collision_suffix))
        if suffix
    }
    if not suffixes:
        return sheet
    read = cache(read)
    files = [_file_of(page) for page in sheet.atlas.pages]
    beside = _neighbours({file.parent for file in files if file})
    uses = Counter(files)
    pages, problems, taken, awaited = [], [], set(), []
    for page, file in zip(sheet.atlas.pages, files, strict=True):
        maps = []
        for kind, wanted in _names_of_maps(file, suffixes).items():
            if (path := beside.get(folded(wanted))) is None:
                awaited.append(wanted)
                continue
            taken.add(path)
            try:
                maps.append(PageMap(kind, path.name, _fitting(read(path), page, uses[file])))
            except SpritewrightError as error:
                problems.append(Problem.from_error(error, "unreadable-image"))
        pages.append(replace(page, maps=tuple(maps)))
    # A folder is watched whole. Beside a lone image, the names that a map would have are watched.
    inputs = (*sheet.inputs, *sorted(taken), *(awaited if len(uses) == 1 else ()))
    sprites = sheet.atlas.sprites
    of_maps = {path for path, s in sprites.items() if any(files[r.page] in taken for r in s.regions)}
    atlas = replace(sheet.atlas, pages=tuple(pages))
    # How a map would be cut as a strip does not matter.
    warnings = [warning for warning in sheet.warnings if warning.path not in taken]
    sheet = replace(sheet, atlas=atlas, warnings=(*warnings, *dict.fromkeys(problems)), inputs=inputs)
    return only_sprites(sheet, lambda path: path not in of_maps)


def _file_of(page: Page) -> Path | None:
    return page.picture.file.path if isinstance(page.picture, DerivedPicture) else page.picture.path


def _names_of_maps(image: Path | None, suffixes: Mapping[str, str]) -> dict[str, Path]:
    if image is None:
        return {}
    return {kind: image.parent / f"{image.stem}{suffix}{image.suffix}" for kind, suffix in suffixes.items()}


def _neighbours(folders: set[Path]) -> dict[str, Path]:
    return {folded(path): path for folder in folders for path in sorted(folder.glob("*"))}


def _fitting(map_file: FilePicture, page: Page, frames: int) -> Picture:
    """The map for one page. `frames` is how many pages come from the same image."""
    picture = page.picture
    corner = picture.corner if isinstance(picture, DerivedPicture) else None
    if frames > 1 and corner is None:
        raise SpritewrightError("an animated image cannot have a map; save its frames as PNGs", map_file.path)
    whole = picture.file if isinstance(picture, DerivedPicture) and corner else picture
    if (size := map_file.size()) != (wanted := whole.size()):
        message = f"this map is {size[0]}×{size[1]}, but its image is {wanted[0]}×{wanted[1]}"
        raise SpritewrightError(message, map_file.path)
    if corner is None:
        return map_file
    (x, y), (width, height) = corner, picture.size()
    return DerivedPicture(
        map_file,
        ("part", x, y, width, height),
        (width, height),
        lambda: map_file.pixels()[y : y + height, x : x + width],
    )
