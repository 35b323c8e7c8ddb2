"""What sprat-sdl would refuse or get wrong in a file that is otherwise well formed."""

from collections.abc import Iterator

from spritewright.core import Problem, Sheet, is_safe_name, quoted
from spritewright.plugins.sprat.raw.document import Document, RawFile, marked_pivot
from spritewright.plugins.sprat.raw.grammar import EARLY_1, Dialect


def loader_problems(sheet: Sheet) -> Iterator[Problem]:
    if not isinstance(sheet.extras, RawFile) or not (document := sheet.extras.document).dialect:
        return
    if not document.dialect.loads_in_sdl:
        yield Problem(_version_message(document.dialect), "note", "sprat-version", sheet.path)
    yield from _path_problems(document, sheet)
    for sprite in document.sprites:
        x, y = fields = sprite.pivot or (0, 0)
        marked = marked_pivot(sprite.markers)
        if marked and marked != fields and sheet.annotations.notes(sprite.path).pivot == fields:
            message = (
                f"{quoted(sprite.path)} is drawn by the pivot {x},{y}, "
                f"but its pivot marker says {marked[0]},{marked[1]}"
            )
            yield Problem(message, code="pivot-mismatch", path=sheet.path, sprite=sprite.path)


def _version_message(dialect: Dialect) -> str:
    what = "the early layout of version 1" if dialect == EARLY_1 else f"version {dialect.version}"
    inferred = ", whose layout is inferred from release notes" if dialect.inferred else ""
    return f"sprat-sdl loads versions 1 and 2, but not {what}{inferred}; convert with --set version=2"


def _path_problems(document: Document, sheet: Sheet) -> Iterator[Problem]:
    names = [document.normal_path, document.collision_path]
    for index, atlas in enumerate(document.atlases):
        names += [atlas.path, atlas.normal_path, atlas.collision_path]
        if not atlas.path:
            message = f"atlases[{index}].path is empty, so sprat-sdl has no image to load"
            yield Problem(message, "error", "no-image-path", sheet.path)
    for name in dict.fromkeys(names):
        if name and not is_safe_name(name):
            message = (
                f"the image path {quoted(name)} leaves the sheet's folder or is reserved on Windows; "
                "a game that tests paths for safety refuses it"
            )
            yield Problem(message, code="unsafe-path", path=sheet.path)
