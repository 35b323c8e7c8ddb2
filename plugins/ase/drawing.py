"""Drawing a frame's layers into one image, as Aseprite shows it."""

import zlib
from collections import defaultdict
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from spritewright.core import SpritewrightError, quoted
from spritewright.plugins.ase.blending import Mode, blend_mode, blend_onto, combined_opacity
from spritewright.plugins.ase.document import Bitmap, Cel, Document, Layer, TileBits, Tileset
from spritewright.plugins.shared.pixels import Pixels, blank


class Painter:
    """A painter of the frames of one document. It keeps the tilesets that it has unpacked."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tiles: dict[int, Pixels] = {}

    def frame(self, position: int, shown: Collection[Layer]) -> Pixels:
        document = self._document
        frame = document.frames[position]
        canvas = self._blank()
        if document.depth == 8 and any(layer.is_background for layer in shown):
            canvas[:] = np.frombuffer(frame.palette, np.uint8).reshape(256, 4)[document.transparent_index]
        layers = [layer for index in frame.cels if (layer := document.layers[index]) in shown]
        members: defaultdict[Layer | None, dict[Layer, None]] = defaultdict(dict)
        for layer in layers:
            for member in layer.lineage if document.composes_groups else (layer,):
                members[member.parent if document.composes_groups else None][member] = None

        def draw_group(group: Layer | None, onto: Pixels) -> Pixels:
            for layer in sorted(members[group], key=lambda layer: self._depth(layer, position)):
                if layer.is_group:
                    blend_onto(onto, draw_group(layer, self._blank()), layer.opacity, self._mode(layer))
                elif part := self.cel(position, layer):
                    left, top, image = part
                    opacity = combined_opacity(frame.cels[layer.index].opacity, layer.opacity)
                    window = onto[top : top + image.shape[0], left : left + image.shape[1]]
                    blend_onto(window, image, opacity, self._mode(layer))
            return onto

        return draw_group(None, canvas)

    def cel(self, position: int, layer: Layer) -> tuple[int, int, Pixels] | None:
        """The left, top and pixels of what the layer has on the canvas in this frame, if anything."""
        document = self._document
        frame = document.frames[position]
        if (cel := frame.cels.get(layer.index)) is None:
            return None
        width, height = document.cel_size(layer, cel)
        left, top = max(cel.x, 0), max(cel.y, 0)
        right, bottom = min(cel.x + width, document.width), min(cel.y + height, document.height)
        if left >= right or top >= bottom:
            return None
        rows, columns = slice(top - cel.y, bottom - cel.y), slice(left - cel.x, right - cel.x)
        try:
            if cel.tiles and layer.tileset is not None:
                stored = self._tiled(cel, cel.tiles, layer.tileset, rows, columns)
            else:
                stored = _unpacked(cel.bitmap, document.depth)[rows, columns]
        except (zlib.error, ValueError):
            message = f"the image of the layer {quoted(layer.name)} on frame {position + 1} is damaged"
            raise SpritewrightError(message, document.path) from None
        return left, top, self._coloured(stored, frame.palette)

    def _mode(self, layer: Layer) -> Mode | None:
        return blend_mode(layer.blend_mode, self._document.is_old)

    def _blank(self) -> Pixels:
        return blank(self._document.width, self._document.height)

    def _depth(self, layer: Layer, position: int) -> tuple[bool, int, int]:
        """The key that sorts layers into drawing order.

        A cel's z-index moves it by that many layers, but never below the background.
        """
        document = self._document
        cel = document.frames[position].cels.get(layer.index)
        z_index = cel.z_index if cel else 0
        place = layer.rank if document.composes_groups else layer.index
        return not layer.is_background, place + z_index, z_index

    def _coloured(self, stored: Pixels, palette: bytes) -> Pixels:
        if self._document.depth == 32:
            return stored
        if self._document.depth == 16:
            return stored.take((0, 0, 0, 1), axis=2)
        colours = np.frombuffer(palette, np.uint8).reshape(256, 4).copy()
        colours[self._document.transparent_index] = 0
        return colours.take(stored[:, :, 0], axis=0)

    def _tiled(self, cel: Cel, bits: TileBits, tileset_number: int, rows: slice, columns: slice) -> Pixels:
        """The pixels of a tilemap in these rows and columns.

        The whole map may be far larger than the canvas.
        """
        tileset = self._document.tilesets[tileset_number]
        if tileset_number not in self._tiles:
            self._tiles[tileset_number] = self._tiles_and_a_blank(tileset)
        width, height = tileset.tile_width, tileset.tile_height
        grid = _unpacked(cel.bitmap, bits.bits).view(f"<u{bits.bits // 8}")[:, :, 0]
        row, y = np.divmod(np.arange(rows.start, rows.stop, dtype=np.int32)[:, None], height)
        column, x = np.divmod(np.arange(columns.start, columns.stop, dtype=np.int32), width)
        cells: NDArray[np.uint32] = grid[row, column].astype(np.uint32)
        x = np.where(cells & bits.flip_x, width - 1 - x, x)
        y = np.where(cells & bits.flip_y, height - 1 - y, y)
        is_transposed = cells & bits.transpose
        x, y = np.where(is_transposed, y, x), np.where(is_transposed, x, y)
        numbers = (cells & bits.number) // (bits.number & -bits.number or 1)
        is_empty = (numbers >= tileset.count) | (x >= width) | (y >= height)
        if tileset.first_is_empty:
            is_empty |= cells == 0
        tiles = self._tiles[tileset_number]
        return np.asarray(tiles[np.where(is_empty, tileset.count, numbers), y % height, x % width])

    def _tiles_and_a_blank(self, tileset: Tileset) -> Pixels:
        document = self._document
        shape = tileset.tile_height, tileset.tile_width, document.depth // 8
        assert tileset.bitmap
        tiles = _unpacked(tileset.bitmap, document.depth).reshape(tileset.count, *shape)
        clear = document.transparent_index if document.depth == 8 else 0
        return np.concatenate((tiles, np.full((1, *shape), clear, np.uint8)))


def _unpacked(bitmap: Bitmap, bits: int) -> Pixels:
    """A bitmap as an array of shape (height, width, bytes).

    Raises `ValueError` or `zlib.error` if the data falls short.
    """
    size = bitmap.width * bitmap.height * bits // 8
    data = (
        zlib.decompressobj().decompress(bitmap.data, size) if bitmap.is_compressed and size else bitmap.data
    )
    return np.frombuffer(data, np.uint8, size).reshape(bitmap.height, bitmap.width, bits // 8)
