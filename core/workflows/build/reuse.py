"""Keeping layouts and encoded images between builds, under keys made of the art's own bytes."""

import inspect
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.formats.contract import Format, Target
from spritewright.core.formats.export import ExportPlan, export_options
from spritewright.core.formats.fit_animations import fit_animations
from spritewright.core.formats.fit_notes import fit_notes
from spritewright.core.formats.options import Options, resolve_options
from spritewright.core.formats.report import Report
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.packing import Constraints, Packing
from spritewright.core.model.picture import FilePicture, IndexedPicture, Picture
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import Progress
from spritewright.core.project.sources.derived import DerivedPicture
from spritewright.core.storage.cache import Cache, digest
from spritewright.core.storage.read_files import read_bytes


class Reuse:
    """The cache of layouts and encoded pages, as one build uses it.

    Pictures with the same key have the same pixels.
    """

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._keys: dict[Picture, str] = {}
        self._encoded: dict[tuple[str, str, bool], bytes] = {}

    def key(self, picture: Picture) -> str:
        if picture not in self._keys:
            match picture:
                case FilePicture():
                    self._keys[picture] = digest(picture.data())
                case DerivedPicture():
                    self._keys[picture] = digest(self.key(picture.file), picture.recipe)
                case _:
                    self._keys[picture] = digest(picture.size(), picture.pixels().tobytes())
        return self._keys[picture]

    def pack(self, sheet: Sheet, packing: Packing, constraints: Constraints, progress: Progress) -> Sheet:
        """As `pack_sheet`, but touching no pixel if this art has been packed so before."""
        from spritewright.core.packing.layout import Layout
        from spritewright.core.packing.packer import apply_layout, layout_of, pack_sheet

        packing = replace(packing, optimize=False)
        art = self._art_key(sheet.atlas)
        fresh: list[Sheet] = []

        def lay_out() -> Layout:
            fresh.append(pack_sheet(sheet, packing, constraints, progress))
            return layout_of(fresh[0].atlas)

        layout = self._cache.remember(("layout", art, packing, constraints), Layout, lay_out)
        packed = fresh[0] if fresh else apply_layout(sheet, layout, packing, constraints)
        # The constraints are left out, so that formats which arrive at one layout share its pages.
        pages = digest(art, packing, layout)
        for index, page in enumerate(packed.atlas.pages):
            self._keys[page.picture] = digest(pages, index)
            self._keys |= {page_map.picture: digest(pages, index, page_map.kind) for page_map in page.maps}
        return packed

    def count_colours(self, picture: IndexedPicture) -> int:
        return self._cache.remember(("colours", self.key(picture)), int, picture.count_colours)

    def note_arranged(
        self, plan: ExportPlan, sheet: Sheet, plugin: Format, options: Options, packing: Packing | None
    ) -> None:
        """Gives cache keys to the images that a format draws itself.

        A key covers all that the format was given, except the markers.
        """
        drawn = {
            path: picture
            for path, picture in plan.files.items()
            if isinstance(picture, Picture) and not isinstance(picture, FilePicture)
        }
        if not drawn:
            return
        target = Target(plan.path, resolve_options(export_options(plugin), options, plugin.name))
        holds = plugin.holds_for(sheet, target)
        bare = {path: replace(notes, markers=()) for path, notes in sheet.annotations.sprites.items()}
        shown = fit_notes(replace(sheet.annotations, sprites=bare), sheet.atlas, holds, Report())
        shown = fit_animations(shown, sheet.atlas, holds, Report())
        # Extras are opaque, but follow from the files that they were read from.
        extras = [read_bytes(path) for path in sheet.inputs if sheet.extras is not None and path.is_file()]
        code = Path(inspect.getfile(type(plugin))).parent.glob("*.py")
        stamps = sorted(file.stat().st_mtime_ns for file in code)
        key = digest(self._art_key(sheet.atlas), shown, extras, plugin.name, stamps, target.options, packing)
        for index, picture in enumerate(drawn.values()):
            self._keys[picture] = digest(key, plan.path.name, index)

    def encoded(self, picture: Picture, path: Path, optimize: bool) -> bytes:
        """The content of the image file at `path`."""
        suffix = path.suffix.lower()
        if isinstance(picture, FilePicture) and picture.path.suffix.lower() == suffix and not optimize:
            return picture.data()
        key = self.key(picture), suffix, optimize
        if key not in self._encoded:
            plan = ExportPlan(path, {path: picture}, optimize=optimize)
            self._encoded[key] = self._cache.remember(("image", key), bytes, partial(_only_file, plan))
        return self._encoded[key]

    def _art_key(self, atlas: Atlas) -> str:
        pages = [self.key(page.picture) for page in atlas.pages]
        maps = [(at, m.kind, self.key(m.picture)) for at, page in enumerate(atlas.pages) for m in page.maps]
        return digest(pages, maps, list(atlas.sprites.values()), atlas.scale)


def _only_file(plan: ExportPlan) -> bytes:
    return plan.contents()[plan.path]
