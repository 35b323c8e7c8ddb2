"""The controls of the Game view, and the settings that the sheet's format stores."""

from spritewright.core.editing.animations import animation_names
from spritewright.core.formats.game import hooks_of
from spritewright.core.formats.options import Option
from spritewright.core.model.markers import Value
from spritewright.core.session.background.live_game import LiveGame, change_setting, format_of
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.fields import Label
from spritewright.editor.toolkit.form import Form, option_title


def build_game(form: Form, app: App) -> None:
    game = app.context.kept(LiveGame)

    def hint_and_controls() -> tuple[str, tuple[Option, ...]]:
        preview = game.preview(app.document)
        return (preview.hint, preview.controls) if preview else ("", ())

    def build(part: Form) -> None:
        hint, controls = hint_and_controls()
        part.row(None, Label("As the game shows it", look.TEXT))
        if hint:
            part.note(hint)
        part.options(
            controls,
            game.value,
            lambda control, value: game.controls.update({control.name: value}),
            lambda: animation_names(app.session.annotations),
        )

    form.part(hint_and_controls, build)
    build_settings(form, app)


def build_settings(form: Form, app: App) -> None:
    def settings() -> tuple[Option, ...]:
        return hooks_of(format_of(app.document)).settings_for(app.document.snapshot.asset.sheet)

    def put(setting: Option, value: Value) -> None:
        change_setting(app.session, f"Set {option_title(setting).lower()}", setting.name, value)

    def build(part: Form) -> None:
        part.heading(format_of(app.document).title)
        part.options(
            settings(),
            lambda setting: app.session.annotations.settings.get(setting.name, setting.default),
            put,
            lambda: animation_names(app.session.annotations),
        )
        if app.document.is_project:
            part.note("Kept in the project, for its exports. The source is not changed.")

    form.part(lambda: (settings(), app.document.is_project) if settings() else None, build)
