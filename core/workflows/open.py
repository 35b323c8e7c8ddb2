"""Opening any path: a sheet of some format, a project, or loose art that a project could be made of."""

from pathlib import Path

from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError, UsageError, file_error
from spritewright.core.formats.options import Options
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import recognise
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.packing import Packing
from spritewright.core.model.project import FolderSource, ImageSource, Project, Source
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset, load_project, pack_project, with_stored_work
from spritewright.core.project.file import decode_project
from spritewright.core.project.paths import project_in
from spritewright.core.project.starting import (
    unused_project_path,
    with_named_animations,
)
from spritewright.core.storage.cache import NO_CACHE, Cache
from spritewright.core.storage.paths import is_project_name
from spritewright.core.storage.read_files import read_metadata


def open_path(
    path: Path,
    options: Options | None = None,
    progress: Progress = no_progress,
    *,
    previous: Asset | None = None,
    packed: bool = True,
    cache: Cache = NO_CACHE,
    loose_packing: Packing | None = None,
) -> Asset:
    """`options` are for the format that reads the file, and `loose_packing` for an image or a folder that has
    no project. The other arguments are as for `open_project`.
    """
    require_existing(path)
    path = (project_in(path) if path.is_dir() else None) or path
    plugin = None if is_project_name(path) else recognise(path)
    source = None if plugin else loose_source(path)
    if not is_project_name(path) and source is None:
        sheet = read_sheet(path, plugin, options)
        return Asset(sheet.path or path, sheet, inherited=sheet.annotations, options=options or {})
    if options and isinstance(source, FolderSource) and source.include:
        source = replace(source, options=dict(options))
    elif options:
        raise UsageError(
            'reading options are for sheets; a project gives them in a source\'s "options"', path
        )
    if source is None:
        project, overrides = decode_project(read_metadata(path), path)
        asset = with_stored_work(
            load_project(path, project, previous, cache, progress), project, overrides, cache, progress
        )
    else:
        asset = _open_loose(path, Project((source,), loose_packing), previous, progress)
    return pack_project(asset, previous, progress) if packed else asset


def open_project(
    path: Path,
    project: Project,
    annotations: Annotations | None = None,
    previous: Asset | None = None,
    progress: Progress = no_progress,
    *,
    packed: bool = True,
    cache: Cache = NO_CACHE,
) -> Asset:
    """Reads the sources of a project that is in memory. `path` is its file, which need not exist.

    With `previous`, unchanged pictures and packing are reused, a source that has become unreadable stays as
    it was, and `annotations` follow their pictures, and the sources wherever they equal `previous.inherited`.
    Without `annotations`, the sheet has the sources' own.
    With `packed` off, sprites stay on their sources' pages.
    """
    asset = load_project(path, project, previous, cache, progress)
    if annotations is not None and previous is not None:
        from spritewright.core.project.carrying import carried_over

        edited = replace(previous, sheet=replace(previous.sheet, annotations=annotations))
        asset, _ = carried_over(edited, asset, DocumentState(annotations, project))
    elif annotations is not None:
        asset = replace(asset, sheet=replace(asset.sheet, annotations=annotations))
    return pack_project(asset, previous, progress) if packed else asset


def require_existing(path: Path) -> None:
    try:
        path.stat()
    except (OSError, ValueError) as error:
        raise file_error("read", path, error) from None


def loose_source(path: Path) -> Source | None:
    """A folder or an image as the source of a project in or beside it; None for anything else."""
    from spritewright.core.project.sources.folder import folder_source
    from spritewright.core.storage.image_header import IMAGE_SUFFIXES, RARER_IMAGE_SUFFIXES

    if path.is_dir():
        return folder_source(path, ".")
    return ImageSource(path.name) if path.suffix.lower() in IMAGE_SUFFIXES + RARER_IMAGE_SUFFIXES else None


def _open_loose(art: Path, project: Project, previous: Asset | None, progress: Progress) -> Asset:
    path = unused_project_path(art)
    asset = load_project(path, project, previous, NO_CACHE, progress)
    if not asset.sheet.atlas.sprites:
        asset.whole_sheet()
        raise SpritewrightError("this folder holds no images, no project and no sheet in a known format", art)
    return replace(asset, sheet=replace(asset.sheet, annotations=with_named_animations(asset.sheet)))
