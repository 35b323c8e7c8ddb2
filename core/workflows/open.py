"""Opening any path: a sheet of some format, a project, or loose art that a project could be made of."""

from pathlib import Path

from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError, UsageError, file_error
from spritewright.core.formats.options import Options
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import recognise
from spritewright.core.model.project import FolderSource, ImageSource, Project, Source
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset, asset_of_sheet, load_project, pack_project
from spritewright.core.project.file import decode_project
from spritewright.core.project.intent import as_meant
from spritewright.core.project.migration import stored_work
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
) -> Asset:
    """`options` are for the format that reads the file. The other arguments are as for `open_project`."""
    require_existing(path)
    path = (project_in(path) if path.is_dir() else None) or path
    plugin = None if is_project_name(path) else recognise(path)
    source = None if plugin else loose_source(path)
    if not is_project_name(path) and source is None:
        sheet = read_sheet(path, plugin, options)
        return asset_of_sheet(sheet, path, options)
    if options and isinstance(source, FolderSource) and source.include:
        source = replace(source, options=dict(options))
    elif options:
        raise UsageError(
            'reading options are for sheets; a project gives them in a source\'s "options"', path
        )
    if source is None:
        content = read_metadata(path)
        stored = decode_project(content, path)
        asset = with_stored_work(
            load_project(path, stored.project, previous, cache, progress), content, progress
        )
    else:
        asset = _open_loose(path, Project((source,)), previous, progress)
    return pack_project(asset, previous, progress) if packed else asset


def with_stored_work(asset: Asset, content: bytes, progress: Progress) -> Asset:
    """Lays what a project's file holds over its sources."""
    work = stored_work(decode_project(content, asset.path), asset.reading)
    return replace(asset.with_work(work, progress), content=content)


def open_project(
    path: Path,
    project: Project,
    previous: Asset | None = None,
    progress: Progress = no_progress,
    *,
    packed: bool = True,
    cache: Cache = NO_CACHE,
) -> Asset:
    """Reads the sources of a project that is in memory. `path` is its file, which need not exist.

    The sheet has the sources' own annotations. With `previous`, unchanged pictures and packing are reused,
    and a source that has become unreadable stays as it was. With `packed` off, sprites stay on their
    sources' pages.
    """
    asset = load_project(path, project, previous, cache, progress)
    return pack_project(asset, previous, progress) if packed else asset


def with_animations_from_names(asset: Asset) -> Asset:
    """A new project, with an animation for each series of frames that none plays yet."""
    state = asset.state
    return asset.with_state(
        as_meant(state, replace(state, annotations=with_named_animations(asset.sheet)), asset.reading)
    )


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
    return with_animations_from_names(asset)
