"""A project for some art, which has no file until it is saved."""

from pathlib import Path

from msgspec.structs import replace

from spritewright.core.errors import file_error
from spritewright.core.model.project import FolderSource, Project, Source
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.paths import project_in, relative_name
from spritewright.core.project.starting import unused_project_path, with_named_animations
from spritewright.core.session.document.snapshot import Snapshot, read_document, snapshot_of
from spritewright.core.storage.paths import is_project_name
from spritewright.core.workflows.open import open_project, require_existing


def start_project(kind: type[Source], art: Path, progress: Progress = no_progress) -> Snapshot:
    """A folder is made if need be, and may be empty. One that has a project already opens as that."""
    if kind is FolderSource:
        try:
            art.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            raise file_error("make this folder", art, error) from None
    require_existing(art)
    if is_project_name(art) or (art.is_dir() and project_in(art)):
        return read_document(art, progress)
    path = unused_project_path(art)
    asset = open_project(path, Project((kind(relative_name(art, path.parent)),)), progress=progress)
    sheet = asset.sheet if asset.sheet.atlas.sprites else asset.whole_sheet()
    if kind is FolderSource:
        sheet = replace(sheet, annotations=with_named_animations(sheet))
    return snapshot_of(replace(asset, sheet=sheet), progress)
