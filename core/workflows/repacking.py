"""Keeping the marks of a sheet on their pictures when its frames are packed again."""

from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from spritewright.core.assist.art_changes.reading import Pictures, Reading
from spritewright.core.editing.renaming import Renames, rekeyed, rename_annotations
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.features import Feature
from spritewright.core.formats.fit_animations import fit_animations
from spritewright.core.formats.fit_notes import fit_notes
from spritewright.core.formats.report import Report
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import Project
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.state import DocumentState
from spritewright.core.project.intent import followers_of
from spritewright.core.project.questions import art_problems
from spritewright.core.project.rebasing import rebase
from spritewright.core.project.work import Edited
from spritewright.core.text import counted, listed


def marks_of(sheet: Sheet, holds: frozenset[Feature]) -> Annotations:
    """The sheet's annotations, without those that its format gives every sheet."""
    marks = fit_animations(
        fit_notes(sheet.annotations, sheet.atlas, holds, Report()), sheet.atlas, holds, Report()
    )
    if all(marks.notes(path).pivot == (0, 0) for path in sheet.atlas.sprites):
        return marks.with_notes({path: replace(notes, pivot=None) for path, notes in marks.sprites.items()})
    return marks


def with_marks(frames: Sheet, marked: Sheet, destination: Path, force: bool) -> Sheet:
    """The frames with the annotations of the sheet that they were packed into before.

    A sheet cannot keep work that waits, so without `force` this stops rather than lose any.
    """
    # Some formats leave out the suffixes of sprites.
    whole = {path.removesuffix(PurePosixPath(path).suffix): path for path in frames.atlas.sprites}
    names = {
        path: whole[path]
        for path in marked.atlas.sprites
        if path in whole and path not in frames.atlas.sprites
    }
    old = Reading(Pictures(replace(marked.atlas, sprites=rekeyed(marked.atlas.sprites, names))))
    marks = rename_annotations(marked.annotations, Renames(names))
    new = Reading(Pictures(frames.atlas), frames.annotations)
    state = rebase(Edited(DocumentState(marks, Project(follows=followers_of(marks, old))), old), new).state
    problems, doubts = art_problems(state, new, destination)
    if (lost := [it for it in problems if it.code == "orphan" or it in doubts]) and not force:
        more = f" (and {counted(len(lost) - 1, 'more problem')})" if lost[1:] else ""
        raise SpritewrightError(
            f"nothing was written, because this sheet has been marked, and {lost[0].message}{more}; "
            "--force drops that work, and a project would keep it for review",
            destination,
        )
    stated, kept = frames.annotations, state.annotations
    hidden = [each.name for each in stated.animations if kept.animation(each.name) != each]
    hidden += (path for path, notes in stated.sprites.items() if notes.slice != kept.notes(path).slice)
    if hidden:
        problems.append(
            Problem(
                f"the sheet's own {listed(hidden)} stay, in place of what the frames' files say",
                path=destination,
            )
        )
    return replace(frames, annotations=kept, extras=marked.extras, warnings=(*frames.warnings, *problems))
