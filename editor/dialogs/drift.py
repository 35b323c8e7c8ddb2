"""The old and the new art of each sprite that has moved under its markers, and what to do about it."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from spritewright.core.assist.art_changes.move_along import move_along
from spritewright.core.assist.art_changes.survey import Finding
from spritewright.core.geometry.boxes import mapped_box, union
from spritewright.core.model.markers import Box
from spritewright.core.model.transform import Affine
from spritewright.core.rendering.art import Art
from spritewright.core.rendering.framing import box_with_notes
from spritewright.core.session.tools.camera import fitted
from spritewright.core.text import counted, quoted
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
_PANES = ("Before", "Now, markers kept", "Now, markers moved along")


class DriftDialog(Dialog):
    """A dialog for reviewing art that has moved under its markers.

    Its answers apply to every sprite that the author has not left out.
    """

    title = "Art has moved under its markers"
    width = 860

    def __init__(self, app: App) -> None:
        self._app, self._drift = app, app.context.drift
        self._path = app.session.selection.sprite or ""
        self._left_out: frozenset[str] = frozenset()
        self._comparison: _Comparison | None = None

    @property
    def _finding(self) -> Finding | None:
        findings = self._drift.findings
        return findings.get(self._path) or next(iter(findings.values()), None)

    @property
    def _included(self) -> list[str]:
        return [path for path in self._drift.findings if path not in self._left_out]

    def build(self, form: Form) -> None:
        def has_several() -> bool:
            return len(self._drift.findings) > 1

        form.row(
            None,
            Label(self._description, look.TEXT, wraps=True),
            Button("Previous sprite", partial(self._step, -1), "chevron_left", enabled=has_several),
            Button("Next sprite", partial(self._step, 1), "chevron_right", enabled=has_several),
        )
        self._comparison = _Comparison(form.group, self._app, lambda: self._finding)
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
                lambda: self._drift.is_current and bool(self._included),
            )

        return (
            answer("Move markers along", self._drift.move_along),
            answer("Keep markers", self._drift.keep),
            CANCEL,
        )

    def update(self, devices: Input) -> None:
        if self._finding is None or self._drift is not self._app.context.drift:
            self.close()
        elif self._comparison:
            self._comparison.update(devices)
        for key in devices.keys:
            if key.chord in ("Left", "Right"):
                self._step(1 if key.chord == "Right" else -1)

    def _shown_path(self) -> str:
        return self._finding.drift.sprite if self._finding else ""

    def _description(self) -> str:
        if (finding := self._finding) is None:
            return ""
        drift = finding.drift
        caveat = "" if drift.is_movement else " Its markers stay where they are either way; check them."
        return f"The art of {quoted(drift.sprite)} {drift.summary}.{caveat}"

    def _count(self) -> str:
        paths = list(self._drift.findings)
        place = paths.index(self._shown_path()) + 1 if paths else 0
        return f"Showing {place:,} of {len(paths):,}; applies to {counted(len(self._included), 'sprite')}"

    def _include(self, is_included: bool) -> None:
        path = {self._shown_path()}
        self._left_out = self._left_out - path if is_included else self._left_out | path

    def _step(self, by: int) -> None:
        if paths := list(self._drift.findings):
            self._path = paths[(paths.index(self._shown_path()) + by) % len(paths)]


class _Comparison(Surface):
    """Three pictures of one sprite: before, now with its markers kept, and now with them moved along."""

    def __init__(self, parent: int, app: App, finding: Callable[[], Finding | None]) -> None:
        super().__init__(parent, "Comparison", app.textures, height=px(304), theme="well")
        self._app, self._finding = app, finding

    def refresh(self) -> None:
        if finding := self._finding():
            key = finding, self._app.context.gallery.serial, Same(self._app.session.annotations)
            self.paint("panes", key, partial(self._draw, finding=finding))

    def _draw(self, painter: Painter, finding: Finding) -> None:
        app, drift, width = self._app, finding.drift, self.size[0] // len(_PANES)
        kept = app.session.annotations
        moved = move_along(kept, [drift])
        before, after = (
            box_with_notes(annotations, drift.sprite, art) or (0, 0, *drift.new_size)
            for annotations, art in ((kept, drift.old_bounds), (moved, drift.new_bounds))
        )
        camera = fitted(union(before, after), (width, self.size[1] - px(_TITLE_HEIGHT)), px(18))
        for index, (title, annotations) in enumerate(zip(_PANES, (kept, kept, moved), strict=True)):
            to_screen = camera.panned(index * width, px(_TITLE_HEIGHT)).affine
            painter.text(((index + 0.5) * width, px(14)), title, look.TEXT, width=width, align=0.5)
            pane = index * width + px(4), px(_TITLE_HEIGHT), (index + 1) * width - px(4), self.size[1] - px(4)
            painter.checkerboard(pane, app.preferences.background_colour)
            if not index:
                self._draw_old(painter, finding, to_screen, pane)
            elif art := app.context.gallery.sprite(drift.sprite):
                painter.art(art, to_screen)
            overlays.draw_markers_and_pivot(painter, annotations, drift.sprite, to_screen)

    def _draw_old(self, painter: Painter, finding: Finding, to_screen: Affine, pane: Box) -> None:
        drift = finding.drift
        if old := finding.old_art:
            painter.art(Art(old.pixels), Affine(old.step, 0, 0, old.step).then(to_screen))
        elif drift.is_movement and (art := self._app.context.gallery.sprite(drift.sprite)):
            # The old art is gone, so the new stands in for it.
            back = Affine(drift.scale, 0, 0, drift.scale, drift.dx, drift.dy).inverse()
            painter.art(art, back.then(to_screen), look.faded(look.WHITE, 0.5))
        elif bounds := drift.old_bounds:
            painter.fill(mapped_box(bounds, to_screen), look.faded(look.DIM, 0.55))
        if not old:
            painter.tag(((pane[0] + pane[2]) / 2, pane[1] + px(10)), "Where the art was", look.TEXT, 0.5)
