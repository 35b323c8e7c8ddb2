"""Which format version a project file needs.

A file states the lowest version that holds its content. So a teammate with an older Spritewright can open
every project that uses nothing new, and is told to upgrade for the others.
"""

from collections.abc import Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import fields

from spritewright.core.model.packing import Packing
from spritewright.core.model.project import Export, FolderSource, Guess, ImageSource, Islands, Project
from spritewright.core.project.overrides import Overrides, UnpaddedSlice

NEWEST_VERSION = 2

_MAP_SUFFIXES = "normal_suffix", "collision_suffix"
_ADDED_IN_VERSION_2: dict[type[Struct], tuple[str, ...]] = {
    FolderSource: ("include", "exclude", "strips", "cuts", "colour_key", "options", *_MAP_SUFFIXES),
    ImageSource: ("animations", *_MAP_SUFFIXES),
    Islands: ("in_rows",),
    Packing: ("border", "premultiply", "image_format"),
    Export: ("include", "exclude"),
    Guess: ("confidence",),
}


def version_needed(project: Project, overrides: Overrides) -> int:
    slices = (notes.get("slice") for notes in overrides.sprites.values())
    uses_version_2 = (
        any(
            getattr(value, name) != default
            for value in _stored_values(project)
            for name, default in _new_defaults(type(value)).items()
        )
        or any(_new_defaults(Packing).keys() & export.packing.keys() for export in project.exports)
        or any(each and (each.padding or isinstance(each, UnpaddedSlice)) for each in slices)
    )
    return 2 if uses_version_2 else 1


@cache
def _new_defaults(kind: type[Struct]) -> dict[str, object]:
    """The default of each field that version 2 added."""
    return {
        field.name: field.default_factory() if callable(field.default_factory) else field.default
        for field in fields(kind)
        if field.name in _ADDED_IN_VERSION_2.get(kind, ())
    }


def _stored_values(project: Project) -> Iterator[Struct]:
    yield from (*project.sources, *project.exports, project.packing or Packing())
    yield from (source.cut for source in project.sources if isinstance(source, ImageSource) and source.cut)
    yield from (guess for own in project.guesses.values() for guess in own.values())
