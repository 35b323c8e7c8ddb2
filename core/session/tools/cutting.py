"""Drawing, moving and resizing the rectangles that an image is cut into. Positions are in its pixels."""

import math
from collections.abc import Callable

from msgspec import Struct

from spritewright.core.model.markers import Rectangle, Vec
from spritewright.core.model.project import CutFrame, ImageSource
from spritewright.core.project.sources import cut_edits
from spritewright.core.session.background.cutter import Cutter
from spritewright.core.session.tools.gesture import Hint, Pointer
from spritewright.core.session.tools.picking import Handle, handle_at
from spritewright.core.text import quoted


class _Drag(Struct, frozen=True):
    """A drag in the Cut view.

    `before` is the source at the press. With `adds`, the last frame of the result is new.
    """

    label: str
    start: Pointer
    before: ImageSource
    edit: Callable[[Pointer], ImageSource]
    on_click: Callable[[], object] = lambda: None
    adds: bool = False


def rectangle_of(frame: CutFrame) -> Rectangle:
    return Rectangle(frame.name, frame.x, frame.y, frame.w, frame.h)


class CutTool:
    """The tool of the Cut view, which draws, moves and resizes rectangles and picks the colour key."""

    def __init__(self, cutter: Cutter) -> None:
        self._cutter = cutter
        self._drag: _Drag | None = None
        self._has_moved = False

    def frame_at(self, at: Vec) -> CutFrame | None:
        """The smallest frame at this point, since one inside another could not be reached otherwise."""
        x, y = at
        under = (f for f in self._cutter.frames if f.x <= x < f.x + f.w and f.y <= y < f.y + f.h)
        return min(under, key=lambda frame: frame.w * frame.h, default=None)

    def hint(self, pointer: Pointer) -> Hint:
        if self._cutter.is_picking_key:
            colour = self._cutter.colour_at(*pointer.at)
            return Hint(f"Click to make {colour or 'a colour'} clear; Esc cancels", "add")
        if handle := self._handle_at(pointer):
            return Hint("Drag to resize", "resize", handle.side)
        if frame := self.frame_at(pointer.at):
            if pointer.ctrl:
                return Hint("Click to select several; drag to draw a rectangle over this one", "draw")
            return Hint(f"Drag to move {quoted(frame.name)}; double-click to rename; Ctrl draws", "move")
        return Hint("Drag to draw a rectangle", "draw")

    def press(self, start: Pointer) -> None:
        cutter, self._has_moved = self._cutter, False
        if cutter.is_picking_key:
            if colour := cutter.colour_at(*start.at):
                cutter.is_picking_key = False
                cutter.set_key(colour)
        elif cutter.is_ready:
            frame = self.frame_at(start.at)
            if handle := self._handle_at(start):
                self._drag = self._resizing(start, handle)
            elif frame and not start.ctrl:
                self._drag = self._moving(start, frame)
            else:
                self._drag = self._drawing(start, frame)

    def move(self, pointer: Pointer) -> None:
        if source := self._dragged(pointer):
            self._cutter.preview(source)

    def release(self, pointer: Pointer) -> None:
        source, drag = self._dragged(pointer), self._drag
        self.cancel()
        if drag and source:
            self._cutter.commit(drag.label, source)
            if drag.adds:
                self._cutter.select(source.frames[-1].name)
        elif drag:
            drag.on_click()

    def cancel(self) -> None:
        if self._drag:
            self._drag = None
            self._cutter.session.document.preview(None)

    def _dragged(self, pointer: Pointer) -> ImageSource | None:
        """The source as dragged. None for a tiny move, so that a shaky click does not replace a grid."""
        if self._drag and self._drag.before not in self._cutter.session.document.committed.project.sources:
            self.cancel()
        if self._drag is None:
            return None
        self._has_moved |= math.dist(self._drag.start.at, pointer.at) > pointer.reach * 0.6
        return self._drag.edit(pointer) if self._has_moved else None

    def _handle_at(self, pointer: Pointer) -> Handle | None:
        selected = self._cutter.selected
        return handle_at(rectangle_of(selected[0]), pointer) if len(selected) == 1 else None

    def _resizing(self, start: Pointer, handle: Handle) -> _Drag:
        source, frames, size = self._cutter.source, self._cutter.frames, self._cutter.size
        [frame], (side_x, side_y) = self._cutter.selected, handle.side

        def resized(pointer: Pointer) -> ImageSource:
            dx, dy = map(int, pointer.travel(start, axis_lock=False))
            x, y = frame.x + dx * (side_x < 0), frame.y + dy * (side_y < 0)
            rect = x, y, frame.w + dx * int(side_x), frame.h + dy * int(side_y)
            return cut_edits.resize_frame(source, frames, frame.name, rect, size)

        return _Drag("Resize rectangle", start, source, resized)

    def _moving(self, start: Pointer, frame: CutFrame) -> _Drag:
        cutter = self._cutter
        if frame not in cutter.selected:
            cutter.select(frame.name)
        source, frames, names = cutter.source, cutter.frames, {each.name for each in cutter.selected}

        def moved(pointer: Pointer) -> ImageSource:
            dx, dy = map(int, pointer.travel(start))
            return cut_edits.move_frames(source, frames, names, (dx, dy), cutter.size)

        return _Drag("Move rectangle", start, source, moved, lambda: cutter.select(frame.name))

    def _drawing(self, start: Pointer, under: CutFrame | None) -> _Drag:
        cutter = self._cutter
        source, frames, (x, y) = cutter.source, cutter.frames, map(int, start.snapped)

        def drawn(pointer: Pointer) -> ImageSource:
            right, bottom = map(int, pointer.snapped)
            return cut_edits.add_frame(source, frames, (x, y, right - x, bottom - y), cutter.size)

        def toggle() -> None:
            if under:
                cutter.select(under.name, toggles=True)

        return _Drag("Add rectangle", start, source, drawn, toggle, adds=True)
