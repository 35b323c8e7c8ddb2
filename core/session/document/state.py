"""The value that undo steps through, and how changes on disk are brought into it."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.editing.animations import rename_sprites
from spritewright.core.editing.merge import Merge, merge_fields, merge_mappings
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import Project

_RECORDS = ("art", "guesses")
"""What a project notes down about each sprite. The author did not write it, so a clash is not reported."""
_WHOLE_FIELDS = tuple(field for field in Project.__struct_fields__ if field not in _RECORDS)


class DocumentState(Struct, frozen=True):
    """For a plain sheet, `project` only holds the stage, which is then not saved."""

    annotations: Annotations
    project: Project = Project()


class StateMerge:
    """`Merge` for the annotations and the project together."""

    def __init__(self, base: DocumentState, disk: DocumentState) -> None:
        self._annotations = Merge(base.annotations, disk.annotations)
        self._base, self._disk = base.project, disk.project
        self._changed = [name for name in _RECORDS if getattr(self._base, name) != getattr(self._disk, name)]

    def apply(self, mine: DocumentState, conflicts: list[Problem]) -> DocumentState:
        """Returns `mine` itself where nothing changed on disk."""
        annotations = self._annotations.apply(mine.annotations, conflicts)
        project = merge_fields(self._base, self._disk, mine.project, _WHOLE_FIELDS, conflicts)
        for name in self._changed:
            base, disk, own = (getattr(side, name) for side in (self._base, self._disk, project))
            project = replace(project, **{name: merge_mappings(base, disk, own, [])})
        is_same = annotations is mine.annotations and project is mine.project
        return mine if is_same else DocumentState(annotations, project)


class Alternative(Struct, frozen=True):
    """What the work would have been, had a reload gone the other way where it could not keep both sides."""

    taken: DocumentState
    other: DocumentState

    def applied_to(self, state: DocumentState) -> DocumentState:
        """Whatever else has changed in `state` since then stays."""
        return StateMerge(self.taken, state).apply(self.other, [])

    def renamed(self, new_paths: Mapping[str, str]) -> "Alternative":
        return Alternative(renamed(self.taken, new_paths), renamed(self.other, new_paths))


def renamed(state: DocumentState, new_paths: Mapping[str, str]) -> DocumentState:
    """Notes, frames, fingerprints and actors follow their sprites to new paths."""
    if not new_paths:
        return state
    stage = state.project.stage
    actors = (a if a.sheet else replace(a, sprite=new_paths.get(a.sprite, a.sprite)) for a in stage.actors)
    records = {
        name: {new_paths.get(path, path): record for path, record in getattr(state.project, name).items()}
        for name in _RECORDS
    }
    project = replace(state.project, stage=replace(stage, actors=tuple(actors)), **records)
    return DocumentState(rename_sprites(state.annotations, new_paths), project)
