"""What the editor asks of a desktop, and what it does where there is no answer."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Literal

import dearpygui.dearpygui as dpg

from spritewright.core.model.markers import Vec
from spritewright.editor.toolkit.desktop.placement import NO_BORDERS, Area, Borders

WindowState = Literal["normal", "maximised", "minimised"]
DialogKind = Literal["file", "folder", "save"]


class Cursor(Enum):
    """A shape of the mouse pointer. The points of the compass are for resizing, and run clockwise."""

    EAST = 0
    SOUTH_EAST = auto()
    SOUTH = auto()
    SOUTH_WEST = auto()
    WEST = auto()
    NORTH_WEST = auto()
    NORTH = auto()
    NORTH_EAST = auto()
    MOVE = auto()
    CROSSHAIR = auto()

    @classmethod
    def towards(cls, direction: Vec) -> "Cursor":
        return cls(round(math.atan2(direction[1], direction[0]) / (math.pi / 4)) % 8)


@dataclass(frozen=True)
class FileRequest:
    """What a file dialog of the system is to ask for. `name` is the one proposed when saving."""

    title: str
    kind: DialogKind
    folder: Path
    name: str
    suffixes: tuple[str, ...]
    asks_to_replace: bool
    takes_several: bool


class Desktop:
    """A desktop of which only what Dear PyGui offers is used. Each system's subclass adds its hooks.

    Whatever is under the pointer sets `cursor` in each frame; None leaves the shape to Dear PyGui. Only
    `screens` may be called before `attach`.
    """

    has_cursors = False
    has_file_dialogs = False

    def __init__(self) -> None:
        self.cursor: Cursor | None = None
        self._drops: list[list[Path]] = []

    def screens(self) -> list[Area]:
        """The part of each screen that task bars leave free, the main screen first. Empty if unknown."""
        return []

    def attach(self) -> None:
        """Hooks into the window, once that is shown."""

    def detach(self) -> None:
        """Takes the hooks out again, before the window is destroyed."""

    def borders(self) -> Borders:
        return NO_BORDERS

    def window_area(self) -> Area:
        x, y = dpg.get_viewport_pos()
        return Area(int(x), int(y), dpg.get_viewport_width(), dpg.get_viewport_height())

    def window_state(self) -> WindowState:
        return "normal"

    def set_title(self, title: str) -> None:
        dpg.set_viewport_title(title)

    def show_cursor(self) -> None:
        """Gives the pointer the shape in `cursor`."""

    def take_drop(self) -> list[Path]:
        """The paths of the earliest drop that has not been taken yet."""
        return self._drops.pop(0) if self._drops else []

    def take_wheel(self) -> float | None:
        """How far the wheel has turned since the last call, in notches. None if only Dear PyGui knows."""
        return None

    def ask_for_paths(self, request: FileRequest) -> list[Path]:
        """Shows a file dialog and waits, so call it on a worker. Empty if the author cancels."""
        raise NotImplementedError
