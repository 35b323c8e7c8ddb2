"""The selected sprites' nine-slice and its content padding."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from spritewright.core.editing.markers import with_padding
from spritewright.core.model.annotations import FILL_MODES, SIDES
from spritewright.core.session.commands.slices import change_slices
from spritewright.editor.actions.menu import action_button
from spritewright.editor.actions.sprite import has_padding
from spritewright.editor.state.app import App
from spritewright.editor.toolkit.fields import Check, Choice, Label, Text, common, number
from spritewright.editor.toolkit.form import Form


def build_slice(form: Form, app: App) -> None:
    session = app.session

    def get(name: str) -> Any:
        return common(insets and getattr(insets, name) for insets in session.selected_notes.slices)

    def put(name: str, value: Any) -> None:
        change: dict[str, Any] = {name: value if isinstance(value, str) else round(value)}
        change_slices(session, "Edit nine-slice", lambda insets: replace(insets, **change))

    def inset(side: str) -> Text:
        return number(
            f"Inset {side}", partial(get, side), partial(put, side), 0, tip=f"Inset from the {side}"
        )

    def mode(name: str, title: str) -> Choice[Any]:
        return Choice(
            title, {m: m.capitalize() for m in FILL_MODES}, partial(get, name), partial(put, name), tip=title
        )

    def build(part: Form) -> None:
        if not any(session.selected_notes.slices):
            part.heading("Nine-slice", action_button(app, "add-slice"))
            return
        part.heading("Nine-slice", action_button(app, "detect-slice"), action_button(app, "remove-slice"))
        part.row("Left, right", inset("left"), inset("right"))
        part.row("Top, bottom", inset("top"), inset("bottom"))
        part.row("Fill", mode("h_mode", "Fill across"), mode("v_mode", "Fill down"))
        part.add(
            Check(
                "Preview with stretch only",
                lambda: app.preferences.stretch_only,
                lambda on: setattr(app.preferences, "stretch_only", on),
                tip="As most engines draw it, whatever the fill modes",
            )
        )
        part.part(partial(has_padding, app), partial(_build_padding, app=app))

    form.part(lambda: any(session.selected_notes.slices), build)


def _build_padding(form: Form, app: App) -> None:
    session = app.session

    def field(side: str) -> Text:
        def get() -> int | None:
            paddings = (insets and insets.padding for insets in session.selected_notes.slices)
            return common(padding[SIDES.index(side)] if padding else None for padding in paddings)

        def put(value: float) -> None:
            change_slices(
                session, "Edit content padding", partial(with_padding, changes={side: round(value)})
            )

        return number(f"Padding {side}", get, put, 0, tip=f"From the {side} edge to the content")

    button = action_button(app, "remove-padding" if has_padding(app) else "add-padding")
    form.row(None, Label("Content padding"), button)
    if has_padding(app):
        form.row("Left, right", field("left"), field("right"))
        form.row("Top, bottom", field("top"), field("bottom"))
