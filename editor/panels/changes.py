"""The panel that lists what changes of the art have done, whose rows jump to the animation."""

from spritewright.core.model.markers import Box
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.rows import Rows, middle
from spritewright.editor.toolkit.surface import Mouse, Same


class ChangeList(Rows):
    """The panel that lists the changes of the art since the document was opened, the latest first."""

    title = "Art changes"
    row_height = 24

    def __init__(self, parent: int, app: App) -> None:
        super().__init__(parent, "Change list", app.textures)
        self._app = app

    def refresh(self) -> None:
        changes = self._app.view.art_changes
        self.show(len(changes), Same(changes), "The art has not changed")
        if self.hovered is not None:
            self._app.view.hint = changes[self.hovered][1].message

    def draw_row(self, painter: Painter, index: int, box: Box) -> None:
        time, note = self._app.view.art_changes[index]
        painter.text((px(10), middle(box)), time, look.DIM, look.SMALL_SIZE)
        painter.text((px(76), middle(box)), note.message, width=box[2] - px(84))

    def row_pressed(self, index: int, mouse: Mouse) -> None:
        self._app.session.jump_to(self._app.view.art_changes[index][1])
        self._app.view.show_sprite()
