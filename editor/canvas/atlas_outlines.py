"""The outlines and markers of all the sprites in view on a page.

There may be thousands, so they are drawn a few in each frame, out of sight, and swapped in when complete.
Panning only shifts the finished drawing.
"""

import time
from collections.abc import Iterator

import dearpygui.dearpygui as dpg

from spritewright.core.geometry.boxes import mapped_box
from spritewright.core.model.atlas import Region
from spritewright.core.model.markers import Box
from spritewright.core.model.transform import Affine, onto_page
from spritewright.core.session.tools.camera import Camera
from spritewright.core.session.tools.page_index import PageIndex
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look, overlays
from spritewright.editor.toolkit.surface import Same, Surface

_SECONDS_PER_FRAME = 0.0007
_MOST_OUTLINED = 1500
_MOST_WITH_MARKERS = 250
_MARGIN = 0.2


def region_box(region: Region) -> Box:
    return region.x, region.y, region.x + region.w, region.y + region.h


class AtlasOutlines:
    """The layer of the Atlas view that outlines every sprite in view."""

    def __init__(self, surface: Surface, app: App) -> None:
        self._surface, self._app = surface, app
        self._key: object = None
        self._covered: Box = (0, 0, 0, 0)
        self._shown: tuple[int, object] | None = None
        self._building: tuple[int, Iterator[None]] | None = None

    @property
    def is_building(self) -> bool:
        return self._building is not None

    def update(self, index: PageIndex, camera: Camera) -> None:
        session, layer = self._app.session, self._surface.layer("outlines")
        layout = Same(index), camera.zoom
        selected = Same(session.selection.sprites), session.selection.sprite
        key = (
            layout,
            Same(session.document.committed.annotations),
            selected,
            session.hidden,
            self._app.preferences.markers,
        )
        left, top, right, bottom = camera.visible(self._surface.size)
        covered = self._covered
        if (
            key != self._key
            or left < covered[0]
            or top < covered[1]
            or right > covered[2]
            or bottom > covered[3]
        ):
            dx, dy = (right - left) * _MARGIN, (bottom - top) * _MARGIN
            self._key, self._covered = key, (left - dx, top - dy, right + dx, bottom + dy)
            if self._building:
                dpg.delete_item(self._building[0])
            node = dpg.add_draw_node(parent=layer, show=False)
            self._building = node, self._draw(node, index, camera.zoom)
        finished = self._build_a_little()
        if self._shown and (finished or self._shown[1] != layout):
            dpg.delete_item(self._shown[0])
            self._shown = None
        if finished:
            self._shown = finished, layout
            dpg.show_item(finished)
        dpg.apply_transform(layer, dpg.create_translation_matrix((camera.x, camera.y)))

    def _build_a_little(self) -> int | None:
        if self._building is None:
            return None
        (node, steps), deadline = self._building, time.perf_counter() + _SECONDS_PER_FRAME
        for _ in steps:
            if time.perf_counter() > deadline:
                return None
        self._building = None
        return node

    def _draw(self, node: int, index: PageIndex, zoom: float) -> Iterator[None]:
        session, painter = self._app.session, self._surface.painter(node, self._covered)
        annotations, selected = session.document.committed.annotations, set(session.selection.sprites)
        in_view, to_screen = index.touching(self._covered), Affine(zoom, 0, 0, zoom)
        is_crowded = len(in_view) > _MOST_OUTLINED
        if is_crowded:
            in_view = [(sprite, region) for sprite, region in in_view if sprite.path in selected][
                :_MOST_OUTLINED
            ]
        shows_markers = (
            self._app.preferences.markers and not is_crowded and len(in_view) <= _MOST_WITH_MARKERS
        )
        for sprite, region in in_view:
            yield
            box = mapped_box(region_box(region), to_screen)
            if sprite.path in selected and len(selected) > 1:
                painter.fill(box, look.faded(look.ACCENT, 0.25))
            painter.frame(box, look.ACCENT if sprite.path in selected else look.faded(look.WHITE, 0.14))
            if shows_markers and sprite.path != session.selection.sprite:
                notes, mapping = annotations.notes(sprite.path), onto_page(region).then(to_screen)
                overlays.draw_notes(painter, notes, mapping, session.hidden, opacity=0.5)
                if notes.pivot:
                    painter.disc(mapping(notes.pivot), look.px(1.5), look.faded(look.PIVOT, 0.8))
