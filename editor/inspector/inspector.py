"""The inspector: which sections it has for each view of the canvas."""

from collections.abc import Callable

from spritewright.editor.inspector.animation import build_animation
from spritewright.editor.inspector.assist import build_assist, build_preview
from spritewright.editor.inspector.game import build_game, build_settings
from spritewright.editor.inspector.markers import MarkerSection
from spritewright.editor.inspector.project import build_project
from spritewright.editor.inspector.project_cut import build_cut
from spritewright.editor.inspector.sprite import build_pivot, build_slice, build_summary
from spritewright.editor.inspector.stage import StageSection
from spritewright.editor.state.app import App
from spritewright.editor.state.project_state import project_state
from spritewright.editor.toolkit.fields import Button
from spritewright.editor.toolkit.form import Form


def _build_sprite(form: Form, app: App) -> None:
    def build_notes(part: Form) -> None:
        build_pivot(part, app)
        MarkerSection(app).build(part)
        build_slice(part, app)

    build_summary(form, app)
    build_assist(form, app)
    form.part(lambda: bool(app.session.selection.sprites) or None, build_notes)
    form.part(lambda: app.session.clip is not None or None, lambda part: build_animation(part, app))
    build_settings(form, app)


def _build_stage(form: Form, app: App) -> None:
    StageSection(app).build(form)


_PAGES: dict[str, Callable[[Form, App], None]] = {"Stage": _build_stage, "Cut": build_cut, "Game": build_game}


def build_inspector(form: Form, app: App) -> None:
    state = project_state(app)

    def own_title() -> str:
        return (
            app.view.tab
            if app.view.tab in _PAGES
            else "Preview"
            if app.context.assist_preview.edit
            else "Sprite"
        )

    def page() -> Callable[[Form, App], None]:
        """The Project page gives way to a view that has a page of its own, and to a field that is wanted."""
        if (state.tab != app.view.tab and app.view.tab in _PAGES) or app.view.focus not in ("", "Filter"):
            state.is_shown = False
        state.tab = app.view.tab
        sprite_page = build_preview if app.context.assist_preview.edit else _build_sprite
        return build_project if state.is_shown else _PAGES.get(app.view.tab, sprite_page)

    def switch(name: str, title: Callable[[], str], is_project: bool) -> Button:
        return Button(
            name,
            lambda: setattr(state, "is_shown", is_project),
            lit=lambda: (page() is build_project) == is_project,
            theme="tab",
            text=title,
        )

    form.row(None, switch("Sprite page", own_title, False), switch("Project page", lambda: "Project", True))
    form.part(page, lambda part: page()(part, app))
