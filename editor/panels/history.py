"""The named steps of the history. A click goes to one."""

from spritewright.core.model.markers import Box
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.rows import Rows, middle
from spritewright.editor.toolkit.surface import Mouse, Same


class HistoryList(Rows):
    """The panel that lists the steps of the history, with the latest at the top."""

    title = "History"
    row_height = 24

    def __init__(self, parent: int, app: App) -> None:
        super().__init__(parent, "History list", app.textures)
        self._app = app

    def refresh(self) -> None:
        history, saved = self._app.document.history, self._app.document.version.saved_step
        self.show(len(history.labels), (Same(history.current), history.position, Same(saved)))

    def draw_row(self, painter: Painter, index: int, box: Box) -> None:
        history, position = self._app.document.history, self.count - 1 - index
        if position == history.position:
            painter.fill(box, look.SELECTED)
        if history[position] is self._app.document.version.saved_step:
            painter.text((box[2] - px(12), middle(box)), "saved", look.DIM, look.SMALL_SIZE, align=1)
        painter.text((px(44), middle(box)), str(position), look.DIM, look.SMALL_SIZE, align=1)
        painter.text(
            (px(56), middle(box)),
            history.labels[position],
            look.TEXT if position <= history.position else look.FAINT,
        )

    def row_pressed(self, index: int, mouse: Mouse) -> None:
        self._app.context.toolbox.cancel()
        self._app.session.go_to(self.count - 1 - index)
