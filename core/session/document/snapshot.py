"""Reading a document and its images for the editor. All of it may run on a worker thread."""

import time
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from spritewright.core.assist.art_changes.art_change import ArtChange
from spritewright.core.assist.art_changes.studying import study_unrecorded
from spritewright.core.checks.images import is_padded
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas, Page
from spritewright.core.model.picture import FilePicture
from spritewright.core.model.project import Project
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset, asset_of_sources, load_project, with_stored_work
from spritewright.core.project.carrying import carried_over, started_over
from spritewright.core.project.file import decode_project
from spritewright.core.project.starting import NEW_PACKING
from spritewright.core.storage.cache import NO_CACHE, user_cache
from spritewright.core.storage.read_files import read_metadata
from spritewright.core.storage.stamps import Stamp, outdated_if_since, stamp_of
from spritewright.core.workflows.open import open_path


class Snapshot(Struct, frozen=True):
    """An asset as it was on disk at one time, with its sprites on the images that they were read from.

    Pages are decoded, but loose frames only when they are needed. `stamps` are those of the files as they
    were read. `sound` lists the pages that were fit to show.

    `stored_project` is what the project file holds, where that was read this time.
    """

    asset: Asset
    stamps: Mapping[Path, Stamp]
    sound: frozenset[Path] = frozenset()
    stored_project: Project | None = None
    change: ArtChange = field(default_factory=ArtChange)
    """Takes work that was made for the snapshot before over to this one's art."""


def read_document(path: Path, progress: Progress = no_progress, previous: Asset | None = None) -> Snapshot:
    started, path = time.time_ns(), path.absolute()
    stamp = stamp_of(path)
    snapshot = snapshot_of(
        open_path(path, progress=progress, previous=previous, packed=False, loose_packing=NEW_PACKING),
        progress,
    )
    # A file that was written during the reading must be read again.
    stamps = {file: outdated_if_since(known, started) for file, known in snapshot.stamps.items()}
    if snapshot.asset.path == path:
        stamps[path] = stamp
    return replace(snapshot, stamps=stamps)


def snapshot_of(asset: Asset, progress: Progress = no_progress) -> Snapshot:
    stamps = _stamps((asset.path, *asset.sheet.files()))
    sound, _ = _decode_pages(asset.sheet.atlas, progress)
    return Snapshot(asset, stamps, sound, asset.project)


def needs_other_art(snapshot: Snapshot, project: Project) -> bool:
    """Whether the author has changed what the atlas is made from."""
    loaded = snapshot.asset.project
    return loaded is not None and (loaded.sources, loaded.packing) != (project.sources, project.packing)


def file_has_changed(snapshot: Snapshot) -> bool:
    """Whether someone else has written a file that Save replaces. One that is merely gone has not changed.

    A plain sheet may be spread over several files, such as a layout with its markers.
    """
    asset = snapshot.asset
    own = {asset.path}
    if not asset.project:
        own |= {*asset.sheet.inputs} - {page.picture.path for page in asset.sheet.atlas.pages}
    return any(stamp_of(path) not in (snapshot.stamps[path], None) for path in own)


def read_again(
    last: Snapshot, project: Project, progress: Progress = no_progress, annotations: Annotations | None = None
) -> Snapshot | None:
    """None if nothing has changed. `project` and `annotations` are the editor's, which may not be saved yet.

    Raises if the file, or an image that was sound, is now broken: it may only be half written.
    """
    stamps = _stamps(last.stamps)
    if stamps == last.stamps and not needs_other_art(last, project):
        return None
    state = DocumentState(annotations or last.asset.sheet.annotations, project)
    snapshot, faults = _reread(last, state, stamps, progress)
    for fault in faults:
        # An image that the file names for the first time may be half written too.
        is_newly_named = last.sound and fault.path not in last.stamps and not last.asset.project
        if fault.path in last.sound or is_newly_named:
            raise fault
    return sharing_notes(snapshot, last.asset.sheet.annotations)


def sharing_notes(snapshot: Snapshot, known: Annotations) -> Snapshot:
    """Gives a project the very objects of `known` wherever its notes equal them.

    The merge that follows runs on the window's thread, and need then not compare their markers.
    """
    asset, annotations = snapshot.asset, snapshot.asset.sheet.annotations
    if not asset.project:
        return snapshot
    sprites = {
        path: same if (same := known.notes(path)) == notes else notes
        for path, notes in annotations.sprites.items()
    }
    sheet = replace(asset.sheet, annotations=replace(annotations, sprites=sprites))
    return replace(snapshot, asset=replace(asset, sheet=sheet))


