"""A plain sheet that another program writes anew while it is open."""

import dataclasses

from msgspec.structs import replace

from spritewright.core.assist.art_changes.reading import Reading
from spritewright.core.model.overrides import Overrides
from spritewright.core.model.project import Project
from spritewright.core.model.state import DocumentState
from spritewright.core.project.rebasing import rebase
from spritewright.core.project.work import Edited, Work


def with_notes_kept(
    reading: Reading, anchor: Work | Edited, missed: frozenset[str]
) -> tuple[DocumentState, frozenset[str]]:
    """The sheet's annotations, with the notes that its generator could not know to keep with their pictures.

    That is what a project would do with the sheet as its source, and also the notes of a picture that has
    gone, come back or been renamed. `anchor` is the sheet as it was opened or last saved. `missed` are the
    anchor's sprites that have been missing since, and is returned up to date.
    """
    old, new = (dataclasses.replace(it, inherits=True) for it in (anchor.reading, reading))
    as_source, own = rebase(Work(Project(), Overrides(), old), new).state, rebase(anchor, reading)
    sprites, waiting = dict(as_source.annotations.sprites), dict(as_source.project.waiting)
    for path in [each.guess for each in waiting.values() if each.reason == "resized"]:
        sprites.pop(path, None)
    missed |= own.match.missing.keys()
    renamed = own.match.moved.keys() - reading.pictures.paths
    displaced = set(map(own.renames.sprite, (*missed, *renamed)))
    for path in displaced & own.state.annotations.sprites.keys() - sprites.keys():
        it = own.state.project.waiting.get(path)
        is_restated = it and it.guess in sprites and reading.notes_hash(it.guess) != old.notes_hash(it.guess)
        if not is_restated:
            sprites[path] = own.state.annotations.sprites[path]
            waiting |= {path: it} if it else {}
    annotations = replace(reading.stated, sprites=sprites, animations=as_source.annotations.animations)
    return DocumentState(annotations, Project(waiting=waiting)), missed
