"""What opening a path gives, and how a project's sources, annotations and packing come together in it."""

from functools import partial
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from spritewright.core.assist.art_changes.lineage import Lineage
from spritewright.core.assist.art_changes.status import ArtStatus
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.options import Options
from spritewright.core.limits import require_frame_count
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.packing import Packing
from spritewright.core.model.picture import DrawnPicture
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import Project, SheetSource
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.state import DocumentState
from spritewright.core.playback.clip import frame_count
from spritewright.core.progress import Progress
from spritewright.core.project.overrides import Overrides, overlay, with_stand_ins
from spritewright.core.project.relinking import relink
from spritewright.core.project.sources.loading import LoadedSources, load_sources
from spritewright.core.storage.cache import NO_CACHE, Cache

_MOST_FAULTS_NAMED = 5


class Asset(Struct, frozen=True):
    """A sheet, a project or loose art, as opening a path gives it."""

    path: Path
    """Where Save writes. For loose art that is a project file which does not exist yet."""
    sheet: Sheet
    """A project's sheet has the format and extras of its sheet source, if it has just one."""
    project: Project | None = None
    """None for a plain sheet."""
    inherited: Annotations = Annotations()
    """The annotations that came with the art. A project stores what differs from them."""
    sources: LoadedSources = LoadedSources()
    """A project's art before packing."""
    packed_with: Packing | None = None
    """The settings with which `sheet` was packed from `sources`, if it was."""
    faults: tuple[Problem, ...] = ()
    """Those of the sheet's warnings which mean that art is missing."""
    options: Options = {}
    """Those that a plain sheet was read with."""
    art_status: ArtStatus = ArtStatus()
    """What it took to fit the annotations to the art as it is now."""
    lineage: Lineage = field(default_factory=Lineage)

    @property
    def state(self) -> DocumentState:
        return DocumentState(self.sheet.annotations, self.project or Project())

    @property
    def source_atlas(self) -> Atlas:
        """The sprites on the images that they were read from."""
        return (self.sources.sheet if self.project else self.sheet).atlas

    def with_state(self, state: DocumentState) -> "Asset":
        sheet = replace(self.sheet, annotations=state.annotations)
        return replace(self, sheet=sheet, project=self.project and state.project)

    def whole_sheet(self) -> Sheet:
        """The sheet, for work that must not go on without all of its art."""
        require_no_faults(self.faults)
        return self.sheet


def require_no_faults(faults: tuple[Problem, ...]) -> None:
    if faults:
        first, *others = faults
        parts = [first.message, *map(str, others[: _MOST_FAULTS_NAMED - 1])]
        if len(faults) > _MOST_FAULTS_NAMED:
            parts.append(f"and {len(faults) - _MOST_FAULTS_NAMED:,} more")
        raise SpritewrightError("; ".join(parts), first.path, line=first.line, column=first.column)


def packing_of(project: Project) -> Packing | None:
    """The settings that the project's sprites are packed with, or None where they stay on their pages."""
    keeps_pages = len(project.sources) == 1 and isinstance(project.sources[0], SheetSource)
    return project.packing or (None if keeps_pages else Packing())


def shown_packing(project: Project) -> Packing | None:
    """The settings for pages that are looked at: at scale 1, so that annotations fit the pixels."""
    packing = packing_of(project)
    return packing and replace(packing, scale=1, optimize=False, premultiply=False, image_format="png")


def load_project(
    path: Path, project: Project, previous: Asset | None, cache: Cache, progress: Progress
) -> Asset:
    """With the sprites still on their sources' pages, and with only the sources' own annotations."""
    sources = load_sources(
        path, project.sources, previous.sources if previous else LoadedSources(), cache, progress
    )
    return asset_of_sources(path, project, sources)


def asset_of_sources(path: Path, project: Project, sources: LoadedSources) -> Asset:
    return with_overrides(
        Asset(path, sources.sheet, project, sources=sources, faults=sources.faults), Overrides()
    )


def with_overrides(asset: Asset, overrides: Overrides) -> Asset:
    """Lays a project's annotations, which name the sprites as they are now, over those of its sources."""
    sources = asset.sources
    inherited = with_stand_ins(
        sources.sheet.annotations, overrides, sources.sheet.atlas, is_whole=not sources.faults
    )
    annotations = overlay(overrides, inherited)
    require_frame_count(frame_count(annotations), asset.path)
    return replace(asset, sheet=replace(asset.sheet, annotations=annotations), inherited=inherited)


def with_stored_work(
    asset: Asset, project: Project, overrides: Overrides, cache: Cache, progress: Progress
) -> Asset:
    """Lays what a file holds over the sources, each annotation wherever its picture is now."""
    relinked = relink(project, overrides, asset.sources, cache, progress)
    asset = replace(asset, project=relinked.project, art_status=relinked.status, lineage=relinked.lineage)
    return with_overrides(asset, relinked.overrides)


def pack_project(asset: Asset, previous: Asset | None, progress: Progress) -> Asset:
    """Packed with the `shown_packing`. What prevents packing becomes a fault."""
    packing = shown_packing(asset.project) if asset.project else None
    loose = asset.sheet.atlas
    if packing is None or not loose.sprites:
        return asset
    if previous and previous.packed_with == packing and _is_same(previous.sources.sheet.atlas, loose):
        return replace(asset, sheet=replace(asset.sheet, atlas=previous.sheet.atlas), packed_with=packing)
    atlas, faults = packed_atlas(loose, packing, asset.path, progress)
    sheet = replace(asset.sheet, atlas=atlas, warnings=(*faults, *asset.sheet.warnings))
    return replace(asset, sheet=sheet, packed_with=None if faults else packing, faults=asset.faults + faults)


def _is_same(first: Atlas, second: Atlas) -> bool:
    return first == second and list(first.sprites) == list(second.sprites)


def packed_atlas(
    loose: Atlas, packing: Packing, path: Path, progress: Progress, cache: Cache = NO_CACHE
) -> tuple[Atlas, tuple[Problem, ...]]:
    """With blanks for images that cannot be read. If it cannot be packed at all, `loose` itself."""
    from spritewright.core.packing.packer import pack_sheet

    try:
        packed = pack_sheet(Sheet(loose), packing, progress=progress, cache=cache).atlas
    except SpritewrightError as error:
        readable, unreadable = _with_blanks_for_damage(loose)
        if not unreadable:
            return loose, (replace(Problem.from_error(error, "packing"), path=error.path or path),)
        packed, further = packed_atlas(readable, packing, path, progress, cache)
        return packed, unreadable + further
    return packed, ()


def _with_blanks_for_damage(atlas: Atlas) -> tuple[Atlas, tuple[Problem, ...]]:
    from spritewright.core.storage.image_codec import blank

    pages = list(atlas.pages)
    problems = []
    for index, page in enumerate(atlas.pages):
        try:
            page.picture.pixels()
        except SpritewrightError as error:
            size = page.width, page.height
            pages[index] = replace(page, picture=DrawnPicture(*size, partial(blank, *size)))
            problems.append(Problem.from_error(error, "unreadable-image"))
    return replace(atlas, pages=tuple(pages)), tuple(dict.fromkeys(problems))
