"""Sizes beyond which input is refused before anything is decoded or allocated for it."""

from pathlib import Path

from spritewright.core.errors import SpritewrightError

MAX_IMAGE_SIDE = 16_384
MAX_SPRITES = 100_000
MAX_METADATA_BYTES = 128 * 1024 * 1024
MAX_POLYGON_VERTICES = 10_000
MAX_NESTING = 64
MAX_FRAMES = 1_000_000
"""In all animations together, with aliases, ranges and repeats written out."""
MAX_PIXELS = 16 * MAX_IMAGE_SIDE**2
"""In all the images that one command reads or draws. A few lines of text can ask for far more."""
MAX_COORDINATE = 2**24
RATE_RANGE = 1e-9, 1e12
"""The least and the greatest frame rate, duration in milliseconds or scale."""


def require_image_size(width: int, height: int, path: Path | None = None) -> None:
    if max(width, height) > MAX_IMAGE_SIDE:
        raise SpritewrightError(
            f"an image of {width}×{height} is above the limit of {MAX_IMAGE_SIDE:,} pixels a side", path
        )


def require_sprite_count(count: int, path: Path | None = None) -> None:
    if count > MAX_SPRITES:
        raise SpritewrightError(f"{count:,} sprites are above the limit of {MAX_SPRITES:,}", path)


def require_vertex_count(count: int, path: Path | None = None) -> None:
    if count > MAX_POLYGON_VERTICES:
        raise SpritewrightError(
            f"a polygon of {count:,} vertices is above the limit of {MAX_POLYGON_VERTICES:,}", path
        )


def require_frame_count(count: int, path: Path | None = None) -> None:
    if count > MAX_FRAMES:
        raise SpritewrightError(f"{count:,} frames of animation are above the limit of {MAX_FRAMES:,}", path)


def require_pixel_count(count: int, path: Path | None = None, most: int = MAX_PIXELS) -> None:
    if count > most:
        raise SpritewrightError(f"{count:,} pixels in all are above the limit of {most:,}", path)


def require_nesting(depth: int, path: Path | None = None) -> None:
    if depth > MAX_NESTING:
        raise SpritewrightError(f"nesting is deeper than the limit of {MAX_NESTING} levels", path)


class Limits:
    """The limits above, as the public API offers them to formats."""

    image_side = MAX_IMAGE_SIDE
    sprites = MAX_SPRITES
    vertices = MAX_POLYGON_VERTICES
    frames = MAX_FRAMES
    nesting = MAX_NESTING
    coordinate = MAX_COORDINATE
    rate_range = RATE_RANGE

    @staticmethod
    def require(
        path: Path | None = None,
        *,
        image: tuple[int, int] = (0, 0),
        sprites: int = 0,
        vertices: int = 0,
        frames: int = 0,
        nesting: int = 0,
        pixels: int = 0,
    ) -> None:
        """Raises `SpritewrightError` about `path` if one of the amounts is above its limit."""
        require_image_size(*image, path)
        require_sprite_count(sprites, path)
        require_vertex_count(vertices, path)
        require_frame_count(frames, path)
        require_nesting(nesting, path)
        require_pixel_count(pixels, path)
