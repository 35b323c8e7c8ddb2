"""Writing what was opened with other annotations, as a sheet or as a project."""

from pathlib import Path

from msgspec.structs import replace

from spritewright.core.errors import UsageError
from spritewright.core.formats.export import ExportPlan, plan_export
from spritewright.core.formats.options import Options
from spritewright.core.formats.registry import format_for_destination
from spritewright.core.model.annotations import Annotations
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset
from spritewright.core.project.paths import relocate
from spritewright.core.project.save_plan import plan_project_save, with_art_recorded
from spritewright.core.project.starting import project_for
from spritewright.core.storage.paths import is_project_name, is_same_file


def write_annotated(
    asset: Asset,
    annotations: Annotations,
    destination: Path,
    format_name: str | None = None,
    progress: Progress = no_progress,
    options: Options | None = None,
) -> ExportPlan:
    """Writes the open art with these annotations, as a project if `destination` is named like one."""
    if is_project_name(destination):
        if format_name or options:
            raise UsageError(
                "this is the name of a project, which has no format to choose or options to set", destination
            )
        plan = plan_as_project(asset, annotations, destination)
    else:
        if not format_name and not asset.project and is_same_file(destination, asset.path):
            format_name = asset.sheet.format
        plugin = format_for_destination(destination, format_name)
        sheet = replace(asset.whole_sheet(), annotations=annotations)
        plan = plan_export(sheet, destination, plugin, options, progress=progress)
    plan.write(progress)
    return plan


def plan_as_project(asset: Asset, annotations: Annotations, destination: Path) -> ExportPlan:
    if asset.project:
        project = relocate(asset.project, asset.path.parent, destination.parent)
        inherited, atlas = asset.inherited, asset.sources.sheet.atlas
    else:
        project = project_for(asset, destination)
        inherited, atlas = asset.sheet.annotations, asset.sheet.atlas
    project = with_art_recorded(project, annotations, atlas, inherited)
    return plan_project_save(destination, project, annotations, inherited)
