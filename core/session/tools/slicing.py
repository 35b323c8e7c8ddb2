"""The nine-slice tool."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from spritewright.core.editing.markers import edit_slices
from spritewright.core.model.annotations import NineSlice
from spritewright.core.model.atlas import Sprite
from spritewright.core.session.document.session import Session
from spritewright.core.session.tools.gesture import Drag, Hint, Pointer, PressAction, Spot


def slice_action(spot: Spot) -> PressAction:
    session, sprite, start = spot.session, spot.sprite, spot.pointer
    insets = session.annotations.notes(sprite.path).slice

    def pressing(label: str, edit: Callable[[NineSlice, Pointer], NineSlice]) -> Callable[[], Drag]:
        def press() -> Drag:
            session.select_part("slice")
            return Drag(
                label,
                lambda notes, paths, pointer: edit_slices(
                    notes, session.atlas, paths, lambda s: edit(s, pointer)
                ),
                on_click=None if insets else lambda: add_slice(session),
            )

        return press

    if insets:
        across = _guide(start.at[0], insets.left, sprite.width - insets.right, start.reach, ("left", "right"))
        down = _guide(start.at[1], insets.top, sprite.height - insets.bottom, start.reach, ("top", "bottom"))
        if sides := [side for side in (across, down) if side]:
            axis = (_direction(across), _direction(down))
            hint = Hint("Drag to move this guide; Shift moves the opposite one too", "resize", axis)
            return PressAction(
                hint, pressing("Move nine-slice guide", lambda s, p: _pulled(s, sprite, sides, p))
            )
    text = "Drag over the part that stretches" + ("" if insets else ", or click to cut in thirds")
    return PressAction(
        Hint(text, "draw"), pressing("Set nine-slice", lambda s, p: _around(s, sprite, start, p))
    )


def slices(session: Session) -> Iterator[NineSlice | None]:
    """The nine-slice of each selected sprite, or None where it has none."""
    return (session.annotations.notes(path).slice for path in session.selection.sprites)


def add_slice(session: Session) -> None:
    sliced = edit_slices(session.annotations, session.atlas, session.selection.sprites, lambda insets: insets)
    session.edit("Add nine-slice", sliced)


_OPPOSITE = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}


def _direction(side: str | None) -> int:
    return 0 if side is None else -1 if side in ("left", "top") else 1


def _guide(at: float, first: float, second: float, reach: float, sides: tuple[str, str]) -> str | None:
    """Where the two guides lie on one another, the side that the pointer is on decides."""
    side, guide = (sides[0], first) if at <= (first + second) / 2 else (sides[1], second)
    return side if abs(at - guide) <= reach else None


def _pulled(insets: NineSlice, sprite: Sprite, sides: list[str], pointer: Pointer) -> NineSlice:
    x, y = round(pointer.at[0]), round(pointer.at[1])
    distances = {"left": x, "right": sprite.width - x, "top": y, "bottom": sprite.height - y}
    changes = {side: distances[side] for side in sides}
    if pointer.shift:
        for side in sides:
            half = (sprite.width if side in ("left", "right") else sprite.height) // 2
            changes[side] = changes[_OPPOSITE[side]] = min(distances[side], half)
    return replace(insets, **changes)


def _around(insets: NineSlice, sprite: Sprite, start: Pointer, pointer: Pointer) -> NineSlice:
    left, right = sorted((round(start.at[0]), round(pointer.at[0])))
    top, bottom = sorted((round(start.at[1]), round(pointer.at[1])))
    return replace(insets, left=left, top=top, right=sprite.width - right, bottom=sprite.height - bottom)
