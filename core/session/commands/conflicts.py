"""Resolving what a reload left open, where the editor and the file both changed."""

from msgspec.structs import replace

from spritewright.core.model.problem import Problem
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.session import Session
from spritewright.core.text import quoted


def open_conflicts(document: Document) -> tuple[Problem, ...]:
    if document.file.replaced is None:
        return document.file.conflicts
    text = f"another program has written over edits that you saved in {quoted(document.path.name)}"
    return Problem(f"{text}; click to bring them back", code="replaced"), *document.file.conflicts


def take_theirs(session: Session) -> None:
    """Resolves every conflict with the file's value, in one step. Other edits stay."""
    document = session.document
    if theirs := document.file.theirs:
        session.edit("Take the file's values", theirs.applied_to(document.committed))
    document.file = replace(document.file, conflicts=(), theirs=None)


def restore_replaced(session: Session) -> None:
    """Makes the saved edits that were written over again, as one unsaved step."""
    document = session.document
    if replaced := document.file.replaced:
        session.edit("Restore saved edits", replaced.applied_to(document.committed))
    forget_replaced(document)


def forget_replaced(document: Document) -> None:
    document.file = replace(document.file, replaced=None)
