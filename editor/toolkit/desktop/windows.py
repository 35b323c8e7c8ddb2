"""The hooks for Windows, through a window procedure that comes before Dear PyGui's."""

import ctypes
import sys
from ctypes import POINTER, byref, c_int, c_size_t, c_ssize_t, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LPARAM, LPWSTR, POINT, RECT, UINT, WPARAM
from pathlib import Path
from typing import Any

from spritewright.editor.toolkit.desktop.base import Cursor, Desktop, FileRequest, WindowState
from spritewright.editor.toolkit.desktop.placement import Area

assert sys.platform == "win32"

_WM_SETTEXT, _WM_SETCURSOR, _WM_MOUSEWHEEL, _WM_DROPFILES = 0x000C, 0x0020, 0x020A, 0x0233
_GWLP_WNDPROC, _HTCLIENT, _WHEEL_DELTA, _MONITORINFOF_PRIMARY = -4, 1, 120, 1
_IDC_ARROW, _IDC_CROSS = 32512, 32515
_IDC_SIZENWSE, _IDC_SIZENESW, _IDC_SIZEWE, _IDC_SIZENS, _IDC_SIZEALL = range(32642, 32647)
_ID_OF_CURSOR = {
    None: _IDC_ARROW,
    Cursor.EAST: _IDC_SIZEWE,
    Cursor.SOUTH_EAST: _IDC_SIZENWSE,
    Cursor.SOUTH: _IDC_SIZENS,
    Cursor.SOUTH_WEST: _IDC_SIZENESW,
    Cursor.WEST: _IDC_SIZEWE,
    Cursor.NORTH_WEST: _IDC_SIZENWSE,
    Cursor.NORTH: _IDC_SIZENS,
    Cursor.NORTH_EAST: _IDC_SIZENESW,
    Cursor.MOVE: _IDC_SIZEALL,
    Cursor.CROSSHAIR: _IDC_CROSS,
}

_WindowProcedure = ctypes.WINFUNCTYPE(c_ssize_t, HWND, UINT, WPARAM, LPARAM)
_WindowVisitor = ctypes.WINFUNCTYPE(BOOL, HWND, LPARAM)
_MonitorVisitor = ctypes.WINFUNCTYPE(BOOL, HANDLE, HANDLE, POINTER(RECT), LPARAM)


class _MonitorInfo(ctypes.Structure):
    _fields_ = (("size", DWORD), ("whole", RECT), ("work", RECT), ("flags", DWORD))


class WindowsDesktop(Desktop):
    """A Windows desktop. A window's area includes its borders here."""

    has_cursors = has_file_dialogs = True

    def __init__(self, window_class: str) -> None:
        super().__init__()
        self._window_class = window_class
        self._user, self._shell = user, shell = ctypes.WinDLL("user32"), ctypes.WinDLL("shell32")
        _declare(user.SetWindowLongPtrA, c_void_p, HWND, c_int, c_void_p)
        _declare(user.CallWindowProcA, c_ssize_t, c_void_p, HWND, UINT, WPARAM, LPARAM)
        _declare(user.DefWindowProcW, c_ssize_t, HWND, UINT, WPARAM, LPWSTR)
        _declare(user.LoadCursorW, HANDLE, HANDLE, c_size_t)
        _declare(user.SetCursor, HANDLE, HANDLE)
        _declare(user.WindowFromPoint, HWND, POINT)
        _declare(shell.DragQueryFileW, UINT, HANDLE, UINT, LPWSTR, UINT)
        self._procedure = _WindowProcedure(self._on_message)
        self._shown_cursor: Cursor | None = None
        self._wheel = 0

    def screens(self) -> list[Area]:
        areas: list[Area] = []

        def visit(monitor: int, *_: object) -> bool:
            info = _MonitorInfo(size=ctypes.sizeof(_MonitorInfo))
            if self._user.GetMonitorInfoW(HANDLE(monitor), byref(info)):
                work = info.work
                area = Area(work.left, work.top, work.right - work.left, work.bottom - work.top)
                areas.insert(0 if info.flags & _MONITORINFOF_PRIMARY else len(areas), area)
            return True

        self._user.EnumDisplayMonitors(None, None, _MonitorVisitor(visit), LPARAM())
        return areas

    def attach(self) -> None:
        self._window = self._find_window()
        # Dear PyGui's window takes narrow characters. Subclassing it with the wide call would change that.
        self._next_procedure = self._user.SetWindowLongPtrA(self._window, _GWLP_WNDPROC, self._procedure)
        self._shell.DragAcceptFiles(self._window, True)

    def detach(self) -> None:
        self._user.SetWindowLongPtrA(self._window, _GWLP_WNDPROC, self._next_procedure)

    def window_state(self) -> WindowState:
        if self._user.IsIconic(self._window):
            return "minimised"
        return "maximised" if self._user.IsZoomed(self._window) else "normal"

    def set_title(self, title: str) -> None:
        """Any other way to the title passes through the system's code page, which garbles it."""
        self._user.DefWindowProcW(self._window, _WM_SETTEXT, 0, title)

    def show_cursor(self) -> None:
        if self.cursor != self._shown_cursor:
            self._shown_cursor = self.cursor
            self._user.GetCursorPos(byref(pointer := POINT()))
            if self._user.WindowFromPoint(pointer) == self._window.value:
                self._set_cursor()

    def take_wheel(self) -> float:
        notches, self._wheel = self._wheel / _WHEEL_DELTA, 0
        return notches

    def ask_for_paths(self, request: FileRequest) -> list[Path]:
        from spritewright.editor.toolkit.desktop.windows_dialogs import show_file_dialog

        return show_file_dialog(self._window, request)

    def _find_window(self) -> HWND:
        """Only this thread's windows are searched, since another editor may be running."""
        found: list[int] = []

        def visit(window: int, _: int) -> bool:
            self._user.GetClassNameW(HWND(window), name := ctypes.create_unicode_buffer(256), len(name))
            if name.value == self._window_class:
                found.append(window)
            return True

        thread = ctypes.windll.kernel32.GetCurrentThreadId()
        self._user.EnumThreadWindows(thread, _WindowVisitor(visit), LPARAM())
        if not found:
            raise OSError("the editor's window was not found")
        return HWND(found[0])

    def _on_message(self, window: int, message: int, wparam: int, lparam: int) -> int:
        if message == _WM_DROPFILES:
            self._drops.append(self._read_drop(HANDLE(wparam)))
            self._user.SetForegroundWindow(self._window)
            return 0
        if message == _WM_SETCURSOR and self._shown_cursor and lparam & 0xFFFF == _HTCLIENT:
            self._set_cursor()
            return 1
        if message == _WM_MOUSEWHEEL:
            self._wheel += ctypes.c_short(wparam >> 16).value
        return int(self._user.CallWindowProcA(self._next_procedure, window, message, wparam, lparam))

    def _set_cursor(self) -> None:
        self._user.SetCursor(self._user.LoadCursorW(None, _ID_OF_CURSOR[self._shown_cursor]))

    def _read_drop(self, drop: HANDLE) -> list[Path]:
        query, paths = self._shell.DragQueryFileW, []
        for index in range(query(drop, 0xFFFFFFFF, None, 0)):
            name = ctypes.create_unicode_buffer(query(drop, index, None, 0) + 1)
            query(drop, index, name, len(name))
            paths.append(Path(name.value))
        self._shell.DragFinish(drop)
        return paths


def _declare(function: Any, result: Any, *arguments: Any) -> None:
    function.restype, function.argtypes = result, arguments
