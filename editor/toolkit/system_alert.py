"""An error message in the system's own box, for when our window cannot open."""

import ctypes
import shutil
import subprocess
import sys
import textwrap

_TITLE = "Spritewright"
_ERROR_ICON_IN_FRONT = 0x10 | 0x10000


def show_system_alert(text: str) -> None:
    """Shows the text and waits until it is dismissed. A desktop may have no program to show it."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, _TITLE, _ERROR_ICON_IN_FRONT)
        return
    script = f'on run argv\ndisplay alert "{_TITLE}" message (item 1 of argv) as critical\nend run'
    wrapped = "\n".join(textwrap.fill(line, 80) for line in text.splitlines())
    for command in (
        ("osascript", "-e", script, text),
        ("zenity", "--error", "--no-markup", f"--title={_TITLE}", f"--text={text}"),
        ("kdialog", "--title", _TITLE, "--error", text),
        ("xmessage", "-center", "-title", _TITLE, wrapped),
    ):
        if shutil.which(command[0]):
            subprocess.run(command, check=False)
            return
