"""The Frame view: one sprite, upright, and flipped as its animation is."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from spritewright.core.geometry.boxes import mapped_box, union
from spritewright.core.model.animation import Flip
from spritewright.core.model.atlas import Sprite
from spritewright.core.model.markers import Box, Vec
from spritewright.core.model.transform import Affine
from spritewright.core.rendering.framing import aligned, animation_box, flipped_in_cell
from spritewright.core.session.commands.playback import neighbours, shown_flip
from spritewright.core.session.tools.aligning import held_at
from spritewright.core.session.tools.camera import Camera
from spritewright.core.session.tools.catalogue import ALIGN
from spritewright.core.session.tools.gesture import Pointer
from spritewright.editor.actions.menu import action_button
from spritewright.editor.canvas.editing import EditingCanvas
from spritewright.editor.state import tabs
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look, overlays
from spritewright.editor.toolkit.fields import Check, Field, Label, Slider
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.surface import Mouse

_ONION_TINTS = ((255, 120, 120), (120, 190, 255))


class _Shown(NamedTuple):
    """What the view last showed. `pivot` is in the view's world."""

    sprite: Sprite
    pivot: Vec | None
    animation: str | None
    flip: Flip


class FrameView(EditingCanvas):
    """The view of the shown sprite, with its onion skin."""

    title = tabs.FRAME

    def __init__(self, parent: int, app: App) -> None:
        super().__init__(parent, app)
        self._last: _Shown | None = None
        self._pressed_with: Camera | None = None

    def to_screen(self, sprite: Sprite) -> Affine:
        return self._to_world(sprite).then(self.camera.affine)

    @property
    def _is_aligning(self) -> bool:
        return self.app.context.toolbox.tool is ALIGN

    @property
    def _shows_onion(self) -> bool:
        return self.app.preferences.onion or self._is_aligning

    def begin(self, mouse: Mouse) -> None:
        self._pressed_with = self.camera
        super().begin(mouse)

    def pointer(self, mouse: Mouse, sprite: Sprite | None) -> Pointer | None:
        """The pointer on the sprite.

        Dragging the art pans the view with it, so that drag is measured in the view as it was.
        """
        if self._is_aligning and self.app.context.toolbox.is_dragging and self._pressed_with:
            mouse = replace(mouse, at=self.camera.affine(self._pressed_with.to_world(mouse.at)))
        return super().pointer(mouse, sprite)

    def bar_key(self) -> Hashable:
        return self._shows_onion

    def bar_fields(self) -> list[Field]:
        preferences = self.app.preferences

        def state() -> str:
            transport = self.app.session.transport
            if transport.playing and not transport.following:
                return "Holding this frame while the preview plays"
            return "Flipped, as this animation plays it" if shown_flip(self.app.session) else ""

        if not self._shows_onion:
            return [Label(state)]
        opacity = Slider(
            "Onion opacity",
            lambda: preferences.onion_opacity,
            lambda percent: setattr(preferences, "onion_opacity", percent),
            5,
            100,
            width=90,
            tip="The onion skin's opacity, in percent",
        )
        on_top = Check(
            "On top",
            lambda: preferences.onion_on_top,
            lambda is_on: setattr(preferences, "onion_on_top", is_on),
            tip="Lay the onion skin over the frame instead of under it",
        )
        return [Label("Onion"), opacity, on_top, action_button(self.app, "align"), Label(state)]

    def content_box(self) -> Box | None:
        """The bounds of the art and notes of the sprite and of the other frames of its animation."""
        session, sprite = self.app.session, self.app.session.shown
        if sprite is None:
            return None
        paths, annotations = (sprite.path, *self._companions(sprite.path)), session.visible.annotations
        box = animation_box(self.app.context.gallery, annotations, paths, sprite.path, with_notes=True)
        return mapped_box(box, self._to_world(sprite))

    def draw(self) -> None:
        app, sprite = self.app, self.app.session.shown
        self._follow(sprite)
        if app.context.gallery.is_catching_up:
            self.refit()
        alpha, on_top = round(app.preferences.onion_opacity * 2.55), app.preferences.onion_on_top
        ghosts = neighbours(app.session) if self._shows_onion and sprite else (None, None)
        onion = [
            (path, self._aligned(path, sprite.path), app.session.visible.annotations.notes(path), tint)
            for path, tint in zip(ghosts, _ONION_TINTS, strict=True)
            if path is not None and sprite
        ]

        def draw_art(painter: Painter) -> None:
            if sprite is None:
                painter.text(
                    (self.size[0] / 2, self.size[1] / 2), "There is no sprite to show", look.DIM, align=0.5
                )
                return
            to_screen, gallery = self.to_screen(sprite), app.context.gallery
            box = mapped_box((0, 0, sprite.width, sprite.height), to_screen)
            self.draw_backdrop(painter, box)
            if on_top:
                overlays.draw_sprite(painter, sprite, gallery.sprite(sprite.path), to_screen)
            for path, offset, _, tint in onion:
                if art := gallery.sprite(path):
                    painter.art(art, offset.then(to_screen), (*tint, alpha))
            if not on_top:
                overlays.draw_sprite(painter, sprite, gallery.sprite(sprite.path), to_screen)
            for _, offset, notes, _ in onion if app.preferences.markers else ():
                overlays.draw_notes(painter, notes, offset.then(to_screen), app.session.hidden, opacity=0.4)

        def draw_grid(painter: Painter) -> None:
            if size and app.preferences.grid:
                overlays.draw_grid(painter, mapped_box((0, 0, *size), self.camera.affine), self.camera.zoom)

        def draw_ground(painter: Painter) -> None:
            if ground:
                (x, y), colour = map(round, ground), look.faded(look.PIVOT, 0.6)
                painter.line((0, y), (self.size[0], y), colour)
                painter.line((x, 0), (x, self.size[1]), colour)

        pivot = sprite and self._is_aligning and self._pivot(sprite)
        ground = self.camera.affine(pivot) if pivot else None
        size = sprite and (sprite.width, sprite.height)
        ghost_key = onion, alpha, on_top, shown_flip(app.session), app.preferences.markers, app.session.hidden
        self.paint(
            "art", (app.context.gallery.serial, sprite, self.camera, self.backdrop_key(), ghost_key), draw_art
        )
        self.paint("grid", (size, self.camera, app.preferences.grid), draw_grid)
        self.paint("ground", ground, draw_ground)
        self.paint_notes()

    def _companions(self, path: str) -> list[str]:
        clip = self.app.session.clip
        paths = [frame.sprite for frame in clip.frames] if clip else []
        return paths if path in paths else []

    def _aligned(self, path: str, onto: str) -> Affine:
        return aligned(self.app.session.visible.annotations, path, onto)

    def _to_world(self, sprite: Sprite) -> Affine:
        return flipped_in_cell(sprite, shown_flip(self.app.session))

    def _pivot(self, sprite: Sprite) -> Vec | None:
        """The sprite's pivot, in the view's world."""
        annotations = self.app.session.visible.annotations
        pivot = held_at(annotations, sprite) if self._is_aligning else annotations.stated_pivot(sprite.path)
        return pivot and self._to_world(sprite)(pivot)

    def _follow(self, sprite: Sprite | None) -> None:
        """Moves the camera when another sprite is shown.

        From frame to frame the pivot stays where it is on screen. Other art is fitted. The author's own zoom
        and pan last for as long as the cells keep their size and their flip. With the align tool the pivot
        also stays still when it is edited, so that the art is seen to move.
        """
        if sprite is None:
            return
        session, companions = self.app.session, self._companions(sprite.path)
        now = _Shown(
            sprite,
            self._pivot(sprite),
            session.selection.animation if companions else None,
            shown_flip(session),
        )
        last, self._last = self._last, now
        if last is None or last == now or self.title not in self.app.view.cameras:
            return
        is_same_size = (last.sprite.width, last.sprite.height) == (sprite.width, sprite.height)
        is_same_sprite = last.sprite.path == sprite.path
        if last.flip != now.flip or not (is_same_size or is_same_sprite or last.sprite.path in companions):
            del self.app.view.cameras[self.title]
        elif not is_same_sprite or self._is_aligning:
            if now.pivot and last.pivot:
                zoom = self.camera.zoom
                self.shift_camera(*(round(last.pivot[i] * zoom) - round(now.pivot[i] * zoom) for i in (0, 1)))
            if not is_same_sprite and (
                last.animation != now.animation or not (companions or self._shows_all())
            ):
                self.refit()

    def _shows_all(self) -> bool:
        seen = self.camera.visible(self.size)
        return union(seen, self.content_box() or seen) == seen
