"""How sprites are to be packed."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from spritewright.core.limits import MAX_IMAGE_SIDE
from spritewright.core.model.atlas import Rotation

ImageFormat = Literal["png", "indexed", "webp"]


class Packing(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The author's packing settings, as a project stores them."""

    trim: bool = True
    rotate: bool = False
    dedup: bool = True
    padding: Annotated[int, Meta(ge=0, le=256)] = 0
    extrude: Annotated[int, Meta(ge=0, le=256)] = 0
    bleed: bool = False
    max_size: Annotated[int, Meta(ge=1, le=MAX_IMAGE_SIDE)] = 4096
    max_aspect: Annotated[float, Meta(ge=1)] = 2
    power_of_two: bool = False
    scale: Annotated[float, Meta(gt=0, le=64)] = 1
    optimize: bool = False
    border: Annotated[int, Meta(ge=0, le=256)] = 0
    premultiply: bool = False
    image_format: ImageFormat = "png"


class Constraints(Struct, frozen=True):
    """The limits that a format puts on packing. They overrule `Packing`.

    `rotation` is the one turn allowed, or 0 for none. Sprites in `whole` are neither trimmed nor turned.
    With `one_page`, the page may grow past `max_size` up to the limit on images.
    """

    rotation: Rotation = 90
    trim: bool = True
    whole: frozenset[str] = frozenset()
    one_page: bool = False
    layers: bool = True
