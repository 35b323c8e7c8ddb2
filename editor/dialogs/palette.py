"""The command palette, which is also the list of shortcuts."""

from collections.abc import Sequence

import dearpygui.dearpygui as dpg

from spritewright.core.model.markers import Box
from spritewright.editor.state.app import Action, App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.fields import Label, Text
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.input import Input, shortcut_text
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.modal import Answer, Dialog
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.rows import Rows, middle
from spritewright.editor.toolkit.surface import Mouse, Same

_GESTURES = (
    ("Zoom at the pointer", "Wheel"),
    ("Pan", "Middle or Space drag"),
    ("Select more, or constrain a drag", "Ctrl or Shift"),
)


class Palette(Dialog):
    """A dialog that finds an action by its title and runs it."""

    width = 520

    def __init__(self, app: App, shortcuts_only: bool = False) -> None:
        self.title = "Shortcuts" if shortcuts_only else "Commands"
        self.app = app
        self.matches: list[Action] = []
        self.index = 0
        self._shortcuts_only = shortcuts_only
        self._search("")

    def build(self, form: Form) -> None:
        field = Text("Search", lambda: self._words, self._search, "Type to search", live=True)
        form.row(None, field)
        room = dpg.get_viewport_client_height() * 7 // 8 - px(210 if self._shortcuts_only else 80)
        self._list = _Matches(form.group, self, min(px(364), room))
        for what, how in _GESTURES if self._shortcuts_only else ():
            form.row(None, Label(what, look.TEXT), Label(shortcut_text(how), width=150))
        field.focus()

    def answers(self) -> Sequence[Answer]:
        return (Answer("Close"),) if self._shortcuts_only else ()

    def update(self, devices: Input) -> None:
        for key in devices.keys:
            if key.chord in ("Up", "Down") and self.matches:
                self.index = (self.index + (1 if key.chord == "Down" else -1)) % len(self.matches)
                self._list.reveal(self._list.row_box(self.index))
            elif key.chord == "Enter" and self.matches and not self._shortcuts_only:
                self.choose(self.index)
        self._list.update(devices)

    def choose(self, index: int) -> None:
        self.close()
        self.app.run(self.matches[index].id)

    def _search(self, words: str) -> None:
        self._words, self.index = words, 0
        wanted = words.casefold().split()
        self.matches = [
            action
            for action in self.app.actions.values()
            if all(word in action.title.casefold() for word in wanted)
            and (action.keys or not self._shortcuts_only)
        ]
        if not self._shortcuts_only:
            start = words.casefold().strip()
            self.matches.sort(
                key=lambda a: (not a.enabled(self.app), not a.title.casefold().startswith(start))
            )


class _Matches(Rows):
    """The palette's list of the actions that match."""

    def __init__(self, parent: int, palette: Palette, height: int) -> None:
        super().__init__(parent, "Commands", palette.app.textures, height, theme="well")
        self._palette = palette

    def refresh(self) -> None:
        palette = self._palette
        self.show(len(palette.matches), (Same(palette.matches), palette.index), "No command matches")

    def draw_row(self, painter: Painter, index: int, box: Box) -> None:
        action = self._palette.matches[index]
        if index == self._palette.index:
            painter.fill(box, look.SELECTED)
        colour = look.TEXT if action.enabled(self._palette.app) else look.FAINT
        if action.icon:
            painter.icon((px(18), middle(box)), action.icon, look.DIM)
        painter.text((px(36), middle(box)), action.title, colour, width=box[2] - px(190))
        painter.text(
            (box[2] - px(10), middle(box)), shortcut_text("  or  ".join(action.keys)), look.DIM, align=1
        )

    def row_pressed(self, index: int, mouse: Mouse) -> None:
        self._palette.choose(index)
