"""The selected frames: how they use their pictures."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from spritewright.core.model.animation import Flip
from spritewright.core.model.markers import Values
from spritewright.core.session.commands import frames as commands
from spritewright.core.session.commands.animations import with_frames_edited
from spritewright.core.text import counted
from spritewright.editor.inspector.values import build_values
from spritewright.editor.state.app import App
from spritewright.editor.toolkit.fields import Check, Choice, Text, common, number
from spritewright.editor.toolkit.form import Form

FLIP_TITLES: dict[Flip, str] = {"": "None", "h": "Left to right", "v": "Top to bottom", "hv": "Both ways"}


def build_frame(form: Form, app: App) -> None:
    session = app.session
    frames = partial(commands.selected_frames, session)

    def title() -> str:
        positions = session.selection.positions
        return f"Frame {positions[0]}" if len(positions) == 1 else counted(len(positions), "frame")

    def distance(field: str, caption: str, tip: str) -> None:
        def axis_field(axis: int) -> Text:
            return number(
                f"{caption} {'xy'[axis]}",
                lambda: common(getattr(frame, field)[axis] for frame in frames()),
                partial(commands.set_distance, session, field, axis),
            )

        form.row(caption, axis_field(0), axis_field(1), tip=tip)

    def change_values(change: Callable[[Values], Values]) -> None:
        edited = with_frames_edited(
            session, session.selection.positions, lambda frame: replace(frame, values=change(frame.values))
        )
        session.edit("Edit frame values", edited)

    form.heading(title)
    distance("move", "Travel", "How far the actor moves as the frame begins. The travel tool drags it.")
    distance("offset", "Offset", "Shifts the art and its markers, while the actor stays where it is")
    flip = Choice[Flip](
        "Frame flip",
        FLIP_TITLES,
        lambda: common(frame.flip for frame in frames()),
        lambda flip: commands.set_fields(session, "Set frame flip", flip=flip),
    )
    form.row("Flip", flip)
    swing = Check(
        "New swing",
        partial(commands.starts_swing, session),
        lambda _: commands.toggle_new_swing(session),
        tip="What the frames before have hit can be hit again  (W)",
    )
    form.row("", swing)
    build_values(form, app, "frame", lambda: [frame.values for frame in frames()], change_values)
