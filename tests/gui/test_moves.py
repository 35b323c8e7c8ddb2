"""Making moves of an attack's pictures, by mouse."""

from tests.gui.looking import await_dialog

RIGHT = 3


def duplicate(editor, animation, name):
    editor.click(editor.animation_row(animation), RIGHT)
    editor.click("Duplicate animation")
    await_dialog(editor, "Rename animation")
    editor.type(name)
    editor.key("Return")
    editor.until(f"session.selection.animation == {name!r}")


def frame(editor, position):
    return editor.ask(f"session.clip.frames[{position}]")
