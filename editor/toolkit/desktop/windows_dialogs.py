"""The Open, Save and folder dialogs of Windows, through the COM interface `IFileDialog`."""

import ctypes
import sys
from contextlib import ExitStack
from ctypes import byref, c_ulong, c_void_p, c_wchar_p
from ctypes.wintypes import DWORD, HWND
from pathlib import Path
from uuid import UUID

from spritewright.editor.toolkit.desktop.base import FileRequest

assert sys.platform == "win32"

_OPEN_CLASS = UUID("dc1c5a9c-e88a-4dde-a5a1-60f82a20aef7").bytes_le
_OPEN_INTERFACE = UUID("d57c7288-d4ad-4768-be02-9d969532d960").bytes_le
_SAVE_CLASS = UUID("c0b4e2f3-ba21-4773-8dba-335ec946eb8b").bytes_le
_SAVE_INTERFACE = UUID("84bccd23-5fde-4cdb-aea4-af64b83d78ab").bytes_le
_SHELL_ITEM_INTERFACE = UUID("43826d1e-e718-42ee-bc55-a1e261c37bfe").bytes_le

# The places of the methods in the tables of IUnknown, IFileOpenDialog, IShellItemArray and IShellItem.
_RELEASE = 2
_SHOW, _SET_FILE_TYPES, _SET_OPTIONS, _SET_FOLDER, _SET_FILE_NAME, _SET_TITLE = 3, 4, 9, 12, 15, 17
_GET_RESULT, _GET_RESULTS = 20, 27
_GET_COUNT, _GET_ITEM_AT = 7, 8
_GET_DISPLAY_NAME = 5

_OVERWRITE_PROMPT, _NO_CHANGE_DIR, _PICK_FOLDERS, _FORCE_FILE_SYSTEM = 0x2, 0x8, 0x20, 0x40
_ALLOW_MULTISELECT, _PATH_MUST_EXIST, _FILE_MUST_EXIST = 0x200, 0x800, 0x1000
_OPTIONS_OF_KIND = {"file": _FILE_MUST_EXIST, "folder": _PICK_FOLDERS, "save": 0}
_APARTMENT_THREADED, _IN_PROCESS, _FILE_SYSTEM_PATH, _CANCELLED = 2, 1, 0x80058000, 0x800704C7


class _ComObject(c_void_p):
    """A pointer to a COM object."""

    def call(self, place: int, *arguments: object) -> None:
        """Raises `OSError` if the method fails."""
        table = ctypes.cast(self, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
        # Every argument here is a pointer or a small number, and both travel as one machine word.
        method = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[c_void_p] * (1 + len(arguments)))
        method(table[place])(self, *arguments)

    def fetch(self, cleanup: ExitStack, place: int, *arguments: object) -> "_ComObject":
        """Calls a method that hands out another object, which `cleanup` releases."""
        self.call(place, *arguments, byref(result := _ComObject()))
        cleanup.callback(result.call, _RELEASE)
        return result


def show_file_dialog(owner: HWND, request: FileRequest) -> list[Path]:
    """The chosen paths, or none if the author cancels. The owner takes no input meanwhile."""
    with ExitStack() as cleanup:
        ctypes.oledll.ole32.CoInitializeEx(None, _APARTMENT_THREADED)
        cleanup.callback(ctypes.windll.ole32.CoUninitialize)
        kind, interface = (
            (_SAVE_CLASS, _SAVE_INTERFACE) if request.kind == "save" else (_OPEN_CLASS, _OPEN_INTERFACE)
        )
        ctypes.oledll.ole32.CoCreateInstance(
            kind, None, _IN_PROCESS, interface, byref(dialog := _ComObject())
        )
        cleanup.callback(dialog.call, _RELEASE)
        _prepare(dialog, request, cleanup)
        try:
            dialog.call(_SHOW, owner)
        except OSError as error:
            if c_ulong(error.winerror).value == _CANCELLED:
                return []
            raise
        if not request.takes_several:
            return [_path_of(dialog.fetch(cleanup, _GET_RESULT))]
        items = dialog.fetch(cleanup, _GET_RESULTS)
        items.call(_GET_COUNT, byref(count := DWORD()))
        return [_path_of(items.fetch(cleanup, _GET_ITEM_AT, index)) for index in range(count.value)]


def _prepare(dialog: _ComObject, request: FileRequest, cleanup: ExitStack) -> None:
    options = _OPTIONS_OF_KIND[request.kind] | _NO_CHANGE_DIR | _FORCE_FILE_SYSTEM | _PATH_MUST_EXIST
    if request.kind == "save" and request.asks_to_replace:
        options |= _OVERWRITE_PROMPT
    if request.takes_several:
        options |= _ALLOW_MULTISELECT
    dialog.call(_SET_OPTIONS, options)
    dialog.call(_SET_TITLE, request.title)
    ctypes.oledll.shell32.SHCreateItemFromParsingName(
        str(request.folder), None, _SHELL_ITEM_INTERFACE, byref(folder := _ComObject())
    )
    cleanup.callback(folder.call, _RELEASE)
    dialog.call(_SET_FOLDER, folder)
    if request.kind != "folder" and request.suffixes:
        patterns = ";".join(f"*{suffix}" for suffix in dict.fromkeys(request.suffixes))
        name = patterns if request.kind == "save" else "Supported files"
        dialog.call(_SET_FILE_TYPES, 2, (c_wchar_p * 4)(name, patterns, "All files", "*.*"))
    if request.kind == "save":
        dialog.call(_SET_FILE_NAME, request.name)


def _path_of(item: _ComObject) -> Path:
    item.call(_GET_DISPLAY_NAME, _FILE_SYSTEM_PATH, byref(name := c_wchar_p()))
    path = Path(name.value or "")
    ctypes.windll.ole32.CoTaskMemFree(name)
    return path
