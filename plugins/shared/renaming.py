"""Sprites whose paths differ from those in a file."""

from collections.abc import Iterable, Mapping

from spritewright.core import Sheet, SpritewrightError, rename, replace


def rename_sprites(sheet: Sheet, new_paths: Mapping[str, str]) -> Sheet:
    """The sheet under the names that an export gives its sprites, whatever it was read from."""
    renamed = rename(Sheet(sheet.atlas, sheet.annotations), sprites=new_paths)
    return replace(sheet, atlas=renamed.atlas, annotations=renamed.annotations)


def require_sprites_as_read(sheet: Sheet, paths: Iterable[str]) -> None:
    """Guards a save that changes only the annotations in a file's text. `paths` are the file's sprites.

    Such a save would put the annotations on the wrong sprites, or on none, if a script changed the atlas.
    """
    if list(sheet.atlas.sprites) != list(paths):
        raise SpritewrightError(
            "not saved, because sprites were renamed, added, removed or reordered, and a save changes only "
            "annotations; export the sheet to another path",
            sheet.path,
        )
