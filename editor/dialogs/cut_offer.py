"""The offer to cut a folder of strips, or a sheet of rows, into animations."""

from collections.abc import Sequence
from functools import partial

from spritewright.core.limits import MAX_IMAGE_SIDE
from spritewright.core.model.project import FolderSource, Grouping, ImageSource
from spritewright.core.session.background.cut_preview import CutPreview, Cuttable, noticed_cut, strips_of
from spritewright.core.session.background.cutter import GROUPINGS
from spritewright.core.session.commands.project import sheet_of_source
from spritewright.core.text import counted, quoted
from spritewright.editor.dialogs.animation_tiles import AnimationTiles
from spritewright.editor.state import tabs
from spritewright.editor.state.app import App
from spritewright.editor.state.project_state import project_state
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.fields import Button, Check, Choice, Label, Text
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.input import Input
from spritewright.editor.toolkit.modal import Answer, Dialog

_LANE = "cut offer"


def offer_cut(app: App, index: int = 0) -> None:
    """Shows the offer if the source's art looks like strips or rows, and the author has not begun to work."""
    document, state = app.document, app.document.committed

    def done(source: Cuttable | None) -> None:
        if source and app.document is document and document.committed is state:
            app.dialogs.show_last(CutOffer(app, index, source))

    app.jobs.start(_LANE, partial(noticed_cut, document.as_asset(), index), done, "Looking for frames")


def show_strips(app: App, index: int) -> None:
    """Shows the offer for a folder, whatever its art looks like."""
    document, source = app.document, app.session.project.sources[index]
    assert isinstance(source, FolderSource)

    def done(strips: FolderSource) -> None:
        if app.document is document and document.committed.project.sources[index : index + 1] == (source,):
            app.dialogs.show(CutOffer(app, index, strips))

    app.jobs.start(_LANE, partial(strips_of, document.as_asset(), source), done, "Looking for frames")


class CutOffer(Dialog):
    """A dialog that plays the animations which a cut would make, and lets the author correct the cell."""

    title = "Cut into animations"
    width = 780
    caption_width = 56
    is_animated = True

    def __init__(self, app: App, index: int, source: Cuttable) -> None:
        self._app, self._session, self._index = app, app.session, index
        self.preview = CutPreview(app.session, app.jobs, index, source)
        self._is_accepting = self._is_accepted = False
        self.preview.update()

    def build(self, form: Form) -> None:
        preview = self.preview
        form.note(self._summary, look.TEXT)
        self.tiles = AnimationTiles(
            form.group, self._app, lambda: preview.sheet, lambda: preview.strip, self._choose
        )
        size = self._side_field("Cell width", 0), Label("×", width=10), self._side_field("Cell height", 1)
        if isinstance(preview.source, ImageSource):
            grouping = Choice("One animation of", GROUPINGS, self._grouping, preview.set_grouping, width=150)
            form.row("Cell", *size, Label(""), Label("One animation of", width=116), grouping)
        else:
            for_all = Button(
                "Use for all strips", preview.use_one_cell, width=140, enabled=self._has_own_cells
            )
            form.row("Cell", *size, Label(self._scope), for_all)
        form.part(lambda: preview.backdrop or None, self._build_key)
        form.part(self._trouble, lambda part: part.note(self._trouble() or "", look.WARNING))

    def _build_key(self, form: Form) -> None:
        preview, title = self.preview, f"Make the background {self.preview.backdrop} clear"
        form.row("", Check(title, lambda: bool(preview.source.colour_key), preview.clear_backdrop))

    def answers(self) -> Sequence[Answer]:
        return Answer("Make animations", self._accept, stays=True), Answer("Leave as it is")

    def update(self, devices: Input) -> None:
        """The dialog stays until the frames are there, so that nothing is drawn on the uncut art."""
        if self._session is not self._app.session:
            self.close()
            return
        self.preview.update()
        self.tiles.update(devices)
        if self._is_accepting and self.preview.is_current:
            self._is_accepting = False
            if self.preview.sheet and self.preview.sheet.atlas.sprites:
                self.preview.accept()
                self._is_accepted = True
        if self._is_accepted and (sheet := sheet_of_source(self._session, self._index)):
            self.close()
            self._app.view.tab, project_state(self._app).is_shown = tabs.FRAME, False
            self._app.view.cameras.clear()
            self._app.revision += 1
            for animation in sheet.annotations.animations[:1]:
                self._session.select_animation(animation.name)

    def _accept(self) -> None:
        self._is_accepting = True

    def _summary(self) -> str:
        if (sheet := self.preview.sheet) is None:
            return "Cutting…"
        what = "image" if isinstance(self.preview.source, ImageSource) else "folder"
        made = counted(len(sheet.annotations.animations), "animation")
        frames = counted(len(sheet.atlas.sprites), "frame")
        return f"This {what} gives {made} with {frames}. If they slide or jump, correct the size of the cell."

    def _trouble(self) -> str | None:
        warnings = (
            [w for w in self.preview.sheet.warnings if w.severity != "note"] if self.preview.sheet else []
        )
        if not warnings:
            return None
        first, more = warnings[0], f" (and {len(warnings) - 1:,} more)" if len(warnings) > 1 else ""
        return f"{first.path.name if first.path else ''}: {first.message}{more}"

    def _scope(self) -> str:
        if file := self.preview.file:
            return f"for {quoted(file.rpartition('/')[2])} alone"
        others = "all strips that have no cell of their own" if self._has_own_cells() else "all strips"
        return f"for {others}; click one to set its own"

    def _has_own_cells(self) -> bool:
        return isinstance(self.preview.source, FolderSource) and bool(self.preview.source.cuts)

    def _grouping(self) -> Grouping | None:
        return self.preview.source.animations if isinstance(self.preview.source, ImageSource) else None

    def _choose(self, name: str) -> None:
        if isinstance(self.preview.source, FolderSource):
            self.preview.strip = None if name == self.preview.strip else name

    def _side_field(self, name: str, axis: int) -> Text:
        """The field for one side of the cell. It applies at each key, since Enter accepts the dialog."""

        def cell() -> list[int]:
            return [self.preview.grid.cell_width, self.preview.grid.cell_height]

        def put(text: str) -> None:
            if text.strip().isdecimal() and len(text) < 8 and 0 < int(text) <= MAX_IMAGE_SIDE:
                size = cell()
                size[axis] = int(text)
                self.preview.set_cell(*size)

        return Text(name, lambda: str(cell()[axis] or ""), put, "auto", live=True, width=64)
