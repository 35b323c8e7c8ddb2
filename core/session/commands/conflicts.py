"""The author's last word where a reload had to choose between the editor and the file."""

from spritewright.core.model.problem import Problem
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.session import Session
from spritewright.core.text import quoted


def open_conflicts(document: Document) -> tuple[Problem, ...]:
    if document.replaced is None:
        return document.conflicts
    text = f"another program has written over edits that you saved in {quoted(document.path.name)}"
    return Problem(f"{text}; click to bring them back", code="replaced"), *document.conflicts


def take_theirs(session: Session) -> None:
    """Settles every conflict with the file's value, in one step. Other edits stay."""
    document = session.document
    if document.theirs:
        document.commit("Take the file's values", document.theirs.applied_to(document.committed))
        session.clamp_selection()
    document.conflicts, document.theirs = (), None


def restore_replaced(session: Session) -> None:
    """Makes the saved edits that were written over again, as one unsaved step."""
    document = session.document
    if document.replaced:
        document.commit("Restore saved edits", document.replaced.applied_to(document.committed))
        session.clamp_selection()
    document.replaced = None
