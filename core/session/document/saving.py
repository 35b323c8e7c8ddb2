"""Saving a document: planned first, so that the author can be asked about losses, and then written."""

from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.export import ExportPlan, plan_export
from spritewright.core.formats.registry import get_format
from spritewright.core.model.project import Project
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.paths import relocate
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.snapshot import (
    Snapshot,
    file_has_changed,
    read_back,
    read_document,
    sharing_notes,
)
from spritewright.core.storage.cache import user_cache
from spritewright.core.storage.home import own_folder
from spritewright.core.storage.paths import is_project_name, is_same_file
from spritewright.core.storage.write_files import is_current, write_files
from spritewright.core.workflows.save import plan_as_project, project_at

_LONGEST_WAIT_SECONDS = 30


class Save(Struct, frozen=True):
    """A planned save of `state`. `project` is what a project file will hold, and None for a sheet."""

    plan: ExportPlan
    snapshot: Snapshot
    state: DocumentState
    project: Project | None = None

    @property
    def is_in_place(self) -> bool:
        return is_same_file(self.plan.path, self.snapshot.asset.path)


def plan_document_save(
    snapshot: Snapshot, state: DocumentState, path: Path, progress: Progress = no_progress
) -> Save:
    """As a project if `path` is named like one, and otherwise in the format that the sheet was read from."""
    asset = snapshot.asset
    if not is_project_name(path):
        sheet = replace(asset.sheet, annotations=state.annotations)
        return Save(plan_export(sheet, path, get_format(sheet.format), progress=progress), snapshot, state)
    planned = plan_as_project(asset, state, path, cache=user_cache(), progress=progress)
    return Save(planned.plan, snapshot, state, planned.project)


def write_save(save: Save, progress: Progress = no_progress, overwrite: bool = False) -> Snapshot:
    """Returns the file as read back. Unless told to `overwrite`, refuses one that has changed or moved."""
    last, path, contents = save.snapshot, save.plan.path, save.plan.contents(progress)
    interference = SpritewrightError("another program has just changed this file; save again", path)
    with _saving_lock():
        if save.is_in_place and not overwrite and file_has_changed(last):
            raise interference
        if save.is_in_place and not overwrite and not path.parent.is_dir():
            raise SpritewrightError("this folder has been moved or deleted", path.parent)
        written = write_files(contents)
    if save.is_in_place:
        own = [last.asset.path] if path in written or file_has_changed(last) else []
        snapshot = read_back(last, save.project or save.state.project, [*own, *written])
    else:
        snapshot = read_document(path, previous=last.asset if last.asset.project else None)
    # If another program's version passed for ours, the next save would replace it without asking.
    if not all(is_current(file, data) for file, data in contents.items()):
        raise interference
    return sharing_notes(snapshot, save.state.annotations)


def _saving_lock() -> ExitStack:
    """Keeps the user's other editors from writing between our check of a file and its replacement."""
    lock = ExitStack()
    # A full or read-only home folder must not stop a save to somewhere else.
    with suppress(OSError):
        lock.enter_context(FileLock(own_folder("data") / "saving.lock", timeout=_LONGEST_WAIT_SECONDS))
    return lock


def finish_save(document: Document, save: Save, snapshot: Snapshot) -> None:
    """From now on the document is the file that was written. Its history stays."""
    state, written = save.state, save.project
    old, path = save.snapshot.asset, snapshot.asset.path

    def as_saved(step: DocumentState) -> DocumentState:
        project = (
            project_at(path, step.project, old)
            if written
            else relocate(step.project, old.path.parent, path.parent)
        )
        if written and step.project.art == state.project.art:
            project = replace(project, art=written.art)
        return step if project == step.project else replace(step, project=project)

    document.rewrite(as_saved)
    document.mark_saved(as_saved(state), snapshot)
