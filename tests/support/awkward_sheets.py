"""Sheets that tend to break exports, and the steps that tests of formats share."""

from msgspec.structs import replace

from spritewright.core.formats.export import plan_export, plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.markers import Circle, Point, Polygon, Rectangle
from spritewright.core.model.picture import DrawnPicture
from spritewright.core.model.sheet import Sheet
from spritewright.core.storage.image_codec import encode
from tests.support.loose_art import noise
from tests.support.pages import ROOT

HERO = ROOT / "samples" / "data" / "hero" / "hero.sprat"

HOSTILE_NAMES = (
    'say "hi"',
    "it's <b>&amp;",
    "two\nlines",
    "]] --[[ end",
    "a:b, c",
    "bell\x07\x1b7",
    " padded ",
    "back\\slash",
    "é 勇者 🙂",
    "end",
)


def write_noise(path, width, height):
    pixels = noise(width, height)
    path.write_bytes(encode(pixels))
    return pixels


def sheet_of(sprites, notes=None, animations=(), size=(128, 64)):
    page = Page("art.png", *size, DrawnPicture(*size, lambda: noise(*size)))
    atlas = Atlas((page,), {sprite.path: sprite for sprite in sprites})
    return Sheet(atlas, Annotations(notes or {}, tuple(animations)))


def row_of(paths, notes=None, animations=()):
    """Whole sprites of 8×8, side by side."""
    sprites = [Sprite(path, 8, 8, Region(0, 8 * at, 0, 8, 8)) for at, path in enumerate(paths)]
    return sheet_of(sprites, notes, animations)


def animation(name, *paths, **fields):
    return Animation(name, tuple(map(Frame, paths)), **fields)


def awkward_sheet():
    """Uneven trim, both rotations, off-centre pivots, every kind of marker and every way to loop."""
    sprites = [
        Sprite("a_1.png", 20, 16, Region(0, 0, 0, 10, 6, 0, 3, 2)),
        Sprite("a_2.png", 20, 40, Region(0, 12, 0, 30, 10, 90, 1, 7)),
        Sprite("a_10.png", 10, 30, Region(0, 44, 0, 30, 10, 270)),
        Sprite("panel.png", 16, 16, Region(0, 76, 0, 8, 8, 0, 4, 4)),
    ]
    notes = {
        "a_1.png": Notes((5, 8), (Point("hand", 12, 3),)),
        "a_2.png": Notes((3, 37), (Rectangle("hit", 2, 9, 7, 20, (("damage", 3),)), Circle("hit", 6, 10, 4))),
        "a_10.png": Notes((2, 29), (Polygon("blade", ((1, 1), (9, 4), (3, 22))), Point("hand", 7, 5))),
        "panel.png": Notes(slice=NineSlice(5, 6, 7, 4)),
    }
    frames = ("a_1.png", "a_2.png", "a_10.png")
    uneven = (Frame("a_10.png", 300), Frame("a_1.png", values=(("sound", "step"),)))
    animations = [
        animation("swing", *frames, fps=20, loop="pingpong"),
        Animation("swing_left", alias_of="swing", flip="h"),
        Animation("drop", uneven, loop="once", flip="v"),
    ]
    return sheet_of(sprites, notes, animations)


def hostile_sheet():
    """Each of `HOSTILE_NAMES` as a sprite, a marker, a key, a value and an animation."""
    notes = {name: Notes((1, 2), (Rectangle(name, 1, 1, 2, 3, ((name, name),)),)) for name in HOSTILE_NAMES}
    return row_of(HOSTILE_NAMES, notes, [animation(name, name) for name in HOSTILE_NAMES])


def export(sheet, path, format_name, packing=None, **options):
    plan = plan_export(sheet, path, get_format(format_name), options, packing)
    plan.write()
    return plan


def save(sheet, notes=None, animations=None):
    """Saves in place with these edits, and returns the plan and the sheet as it then reads."""
    annotations = sheet.annotations.with_notes(notes or {})
    if animations is not None:
        annotations = replace(annotations, animations=tuple(animations))
    plan = plan_save(replace(sheet, annotations=annotations))
    plan.write()
    return plan, read_sheet(sheet.path)


def read_written(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_sheet(path)


def pixels_of(sheet, path):
    """Without the colour under clear pixels."""
    pixels = sprite_pixels(sheet.atlas, sheet.atlas.sprites[path])
    return pixels * (pixels[:, :, 3:] > 0)
