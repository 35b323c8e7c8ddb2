"""Saving a document: planned first, so that the author can be asked about losses, and then written."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.export import ExportPlan, plan_export
from spritewright.core.formats.registry import get_format
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.work import Edited
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.snapshot import (
    Snapshot,
    file_has_changed,
    read_back,
    read_document,
)
from spritewright.core.session.document.version import Version
from spritewright.core.storage.locking import saving_lock
from spritewright.core.storage.paths import is_project_name, is_same_file
from spritewright.core.storage.write_files import is_current, write_files
from spritewright.core.workflows.save import moving_to, plan_as_project


class UnreadCopyError(SpritewrightError):
    """A file that was saved elsewhere cannot be opened there, so the document is still the old file."""


class Save(Struct, frozen=True):
    """A planned save of a document's `version`."""

    plan: ExportPlan
    version: Version

    @property
    def is_in_place(self) -> bool:
        return is_same_file(self.plan.path, self.version.snapshot.asset.path)


def plan_document_save(version: Version, path: Path, progress: Progress = no_progress) -> Save:
    """As a project if `path` is named like one, and otherwise in the format that the sheet was read from."""
    asset, state = version.snapshot.asset, version.state
    if is_project_name(path):
        return Save(plan_as_project(asset, state, path, progress=progress), version)
    sheet = replace(asset.sheet, annotations=state.annotations)
    return Save(plan_export(sheet, path, get_format(sheet.format), progress=progress), version)


def write_save(save: Save, progress: Progress = no_progress, overwrite: bool = False) -> Snapshot:
    """Returns the file as read back. Unless told to `overwrite`, refuses one that has changed or moved."""
    last, path, contents = save.version.snapshot, save.plan.path, save.plan.contents(progress)
    interference = SpritewrightError("another program has just changed this file; save again", path)
    with saving_lock():
        if save.is_in_place and not overwrite and file_has_changed(last):
            raise interference
        if save.is_in_place and not overwrite and not path.parent.is_dir():
            raise SpritewrightError("this folder has been moved or deleted", path.parent)
        written = write_files(contents)
    if save.is_in_place:
        own = [last.asset.path] if path in written or file_has_changed(last) else []
        snapshot = read_back(last, save.version.state, [*own, *written])
    else:
        try:
            snapshot = read_document(path, previous=last.asset if last.asset.project else None)
        except SpritewrightError as error:
            raise UnreadCopyError(error.message, error.path) from error
        last.asset.reading.pictures.records()
    # If another program's version passed for ours, the next save would replace it without asking.
    if not all(is_current(file, data) for file, data in contents.items()):
        raise interference
    return snapshot


def finish_save(document: Document, save: Save, snapshot: Snapshot) -> None:
    """From now on the document is the file that was written. Its history stays."""
    version = save.version
    move = None if save.is_in_place else moving_to(snapshot.asset.path, version.snapshot.asset)
    document.history.end_series()
    document.take(
        document.version.saved(version.step, Edited(version.state, version.reading), snapshot, move)
    )
    document.look_for_file()
