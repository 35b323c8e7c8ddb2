"""Answering the questions that a change of the art has left open."""

from spritewright.editor.actions.menu import SEPARATOR, Entry
from spritewright.editor.dialogs.drift import DriftDialog
from spritewright.editor.dialogs.review import ReviewDialog
from spritewright.editor.state.app import Action, App


def review_art(app: App, path: str = "") -> None:
    """Opens the review at the picture with this path, if it is among the open questions."""
    if app.context.review.questions.ends:
        app.context.assist_preview.cancel()
        app.dialogs.show(ReviewDialog(app, path))


def _review_drift(app: App) -> None:
    app.context.assist_preview.cancel()
    app.dialogs.show(DriftDialog(app))


ACTIONS = (
    Action(
        "review-drift",
        "Review moved art…",
        _review_drift,
        enabled=lambda app: app.context.review.questions.drifted,
    ),
    Action(
        "review-art", "Review changed art…", review_art, enabled=lambda app: app.context.review.questions.ends
    ),
    Action(
        "copy-from-neighbours",
        "Give new frames their neighbours' markers",
        lambda app: app.context.review.take_offers(),
        enabled=lambda app: app.context.review.questions.offers,
    ),
)
SPRITE_MENU: tuple[Entry, ...] = (SEPARATOR, "review-art", "review-drift", "copy-from-neighbours")
