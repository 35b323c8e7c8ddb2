"""The file browser."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.markers import Box
from spritewright.core.storage.paths import with_suffix
from spritewright.core.text import quoted
from spritewright.editor.dialogs.folder_listing import Entry, list_folder, typed_path
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.fields import Button, Check, Text
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.input import Input
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.message import Message
from spritewright.editor.toolkit.modal import CANCEL, Answer, Dialog
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.rows import Rows, middle
from spritewright.editor.toolkit.surface import Mouse, Same

Purpose = Literal["open", "open file", "folder", "save"]
"""`open` takes a file or a folder."""


class Browser(Dialog):
    """A dialog for choosing a file or a folder.

    `start` is the folder to show, or when saving the file to propose.
    """

    width = 680
    caption_width = 50

    def __init__(
        self,
        app: App,
        title: str,
        purpose: Purpose,
        start: Path,
        suffixes: tuple[str, ...],
        accept: Callable[[Path], object],
        asks_to_replace: bool = True,
    ) -> None:
        self.title, self.name = title, start.name if purpose == "save" else ""
        self.entries: list[Entry] = []
        self._app, self._purpose, self._suffixes, self._accept = app, purpose, suffixes, accept
        self._asks_to_replace = asks_to_replace
        self._shows_all = False
        self.folder = next(path for path in (start, *start.parents, Path.home()) if os.path.isdir(path))  # noqa: PTH112
        if purpose == "save":
            self.name = os.path.relpath(start, self.folder) if start != self.folder else ""
        with app.guard():
            self.enter(self.folder)

    def build(self, form: Form) -> None:
        form.row(
            None,
            Button("Parent folder", lambda: self.enter(self.folder.parent), icon="arrow_up"),
            Button("Home folder", lambda: self.enter(Path.home()), icon="home_outline"),
            Button(
                "Folder of the open file",
                lambda: self.enter(self._app.document.path.parent),
                icon="file_outline",
            ),
            Text("Folder", lambda: str(self.folder), lambda text: self.enter(typed_path(self.folder, text))),
        )
        self._list = _Listing(form.group, self._app, self)
        hint = "Pick from the list, or type a name or a path"
        self._field = Text("File name", lambda: self.name, self._type, hint, live=True)
        form.row("Name", self._field, Check("All files", lambda: self._shows_all, self._show_all, width=86))
        self._field.focus()

    def answers(self) -> Sequence[Answer]:
        if self._purpose == "folder":
            return Answer("Choose folder", self._choose_folder, stays=True), CANCEL
        main = Answer("Save" if self._purpose == "save" else "Open", self.confirm, stays=True)
        if self._purpose == "open":
            return main, Answer("Open folder", self._choose_folder, stays=True), CANCEL
        return main, CANCEL

    def update(self, devices: Input) -> None:
        self._list.update(devices)

    def enter(self, folder: Path) -> None:
        self.entries = list_folder(folder, None if self._shows_all else self._suffixes)
        if folder != self.folder and self._purpose != "save":
            self.name = ""
        self.folder, self.error = folder, ""

    def pick(self, entry: Entry, opens: bool) -> None:
        if entry.is_folder and (opens or self._purpose == "save"):
            if opens:
                self.enter(self.folder / entry.name)
            return
        self.name = entry.name
        if opens and self._purpose != "folder":
            self.confirm()

    def confirm(self) -> None:
        path = self._path()
        if os.path.isdir(path):  # noqa: PTH112
            self.name = ""
            self.enter(path)
            self._field.focus()
        elif self._purpose == "save":
            self._confirm_save(with_suffix(path, self._suffixes))
        elif os.path.exists(path):  # noqa: PTH110
            self._finish(path)
        else:
            raise SpritewrightError("there is no such file", path)

    def _confirm_save(self, path: Path) -> None:
        if not self._asks_to_replace or not os.path.exists(path):  # noqa: PTH110
            self._finish(path)
            return
        question = [f"{quoted(path.name)} already exists. Replace it?"]
        self._app.dialogs.show(
            Message("Replace file", question, (Answer("Replace", lambda: self._finish(path)), CANCEL))
        )

    def _choose_folder(self) -> None:
        if os.path.isfile(path := self._path()):  # noqa: PTH113
            path = path.parent
        self._finish(path)

    def _finish(self, path: Path) -> None:
        self.close()
        self._accept(path)

    def _path(self) -> Path:
        """A name from the list is used as it is. Only typed text has quotes and `~` interpreted."""
        is_listed = any(entry.name == self.name for entry in self.entries)
        return self.folder / self.name if is_listed else typed_path(self.folder, self.name)

    def _type(self, name: str) -> None:
        self.name, self.error = name, ""

    def _show_all(self, shows_all: bool) -> None:
        self._shows_all = shows_all
        self.enter(self.folder)


class _Listing(Rows):
    """The browser's list of files and folders."""

    def __init__(self, parent: int, app: App, browser: Browser) -> None:
        super().__init__(parent, "Files", app.textures, height=px(312), theme="well")
        self._browser = browser
        self._folder = browser.folder

    def refresh(self) -> None:
        browser = self._browser
        if browser.folder != self._folder:
            self._folder = browser.folder
            self.reveal((0, 0, 0, 0))
        self.show(
            len(browser.entries), (Same(browser.entries), browser.name), "Nothing to show in this folder"
        )

    def draw_row(self, painter: Painter, index: int, box: Box) -> None:
        entry = self._browser.entries[index]
        if entry.name == self._browser.name:
            painter.fill(box, look.SELECTED)
        icon, colour = ("folder", look.ACCENT) if entry.is_folder else ("file_outline", look.DIM)
        painter.icon((px(18), middle(box)), icon, colour)
        painter.text((px(36), middle(box)), entry.name, width=box[2] - px(44))

    def row_pressed(self, index: int, mouse: Mouse) -> None:
        self._browser.pick(self._browser.entries[index], mouse.double)
