"""Putting the window where it was last time, and noting where the author puts it."""

import time

import dearpygui.dearpygui as dpg

from spritewright.editor.state.preferences import Preferences
from spritewright.editor.toolkit.desktop.base import Desktop, WindowState
from spritewright.editor.toolkit.desktop.placement import NO_BORDERS, Area, Borders, place_on_screen

_LOOK_SECONDS = 0.25
_LEAST_SIDE = 100


class WindowPlace:
    """The window's position, size and maximised state, kept in the preferences.

    The stored position and size are always those of the window when it is not maximised.
    """

    def __init__(self, preferences: Preferences, screens: list[Area]) -> None:
        self._preferences, self._screens = preferences, screens
        self._is_restored = False
        self._seen: tuple[Area, WindowState] | None = None
        self._seen_at = 0.0

    def area(self, borders: Borders = NO_BORDERS) -> Area:
        """Where the window should open. A stored position is only trusted if the screens are known."""
        preferences = self._preferences
        size = preferences.window_width, preferences.window_height
        if not self._screens:
            return Area(0, 0, *size)
        return place_on_screen(preferences.window_position, size, self._screens, borders)

    def update(self, desktop: Desktop, least_width: int) -> None:
        """Call after each frame. A first window that is narrower than `least_width` is maximised."""
        if not self._is_restored:
            self._restore(desktop, least_width)
        elif time.monotonic() - self._seen_at >= _LOOK_SECONDS:
            # A window grows before it is reported as maximised, so only what is seen twice is believed.
            seen = desktop.window_area(), desktop.window_state()
            if seen == self._seen:
                self.note(desktop)
            self._seen, self._seen_at = seen, time.monotonic()

    def note(self, desktop: Desktop) -> None:
        preferences, area, state = self._preferences, desktop.window_area(), desktop.window_state()
        if not self._is_restored or state == "minimised":
            return
        preferences.window_maximised = state == "maximised"
        if state == "normal" and min(area.width, area.height) >= _LEAST_SIDE:
            preferences.window_position = area.x, area.y
            preferences.window_width, preferences.window_height = area.width, area.height

    def _restore(self, desktop: Desktop, least_width: int) -> None:
        """The borders are only known once the window shows.

        Dear PyGui moves the window in the next frame, which would undo maximising, so that waits its turn.
        """
        preferences, area = self._preferences, self.area(desktop.borders())
        if self._seen is None and self._screens and area != desktop.window_area():
            dpg.configure_viewport(0, x_pos=area.x, y_pos=area.y, width=area.width, height=area.height)
            self._seen = area, "normal"
            return
        is_cramped = area.width < max(preferences.window_width, least_width) or (
            area.height < preferences.window_height
        )
        if preferences.window_maximised or (preferences.window_position is None and is_cramped):
            dpg.maximize_viewport()
        self._is_restored = True
