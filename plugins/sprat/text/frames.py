"""Reading `.spratframes`."""

import os
from pathlib import Path

from spritewright.core import (
    Atlas,
    FileNames,
    FilePicture,
    Limits,
    Page,
    Region,
    Sheet,
    Sprite,
    SpritewrightError,
    beside,
    quoted,
    suggestion,
)
from spritewright.plugins.sprat.text.lines import Statement, TextFile, skipped

_KEYWORDS = ("path", "background", "sprite")


def read_frames(path: Path) -> Sheet:
    image = ""
    frames: list[tuple[Statement, str, Region]] = []
    problems = []
    file = TextFile.read(path)
    Limits.require(path, sprites=file.count("sprite"))
    for statement in file.statements():
        if statement.keyword == "path":
            image = statement.name(1, "the image's path")
            continue
        try:
            if statement.keyword == "sprite":
                frames.append((statement, *_frame(statement, len(frames))))
            elif statement.keyword not in _KEYWORDS:
                hint = suggestion(statement.keyword, _KEYWORDS)
                raise statement.error(f"unknown statement {quoted(statement.keyword)}{hint}")
        except SpritewrightError as error:
            problems.append(skipped(error))
    if not image:
        raise SpritewrightError('a frame list needs a line path "IMAGE"', path)

    page = _page(path, image, [region for _, _, region in frames])
    sprites = {}
    names = FileNames(path.parent)
    for statement, name, region in frames:
        if region.x + region.w > page.width or region.y + region.h > page.height:
            raise statement.error(f"the frame reaches outside the {page.width}×{page.height} image", 1)
        name = names.take(name)
        sprites[name] = Sprite(name, *region.upright_size, region)
    return Sheet(Atlas((page,), sprites), warnings=tuple(problems))


def _frame(statement: Statement, number: int) -> tuple[str, Region]:
    is_named = statement.word(1).startswith('"')
    name = statement.name(1) if is_named else f"sprite_{number}.png"
    at = 1 + is_named
    is_rotated = statement.words[-1] == "rotated"
    text = ",".join(statement.words[at : len(statement.words) - is_rotated]).removeprefix("rect:")
    x, y, w, h = statement.numbers(at, "X,Y,W,H", text)
    if min(x, y) < 0 or min(w, h) < 1:
        raise statement.expected("a position of 0 or more and a size of 1 or more", at)
    return name, Region(0, x, y, w, h, 90 if is_rotated else 0)


def _page(path: Path, image: str, regions: list[Region]) -> Page:
    """The page of a frame list.

    Its image is looked for from the working folder first, as the sprat tools do.
    """
    from_here = Path(image.replace("\\", "/"))
    picture = FilePicture(from_here.absolute() if os.path.isfile(from_here) else beside(path, image))  # noqa: PTH113
    if picture.path != beside(path, image).absolute() and picture.path != beside(path, image):
        image = picture.path.name
    try:
        width, height = picture.size()
    except SpritewrightError:
        # The frames stay editable, and `check` says what is wrong with the image.
        width = max((region.x + region.w for region in regions), default=1)
        height = max((region.y + region.h for region in regions), default=1)
        Limits.require(path, image=(width, height))
    return Page(image, width, height, picture)
