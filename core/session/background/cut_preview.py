"""A cut of a folder into strips, or of an image into rows, as a preview that the author may accept."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.picture import FilePicture
from spritewright.core.model.project import FolderSource, Grid, Grouping, ImageSource
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset
from spritewright.core.project.sources.cell_guess import (
    guess_sheet,
    guess_strips,
    looks_like_sheet,
    looks_like_strips,
)
from spritewright.core.project.sources.folder import still_images
from spritewright.core.project.sources.loading import load_sources
from spritewright.core.project.sources.strips import can_be_strip, strip_name
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.background.recomputing import Recomputed
from spritewright.core.session.commands.project import sheet_of_source, with_source
from spritewright.core.session.document.session import Session
from spritewright.core.storage.cache import NO_CACHE
from spritewright.core.storage.paths import beside

Cuttable = FolderSource | ImageSource


def noticed_cut(asset: Asset, index: int, progress: Progress = no_progress) -> Cuttable | None:
    """The source with a guessed cut, if it is not cut and its art looks like strips or a sheet of cells."""
    assert asset.project
    source = asset.project.sources[index]
    place = beside(asset.path, source.path)
    try:
        match source:
            case FolderSource(strips=None):
                pictures = still_images(place, source, asset.sources.files)
                return guess_strips(source, pictures, progress) if looks_like_strips(pictures) else None
            case ImageSource(cut=None, frames=()):
                picture = asset.sources.files.get(place) or FilePicture(place)
                if can_be_strip(picture, place.name) and looks_like_sheet(place.name, picture):
                    return guess_sheet(source, picture)
    except SpritewrightError:
        # Loading has reported the damaged image already.
        return None
    return None


def strips_of(asset: Asset, source: FolderSource, progress: Progress = no_progress) -> FolderSource:
    """The folder as strips, whatever it looks like. One that is cut already stays as it is."""
    if source.strips:
        return source
    place = beside(asset.path, source.path)
    return guess_strips(source, still_images(place, source, asset.sources.files), progress)


class CutPreview:
    """A proposed `source` for one place in the project, and the sheet that it would give.

    `strip` names the animation whose file is being given a cell of its own; None stands for all files.
    """

    def __init__(self, session: Session, jobs: Jobs, index: int, source: Cuttable) -> None:
        self.source = source
        self.strip: str | None = None
        self._last_key = ""
        self._session, self._index = session, index
        self._read = Recomputed(jobs, "cut preview", lambda: (self.source,), self._prepare)

    @property
    def sheet(self) -> Sheet | None:
        """Until `is_current`, that of the cut before. Its warnings say what does not fit."""
        return self._read.value

    @property
    def is_current(self) -> bool:
        return self._read.is_current

    @property
    def file(self) -> str | None:
        """The name in the folder of the file that gives `strip`."""
        if self.strip is None or self.sheet is None or not isinstance(self.source, FolderSource):
            return None
        root = beside(self._session.document.path, self.source.path)
        names = (_name_within(root, path) for path in self.sheet.files() if path.is_relative_to(root))
        wanted = self.strip.removeprefix(self.source.prefix)
        return next((name for name in names if name != wanted and strip_name(name) == wanted), None)

    @property
    def grid(self) -> Grid:
        source = self.source
        grid = (
            source.cut if isinstance(source, ImageSource) else source.cuts.get(self.file or "", source.strips)
        )
        return grid if isinstance(grid, Grid) else Grid()

    @property
    def backdrop(self) -> str:
        """The colour key, or else the colour in the corner of the first frame unless that is clear."""
        if self.source.colour_key:
            return self.source.colour_key
        with suppress(SpritewrightError):
            for page in self.sheet.atlas.pages[:1] if self.sheet else ():
                corner = page.picture.pixels()[0, 0]
                return "#" + bytes(corner[:3]).hex() if corner[3] == 255 else self._last_key
        return ""

    def clear_backdrop(self, clears: bool) -> None:
        self._last_key = self.backdrop
        self.source = replace(self.source, colour_key=self._last_key if clears else "")

    def update(self) -> None:
        self._read.update()

    def set_cell(self, width: int, height: int) -> None:
        """For the chosen strip, or else for all those that have no cell of their own."""
        source = self.source
        grid = replace(self.grid, cell_width=width, cell_height=height, columns=0, rows=0)
        if isinstance(source, ImageSource):
            self.source = replace(source, cut=grid)
            return
        usual, cuts = (source.strips, {**source.cuts, self.file: grid}) if self.file else (grid, source.cuts)
        own = {name: cut for name, cut in cuts.items() if cut != usual}
        self.source = replace(source, strips=usual, cuts=own)

    def use_one_cell(self) -> None:
        """Gives every strip the cell that is shown."""
        if isinstance(self.source, FolderSource):
            self.source = replace(self.source, strips=self.grid, cuts={})

    def set_grouping(self, grouping: Grouping) -> None:
        if isinstance(self.source, ImageSource):
            self.source = replace(self.source, animations=grouping)

    def accept(self) -> None:
        """One step of the history. Animations that played whole images, which are now cut, are removed."""
        session, state = self._session, self._session.document.committed
        annotations, before = state.annotations, sheet_of_source(session, self._index)
        match state.project.sources[self._index]:
            case FolderSource(strips=None) if before:
                whole = before.atlas.sprites.keys() - {
                    frame.sprite for animation in before.annotations.animations for frame in animation.frames
                }
                kept = (
                    a for a in annotations.animations if not a.frames or {f.sprite for f in a.frames} - whole
                )
                annotations = replace(annotations, animations=tuple(kept))
        project = with_source(state.project, self._index, self.source)
        session.edit("Cut into animations", DocumentState(annotations, project))

    def _prepare(self) -> Callable[[Progress], Sheet]:
        asset, source = self._session.document.snapshot.asset, self.source
        # Without the earlier sheets, a cut that fails gives nothing and not the last one that worked.
        known = replace(asset.sources, parts={})
        return lambda progress: load_sources(asset.path, (source,), known, NO_CACHE, progress).sheet


def _name_within(root: Path, path: Path) -> str:
    return unicodedata.normalize("NFC", path.relative_to(root).as_posix())
