"""A scrolling list that only draws the rows in view, and so can have any number."""

import math

from spritewright.core.model.markers import Box
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.surface import Mouse, Surface
from spritewright.editor.toolkit.textures import Textures


class Rows(Surface):
    """A scrolling list. Subclasses call `show` from `refresh`, and override `draw_row` and `row_pressed`."""

    row_height: float = 26

    def __init__(self, parent: int, name: str, textures: Textures, height: int = -1, theme: str = "") -> None:
        super().__init__(parent, name, textures, height, scrolls=True, theme=theme)
        self.count = 0
        self._width = 0.0

    @property
    def hovered(self) -> int | None:
        index = math.floor(self.mouse.at[1] / px(self.row_height)) if self.mouse else -1
        return index if 0 <= index < self.count else None

    def row_box(self, index: int) -> Box:
        return 0, index * px(self.row_height), self._width, (index + 1) * px(self.row_height)

    def show(self, count: int, key: object, when_empty: str = "") -> None:
        self.count = count
        height = count * px(self.row_height)
        self._width = self.size[0] - (px(look.SCROLL_BAR) if height > self.size[1] else 0)
        self.set_content_size(self._width, max(height, self.size[1]))

        def draw_hover(painter: Painter) -> None:
            if self.hovered is not None:
                painter.fill(self.row_box(self.hovered), look.faded(look.WHITE, 0.05))

        def draw_rows(painter: Painter) -> None:
            first, last = (int(y // px(self.row_height)) for y in painter.visible[1::2])
            for index in range(max(first, 0), min(last + 1, count)):
                self.draw_row(painter, index, self.row_box(index))
            if not count:
                painter.text((px(10), px(16)), when_empty, look.DIM, width=self._width - px(20))

        # The scroll position is known a frame late, so some rows beyond the view are drawn too.
        self.paint("rows", (count, key), draw_rows, overscan=px(90))
        self.paint("hover", (self.hovered, count), draw_hover)

    def pressed(self, mouse: Mouse) -> None:
        if self.hovered is not None:
            self.row_pressed(self.hovered, mouse)

    def draw_row(self, painter: Painter, index: int, box: Box) -> None: ...

    def row_pressed(self, index: int, mouse: Mouse) -> None: ...


def middle(box: Box) -> float:
    return (box[1] + box[3]) / 2
