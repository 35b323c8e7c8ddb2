"""Answering the questions that a change of the art has left open."""

from spritewright.editor.actions.menu import Entry
from spritewright.editor.dialogs.review import ReviewDialog
from spritewright.editor.state.app import Action, App


def review_art(app: App, path: str = "") -> None:
    """Opens the review at the picture with this path, if it is among the open questions."""
    if app.context.review.questions.ends:
        app.context.assist_preview.cancel()
        app.dialogs.show(ReviewDialog(app, path))


ACTIONS = (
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
SPRITE_MENU: tuple[Entry, ...] = ("review-art", "copy-from-neighbours")
