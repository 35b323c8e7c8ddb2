"""Writing the first project file for some art."""

import os
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError, UsageError
from spritewright.core.formats.registry import recognise
from spritewright.core.model.project import Grid, ImageSource, Islands, Project, SheetSource, Source
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset
from spritewright.core.project.paths import project_in
from spritewright.core.project.starting import default_export, project_path_for, with_named_animations
from spritewright.core.storage.paths import is_project_name
from spritewright.core.workflows.open import loose_source, open_project, require_existing
from spritewright.core.workflows.save import write_annotated


def init_project(
    art: Path,
    cut: Grid | Islands | None = None,
    colour_key: str = "",
    format_name: str = "",
    progress: Progress = no_progress,
) -> Asset:
    """Writes a project in a folder, or beside an image or a sheet. It never replaces one."""
    require_existing(art)
    existing = project_in(art) if art.is_dir() else None
    path = art if is_project_name(art) else existing or project_path_for(art)
    if os.path.lexists(path):
        raise SpritewrightError("this project exists already, and is left as it is", path)
    source = _source_for(art, cut, colour_key)
    project = Project((source,), exports=(default_export(path, format_name),))
    asset = open_project(path, project, progress=progress, packed=False)
    sheet = asset.sheet if asset.sheet.atlas.sprites else asset.whole_sheet()
    if not (sheet.format and sheet.annotations.animations):
        sheet = replace(sheet, annotations=with_named_animations(sheet))
    write_annotated(asset, sheet.annotations, path)
    return replace(asset, sheet=sheet)


def _source_for(art: Path, cut: Grid | Islands | None, colour_key: str) -> Source:
    loose = loose_source(art)
    if cut or colour_key:
        if not isinstance(loose, ImageSource):
            raise UsageError("only an image can be cut or given a colour key", art)
        return replace(loose, cut=cut, colour_key=colour_key)
    return loose if loose and not recognise(art) else SheetSource("." if art.is_dir() else art.name)
