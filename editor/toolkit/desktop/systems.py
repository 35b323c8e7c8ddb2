"""Choosing the hooks of this system. The editor works without them."""

import logging
import sys

from spritewright.editor.toolkit.desktop.base import Desktop

_MISSING_HOOK = (OSError, AttributeError)
"""What ctypes raises for a library, or a function in it, that is not there."""

_log = logging.getLogger(__name__)


def find_desktop(first_title: str) -> Desktop:
    """The hooks of this system.

    On Windows, Dear PyGui names the window's class after the title that it is created with.
    """
    try:
        if sys.platform == "win32":
            from spritewright.editor.toolkit.desktop.windows import WindowsDesktop

            return WindowsDesktop(first_title)
        if sys.platform == "linux":
            from spritewright.editor.toolkit.desktop.x11 import X11Desktop

            return X11Desktop()
    except _MISSING_HOOK as error:
        _log.warning("going without the desktop's hooks: %s", error)
    return Desktop()


def attached(desktop: Desktop) -> Desktop:
    """The desktop hooked into the window, or a plain one if that fails."""
    try:
        desktop.attach()
    except _MISSING_HOOK as error:
        _log.warning("going without the desktop's hooks: %s", error)
        return Desktop()
    return desktop
