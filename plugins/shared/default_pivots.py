"""Pivots for the formats in which every sprite has one."""

from spritewright.core import Annotations, Option, Options, Sheet, replace
from spritewright.plugins.shared.model_terms import Vec

_FRACTIONS = {"top-left": (0, 0), "centre": (0.5, 0.5), "bottom": (0.5, 1)}

DEFAULT_PIVOT = Option(
    "default_pivot",
    "top-left",
    "The pivot of sprites that have none; top-left is as in the editor.",
    tuple(_FRACTIONS),
)


def default_fraction(options: Options) -> Vec:
    return _FRACTIONS[str(options[DEFAULT_PIVOT.name])]


def with_default_pivots(sheet: Sheet, options: Options) -> Annotations:
    return with_pivots_at(sheet, default_fraction(options))


def with_pivots_at(sheet: Sheet, fraction: Vec) -> Annotations:
    """Gives each sprite without a pivot one at this fraction of its width and height."""
    annotations, (x, y) = sheet.annotations, fraction
    return annotations.with_notes(
        {
            path: replace(annotations.notes(path), pivot=(x * sprite.width, y * sprite.height))
            for path, sprite in sheet.atlas.sprites.items()
            if annotations.stated_pivot(path) is None
        }
    )
