"""What must be known of the display before a window opens, since Dear PyGui aborts when one cannot."""

import ctypes
import os
import sys
from importlib.util import find_spec

from spritewright.core.errors import SpritewrightError

_VISIBLE, _CONTEXT_VERSION_MAJOR = 0x20004, 0x22002
_HEADLESS = (
    "Every other command, such as info, convert, build and check, works without one: see spritewright --help"
)


def probe_display() -> None:
    """Raises unless a window can open.

    This asks the GLFW inside Dear PyGui for a hidden window, which leaves the driver loaded for the real
    one. It may run on another thread.
    """
    # A desktop session of these always has Direct3D or Metal.
    if sys.platform in ("win32", "darwin"):
        return
    if not os.environ.get("DISPLAY"):
        raise SpritewrightError(f"the editor needs a display, and DISPLAY is not set. {_HEADLESS}")
    glfw = load_glfw()
    if not glfw.glfwInit():
        raise _refusal(_last_error(glfw))
    glfw.glfwWindowHint(_VISIBLE, 0)
    glfw.glfwWindowHint(_CONTEXT_VERSION_MAJOR, 3)
    if not (window := glfw.glfwCreateWindow(1, 1, b"", None, None)):
        raise _refusal(_last_error(glfw))
    glfw.glfwDestroyWindow(ctypes.c_void_p(window))
    glfw.glfwDefaultWindowHints()


def system_scale() -> float:
    """The system's interface scale.

    Also tells Windows not to stretch the window, which would blur it. Call before the window opens.
    """
    if sys.platform == "win32":
        ctypes.windll.shcore.SetProcessDpiAwareness(1)
        return float(ctypes.windll.user32.GetDpiForSystem() / 96)
    return 2 if os.environ.get("GDK_SCALE") == "2" else 1


def load_glfw() -> ctypes.CDLL:
    extension = find_spec("dearpygui._dearpygui")
    assert extension
    try:
        glfw = ctypes.CDLL(extension.origin)
    except OSError as error:
        raise _refusal(str(error)) from None
    glfw.glfwCreateWindow.restype = ctypes.c_void_p
    return glfw


def _last_error(glfw: ctypes.CDLL) -> str:
    description = ctypes.c_char_p()
    glfw.glfwGetError(ctypes.byref(description))
    return os.fsdecode(description.value or b"no reason given")


def _refusal(cause: str) -> SpritewrightError:
    return SpritewrightError(
        f"the editor needs a display with OpenGL 3, and could not open a window ({cause}). {_HEADLESS}"
    )
