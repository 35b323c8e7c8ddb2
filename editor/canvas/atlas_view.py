"""The Atlas view: a page as it is stored."""

import math
from collections.abc import Hashable

from spritewright.core.geometry.boxes import mapped_box, union
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.markers import Box, Vec
from spritewright.core.model.transform import Affine, onto_page
from spritewright.core.rendering.art import Art
from spritewright.core.session.tools.catalogue import SELECT
from spritewright.core.session.tools.gesture import Hint
from spritewright.core.session.tools.page_index import PageIndex
from spritewright.core.text import quoted
from spritewright.editor.canvas.atlas_outlines import AtlasOutlines, region_box
from spritewright.editor.canvas.editing import EditingCanvas
from spritewright.editor.state import tabs
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look, overlays
from spritewright.editor.toolkit.fields import Choice, Field, Label
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.painter import Painter
from spritewright.editor.toolkit.surface import Mouse, Same

_MOST_PAGES_LISTED = 200


class AtlasView(EditingCanvas):
    """The view of one page of the atlas, where sprites are selected and edited in place."""

    title = tabs.ATLAS

    def __init__(self, parent: int, app: App) -> None:
        super().__init__(parent, app)
        self._index: tuple[object, PageIndex] | None = None
        self._followed: str | None = None
        self._band: tuple[Vec, Vec] | None = None
        self._outlines = AtlasOutlines(self, app)
        self._page_box = self.content_box()

    @property
    def atlas(self) -> Atlas:
        """The atlas that is shown. A project's is packed in the background, and so may be out of date."""
        return self.app.context.packing.atlas

    @property
    def page(self) -> Page | None:
        pages, view = self.atlas.pages, self.app.view
        view.page = min(view.page, max(len(pages) - 1, 0))
        return pages[view.page] if pages and self.atlas.sprites else None

    @property
    def index(self) -> PageIndex:
        key = Same(self.atlas), self.app.view.page
        if self._index is None or self._index[0] != key:
            self._index = key, PageIndex(self.atlas, self.app.view.page)
        return self._index[1]

    def bar_key(self) -> Hashable:
        return self.page is not None

    def bar_fields(self) -> list[Field]:
        def pages() -> dict[int, str]:
            listed = enumerate(self.atlas.pages[:_MOST_PAGES_LISTED])
            return {i: f"{i + 1}  {page.name}" if page.name else f"Page {i + 1}" for i, page in listed}

        size = Label(lambda: f"{page.width}×{page.height}" if (page := self.page) else "")
        choice = Choice("Page", pages, lambda: self.app.view.page, self._show_page, width=250)
        return [choice, size] if self.page else []

    def content_box(self) -> Box | None:
        page = self.page
        return (0, 0, page.width, page.height) if page else None

    def to_screen(self, sprite: Sprite) -> Affine | None:
        region = self._region(sprite)
        return onto_page(region).then(self.camera.affine) if region else None

    def target(self, mouse: Mouse) -> Sprite | None:
        """The sprite that a press here is meant for.

        The shown sprite's markers and trimmed margins reach over its neighbours. Its markers and handles
        win there, and so does a drawing tool, except on a neighbour's visible pixels.
        """
        shown, toolbox = self.app.session.shown, self.app.context.toolbox
        x, y = self.camera.to_world(mouse.at)
        under = self._touching((x, y, x, y))
        pointer = self.pointer(mouse, shown)
        if shown and pointer and (toolbox.is_busy or any(sprite is shown for sprite in under)):
            return shown
        if shown and pointer and (action := toolbox.action_at(shown, pointer)):
            is_within = 0 <= pointer.at[0] <= shown.width and 0 <= pointer.at[1] <= shown.height
            if action.hint.cursor != "draw" or not under or (is_within and not self._is_opaque(x, y)):
                return shown
        return under[0] if under else None

    def hint(self, mouse: Mouse | None) -> Hint:
        hint = super().hint(mouse)
        if mouse is None or hint.cursor or self.app.context.toolbox.tool is not SELECT:
            return hint
        sprite = self.target(mouse)
        click = f"Click to select {quoted(sprite.path)}; drag" if sprite else "Drag"
        return Hint(f"{click} a band round several sprites")

    def begin(self, mouse: Mouse) -> None:
        session, toolbox = self.app.session, self.app.context.toolbox
        session.hold()
        sprite = self.target(mouse)
        pointer = self.pointer(mouse, sprite)
        wants_sprites = toolbox.tool is SELECT and (
            not self.app.preferences.markers or ((mouse.shift or mouse.ctrl) and sprite is not session.shown)
        )
        if sprite is None or pointer is None or wants_sprites or toolbox.action_at(sprite, pointer) is None:
            self._band = (self.camera.to_world(mouse.at),) * 2
            return
        if sprite is not session.shown:
            selected = session.selection.sprites
            self._select(sprite.path, selected if sprite.path in selected else ())
        super().begin(mouse)

    def proceed(self, mouse: Mouse) -> None:
        if self._band:
            self._band = self._band[0], self.camera.to_world(mouse.at)
        else:
            super().proceed(mouse)

    def end(self, mouse: Mouse) -> None:
        if self._band is None:
            super().end(mouse)
            return
        session, start, end = self.app.session, self._band[0], self.camera.to_world(mouse.at)
        self._band, adds = None, mouse.shift or mouse.ctrl
        paths = [sprite.path for sprite in self._touching(union((*start, *start), (*end, *end)))]
        if not adds:
            session.select_markers(())
        if paths and math.dist(start, end) * self.camera.zoom < px(4):
            session.click_sprite(paths[0], (), shift=False, ctrl=adds)
            self._followed = session.selection.sprite
        elif paths:
            self._select(
                paths[0], tuple(dict.fromkeys((*(session.selection.sprites if adds else ()), *paths)))
            )

    def draw(self) -> None:
        app = self.app
        self._follow_selection()
        if self._page_box != (box := self.content_box()):
            self._page_box = box
            self.refit()
        page, camera, art, news = self.page, self.camera, self._art(), self._news()

        def draw_page(painter: Painter) -> None:
            if page is None or news:
                painter.text((self.size[0] / 2, self.size[1] / 2), news, look.DIM, align=0.5)
                return
            box = mapped_box((0, 0, page.width, page.height), camera.affine)
            self.draw_backdrop(painter, box)
            if art:
                painter.art(art, camera.affine)
            else:
                overlays.draw_placeholder(painter, box)
            if app.preferences.grid:
                overlays.draw_grid(painter, box, camera.zoom)

        self.paint(
            "art",
            (art and art.serial, news, app.view.page, camera, self.backdrop_key(), app.preferences.grid),
            draw_page,
        )
        self._outlines.update(self.index, camera)
        shown = app.session.shown
        hovered = self.target(self.mouse) if self.mouse and not self.is_panned else None
        self.paint(
            "frames",
            (shown, hovered, camera, app.view.page, self._band),
            lambda p: self._draw_frames(p, shown, hovered),
        )
        self.paint_notes()

    def is_animated(self) -> bool:
        return self._outlines.is_building

    def _draw_frames(self, painter: Painter, shown: Sprite | None, hovered: Sprite | None) -> None:
        to_screen = self.camera.affine
        if hovered and hovered is not shown and (region := self._region(hovered)):
            painter.frame(mapped_box(region_box(region), to_screen), look.WHITE, px(1))
        if shown and (region := self._region(shown)):
            untrimmed = mapped_box((0, 0, shown.width, shown.height), onto_page(region).then(to_screen))
            painter.frame(untrimmed, look.faded(look.ACCENT, 0.5), px(1))
            painter.frame(mapped_box(region_box(region), to_screen), look.ACCENT, px(2))
        if self._band:
            overlays.draw_band(painter, mapped_box((*self._band[0], *self._band[1]), to_screen))

    def _region(self, sprite: Sprite) -> Region | None:
        return next((r for r in self._regions(sprite.path) if r.page == self.app.view.page), None)

    def _regions(self, path: str) -> tuple[Region, ...]:
        return placed.regions if (placed := self.atlas.sprites.get(path)) else ()

    def _touching(self, box: Box) -> list[Sprite]:
        sprites = self.app.session.atlas.sprites
        return [sprites[placed.path] for placed, _ in self.index.touching(box) if placed.path in sprites]

    def _art(self) -> Art | None:
        context, index = self.app.context, self.app.view.page
        if context.packing.settings is None:
            return context.gallery.page(index) if self.page else None
        drawn = context.packing.page(index)
        return drawn.art if drawn else None

    def _news(self) -> str:
        """Why there is no page to show just now."""
        packing = self.app.context.packing
        if packing.settings is None:
            return ""
        if self.page:
            return "" if packing.page(self.app.view.page) else "Drawing the page…"
        if packing.layout.is_cancelled:
            return "Packing was cancelled. It starts again when you come back to this view."
        return "Packing…" if packing.layout.is_pending else "There is no sprite to show"

    def _is_opaque(self, x: float, y: float) -> bool:
        art = self._art()
        return (
            art is None
            or not (0 <= x < art.width and 0 <= y < art.height)
            or bool(art.pixels[int(y), int(x), 3])
        )

    def _select(self, path: str, among: tuple[str, ...]) -> None:
        self._followed = path
        self.app.session.select_sprite(path, among)

    def _show_page(self, page: int) -> None:
        self.app.view.page = page
        self.app.view.cameras.pop(self.title, None)

    def _follow_selection(self) -> None:
        """Brings a sprite that was selected somewhere else into view."""
        path = self.app.session.selection.sprite
        if path is None or path == self._followed or path not in self.atlas.sprites:
            return
        self._followed, sprite = path, self.atlas.sprites[path]
        if sprite.regions and self._region(sprite) is None:
            self._show_page(sprite.regions[0].page)
        if region := self._region(sprite):
            left, top, right, bottom = mapped_box(region_box(region), self.camera.affine)
            if right < 0 or bottom < 0 or left > self.size[0] or top > self.size[1]:
                self.move_camera(
                    self.camera.panned((self.size[0] - left - right) / 2, (self.size[1] - top - bottom) / 2)
                )
