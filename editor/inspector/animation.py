"""The selected animation and its selected frames."""

from functools import partial

from spritewright.core.assist.art_changes.series import former_path
from spritewright.core.editing.animations import animation_names
from spritewright.core.model.animation import Flip
from spritewright.core.model.markers import Values
from spritewright.core.session.commands import animations as commands
from spritewright.core.session.commands.frames import set_loop_start
from spritewright.core.text import counted
from spritewright.editor.inspector.frame import FLIP_TITLES, build_frame
from spritewright.editor.inspector.values import build_values
from spritewright.editor.state.app import App
from spritewright.editor.timeline.transport_bar import fps_field, loop_field
from spritewright.editor.toolkit.fields import Choice, Label, Text, common, number
from spritewright.editor.toolkit.form import Form


def build_animation(form: Form, app: App) -> None:
    session = app.session

    def name() -> str:
        return session.selection.animation or ""

    def sources() -> dict[tuple[str, ...], str]:
        series = session.document.reading.series
        followed: dict[tuple[str, ...], str] = {
            ("series", it): f"Follows {it}" if it in series else f"Follows {former_path(it)} (gone)"
            for it in commands.series_choices(session)
        }
        others = (other for other in animation_names(session.annotations) if other != name())
        return {(): "Its own", **followed, **{("alias", other): f"Those of {other}" for other in others}}

    def source() -> tuple[str, ...]:
        animation, follower = commands.selected(session), session.project.follows.get(name())
        if animation and animation.alias_of is not None:
            return "alias", animation.alias_of
        return ("series", follower.series) if follower else ()

    def choose_source(chosen: tuple[str, ...]) -> None:
        match chosen:
            case ("alias", other):
                commands.set_alias(session, other)
            case ("series", series):
                commands.follow_series(session, series)
            case _:
                commands.follow_series(session, None)

    def flip() -> Flip | None:
        names = {clip.name for clip in session.clips}
        return common(each.flip for each in session.annotations.animations if each.name in names)

    def values() -> list[Values]:
        names = {clip.name for clip in session.clips}
        return [each.values for each in session.annotations.animations if each.name in names]

    def build_loop_start(part: Form) -> None:
        def put(position: float) -> None:
            last = len(session.clip.frames) - 1 if session.clip else 0
            set_loop_start(session, max(min(int(position), last), 0))

        field = number("Loop from", lambda: session.clip.loop_step if session.clip else 0, put, 0)
        part.row("From frame", field, Label(""), tip="Where the loop starts. The frames before it play once.")

    def has_loop_start() -> bool:
        return bool(session.clip and session.clip.repeats and not session.selection.animations)

    def build_identity(part: Form) -> None:
        part.row("Name", Text("Animation name", name, partial(commands.rename, session)))
        part.row(
            "Frames",
            Choice(
                "Animation frames",
                sources,
                source,
                choose_source,
                tip="One that follows a series gains and loses frames with the art. "
                "An alias plays another's frames.",
            ),
        )

    def title() -> str:
        several = session.selection.animations
        return counted(len(several), "animation") if several else "Animation"

    form.heading(title)
    form.part(lambda: not session.selection.animations or None, build_identity)
    form.row("Loop", loop_field(app, "Animation loop"))
    form.part(lambda: has_loop_start() or None, build_loop_start)
    form.row("Per second", fps_field(app, "Animation fps"), Label("frames"))
    form.row("Flip", Choice("Animation flip", FLIP_TITLES, flip, partial(commands.set_flip, session)))
    build_values(form, app, "animation", values, partial(commands.edit_values, session))
    form.part(lambda: bool(session.selection.positions) or None, lambda part: build_frame(part, app))
