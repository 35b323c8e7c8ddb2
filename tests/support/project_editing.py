"""A session whose art is read again on demand, as the editor does in the background."""

from spritewright.core.model.annotations import Notes
from spritewright.core.session.background.reloading import read_reload, take_reload
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.saving import finish_save, plan_document_save, write_save
from spritewright.core.session.document.session import Session
from spritewright.core.session.document.snapshot import read_document


def session_on(path):
    return Session(Document(read_document(path)))


def reload(session):
    document = session.document
    if reloaded := read_reload(document.version):
        take_reload(session, reloaded)
    assert not document.version.conflicts


def step(session, by):
    session.go_to(session.document.history.position + by)
    reload(session)


def set_pivot(session, path, pivot):
    session.edit("Pivot", session.annotations.with_notes({path: Notes(pivot)}))


def pivots(session):
    return {path: notes.pivot for path, notes in session.annotations.sprites.items()}


def saved_and_reopened(session):
    document = session.document
    save = plan_document_save(document.version, document.path)
    finish_save(document, save, write_save(save))
    return session_on(document.path)
