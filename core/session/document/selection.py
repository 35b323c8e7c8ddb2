"""What is shown, and what edits apply to."""

from collections.abc import Sequence
from typing import Literal, TypeVar

from msgspec import Struct

from spritewright.core.model.markers import MarkerKey

Part = Literal["", "markers", "pivot", "slice", "frames"]
T = TypeVar("T")


class Selection(Struct, frozen=True):
    """The selected sprites, frames and markers.

    `sprite` is the one shown, and one of `sprites`. `position` is its frame in `animation`, if it is one.
    `animations` is empty unless several are selected, and then `animation` is the one of them that is shown.

    `markers` stays as it is from sprite to sprite, so that stepping through frames keeps a hitbox selected.
    `part` is what was touched last, which is what Delete and the arrow keys act on.
    `of_pictures` says that some of `sprites` are in no selected animation, so that edits are not for frames.
    """

    sprite: str | None = None
    sprites: tuple[str, ...] = ()
    animation: str | None = None
    position: int | None = None
    positions: tuple[int, ...] = ()
    markers: tuple[MarkerKey, ...] = ()
    vertex: int | None = None
    part: Part = ""
    animations: tuple[str, ...] = ()
    of_pictures: bool = False


def toggled(items: Sequence[T], item: T) -> tuple[T, ...]:
    return tuple(other for other in items if other != item) if item in items else (*items, item)


def after_click(
    selected: Sequence[T], anchor: T | None, clicked: T, order: Sequence[T], shift: bool, ctrl: bool
) -> tuple[T, ...]:
    """The usual rules of a list: Shift takes a range from the anchor, Ctrl toggles. Never empty."""
    if shift and anchor is not None and anchor in order:
        first, last = sorted((order.index(anchor), order.index(clicked)))
        return tuple(dict.fromkeys((*(selected if ctrl else ()), *order[first : last + 1])))
    return (toggled(selected, clicked) if ctrl else ()) or (clicked,)
