"""From drawings to a sample's files, by way of an ordinary export."""

import json
from collections.abc import Mapping
from pathlib import Path

from spritewright.core.formats.export import plan_export
from spritewright.core.formats.options import Options
from spritewright.core.formats.registry import get_format
from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.picture import DrawnPicture
from spritewright.core.model.sheet import Sheet
from spritewright.core.storage.image_codec import Pixels
from spritewright.core.storage.write_files import write_files
from spritewright.samples.catalogue import DESCRIPTION


def loose_sheet(drawings: Mapping[str, Pixels], animations: tuple[Animation, ...] = ()) -> Sheet:
    """A page for each drawing."""
    pages: list[Page] = []
    sprites = {}
    for path, pixels in drawings.items():
        height, width = pixels.shape[:2]
        sprites[path] = Sprite(path, width, height, Region(len(pages), 0, 0, width, height))
        pages.append(Page(path, width, height, DrawnPicture(width, height, pixels.copy)))
    return Sheet(Atlas(tuple(pages), sprites), Annotations(animations=animations))


def write_sample(
    sheet: Sheet, folder: Path, main_file: str, format_name: str, options: Options, *, title: str, order: int
) -> None:
    plan_export(sheet, folder / main_file, get_format(format_name), options).write()
    description = {"title": title, "open": main_file, "order": order, "template": True}
    write_files({folder / DESCRIPTION: json.dumps(description).encode() + b"\n"})
