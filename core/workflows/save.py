"""Writing what was opened with other annotations, as a sheet or as a project."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.errors import UsageError
from spritewright.core.formats.export import ExportPlan, plan_export
from spritewright.core.formats.options import Options
from spritewright.core.formats.registry import format_for_destination
from spritewright.core.formats.validation import validated
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.project import Guesses, Project, SheetSource
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset, packing_of
from spritewright.core.project.paths import relative_name, relocate
from spritewright.core.project.save_plan import plan_project_save, stored_records
from spritewright.core.storage.cache import NO_CACHE, Cache
from spritewright.core.storage.paths import is_project_name, is_same_file


class ProjectSave(Struct, frozen=True):
    """A planned project file, and the project as that file states it."""

    plan: ExportPlan
    project: Project


def write_annotated(
    asset: Asset,
    annotations: Annotations,
    destination: Path,
    format_name: str | None = None,
    progress: Progress = no_progress,
    options: Options | None = None,
    guesses: Guesses | None = None,
) -> ExportPlan:
    """Writes the open art with these annotations, as a project if `destination` is named like one.

    `guesses` replace the project's. Only a project can hold them.
    """
    if is_project_name(destination):
        if format_name or options:
            raise UsageError(
                "this is the name of a project, which has no format to choose or options to set", destination
            )
        state = replace(asset.state, annotations=annotations)
        if guesses is not None:
            state = replace(state, project=replace(state.project, guesses=guesses))
        plan = plan_as_project(asset, state, destination).plan
    else:
        if not format_name and not asset.project and is_same_file(destination, asset.path):
            format_name = asset.sheet.format
        plugin = format_for_destination(destination, format_name)
        sheet = replace(asset.whole_sheet(), annotations=annotations)
        packing = packing_of(asset.project) if asset.project else None
        plan = plan_export(sheet, destination, plugin, options, packing, progress)
    plan.write(progress)
    return plan


def plan_as_project(
    asset: Asset,
    state: DocumentState,
    destination: Path,
    always_records: bool = False,
    cache: Cache = NO_CACHE,
    progress: Progress = no_progress,
) -> ProjectSave:
    """Plans the project file for edited art. The editor, the commands and scripts all save through this.

    A save without edits changes no byte, so it leaves the records of the art alone unless `always_records`.
    """
    state = replace(state, annotations=validated(state.annotations, destination))
    project = project_at(destination, state.project, asset)
    state = replace(state, project=project)
    art = (
        None
        if always_records or asset.art_status.is_unsaved
        else stored_records(destination, state, asset.inherited)
    )
    if art is None:
        from spritewright.core.assist.art_changes.recording import records_for

        art = records_for(state, asset.source_atlas, asset.inherited, cache, progress)
    project = replace(project, art=art)
    return ProjectSave(plan_project_save(destination, project, state.annotations, asset.inherited), project)


def project_at(path: Path, project: Project, asset: Asset) -> Project:
    """The asset's project as a file at `path` must state it. A plain sheet becomes its one source."""
    project = relocate(project, asset.path.parent, path.parent)
    if asset.project:
        return project
    return replace(
        project, sources=(SheetSource(relative_name(asset.path, path.parent), dict(asset.options)),)
    )
