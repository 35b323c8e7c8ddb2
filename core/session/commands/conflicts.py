"""Resolving what a reload left open, where the editor and the file both changed."""

from dataclasses import replace

from spritewright.core.model.problem import Problem
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.session import Session
from spritewright.core.text import quoted


def open_conflicts(document: Document) -> tuple[Problem, ...]:
    version = document.version
    if version.replaced is None:
        return version.conflicts
    text = f"another program has written over edits that you saved in {quoted(document.path.name)}"
    return Problem(f"{text}; click to bring them back", code="replaced"), *version.conflicts


def take_theirs(session: Session) -> None:
    """Resolves every conflict with the file's value, in one step. Other edits stay."""
    document, state = session.document, session.document.committed
    for dispute in reversed(document.version.disputes):
        state = dispute.applied_to(state, document.reading)
    session.edit("Take the file's values", state)
    document.version = replace(document.version, disputes=())


def restore_replaced(session: Session) -> None:
    """Makes the saved edits that were written over again, as one unsaved step."""
    document = session.document
    if replaced := document.version.replaced:
        session.edit("Restore saved edits", replaced.applied_to(document.committed, document.reading))
    forget_replaced(document)


def forget_replaced(document: Document) -> None:
    document.version = replace(document.version, replaced=None, forgiven=len(document.version.changes))
