"""Finding a character's files from its `.def`, or from its `.air`."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from spritewright.core import SpritewrightError, beside, quoted
from spritewright.plugins.mugen.syntax import BOM, integer, read_any_text, uncommented
from spritewright.plugins.shared.paths import in_any_case

_PALETTES = range(1, 13)


class Definition(Struct, frozen=True):
    """A character's `.def`: the keys of its `[Files]`, and the palette that it prefers."""

    path: Path
    text: str
    files: dict[str, str]
    palette: int

    def file(self, key: str) -> Path | None:
        name = self.files.get(key)
        return located(self.path, name) if name else None

    def palette_files(self) -> dict[int, Path]:
        """The `.act` files that exist, by their numbers."""
        named = {number: self.file(f"pal{number}") for number in _PALETTES}
        return {number: path for number, path in named.items() if path and _exists(path)}


class Files(Struct, frozen=True):
    """Where a character's actions and pictures are. One that was opened by its `.air` may have no `.def`."""

    air: Path
    sff: Path
    definition: Definition | None


def find_files(path: Path, sff_name: str) -> Files:
    """`sff_name`, if given, is the user's choice of sprite file."""
    if path.suffix.lower() == ".def":
        definition: Definition | None = (own := _read_definition(path))
        if (air := own.file("anim")) is None:
            raise SpritewrightError('this is no character, since its [Files] name no "anim"', path)
    else:
        air, definition = path, _definition_of(path)
    if sff_name:
        return Files(air, located(path, sff_name), definition)
    if definition and (sff := definition.file("sprite")):
        return Files(air, sff, definition)
    if not _exists(sff := _namesake(air)):
        raise SpritewrightError(
            f"its pictures are missing: no .def names them, and there is no {quoted(sff.name)}; "
            "put one there, or name it in the read option `sprites`",
            path,
        )
    return Files(air, sff, definition)


def located(origin: Path, name: str) -> Path:
    """The file that `origin` means by `name`, in whatever letter case it and its folders are on disk."""
    if _exists(exact := beside(origin, name)):
        return exact
    found = Path()
    for part in exact.parts:
        found = found / part if _exists(found / part) else in_any_case(found / part)
    return found


def _read_definition(path: Path) -> Definition:
    """The first section of a name counts, and the first of its keys."""
    text = read_any_text(path)
    sections: dict[str, dict[str, str]] = {}
    keys: dict[str, str] = {}
    for line in map(uncommented, text.removeprefix(BOM).split("\n")):
        if line.startswith("["):
            keys = {}
            sections.setdefault(line.lower(), keys)
        else:
            key, _, value = line.partition("=")
            keys.setdefault(key.strip().lower(), value.strip().strip('"'))
    palette = integer(sections.get("[info]", {}).get("pal.defaults", "1"))
    return Definition(path, text, sections.get("[files]", {}), palette)


def _definition_of(air: Path) -> Definition | None:
    """The `.def` that names this `.air`, in its folder or the one above.

    A copy that none names, and that has no `.sff` of its own, belongs to the folder's character if there is
    only one.
    """
    folder = air.absolute().parent
    near = list(_characters_in(folder, air.stem))
    for definition in (*near, *_characters_in(folder.parent, air.stem)):
        with suppress(OSError, ValueError):
            if (named := definition.file("anim")) and named.samefile(air):
                return definition
    is_one_character = len({definition.file("sprite") for definition in near}) == 1
    return near[0] if is_one_character and not _exists(_namesake(air)) else None


def _characters_in(folder: Path, stem: str) -> Iterator[Definition]:
    """The one called `stem` comes first."""
    paths = []
    with suppress(OSError):
        paths = [path for path in folder.iterdir() if path.suffix.lower() == ".def"]
    for path in sorted(paths, key=lambda path: (path.stem.lower() != stem.lower(), path.name)):
        with suppress(SpritewrightError):
            if (definition := _read_definition(path)).files.get("anim"):
                yield definition


def _namesake(air: Path) -> Path:
    return in_any_case(air.parent / f"{air.stem}.sff")


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (never raises)
