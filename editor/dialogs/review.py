"""Unsure matches and orphans as pictures, the old beside the new, to relink or discard."""

from collections.abc import Sequence
from functools import partial

from spritewright.core.assist.art_changes.series import former_path
from spritewright.core.geometry.boxes import mapped_box
from spritewright.core.model.atlas import sprite_name
from spritewright.core.model.markers import Box
from spritewright.core.model.transform import Affine
from spritewright.core.project.album import OldPicture
from spritewright.core.project.questions import LooseEnd
from spritewright.core.rendering.art import Art
from spritewright.core.rendering.framing import box_with_notes
from spritewright.core.session.tools.camera import fitted
from spritewright.core.text import listed, quoted
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look, overlays
from spritewright.editor.toolkit.fields import Button, Label, Text
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.input import Input
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.modal import Answer, Dialog
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.surface import Mouse, Same, Surface

_TITLE_HEIGHT = 26
_CELL_WIDTH = 102
_THUMBNAIL = 60


class ReviewDialog(Dialog):
    """A dialog that goes through the pictures which matching could not place, and closes after the last."""

    title = "Review changed art"
    width = 860

    def __init__(self, app: App, path: str = "") -> None:
        self.app, self.review = app, app.context.review
        self.filter = ""
        self._at = next((at for at, end in enumerate(self._ends) if path in (end.path, end.guess)), 0)
        self._chosen: dict[str, str] = {}
        self._surfaces: list[Surface] = []

    @property
    def _ends(self) -> Sequence[LooseEnd]:
        return self.review.questions.ends

    @property
    def end(self) -> LooseEnd | None:
        return self._ends[min(self._at, len(self._ends) - 1)] if self._ends else None

    @property
    def chosen(self) -> str | None:
        """The sprite that Relink would give the work to."""
        path = self._chosen.get(self.end.path, self.end.guess) if self.end else None
        return path if path in self.app.session.atlas.sprites else None

    def choose(self, path: str) -> None:
        if self.end:
            self._chosen[self.end.path] = path

    def build(self, form: Form) -> None:
        def has_several() -> bool:
            return len(self._ends) > 1

        form.row(
            None,
            Label(self._description, look.TEXT, wraps=True),
            Label(lambda: f"{min(self._at + 1, len(self._ends)):,} of {len(self._ends):,}", width=76),
            Button("Previous picture", partial(self._step, -1), "chevron_left", enabled=has_several),
            Button("Next picture", partial(self._step, 1), "chevron_right", enabled=has_several),
        )
        comparison = _Comparison(form.group, self)
        find = Text(
            "Find sprite",
            lambda: self.filter,
            partial(setattr, self, "filter"),
            "Find a sprite",
            live=True,
            width=180,
        )
        form.row(
            None,
            Label("Which sprite is it now?"),
            find,
            Button("Earlier sprites", lambda: choices.turn(-1), "chevron_left"),
            Button("Later sprites", lambda: choices.turn(1), "chevron_right"),
        )
        choices = _Choices(form.group, self)
        self._surfaces = [comparison, choices]

    def answers(self) -> Sequence[Answer]:
        review = self.review

        def guesses() -> dict[str, str]:
            return {end.path: self._chosen.get(end.path, end.guess) for end in self._ends if end.guess}

        def orphans() -> list[str]:
            return [end.path for end in self._ends if end.guess is None]

        def relink() -> None:
            if self.end and self.chosen:
                review.relink({self.end.path: self.chosen})

        return (
            Answer("Relink", relink, lambda: self.chosen is not None, stays=True),
            Answer("Discard", lambda: review.discard([self.end.path] if self.end else []), stays=True),
            Answer(
                "Accept all guesses", lambda: review.relink(guesses()), lambda: bool(guesses()), stays=True
            ),
            Answer(
                "Discard all orphans", lambda: review.discard(orphans()), lambda: bool(orphans()), stays=True
            ),
            Answer("Later"),
        )

    def update(self, devices: Input) -> None:
        if self.review is not self.app.context.review or self.end is None:
            self.close()
            return
        for surface in self._surfaces:
            surface.update(devices)

    def _description(self) -> str:
        if (end := self.end) is None:
            return ""
        name, annotations = quoted(former_path(end.path)), self.app.session.annotations
        notes = self.review.drawn_on_pictures().notes(end.path)
        playing = [a.name for a in annotations.animations if any(f.sprite == end.path for f in a.frames)]
        follows = self.app.session.project.follows
        playing += [name for name, it in follows.items() if any(path == end.path for path, _ in it.frames)]
        work = (
            [f"markers ({listed(dict.fromkeys(marker.name for marker in notes.markers))})"]
            if notes.markers
            else []
        )
        work += ["a pivot"] * bool(notes.pivot) + ["a nine-slice"] * bool(notes.slice)
        work += [f"a frame in {listed(playing)}"] if playing else []
        if end.guess == former_path(end.path):
            fate = f"{name} may not be the picture that it was."
        else:
            fate = f"{name} may have become {quoted(end.guess)}." if end.guess else f"{name} is gone."
        return f"{fate} It has {' and '.join(work)}." if work else fate

    def _step(self, by: int) -> None:
        if self._ends:
            self._at = (min(self._at, len(self._ends) - 1) + by) % len(self._ends)


