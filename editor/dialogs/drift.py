"""The old and the new art of each sprite that has moved under its markers, and what to do about it."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from spritewright.core.geometry.boxes import union
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.rendering.framing import box_with_notes
from spritewright.core.session.tools.camera import fitted
from spritewright.core.text import counted, quoted
from spritewright.editor.dialogs.review import draw_old_picture
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look, overlays
from spritewright.editor.toolkit.fields import Button, Check, Label
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.input import Input
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.modal import CANCEL, Answer, Dialog
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.surface import Same, Surface

_TITLE_HEIGHT = 26
_PANES = ("Before", "Now, kept in place", "Now, moved along")
_AT_STAKE = {
    "resized": "Its markers wait for your answer.",
    "moved": "Its markers have moved with it. Should its pivot move too?",
    "redrawn": "Its markers stay where they are either way; check them.",
}


class DriftDialog(Dialog):
    """A dialog for reviewing art that has moved under its markers.

    Its answers apply to every sprite that the author has not left out.
    """

    title = "Art has changed under its markers"
    width = 860

    def __init__(self, app: App) -> None:
        self._app, self._review = app, app.context.review
        self._path = app.session.selection.sprite or ""
        self._left_out: frozenset[str] = frozenset()
        self._comparison: _Comparison | None = None

    @property
    def _drifted(self) -> list[str]:
        return list(self._review.questions.drifted)

    @property
    def _included(self) -> list[str]:
        return [path for path in self._drifted if path not in self._left_out]

    def build(self, form: Form) -> None:
        def has_several() -> bool:
            return len(self._drifted) > 1

        form.row(
            None,
            Label(self._description, look.TEXT, wraps=True),
            Button("Previous sprite", partial(self._step, -1), "chevron_left", enabled=has_several),
            Button("Next sprite", partial(self._step, 1), "chevron_right", enabled=has_several),
        )
        self._comparison = _Comparison(form.group, self._app, self._shown_path)
        form.row(
            None,
            Check("Include this sprite", lambda: self._shown_path() not in self._left_out, self._include),
            Label(self._count),
        )

    def answers(self) -> Sequence[Answer]:
        def answer(title: str, resolve: Callable[[Collection[str]], None]) -> Answer:
            return Answer(
                title,
                lambda: resolve(self._included),
                lambda: bool(self._included),
            )

        return (
            answer("Move along", self._review.move_along),
            answer("Keep in place", self._review.keep),
            CANCEL,
        )

    def update(self, devices: Input) -> None:
        if self._review is not self._app.context.review or not self._drifted:
            self.close()
        elif self._comparison:
            self._comparison.update(devices)
        for key in devices.keys:
            if key.chord in ("Left", "Right"):
                self._step(1 if key.chord == "Right" else -1)

    def _shown_path(self) -> str:
        drifted = self._review.questions.drifted
        return self._path if self._path in drifted else next(iter(drifted), "")

    def _description(self) -> str:
        if not (sprite := self._shown_path()):
            return ""
        reason = self._app.session.project.waiting[self._review.questions.drifted[sprite]].reason
        return f"The art of {quoted(sprite)} {self._review.drift(sprite).summary}. {_AT_STAKE[reason]}"

    def _count(self) -> str:
        paths = self._drifted
        place = paths.index(self._shown_path()) + 1 if paths else 0
        return f"Showing {place:,} of {len(paths):,}; applies to {counted(len(self._included), 'sprite')}"

    def _include(self, is_included: bool) -> None:
        path = {self._shown_path()}
        self._left_out = self._left_out - path if is_included else self._left_out | path

    def _step(self, by: int) -> None:
        if paths := self._drifted:
            self._path = paths[(paths.index(self._shown_path()) + by) % len(paths)]


class _Comparison(Surface):
    """Three pictures of one sprite: before, now with its markers kept, and now with them moved along."""

    def __init__(self, parent: int, app: App, sprite: Callable[[], str]) -> None:
        super().__init__(parent, "Comparison", app.textures, height=px(304), theme="well")
        self._app, self._sprite = app, sprite

    def refresh(self) -> None:
        if sprite := self._sprite():
            key = sprite, self._app.context.gallery.serial, Same(self._app.document.committed)
            self.paint("panes", key, partial(self._draw, sprite=sprite))

    def _draw(self, painter: Painter, sprite: str) -> None:
        app, review, width = self._app, self._app.context.review, self.size[0] // len(_PANES)
        drift, path, state = review.drift(sprite), review.questions.drifted[sprite], app.document.committed
        pivot = state.project.waiting[path].pivot
        kept, moved = (
            review.drawn_on_pictures(review.with_drift_answered([sprite], moves)) for moves in (False, True)
        )
        earlier = Annotations({sprite: Notes(pivot) if pivot else review.made_on_old_picture(sprite)})
        before, after = (
            box_with_notes(annotations, sprite, art) or (0, 0, *drift.new.size)
            for annotations, art in ((earlier, drift.old.bounds), (moved, drift.new.bounds))
        )
        camera = fitted(union(before, after), (width, self.size[1] - px(_TITLE_HEIGHT)), px(18))
        for index, (title, annotations) in enumerate(zip(_PANES, (earlier, kept, moved), strict=True)):
            to_screen = camera.panned(index * width, px(_TITLE_HEIGHT)).affine
            painter.text(((index + 0.5) * width, px(14)), title, look.TEXT, width=width, align=0.5)
            pane = index * width + px(4), px(_TITLE_HEIGHT), (index + 1) * width - px(4), self.size[1] - px(4)
            painter.checkerboard(pane, app.preferences.background_colour)
            if not index:
                draw_old_picture(painter, review.old_picture(path), drift.old.bounds, to_screen)
            elif art := app.context.gallery.sprite(sprite):
                painter.art(art, to_screen)
            overlays.draw_markers_and_pivot(painter, annotations, sprite, to_screen)
