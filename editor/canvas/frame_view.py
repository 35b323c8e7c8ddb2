"""The Frame view: one sprite, upright."""

from spritewright.core.geometry.boxes import mapped_box, union
from spritewright.core.model.atlas import Sprite
from spritewright.core.model.markers import Box, Vec
from spritewright.core.model.transform import Affine
from spritewright.core.session.commands.playback import neighbours
from spritewright.editor.canvas.editing import EditingCanvas
from spritewright.editor.state import tabs
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look, overlays
from spritewright.editor.toolkit.fields import Field, Label
from spritewright.editor.toolkit.painter import Painter

_ONION_TINTS = ((255, 120, 120, 110), (120, 190, 255, 110))


class FrameView(EditingCanvas):
    """The view of the shown sprite, with its onion skin."""

    title = tabs.FRAME

    def __init__(self, parent: int, app: App) -> None:
        super().__init__(parent, app)
        self._last: tuple[Sprite, Vec | None] | None = None

    def to_screen(self, sprite: Sprite) -> Affine:
        return self.camera.affine

    def bar_fields(self) -> list[Field]:
        def state() -> str:
            transport = self.app.session.transport
            return (
                "Holding this frame while the preview plays"
                if transport.playing and not transport.following
                else ""
            )

        return [Label(state)]

    def content_box(self) -> Box:
        """The bounds of the sprite and of the other frames of its animation."""
        session, sprite = self.app.session, self.app.session.shown
        if sprite is None:
            return 0, 0, 1, 1
        others = (session.atlas.sprites.get(path) for path in self._companions(sprite.path))
        boxes = (
            mapped_box((0, 0, o.width, o.height), self._aligned(o.path, sprite.path)) for o in others if o
        )
        return union((0, 0, sprite.width, sprite.height), *boxes)

    def draw(self) -> None:
        app, sprite = self.app, self.app.session.shown
        self._keep_pivot_still(sprite)
        ghosts = neighbours(app.session) if app.preferences.onion and sprite else (None, None)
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
            to_screen, gallery = self.camera.affine, app.context.gallery
            box = mapped_box((0, 0, sprite.width, sprite.height), to_screen)
            self.draw_backdrop(painter, box)
            for path, offset, _, tint in onion:
                if art := gallery.sprite(path):
                    painter.art(art, offset.then(to_screen), tint)
            overlays.draw_sprite(painter, sprite, gallery.sprite(sprite.path), to_screen)
            for _, offset, notes, _ in onion if app.preferences.markers else ():
                overlays.draw_notes(painter, notes, offset.then(to_screen), app.session.hidden, opacity=0.4)

        def draw_grid(painter: Painter) -> None:
            if size and app.preferences.grid:
                overlays.draw_grid(painter, mapped_box((0, 0, *size), self.camera.affine), self.camera.zoom)

        size = sprite and (sprite.width, sprite.height)
        ghost_key = onion, app.preferences.markers, app.session.hidden
        self.paint(
            "art", (app.context.gallery.serial, sprite, self.camera, self.backdrop_key(), ghost_key), draw_art
        )
        self.paint("grid", (size, self.camera, app.preferences.grid), draw_grid)
        self.paint_notes()

    def _companions(self, path: str) -> list[str]:
        clip = self.app.session.clip
        paths = [frame.sprite for frame in clip.frames] if clip else []
        return paths if path in paths else []

    def _aligned(self, path: str, onto: str) -> Affine:
        """Lays one sprite's pivot on another's. Without both pivots, their corners meet."""
        own, other = (self.app.session.visible.annotations.stated_pivot(each) for each in (path, onto))
        return Affine(tx=other[0] - own[0], ty=other[1] - own[1]) if own and other else Affine()

    def _keep_pivot_still(self, sprite: Sprite | None) -> None:
        """From frame to frame the pivot stays where it is on screen; an unrelated sprite is fitted."""
        if sprite is None:
            return
        pivot = self.app.session.visible.annotations.stated_pivot(sprite.path)
        last, self._last = self._last, (sprite, pivot)
        if last is None or last[0].path == sprite.path or self.title not in self.app.view.cameras:
            return
        old, old_pivot = last
        is_same_size = (old.width, old.height) == (sprite.width, sprite.height)
        if not is_same_size and old.path not in self._companions(sprite.path):
            del self.app.view.cameras[self.title]
        elif pivot and old_pivot:
            zoom = self.camera.zoom
            shift = (round(old_pivot[axis] * zoom) - round(pivot[axis] * zoom) for axis in (0, 1))
            self.move_camera(self.camera.panned(*shift))
