"""Shortening the names by which a game asks for its sprites."""

import re

from msgspec.structs import replace

from spritewright.core.editing.renaming import Renames, rename_annotations
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.options import Option, Options
from spritewright.core.model.sheet import Sheet
from spritewright.core.text import quoted

SUFFIXES = Option("name_suffix", True, "Sprite names keep their image suffix.")
FOLDERS = Option("name_folders", True, "Sprite names keep their folders.")

_SUFFIX = re.compile(r"(?<=[^/\\])(\.9)?\.(a?png|webp|bmp|jpe?g|gif|tga|psd|ase|aseprite)\Z", re.I)
_FOLDERS = re.compile(r"\A.*[/\\](?=.)", re.S)


def split_suffix(path: str) -> tuple[str, str]:
    """A sprite's path without its image suffix, and that suffix, which may be empty."""
    stem = _SUFFIX.sub("", path)
    return stem, path[len(stem) :]


def with_frame_names(sheet: Sheet, options: Options) -> Sheet:
    """The sheet with its sprites' paths shortened as the options ask.

    Refuses to give two sprites one name.
    """
    cuts = [
        cut for option, cut in ((SUFFIXES, _SUFFIX), (FOLDERS, _FOLDERS)) if options.get(option.name) is False
    ]
    if not cuts:
        return sheet
    paths: dict[str, str] = {}
    for path in sheet.atlas.sprites:
        name = path
        for cut in cuts:
            name = cut.sub("", name)
        if paths.setdefault(name, path) != path:
            raise SpritewrightError(
                f"{quoted(paths[name])} and {quoted(path)} would both be named {quoted(name)}; "
                "rename one, or keep the folders and suffixes"
            )
    sprites = {name: replace(sheet.atlas.sprites[path], path=name) for name, path in paths.items()}
    annotations = rename_annotations(sheet.annotations, Renames({path: name for name, path in paths.items()}))
    return replace(sheet, atlas=replace(sheet.atlas, sprites=sprites), annotations=annotations)
