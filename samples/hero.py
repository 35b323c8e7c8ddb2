"""The hero sample: its sprites with their markers, its animations, and writing them as packed sheets."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.formats.export import plan_export
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.core.model.animation import Animation, Frame, Loop
from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.markers import Capsule, Circle, Marker, Point, Polygon, Rectangle
from spritewright.core.model.packing import Packing
from spritewright.core.model.sheet import Sheet
from spritewright.core.storage.image_codec import Pixels
from spritewright.core.storage.write_files import write_files
from spritewright.samples.art import poses, props, swordsman
from spritewright.samples.art.canvas import along
from spritewright.samples.catalogue import DESCRIPTION
from spritewright.samples.writing import loose_sheet

_ANIMATIONS: tuple[tuple[str, str, int, Loop], ...] = (
    ("idle", "hero/idle", 7, "loop"),
    ("run", "hero/run", 12, "loop"),
    ("attack", "hero/attack", 12, "once"),
    ("slime_idle", "slime/idle", 8, "pingpong"),
    ("slime_hop", "slime/hop", 10, "loop"),
    ("slime_hurt", "slime/hurt", 12, "once-pingpong"),
    ("coin", "coin/spin", 10, "loop"),
)
_THRUST = Capsule("blade", 44, 44, 57, 47, 3)
_LUNGE = (
    Frame("hero/attack_01.png"),
    Frame("hero/attack_02.png", offset=(-2, 0)),
    Frame("hero/attack_03.png", move=(8, 0)),
    Frame("hero/attack_04.png", move=(6, 0)),
    Frame("hero/attack_06.png", 150, markers=(_THRUST,), move=(10, 0), new_swing=True),
    Frame("hero/attack_07.png"),
)


def draw(folder: Path) -> None:
    """Writes the sample into `folder/hero`: two sheets on one image.

    The editor opens `swordsman.json`. It alone has the lunge, which a `.sprat` could not hold as it is.
    """
    plain, whole = folder / "hero" / "hero.sprat", folder / "hero" / "swordsman.json"
    plan_export(hero_sheet(), plain, get_format("sprat"), packing=Packing(rotate=True)).write()
    plan_export(with_lunge(read_sheet(plain)), whole, get_format("json")).write()
    description = b'{"title": "Swordsman and slime", "open": "swordsman.json", "order": 0}\n'
    write_files({folder / "hero" / DESCRIPTION: description})


def with_lunge(sheet: Sheet) -> Sheet:
    animations = list(sheet.annotations.animations)
    animations.insert(4, Animation("lunge", _LUNGE, 12, "once"))
    return replace(sheet, annotations=replace(sheet.annotations, animations=tuple(animations)))


def hero_sheet() -> Sheet:
    """The sample before packing and without the lunge, with a page for each sprite."""
    sprites = list(_sprites())
    atlas = loose_sheet({path: pixels for path, pixels, _ in sprites}).atlas
    notes = {path: its for path, _, its in sprites}
    animations = [
        Animation(name, tuple(Frame(path) for path in notes if path.startswith(prefix)), fps, loop)
        for name, prefix, fps, loop in _ANIMATIONS
    ]
    animations.insert(3, Animation("run_left", flip="h", alias_of="run"))
    return Sheet(atlas, Annotations(notes, tuple(animations)))


def _sprites() -> Iterator[tuple[str, Pixels, Notes]]:
    for name, sequence in poses.POSES.items():
        for number, pose in enumerate(sequence, 1):
            notes = Notes(poses.PIVOT, tuple(_swordsman_markers(pose)))
            yield f"hero/{name}_{number:02}.png", swordsman.draw_swordsman(pose), notes
    for name, blobs in props.SLIME_POSES.items():
        for number, blob in enumerate(blobs, 1):
            hurtbox = Circle("hurtbox", round(blob.centre[0]), round(blob.centre[1]), 9)
            notes = Notes(props.SLIME_PIVOT, (hurtbox,))
            yield f"slime/{name}_{number:02}.png", props.draw_slime(blob), notes
    middle = props.COIN_SIZE // 2
    for step in range(props.COIN_FRAMES):
        notes = Notes((middle, props.COIN_SIZE - 1), (Circle("pickup", middle, middle, middle - 1),))
        yield f"coin/spin_{step + 1:02}.png", props.draw_coin(step), notes
    yield "items/sword.png", props.draw_sword(), Notes(props.SWORD_GRIP)
    inset = props.PANEL_INSET
    insets = NineSlice(inset, inset, inset, inset, "repeat", "repeat")
    yield "ui/panel.png", props.draw_panel(), Notes(slice=insets)


def _swordsman_markers(pose: poses.Pose) -> Iterator[Marker]:
    top = pose.head[1] - 6
    yield Rectangle("hurtbox", round((pose.hip[0] + pose.head[0]) / 2) - 7, top, 14, poses.PIVOT[1] - 1 - top)
    yield Point("hand", *pose.hand)
    if pose.slash:
        start, end, _ = pose.slash
        start = max(start, end - 80)
        centre, radius = swordsman.slash_centre(pose), swordsman.SLASH_RADIUS
        corners = [along(centre, start + (end - start) * step / 4, radius) for step in range(5)]
        corners.append(along(pose.sword_hand, pose.sword_angle, 4))
        corners.append(along(centre, (start + end) / 2, radius * 0.62))
        yield Polygon("blade", tuple((round(x), round(y)) for x, y in corners))
