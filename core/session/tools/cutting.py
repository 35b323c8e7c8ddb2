"""Selecting, drawing, moving and resizing the rectangles of a cut image. Positions are in its pixels."""

import math
from collections.abc import Callable, Sequence

from msgspec import Struct

from spritewright.core.model.markers import Box, Rectangle, Vec
from spritewright.core.model.project import CutFrame, Grid, ImageSource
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


def _is_drag(start: Pointer, pointer: Pointer) -> bool:
    return math.dist(start.at, pointer.at) > pointer.reach * 0.6


class CutTool:
    """The pointer in the Cut view. It selects, moves and resizes rectangles, and picks the colour key.

    A drag makes a new rectangle only while `draws` says so. Otherwise it may pull out a `band` that selects.
    """

    def __init__(self, cutter: Cutter, draws: Callable[[], bool]) -> None:
        self.band: Box | None = None
        self._cutter, self._draws = cutter, draws
        self._band_start: Pointer | None = None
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
        if self._draws():
            return Hint("Drag to draw a rectangle; V goes back to selecting", "draw")
        if frame := self._movable_at(pointer):
            return Hint(
                f"Drag to move {quoted(frame.name)}; double-click to rename; Shift selects more", "move"
            )
        return Hint("Click, or drag a band, to select; Shift and Ctrl select more; R draws rectangles")

    def press(self, start: Pointer) -> None:
        cutter, self._has_moved = self._cutter, False
        if cutter.is_picking_key:
            if colour := cutter.colour_at(*start.at):
                cutter.is_picking_key = False
                cutter.set_key(colour)
        elif cutter.is_ready:
            if handle := self._handle_at(start):
                self._drag = self._resizing(start, handle)
            elif self._draws():
                self._drag = self._drawing(start)
            elif frame := self._movable_at(start):
                self._drag = self._moving(start, frame)
            else:
                self._band_start = start

    def move(self, pointer: Pointer) -> None:
        if (start := self._band_start) and (self.band or _is_drag(start, pointer)):
            (left, right), (top, bottom) = map(sorted, zip(start.at, pointer.at, strict=True))
            self.band = left, top, right, bottom
        elif source := self._dragged(pointer):
            self._cutter.preview(source)

    def release(self, pointer: Pointer) -> None:
        if start := self._band_start:
            self.move(pointer)
            if self.band:
                self._cutter.select_within(self.band, adds=start.shift or start.ctrl)
            else:
                self._click(start)
        source, drag = self._dragged(pointer), self._drag
        self.cancel()
        if drag and source:
            self._cutter.commit(drag.label, source)
            if drag.adds:
                self._cutter.select(source.frames[-1].name)
        elif drag:
            drag.on_click()

    def cancel(self) -> None:
        self.band = self._band_start = None
        if self._drag:
            self._drag = None
            self._cutter.session.document.preview(None)

    def _click(self, pointer: Pointer) -> None:
        if frame := self.frame_at(pointer.at):
            self._cutter.select(frame.name, toggles=pointer.ctrl, extends=pointer.shift)

    def _movable_at(self, pointer: Pointer) -> CutFrame | None:
        """The frame that a drag from here would move.

        A grid leaves no room between its cells to start a band in, so its cells are not dragged.
        """
        if pointer.shift or pointer.ctrl or isinstance(self._cutter.source.cut, Grid):
            return None
        return self.frame_at(pointer.at)

    def _dragged(self, pointer: Pointer) -> ImageSource | None:
        """The source as dragged. None for a tiny move, so that a shaky click does not replace a grid."""
        if self._drag and self._drag.before not in self._cutter.session.document.committed.project.sources:
            self.cancel()
        if self._drag is None:
            return None
        self._has_moved |= _is_drag(self._drag.start, pointer)
        return self._drag.edit(pointer) if self._has_moved else None

    def has_handles(self, selected: Sequence[CutFrame]) -> bool:
        return len(selected) == 1 and not isinstance(self._cutter.source.cut, Grid)

    def _handle_at(self, pointer: Pointer) -> Handle | None:
        selected = self._cutter.selected
        return handle_at(rectangle_of(selected[0]), pointer) if self.has_handles(selected) else None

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

    def _drawing(self, start: Pointer) -> _Drag:
        cutter = self._cutter
        source, frames, (x, y) = cutter.source, cutter.frames, map(int, start.snapped)

        def drawn(pointer: Pointer) -> ImageSource:
            right, bottom = map(int, pointer.snapped)
            return cut_edits.add_frame(source, frames, (x, y, right - x, bottom - y), cutter.size)

        return _Drag("Add rectangle", start, source, drawn, lambda: self._click(start), adds=True)
