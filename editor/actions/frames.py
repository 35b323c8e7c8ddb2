"""The commands that make a frame differ from its picture, and the switch between the two."""

from functools import partial

from spritewright.core.session.commands import frames
from spritewright.core.session.commands.animations import insert_blank_frame
from spritewright.editor.actions.edit import on_session
from spritewright.editor.state.app import Action, App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.fields import Button, Field, Label


def _has_frames(app: App) -> bool:
    return bool(app.session.selection.positions)


def _can_switch(app: App) -> bool:
    return not app.session.proposed and app.session.can_edit_frames


def _switch(app: App, for_frames: bool) -> None:
    app.context.toolbox.cancel()
    app.session.for_frames = for_frames


def switch_fields(app: App) -> list[Field]:
    """The switch that decides whether an edit is for a shared picture or for the frame."""

    def side(name: str, for_frames: bool, tip: str) -> Button:
        return Button(
            f"Edit {name.lower()}",
            partial(_switch, app, for_frames),
            lit=lambda: app.session.edits_frames == for_frames,
            theme="tab",
            text=lambda: name,
            width=0,
            enabled=partial(_can_switch, app),
            tip=f"{tip}  (E)",
        )

    return [
        Label("   Pictures are shared. Edit:", look.WARNING),
        side("Picture", False, "An edit reaches every frame that shows the picture"),
        side(
            "This frame",
            True,
            "An edit stays on the frame, and the picture's other frames keep what they have",
        ),
    ]


def _is_loop_start(app: App) -> bool:
    clip = app.session.clip
    return bool(clip and clip.repeats and clip.loop_step == app.session.selection.position)


def _own_names(app: App) -> set[str]:
    return frames.names_of_frames(app.session)


ACTIONS = (
    Action(
        "edit-frames",
        "Edit shared pictures frame by frame",
        lambda app: _switch(app, not app.session.for_frames),
        ("E",),
        _can_switch,
        lambda app: app.session.for_frames,
    ),
    Action(
        "revert",
        "Revert to the picture's markers",
        lambda app: frames.revert(app.session, _own_names(app)),
        enabled=_own_names,
        icon="backup_restore",
    ),
    Action(
        "give",
        "Give the frame's markers to the picture",
        lambda app: frames.give_to_picture(app.session, _own_names(app)),
        enabled=_own_names,
        icon="image_move",
    ),
    Action(
        "new-swing",
        "New swing: it can hit again",
        on_session(frames.toggle_new_swing),
        ("W",),
        _has_frames,
        lambda app: frames.starts_swing(app.session),
    ),
    Action(
        "loop-from",
        "Loop from this frame",
        lambda app: frames.set_loop_start(app.session, app.session.selection.position or 0),
        enabled=lambda app: app.session.selection.position is not None,
        checked=_is_loop_start,
    ),
    Action(
        "insert-blank",
        "Insert a blank frame",
        on_session(insert_blank_frame),
        enabled=lambda app: app.session.clip is not None,
    ),
)
