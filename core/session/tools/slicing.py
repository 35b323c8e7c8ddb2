"""The nine-slice tool, which draws and moves the insets and the content padding."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from msgspec.structs import replace

from spritewright.core.assist.slice_insets import detect_slice
from spritewright.core.editing.markers import edit_slices, with_padding
from spritewright.core.model.annotations import SIDES, Annotations, NineSlice, Sides
from spritewright.core.model.atlas import Sprite
from spritewright.core.session.commands.slices import change_slices
from spritewright.core.session.tools.gesture import Drag, Hint, Pointer, PressAction, Spot

_OPPOSITE = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}


def slice_action(spot: Spot) -> PressAction:
    """What a press of the nine-slice tool would do.

    An edge of the content is taken before a guide that it lies on, as the guide reaches further.
    """
    session, sprite, start = spot.session, spot.sprite, spot.pointer
    insets = session.posed.notes(sprite.path).slice

    def action(hint: Hint, label: str, edit: Callable[[NineSlice, Pointer], NineSlice]) -> PressAction:
        # What is drawn from nothing needs no look at the art.
        detected = cache(
            partial(detect_slice, session.stand_ins.atlas) if insets or start.ctrl else _no_insets
        )

        def dragged(annotations: Annotations, paths: Sequence[str], pointer: Pointer) -> Annotations:
            return edit_slices(
                annotations, session.stand_ins.atlas, paths, lambda old: edit(old, pointer), detected
            )

        def press() -> Drag:
            session.select_part("slice")
            add = partial(change_slices, session, "Add nine-slice", lambda old: old)
            return Drag(label, dragged, on_click=None if insets else add)

        return PressAction(hint, press)

    if insets and insets.padding and (edges := _content_edges(sprite, insets.padding, start)):
        return action(
            _resize_hint("edge of the content", edges),
            "Move content padding",
            lambda old, pointer: with_padding(old, _inside(old, sprite, _pulled(sprite, edges, pointer))),
        )
    if start.ctrl:
        return action(
            Hint("Drag over the part that holds the content", "draw"),
            "Set content padding",
            lambda old, pointer: with_padding(old, _around(sprite, start, pointer)),
        )
    if insets and (guides := _guides(sprite, insets.sides, start)):
        return action(
            _resize_hint("guide", guides),
            "Move nine-slice guide",
            lambda old, pointer: _with_insets(old, _pulled(sprite, guides, pointer)),
        )
    other = "; with Ctrl, over the content" if insets else ", or click to detect it"
    return action(
        Hint(f"Drag over the part that stretches{other}", "draw"),
        "Set nine-slice",
        lambda old, pointer: _with_insets(old, _around(sprite, start, pointer)),
    )


def _no_insets(_: str) -> NineSlice:
    return NineSlice(0, 0, 0, 0)


def _resize_hint(what: str, sides: list[str]) -> Hint:
    axis = ("right" in sides) - ("left" in sides), ("bottom" in sides) - ("top" in sides)
    return Hint(f"Drag to move this {what}; Shift moves the opposite one too", "resize", axis)


def _guides(sprite: Sprite, sides: Sides, pointer: Pointer) -> list[str]:
    """The names of the guides that the pointer touches. Of two that meet, its side of them decides."""
    touched = []
    for axis, size in enumerate((sprite.width, sprite.height)):
        at, first, second = pointer.at[axis], sides[axis], size - sides[axis + 2]
        side, guide = (SIDES[axis], first) if at <= (first + second) / 2 else (SIDES[axis + 2], second)
        if abs(at - guide) <= pointer.reach:
            touched.append(side)
    return touched


def _content_edges(sprite: Sprite, padding: Sides, pointer: Pointer) -> list[str]:
    (x, y), reach, (left, top, right, bottom) = pointer.at, pointer.reach, padding
    is_across = left - reach <= x <= sprite.width - right + reach
    is_down = top - reach <= y <= sprite.height - bottom + reach
    return _guides(sprite, padding, pointer) if is_across and is_down else []


def _size_along(sprite: Sprite, side: str) -> int:
    return sprite.width if side in ("left", "right") else sprite.height


def _pulled(sprite: Sprite, sides: list[str], pointer: Pointer) -> dict[str, int]:
    x, y = round(pointer.at[0]), round(pointer.at[1])
    distances = {"left": x, "right": sprite.width - x, "top": y, "bottom": sprite.height - y}
    changes = {side: distances[side] for side in sides}
    if pointer.shift:
        for side in sides:
            changes[side] = changes[_OPPOSITE[side]] = min(distances[side], _size_along(sprite, side) // 2)
    return changes


def _inside(insets: NineSlice, sprite: Sprite, changes: dict[str, int]) -> dict[str, int]:
    """Stops each edge of the content at the opposite one."""
    padding = dict(zip(SIDES, insets.padding or insets.sides, strict=True)) | changes
    return {
        side: min(changes[side], _size_along(sprite, side) - padding[_OPPOSITE[side]]) for side in changes
    }


def _around(sprite: Sprite, start: Pointer, pointer: Pointer) -> dict[str, int]:
    left, right = sorted((round(start.at[0]), round(pointer.at[0])))
    top, bottom = sorted((round(start.at[1]), round(pointer.at[1])))
    return {"left": left, "top": top, "right": sprite.width - right, "bottom": sprite.height - bottom}


def _with_insets(insets: NineSlice, changes: dict[str, int]) -> NineSlice:
    left, top, right, bottom = (changes.get(side, getattr(insets, side)) for side in SIDES)
    return replace(insets, left=left, top=top, right=right, bottom=bottom)
