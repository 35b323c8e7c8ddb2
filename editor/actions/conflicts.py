"""The questions that another program's changes to the file leave open."""

from collections.abc import Callable
from functools import partial

from spritewright.core.session.commands.conflicts import forget_replaced, restore_replaced, take_theirs
from spritewright.core.text import quoted
from spritewright.editor.state.app import App
from spritewright.editor.toolkit.message import Message
from spritewright.editor.toolkit.modal import CANCEL, Answer


def ask_about_conflicts(app: App, save: Callable[[], object]) -> None:
    def save_theirs() -> None:
        take_theirs(app.session)
        save()

    lines = (
        f"Another program has changed the same things in {quoted(app.document.path.name)}.",
        "Your other edits are saved either way.",
    )
    answers = Answer("Save mine", save), Answer("Take theirs", save_theirs), CANCEL
    app.dialogs.show(
        Message("Changed on disk", lines, answers, [p.message for p in app.document.version.conflicts])
    )


def ask_about_replaced(app: App, then: Callable[[], object] = lambda: None) -> None:
    """Offers back saved edits that were written over. `then` runs if the author lets the edits go."""
    document = app.document

    def let_go() -> None:
        forget_replaced(document)
        then()

    lines = [f"Another program has written over edits that you saved in {quoted(document.path.name)}."]
    if not document.is_project:
        lines += [
            "If a script generates this file, File › Save as project… keeps your edits out of its reach."
        ]
    answers = (
        Answer("Restore my edits", partial(restore_replaced, app.session)),
        Answer("Let them go", let_go),
        CANCEL,
    )
    title = "Saved edits were replaced"
    if not app.dialogs.has(title):
        app.dialogs.show(Message(title, lines, answers))
