"""The inspector: which sections it has for each view of the canvas."""

from collections.abc import Callable, Mapping

from spritewright.editor.inspector.animation import build_animation
from spritewright.editor.inspector.art_changes import build_art_changes
from spritewright.editor.inspector.assist import build_assist, build_preview
from spritewright.editor.inspector.game import build_settings
from spritewright.editor.inspector.markers import MarkerSection
from spritewright.editor.inspector.project import build_project
from spritewright.editor.inspector.sprite import build_pivot, build_slice, build_summary
from spritewright.editor.state.app import App
from spritewright.editor.state.project_state import project_state
from spritewright.editor.toolkit.fields import Button
from spritewright.editor.toolkit.form import Form

Page = Callable[[Form, App], None]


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


def build_inspector(form: Form, app: App, view_pages: Mapping[str, Page]) -> None:
    """`view_pages` has the page of each view that has one of its own, by the view's title."""
    state = project_state(app)

    def own_title() -> str:
        if app.view.tab in view_pages:
            return app.view.tab
        return "Preview" if app.context.assist_preview.edit else "Sprite"

    def page() -> Page:
        """The page to show. Opening a view with its own page, or focusing a field, leaves Project."""
        if (state.tab != app.view.tab and app.view.tab in view_pages) or app.view.focus not in ("", "Filter"):
            state.is_shown = False
        state.tab = app.view.tab
        sprite_page = build_preview if app.context.assist_preview.edit else _build_sprite
        return build_project if state.is_shown else view_pages.get(app.view.tab, sprite_page)

    def switch(name: str, title: Callable[[], str], is_project: bool) -> Button:
        return Button(
            name,
            lambda: setattr(state, "is_shown", is_project),
            lit=lambda: (page() is build_project) == is_project,
            theme="tab",
            text=title,
        )

    form.row(None, switch("Sprite page", own_title, False), switch("Project page", lambda: "Project", True))
    build_art_changes(form, app)
    form.part(page, lambda part: page()(part, app))