def read_back(last: Snapshot, project: Project, written: Collection[Path]) -> Snapshot:
    """After a save in place. Other images, which may be half written, are left for the next reload."""
    touched = {*written, *(path.parent for path in written)} & last.stamps.keys()
    if not written and not needs_other_art(last, project):
        asset = replace(last.asset, art_status=replace(last.asset.art_status, is_unsaved=False))
        return replace(last, asset=asset, stored_project=None, change=ArtChange())
    state = DocumentState(last.asset.sheet.annotations, project)
    return _reread(last, state, {**last.stamps, **_stamps(touched)}, no_progress, is_own_save=True)[0]


def _reread(
    last: Snapshot,
    state: DocumentState,
    stamps: Mapping[Path, Stamp],
    progress: Progress,
    is_own_save: bool = False,
) -> tuple[Snapshot, list[SpritewrightError]]:
    """`stamps` must be taken beforehand, so that a change during the reading shows next time."""
    before, stored, started = last.asset, None, time.time_ns()
    if before.project and not file_has_changed(last):
        asset = load_project(before.path, state.project, before, NO_CACHE, progress)
    elif rewritten := _with_same_art(last, stamps, progress):
        asset, change = started_over(before, rewritten, state)
        return Snapshot(asset, stamps, last.sound, rewritten.project, change), []
    else:
        asset = open_path(
            before.path, before.options, progress, previous=before if before.project else None, packed=False
        )
        stored = asset.project
    stamps = {
        path: stamps[path] if path in stamps else outdated_if_since(stamp_of(path), started)
        for path in (asset.path, *asset.sheet.files())
    }
    unchanged = {path for path, stamp in stamps.items() if stamp and stamp == last.stamps.get(path)}
    old_atlas = before.sheet.atlas
    atlas = _with_known_pictures(asset.sheet.atlas, old_atlas, unchanged)
    sound, faults = _decode_pages(atlas, progress)
    asset = replace(asset, sheet=replace(asset.sheet, atlas=atlas))
    if atlas is not old_atlas:
        # Matching the old art with the new would otherwise decode them one by one, and show no progress.
        for each in old_atlas, atlas:
            study_unrecorded(each, each.sprites, state.project.art, user_cache(), progress)
    is_rewritten = stored is not None or (is_own_save and not asset.project)
    asset, change = (started_over if is_rewritten else carried_over)(before, asset, state)
    return Snapshot(asset, stamps, sound, stored, change), faults


def _with_same_art(last: Snapshot, stamps: Mapping[Path, Stamp], progress: Progress) -> Asset | None:
    """The project as its file now has it, if nothing else has changed and so no source need be read."""
    before = last.asset
    if not before.project or {**stamps, before.path: None} != {**last.stamps, before.path: None}:
        return None
    project, overrides = decode_project(read_metadata(before.path), before.path)
    if project.sources != before.project.sources:
        return None
    asset = asset_of_sources(before.path, project, before.sources)
    return with_stored_work(asset, project, overrides, NO_CACHE, progress)


def _stamps(paths: Iterable[Path]) -> dict[Path, Stamp]:
    return {path: stamp_of(path) for path in paths}


def _with_known_pictures(atlas: Atlas, old: Atlas, unchanged: set[Path]) -> Atlas:
    """Images that have not changed are not decoded again, and an atlas that has not is `old` itself."""
    known = {
        page.picture.path: page.picture
        for page in old.pages
        if isinstance(page.picture, FilePicture) and page.picture.path in unchanged
    }

    def reused(page: Page) -> Page:
        return (
            replace(page, picture=known.get(page.picture.path, page.picture)) if page.picture.path else page
        )

    atlas = replace(atlas, pages=tuple(map(reused, atlas.pages)))
    return old if atlas == old and list(atlas.sprites) == list(old.sprites) else atlas


def _decode_pages(atlas: Atlas, progress: Progress) -> tuple[frozenset[Path], list[SpritewrightError]]:
    sound, faults = set(), []
    for done, page in enumerate(atlas.pages):
        if page.picture.is_budgeted:
            continue
        progress("Reading images", done, len(atlas.pages))
        path = page.picture.path
        try:
            height, width = page.picture.pixels().shape[:2]
        except SpritewrightError as error:
            faults.append(error)
            continue
        if (width, height) != (page.width, page.height) and not is_padded(page, page.picture):
            sizes = f"the image is {width}×{height}, but the sheet says {page.width}×{page.height}"
            faults.append(SpritewrightError(sizes, path))
        elif path:
            sound.add(path)
    return frozenset(sound), faults
