"""The file browser."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.markers import Box
from spritewright.core.rendering.art import Art
from spritewright.core.rendering.file_thumbnails import file_thumbnail
from spritewright.core.session.document.selection import after_click
from spritewright.core.storage.image_header import IMAGE_SUFFIXES, RARER_IMAGE_SUFFIXES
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

OPENED_IMAGES = IMAGE_SUFFIXES + RARER_IMAGE_SUFFIXES
_THUMBNAIL = 72, 30
_LANE = "thumbnails"


def nearest_folder(start: Path) -> Path:
    """The path itself if it is a folder, and else the nearest one above it that exists."""
    return next(path for path in (start, *start.parents, Path.home()) if os.path.isdir(path))  # noqa: PTH112


def ask_to_replace(app: App, path: Path, replace: Callable[[], object]) -> None:
    question = [f"{quoted(path.name)} already exists. Replace it?"]
    app.dialogs.show(Message("Replace file", question, (Answer("Replace", replace), CANCEL)))


class Browser(Dialog):
    """A dialog for choosing a file or a folder.

    `start` is the folder to show, or when saving the file to propose. With `accept_several`, Shift and Ctrl
    choose more than one file.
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
        accept_several: Callable[[list[Path]], object] | None = None,
    ) -> None:
        self.title, self.name = title, start.name if purpose == "save" else ""
        self.entries: list[Entry] = []
        self._app, self._purpose, self._suffixes, self._accept = app, purpose, suffixes, accept
        self._asks_to_replace = asks_to_replace
        self._accept_several = accept_several
        self.several: tuple[str, ...] = ()
        self._anchor: str | None = None
        self._shows_all = False
        self.folder = nearest_folder(start)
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
        if self._accept_several:
            form.note(self._about_several)
        self._field.focus()

    def _about_several(self) -> str:
        return (
            f"{len(self.several):,} files chosen" if self.several else "Shift and Ctrl choose several files"
        )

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
        self.folder, self.error, self.several = folder, "", ()

    def pick_more(self, entry: Entry, shift: bool, ctrl: bool) -> None:
        if entry.is_folder or not self._accept_several:
            self.pick(entry, opens=False)
            return
        files = [each.name for each in self.entries if not each.is_folder]
        before = self.several or [name for name in files if name == self.name]
        chosen = set(after_click(before, self._anchor, entry.name, files, shift, ctrl))
        self._anchor = self._anchor if shift and self._anchor in files else entry.name
        self.several = tuple(name for name in files if name in chosen) if len(chosen) > 1 else ()
        self.name = "" if self.several else chosen.pop()

    def pick(self, entry: Entry, opens: bool) -> None:
        self.several, self._anchor = (), entry.name
        if entry.is_folder and (opens or self._purpose == "save"):
            if opens:
                self.enter(self.folder / entry.name)
            return
        self.name = entry.name
        if opens and self._purpose != "folder":
            self.confirm()

    def confirm(self) -> None:
        path = self._path()
        if self.several and self._accept_several:
            self.close()
            self._accept_several([self.folder / name for name in self.several])
        elif os.path.isdir(path):  # noqa: PTH112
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
        if self._asks_to_replace and os.path.exists(path):  # noqa: PTH110
            ask_to_replace(self._app, path, lambda: self._finish(path))
        else:
            self._finish(path)

    def _choose_folder(self) -> None:
        if os.path.isfile(path := self._path()):  # noqa: PTH113
            path = path.parent
        self._finish(path)

    def _finish(self, path: Path) -> None:
        self.close()
        self._accept(path)

    def _path(self) -> Path:
        """The path that is chosen.

        A name from the list is used as it is. Only typed text has quotes and `~` interpreted.
        """
        is_listed = any(entry.name == self.name for entry in self.entries)
        return self.folder / self.name if is_listed else typed_path(self.folder, self.name)

    def _type(self, name: str) -> None:
        self.name, self.error, self.several = name, "", ()

    def _show_all(self, shows_all: bool) -> None:
        self._shows_all = shows_all
        self.enter(self.folder)


class _Listing(Rows):
    """The browser's list of files and folders. A worker makes the thumbnails of the rows in view."""

    row_height = 34

    def __init__(self, parent: int, app: App, browser: Browser) -> None:
        super().__init__(parent, "Files", app.textures, height=px(10 * self.row_height), theme="well")
        self._browser, self._jobs = browser, app.jobs
        self._folder = browser.folder
        self._thumbnails: dict[str, tuple[Art | None, str]] = {}

    def refresh(self) -> None:
        browser = self._browser
        if browser.folder != self._folder:
            self._folder, self._thumbnails = browser.folder, {}
            self.reveal((0, 0, 0, 0))
        key = Same(browser.entries), browser.name, browser.several, len(self._thumbnails)
        self.show(len(browser.entries), key, "Nothing to show in this folder")
        self._make_thumbnails()

    def _make_thumbnails(self) -> None:
        first, last = (int(y // px(self.row_height)) for y in self.visible[1::2])
        shown = (entry.name for entry in self._browser.entries[first : last + 1] if not entry.is_folder)
        names = [
            name for name in shown if name.lower().endswith(OPENED_IMAGES) and name not in self._thumbnails
        ]
        if names and not self._jobs.is_busy(_LANE):
            folder, room = self._folder, (px(_THUMBNAIL[0]), px(_THUMBNAIL[1]))
            self._jobs.start(
                _LANE,
                lambda _: {name: file_thumbnail(folder / name, room) for name in names},
                self._thumbnails.update,
            )

    def draw_row(self, painter: Painter, index: int, box: Box) -> None:
        entry, y = self._browser.entries[index], middle(box)
        if entry.name == self._browser.name or entry.name in self._browser.several:
            painter.fill(box, look.SELECTED)
        art, size = self._thumbnails.get(entry.name, (None, ""))
        centre, left = (px(4 + _THUMBNAIL[0] / 2), y), px(12 + _THUMBNAIL[0])
        if art:
            painter.centred(art, centre)
        else:
            icon, colour = ("folder", look.ACCENT) if entry.is_folder else ("file_outline", look.DIM)
            painter.icon(centre, icon, colour)
        painter.text((left, y), entry.name, width=box[2] - left - px(96))
        painter.text((box[2] - px(10), y), size, look.DIM, look.SMALL_SIZE, align=1)

    def row_pressed(self, index: int, mouse: Mouse) -> None:
        entry = self._browser.entries[index]
        if mouse.shift or mouse.ctrl:
            self._browser.pick_more(entry, mouse.shift, mouse.ctrl)
        else:
            self._browser.pick(entry, mouse.double)
