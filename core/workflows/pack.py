"""Packing a folder of frames straight into files, with no project in between."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.contract import Format
from spritewright.core.formats.export import ExportPlan, plan_export
from spritewright.core.formats.features import Feature
from spritewright.core.formats.options import Options
from spritewright.core.model.packing import Packing
from spritewright.core.model.picture import FilePicture
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import Progress
from spritewright.core.project.sources.folder import read_folder
from spritewright.core.project.sources.maps import with_maps
from spritewright.core.storage.outputs import among_sources, stamped
from spritewright.core.storage.paths import FileSet
from spritewright.core.storage.receipts import Receipt
from spritewright.core.workflows.marked_sheets import marked_sheet, note_as_unmarked


class PackedFolder(Struct, frozen=True):
    """The result of packing a folder. `read` and `written` are the sizes of the files, in bytes."""

    source: Sheet
    plan: ExportPlan
    read: tuple[int, ...]
    written: tuple[int, ...]


def pack_folder(
    folder: Path,
    destination: Path,
    plugin: Format,
    options: Options,
    packing: Packing,
    progress: Progress,
    map_suffixes: tuple[str, str] = ("", ""),
    force: bool = False,
) -> PackedFolder:
    """Pages from earlier runs are not taken for frames, so the destination may lie inside the folder.

    If that has been marked since, its marks stay on their pictures.
    `map_suffixes` are the endings of the names of normal maps and of collision maps.
    """
    source = read_folder(folder, progress, _earlier_images(plugin.main_file(destination), plugin))
    source = with_maps(source, *map_suffixes)
    if faults := tuple(problem for problem in source.warnings if problem.severity == "error"):
        # That module brings in everything that projects need, which would slow down every start.
        from spritewright.core.project.asset import require_no_faults

        require_no_faults(faults)
    if not source.atlas.sprites:
        raise SpritewrightError("there are no images in this folder", folder)
    read = _sizes_of_images(source)
    main_file = plugin.main_file(destination)
    # It lists the files as an unmarked pack of this folder left them, so their marks need not be looked for.
    unmarked = Receipt(main_file, folder)
    marked = marked_sheet(main_file, unmarked, force)
    if marked:
        from spritewright.core.packing.scaling import scale_sheet
        from spritewright.core.workflows.repacking import with_marks

        # The marks are measured on the sprites as they were packed.
        scaled = scale_sheet(source, packing.scale, Feature.FRACTIONS in plugin.holds)
        source, packing = with_marks(scaled, marked, main_file, force), replace(packing, scale=1)
    plan = plan_export(source, destination, plugin, options, packing, progress)
    contents = {
        path: data if isinstance(plan.files[path], FilePicture) else stamped(data)
        for path, data in plan.contents(progress).items()
    }
    # A WebP has no place for the stamp, so it is listed as a build's pages are.
    unstamped = (path for path in contents if path.suffix == ".webp" and not plugin.arranges_images)
    replace(plan, files=contents, among_sources=among_sources(unstamped, FileSet([folder]))).write(
        force=force
    )
    if not marked:
        note_as_unmarked(unmarked, plan)
    return PackedFolder(source, plan, read, tuple(map(len, contents.values())))


def _earlier_images(main_file: Path, plugin: Format) -> frozenset[Path]:
    """The images that an earlier run wrote and that carry no stamp, for a format that lays out its images
    itself.
    """
    if not (plugin.arranges_images and plugin.can_read and main_file.is_file()):
        return frozenset()
    try:
        earlier = plugin.read(main_file, {option.name: option.default for option in plugin.read_options})
    except SpritewrightError:
        return frozenset()
    return frozenset(file.path for file in _image_files(earlier) if file.path.suffix.lower() != ".png")


def _image_files(sheet: Sheet) -> list[FilePicture]:
    return [page.picture for page in sheet.atlas.pages if isinstance(page.picture, FilePicture)]


def _sizes_of_images(sheet: Sheet) -> tuple[int, ...]:
    """The sizes of the image files read.

    Animated images and nine-patches are no sprite's page, so they are found among the inputs.
    """
    sizes = {path: path.stat().st_size for path in sheet.inputs if path.is_file()}
    return tuple((sizes | {file.path: file.length() for file in _image_files(sheet)}).values())
