"""The hooks for X11, through the GLFW and Dear ImGui whose symbols Dear PyGui's extension exports.

The wheel needs none: the X server adds up a trackpad's movement into whole notches.
"""

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_uint, c_ulong, c_void_p
from pathlib import Path
from typing import Any

from spritewright.editor.toolkit.desktop.base import Cursor, Desktop, WindowState
from spritewright.editor.toolkit.desktop.placement import Area, Borders
from spritewright.editor.toolkit.display import load_glfw

_GLFW_ICONIFIED, _GLFW_MAXIMIZED = 0x20002, 0x20008
_IMGUI_NO_MOUSE_CURSOR_CHANGE = 1 << 5
_GLYPH_OF_CURSOR = {
    Cursor.EAST: 108,
    Cursor.SOUTH_EAST: 14,
    Cursor.SOUTH: 116,
    Cursor.SOUTH_WEST: 12,
    Cursor.WEST: 108,
    Cursor.NORTH_WEST: 134,
    Cursor.NORTH: 116,
    Cursor.NORTH_EAST: 136,
    Cursor.MOVE: 52,
    Cursor.CROSSHAIR: 34,
}
"""Glyphs of the X cursor font, for which Xlib substitutes the theme's. GLFW 3.3 has too few shapes."""

_DropCallback = CFUNCTYPE(None, c_void_p, c_int, POINTER(c_char_p))


class X11Desktop(Desktop):
    """An X11 desktop. GLFW must have been started, as `probe_display` does."""

    has_cursors = True

    def __init__(self) -> None:
        super().__init__()
        self._glfw, self._xlib = load_glfw(), ctypes.CDLL("libX11.so.6")
        self._glfw.glfwGetCurrentContext.restype = self._glfw.glfwGetX11Display.restype = c_void_p
        self._glfw.glfwGetMonitors.restype = POINTER(c_void_p)
        self._glfw.glfwGetX11Window.restype = self._xlib.XCreateFontCursor.restype = c_ulong
        # This is `ImGui::GetIO()`, whose result begins with the configuration flags.
        self._imgui_flags = self._glfw["_ZN5ImGui5GetIOEv"]
        self._imgui_flags.restype = POINTER(c_int)
        self._drop_callback = _DropCallback(self._on_drop)
        self._shown_cursor: Cursor | None = None

    def screens(self) -> list[Area]:
        count = c_int()
        monitors = self._glfw.glfwGetMonitors(byref(count))[: count.value]
        areas = (Area(*_ask(self._glfw.glfwGetMonitorWorkarea, c_void_p(each), 4)) for each in monitors)
        return [area for area in areas if area.width > 0 and area.height > 0]

    def attach(self) -> None:
        self._window = c_void_p(self._glfw.glfwGetCurrentContext())
        self._glfw.glfwSetDropCallback(self._window, self._drop_callback)

    def detach(self) -> None:
        self._glfw.glfwSetDropCallback(self._window, None)

    def borders(self) -> Borders:
        return Borders(*_ask(self._glfw.glfwGetWindowFrameSize, self._window, 4))

    def window_area(self) -> Area:
        glfw, window = self._glfw, self._window
        return Area(*_ask(glfw.glfwGetWindowPos, window, 2), *_ask(glfw.glfwGetWindowSize, window, 2))

    def window_state(self) -> WindowState:
        if self._glfw.glfwGetWindowAttrib(self._window, _GLFW_ICONIFIED):
            return "minimised"
        return "maximised" if self._glfw.glfwGetWindowAttrib(self._window, _GLFW_MAXIMIZED) else "normal"

    def show_cursor(self) -> None:
        if self.cursor == self._shown_cursor:
            return
        self._shown_cursor = self.cursor
        display = c_void_p(self._glfw.glfwGetX11Display())
        window = c_ulong(self._glfw.glfwGetX11Window(self._window))
        # Dear ImGui sets its own cursor in every frame unless it is told not to.
        if self.cursor is None:
            self._imgui_flags()[0] &= ~_IMGUI_NO_MOUSE_CURSOR_CHANGE
            self._xlib.XUndefineCursor(display, window)
        else:
            self._imgui_flags()[0] |= _IMGUI_NO_MOUSE_CURSOR_CHANGE
            shape = c_ulong(self._xlib.XCreateFontCursor(display, c_uint(_GLYPH_OF_CURSOR[self.cursor])))
            self._xlib.XDefineCursor(display, window, shape)
            self._xlib.XFreeCursor(display, shape)
        self._xlib.XFlush(display)

    def _on_drop(self, _window: int, count: int, paths: Any) -> None:
        self._drops.append([Path(os.fsdecode(path)) for path in paths[:count]])


def _ask(function: Any, handle: c_void_p, count: int) -> list[int]:
    """Calls a GLFW function that answers through pointers to integers."""
    answers = [c_int() for _ in range(count)]
    function(handle, *map(byref, answers))
    return [answer.value for answer in answers]
