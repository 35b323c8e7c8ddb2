"""The list of animations."""

from spritewright.core.model.markers import Box
from spritewright.editor.actions.catalogue import ANIMATION_MENU
from spritewright.editor.actions.menu import pop_up
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.input import LEFT, RIGHT
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.rows import Rows, middle
from spritewright.editor.toolkit.surface import Mouse, Same

_LOOP_ICONS = {
    "loop": "repeat",
    "once": "arrow_collapse_right",
    "pingpong": "swap_horizontal",
    "once-pingpong": "arrow_u_left_top",
}


class AnimationList(Rows):
    """The panel that lists the animations."""

    row_height = 24

    def __init__(self, parent: int, app: App) -> None:
        super().__init__(parent, "Animations", app.textures)
        self._app = app
        self._revealed: tuple[str | None, int] = (None, 0)

    def refresh(self) -> None:
        session = self._app.session
        animations, name = session.document.committed.annotations.animations, session.selection.animation
        had_rows = self.count == len(animations)
        self.show(
            len(animations),
            (Same(animations), name, session.selection.animations),
            "None yet: select sprites, press +",
        )
        # A new row can only be scrolled to once the list has been laid out with it.
        if had_rows and (name, len(animations)) != self._revealed:
            self._revealed = name, len(animations)
            self.reveal(self.row_box(next((i for i, a in enumerate(animations) if a.name == name), 0)))
        if self.hovered is not None:
            self._app.view.hint = (
                "Click to show this animation; double-click to select its frames; Ctrl and Shift select more"
            )

    def draw_row(self, painter: Painter, index: int, box: Box) -> None:
        animation, y = self._app.document.committed.annotations.animations[index], middle(box)
        if animation.name == self._app.session.selection.animation:
            painter.fill(box, look.SELECTED)
        elif animation.name in self._app.session.selection.animations:
            painter.fill(box, look.ALSO_SELECTED)
        is_alias = animation.alias_of is not None
        painter.icon((px(16), y), "link_variant" if is_alias else _LOOP_ICONS[animation.loop], look.DIM, 16)
        painter.text((px(32), y), animation.name, width=box[2] - px(80))
        detail = "alias" if is_alias else f"{len(animation.frames):,}"
        painter.text((box[2] - px(10), y), detail, look.DIM, look.SMALL_SIZE, align=1)

    def row_pressed(self, index: int, mouse: Mouse) -> None:
        session, name = self._app.session, self._app.document.committed.annotations.animations[index].name
        if mouse.button == LEFT or name not in session.selection.animations:
            session.click_animation(name, mouse.shift, mouse.ctrl)
        if mouse.double and mouse.button == LEFT:
            self._app.run("select-frames")

    def released(self, mouse: Mouse) -> None:
        if mouse.button == RIGHT:
            pop_up(
                self._app,
                ANIMATION_MENU if self.hovered is not None else ("new-animation", "animations-from-names"),
            )
