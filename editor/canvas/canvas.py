"""What every view of the canvas has: zoom, pan, the pointer's shape and notices."""

import math
import time
from collections.abc import Hashable

from spritewright.core.model.markers import Box, Vec
from spritewright.core.session.tools.camera import Camera, fitted
from spritewright.core.session.tools.gesture import Hint
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.desktop.base import Cursor
from spritewright.editor.toolkit.fields import Field
from spritewright.editor.toolkit.input import LEFT, MIDDLE, RIGHT
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.surface import Mouse, Surface

_REACH = 6
_BADGES = {"move": "cursor_move", "add": "plus", "remove": "minus", "draw": "pencil", "turn": "rotate_right"}
_RESIZE_BADGES = (
    "arrow_left_right",
    "arrow_top_left_bottom_right",
    "arrow_up_down",
    "arrow_top_right_bottom_left",
)


class Canvas(Surface):
    """A view in the middle of the window, which can be zoomed and panned.

    Subclasses give a `title`, and override `content_box` or `fit`, `draw` and the gestures that they need.
    """

    title = ""

    def __init__(self, parent: int, app: App) -> None:
        super().__init__(parent, f"{self.title} canvas", app.textures, theme="well")
        self.app = app
        self._grab: tuple[Vec, Camera] | None = None
        self._fitted: tuple[Vec, Camera] | None = None

    @property
    def camera(self) -> Camera:
        """A view that has not been zoomed or panned stays fitted as the window is resized."""
        cameras = self.app.view.cameras
        is_outgrown = (
            self._fitted and self._fitted[0] != self.size and self._fitted[1] == cameras.get(self.title)
        )
        if self.title not in cameras or is_outgrown:
            cameras[self.title] = self.fit()
            self._fitted = self.size, cameras[self.title]
        return cameras[self.title]

    @property
    def reach(self) -> float:
        """How near the pointer must be to touch something, in the view's own world."""
        return px(_REACH) / self.camera.zoom

    @property
    def is_panned(self) -> bool:
        """Whether the author is dragging the view just now."""
        return self._grab is not None

    def refit(self) -> None:
        """Fits the view again after its content changed size, unless the author has zoomed or panned."""
        if self._fitted and self._fitted[1] == self.app.view.cameras.get(self.title):
            del self.app.view.cameras[self.title]

    def move_camera(self, camera: Camera) -> None:
        self.app.view.cameras[self.title] = camera

    def shift_camera(self, dx: float, dy: float) -> None:
        """Pans the view without the author asking, so a fitted view still counts as fitted."""
        before = self.camera
        self.move_camera(before.panned(dx, dy))
        if self._fitted and self._fitted[1] == before:
            self._fitted = self._fitted[0], self.app.view.cameras[self.title]

    def is_animated(self) -> bool:
        """Whether it changes by itself, even while nothing plays."""
        return False

    def fit(self) -> Camera:
        box = self.content_box()
        return fitted(box, self.size, px(22)) if box else Camera()

    def content_box(self) -> Box | None:
        """What Fit shows, in the view's own world. None while the view is empty."""
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def bar_key(self) -> Hashable:
        """The bar is built anew when this changes."""
        return None

    def bar_fields(self) -> list[Field]:
        """Controls of this view alone, beside the tabs."""
        return []

    def hint(self, mouse: Mouse | None) -> Hint:
        return Hint("")

    def pointer_at(self, mouse: Mouse) -> Vec:
        """The position to show in the status bar."""
        return self.camera.to_world(mouse.at)

    def begin(self, mouse: Mouse) -> None: ...

    def proceed(self, mouse: Mouse) -> None: ...

    def end(self, mouse: Mouse) -> None: ...

    def open_menu(self, mouse: Mouse) -> None: ...

    def pressed(self, mouse: Mouse) -> None:
        if mouse.button == MIDDLE or (mouse.button == LEFT and "Space" in self.app.devices.held):
            self._grab = mouse.at, self.camera
        elif mouse.button == LEFT:
            self.begin(mouse)

    def dragged(self, mouse: Mouse) -> None:
        if self._grab:
            (x, y), camera = self._grab
            self.move_camera(camera.panned(mouse.at[0] - x, mouse.at[1] - y))
        elif mouse.button == LEFT:
            self.proceed(mouse)

    def released(self, mouse: Mouse) -> None:
        if self._grab:
            self.dragged(mouse)
            self._grab = None
        elif mouse.button == LEFT:
            self.end(mouse)
        elif mouse.button == RIGHT:
            self.open_menu(mouse)

    def wheeled(self, mouse: Mouse, steps: int) -> None:
        if not self._grab:
            self.move_camera(self.camera.zoomed_by(steps, mouse.at))

    def refresh(self) -> None:
        view, mouse = self.app.view, self.mouse
        view.canvas_size = self.size
        self.draw()
        is_panning = self._grab or (mouse and "Space" in self.app.devices.held)
        hint = Hint("Drag to pan", "move") if is_panning else self.hint(mouse)
        view.hint = view.hint or hint.text
        view.pointer_text = "{}, {}".format(*map(math.floor, self.pointer_at(mouse))) if mouse else ""
        cursor = _cursor_for(hint) if mouse and self.app.desktop.has_cursors else None
        if cursor:
            self.app.desktop.cursor = cursor
        badge = (mouse.at, hint) if mouse and hint.cursor and not cursor else None
        self.paint("badge", badge, lambda painter: self._draw_badge(painter, *badge) if badge else None)
        notice = self.app.notices.current
        self.paint(
            "notice", notice if notice and time.monotonic() < notice.until else None, self._draw_notice
        )

    def draw_backdrop(self, painter: Painter, box: Box) -> None:
        preferences = self.app.preferences
        if preferences.checkerboard:
            painter.checkerboard(box, preferences.background_colour)
        else:
            painter.fill(box, preferences.background_colour)

    def backdrop_key(self) -> object:
        return self.app.preferences.background, self.app.preferences.checkerboard

    def _draw_badge(self, painter: Painter, at: Vec, hint: Hint) -> None:
        """Draws an icon of what a drag will do beside the pointer, where the system has no cursor for it."""
        centre = at[0] + px(21), at[1] + px(21)
        icon = _BADGES.get(hint.cursor) or _RESIZE_BADGES[Cursor.towards(hint.axis).value % 4]
        painter.disc(centre, px(9), look.SHADOW)
        painter.icon(centre, icon, look.WHITE, 14)

    def _draw_notice(self, painter: Painter) -> None:
        notice = self.app.notices.current
        if notice and time.monotonic() < notice.until:
            painter.banner(
                (self.size[0] / 2, self.size[1] - px(10)), notice.text, notice.colour, self.size[0] - px(24)
            )


def _cursor_for(hint: Hint) -> Cursor | None:
    if hint.cursor == "resize":
        return Cursor.towards(hint.axis)
    return {"move": Cursor.MOVE, "draw": Cursor.CROSSHAIR}.get(hint.cursor)