def draw_old_picture(painter: Painter, old: OldPicture | None, bounds: Box | None, to_screen: Affine) -> None:
    if old:
        painter.art(Art(old.pixels), Affine(old.step, 0, 0, old.step, old.left, old.top).then(to_screen))
    elif bounds:
        painter.fill(mapped_box(bounds, to_screen), look.faded(look.DIM, 0.55))


class _Comparison(Surface):
    """The old picture and the chosen sprite, each under the markers that are to be relinked."""

    def __init__(self, parent: int, dialog: ReviewDialog) -> None:
        super().__init__(parent, "Old and new", dialog.app.textures, height=px(290), theme="well")
        self._dialog = dialog

    def refresh(self) -> None:
        dialog = self._dialog
        if end := dialog.end:
            key = end, dialog.chosen, dialog.app.context.gallery.serial, Same(dialog.app.session.annotations)
            self.paint("panes", key, partial(self._draw, end=end))

    def _draw(self, painter: Painter, end: LooseEnd) -> None:
        app, chosen, width = self._dialog.app, self._dialog.chosen, self.size[0] // 2
        old, annotations = self._dialog.review.old_picture(end.path), self._dialog.review.drawn_on_pictures()
        new = app.context.gallery.sprite(chosen) if chosen else None
        waiting = app.session.project.waiting.get(end.path)
        bounds = waiting.record.outline.bounds if waiting else None
        art_boxes = bounds, new.box if new else None
        reach = box_with_notes(annotations, end.path, *art_boxes) or (0, 0, 16, 16)
        camera = fitted(reach, (width, self.size[1] - px(_TITLE_HEIGHT)), px(18))
        before, now = (camera.panned(at * width, px(_TITLE_HEIGHT)).affine for at in (0, 1))
        for at, title in enumerate(
            (f"Before: {former_path(end.path)}", f"Now: {chosen}" if chosen else "Now")
        ):
            pane = at * width + px(4), px(_TITLE_HEIGHT), (at + 1) * width - px(4), self.size[1] - px(4)
            painter.text(((at + 0.5) * width, px(14)), title, look.TEXT, width=width - px(16), align=0.5)
            painter.checkerboard(pane, app.preferences.background_colour)
        draw_old_picture(painter, old, bounds, before)
        overlays.draw_markers_and_pivot(painter, annotations, end.path, before)
        if not waiting or (bounds and (not old or old.is_sketch)):
            caption = "Only its rough shape is known" if waiting else "This picture was never seen"
            painter.tag((width / 2, px(_TITLE_HEIGHT + 10)), caption, look.TEXT, 0.5)
        if new:
            painter.art(new, now)
            overlays.draw_markers_and_pivot(painter, annotations, end.path, now)
        else:
            painter.tag((width * 1.5, self.size[1] / 2), "Choose a sprite below, or discard", look.TEXT, 0.5)


class _Choices(Surface):
    """A row of the sprites that a picture may have become, a page at a time."""

    def __init__(self, parent: int, dialog: ReviewDialog) -> None:
        super().__init__(parent, "Choices", dialog.app.textures, height=px(_THUMBNAIL + 36), theme="well")
        self._dialog = dialog
        self._key: object = None
        self._paths: list[str] = []
        self._page = 0

    @property
    def _per_page(self) -> int:
        return max(int(self.size[0] // px(_CELL_WIDTH)), 1)

    @property
    def shown(self) -> list[str]:
        return self._paths[self._page * self._per_page :][: self._per_page]

    def turn(self, pages: int) -> None:
        self._page = max(min(self._page + pages, (len(self._paths) - 1) // self._per_page), 0)

    def refresh(self) -> None:
        dialog = self._dialog
        key = dialog.end, dialog.filter, dialog.app.context.gallery.serial
        if dialog.end and key != self._key:
            self._key, self._paths, self._page = key, dialog.review.choices(dialog.end, dialog.filter), 0
        self.paint("sprites", (key, self._page, dialog.chosen), self._draw)

    def pressed(self, mouse: Mouse) -> None:
        if (at := int(mouse.at[0] // px(_CELL_WIDTH))) < len(self.shown):
            self._dialog.choose(self.shown[at])

    def wheeled(self, mouse: Mouse, steps: int) -> None:
        self.turn(-steps)

    def _draw(self, painter: Painter) -> None:
        gallery, width = self._dialog.app.context.gallery, px(_CELL_WIDTH)
        for at, path in enumerate(self.shown):
            box, middle = (
                (at * width + px(3), px(3), (at + 1) * width - px(3), self.size[1] - px(3)),
                (at + 0.5) * width,
            )
            painter.fill(box, look.FIELD, px(3))
            if path == self._dialog.chosen:
                painter.frame(box, look.ACCENT, 2, px(3))
            if art := gallery.thumbnail(path, px(_THUMBNAIL)):
                painter.centred(art, (middle, px(8 + _THUMBNAIL / 2)))
            painter.text(
                (middle, box[3] - px(12)), sprite_name(path), look.TEXT, look.SMALL_SIZE, width - px(12), 0.5
            )
        if not self._paths:
            painter.text((px(12), self.size[1] / 2), "No sprite has such a name", look.DIM)
