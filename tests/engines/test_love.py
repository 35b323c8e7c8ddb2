"""Exports in real LÖVE, drawn by the runtime helper."""

from pathlib import Path

import numpy as np
import pytest

from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.imaging.sprites import paste
from spritewright.core.model.animation import combine_flips
from spritewright.core.model.annotations import Notes
from spritewright.core.model.atlas import Layer, Region, Sprite
from spritewright.core.model.markers import Point, Polygon, Rectangle
from spritewright.core.model.packing import Packing
from spritewright.core.model.transform import Placement
from spritewright.core.playback.clip import clips_of
from spritewright.core.playback.pose import pose_of
from spritewright.core.storage.image_codec import blank
from tests.engines import games
from tests.engines.moves import with_moves
from tests.support.awkward_sheets import (
    HERO,
    HOSTILE_NAMES,
    animation,
    awkward_sheet,
    export,
    hostile_sheet,
    pixels_of,
    sheet_of,
)

SIDE = 160


@pytest.fixture
def play(love_display, tmp_path):
    """Exports a sheet, runs Lua lines that have `sheet` and `engine`, and returns what they print."""

    def run(sheet, lines, packing=None):
        assert export(sheet, tmp_path / "hero.lua", "love", packing, runtime=True).losses == ()
        driver = Path(__file__).with_name("love_driver.lua").read_text(encoding="utf-8")
        (tmp_path / "script.lua").write_text("\n".join(["local sheet, engine = ...", *lines]))
        command, environment = games.love_game(tmp_path, f"local SIDE = {SIDE}\n{driver}", love_display)
        return [line.split("\t") for line in games.output_of(command, tmp_path, environment).splitlines()]

    return run


def placed_box(pose, clip, x, y, w, h):
    transform = pose.place(Placement(SIDE / 2, SIDE / 2), clip.flip)
    (x0, y0), (x1, y1) = transform((x, y)), transform((x + w, y + h))
    return [min(x0, x1), min(y0, y1), w, h]


def our_picture(sheet, clip, pose):
    """The frame with the actor in the middle."""
    picture = blank(SIDE, SIDE)
    if pose.sprite:
        flip = combine_flips(clip.flip, pose.flip)
        art = pixels_of(sheet, pose.sprite)[:: -1 if "v" in flip else 1, :: -1 if "h" in flip else 1]
        left, top, _, _ = placed_box(pose, clip, 0, 0, art.shape[1], art.shape[0])
        paste(picture, art, int(left), int(top))
    return picture


def moments(clip):
    """Just after the start and just before the end of each step, through two passes."""
    ends = [*map(clip.step_start, range(len(clip.steps))), clip.seconds]
    inside = [time + nudge for time in ends for nudge in (-0.001, 0.001)][1:-1]
    return inside + [clip.seconds + time for time in inside[::2]]


def layered_sheet():
    layer = Layer("team", "r", Region(0, 20, 0, 4, 6, 90, 2, 3))
    sprites = [Sprite("unit", 12, 12, Region(0, 0, 0, 12, 12), (layer,))]
    return sheet_of(
        sprites, {"unit": Notes((4, 9), (Rectangle("hit", 1, 2, 3, 4),))}, [animation("a", "unit")]
    )


@pytest.mark.parametrize(
    ("make_sheet", "marker", "packing"),
    [
        (lambda: read_sheet(HERO), "hurtbox", None),
        (lambda: read_sheet(HERO), "hurtbox", Packing(rotate=True, extrude=1, max_size=128)),
        (lambda: with_moves(without_panel(awkward_sheet()), "hit"), "hit", None),
        (layered_sheet, "hit", None),
    ],
    ids=["sample", "sample on several pages", "both rotations and moves", "layers"],
)
def test_love_shows_each_frame_at_its_pivot_and_time_with_its_hitbox(
    play, tmp_path, make_sheet, marker, packing
):
    sheet = make_sheet()
    shots = [(clip, time) for clip in clips_of(sheet.annotations) for time in moments(clip)]
    lines = [f'engine.show("{c.name}", {time}, "{marker}", {at})' for at, (c, time) in enumerate(shots)]
    answers = play(sheet, lines, packing)

    for number, ((clip, time), (path, *box)) in enumerate(zip(shots, answers, strict=True)):
        pose = pose_of(sheet.annotations, clip.frames[clip.position_at(time)])
        assert path == pose.sprite, (clip.name, time)
        drawn = np.fromfile(tmp_path / f"{number}.rgba", np.uint8).reshape(SIDE, SIDE, 4)
        assert drawn.any() == bool(pose.sprite)
        assert np.array_equal(drawn * (drawn[:, :, 3:] > 0), our_picture(sheet, clip, pose)), (
            clip.name,
            path,
        )
        ours = next((each for each in pose.markers if each.name == marker), None)
        is_box = isinstance(ours, Rectangle)
        expected = placed_box(pose, clip, ours.x, ours.y, ours.w, ours.h) if is_box else []
        assert [float(text) for text in box] == expected
    assert any(len(answer) > 1 for answer in answers)


def without_panel(sheet):
    """A trimmed nine-slice would have the atlas repacked, and its rotations undone."""
    notes = {path: notes for path, notes in sheet.annotations.sprites.items() if not notes.slice}
    return sheet_of(sheet.atlas.sprites.values(), notes, sheet.annotations.animations)


def test_the_table_has_the_nine_slice(play):
    sheet = read_sheet(HERO)
    lines = [
        'local s = sheet.sprites["ui/panel.png"].slice',
        "print(s.left, s.top, s.right, s.bottom, s.h_mode, sheet.animations.run_left.alias_of)",
    ]
    insets = sheet.annotations.notes("ui/panel.png").slice
    expected = insets.left, insets.top, insets.right, insets.bottom, insets.h_mode, "run"
    assert play(sheet, lines) == [[str(value) for value in expected]]


def test_any_name_reaches_the_game_as_text(play):
    lines = [
        "for _, path in ipairs(sheet.order) do",
        "  engine.text(sheet.animations[path].frames[1].sprite)",
        "  engine.text(sheet.sprites[path].markers[1].name)",
        "  engine.text(sheet.sprites[path].markers[1].values[path])",
        "end",
    ]
    texts = [bytes.fromhex(text).decode() for (text,) in play(hostile_sheet(), lines)]
    assert texts == [name for name in HOSTILE_NAMES for _ in range(3)]


def test_a_table_beyond_luajits_limit_on_constants_loads(play):
    paths = [f"s{number}" for number in range(9000)]
    notes = {path: Notes((1, 1), (Point("p", at, 0),)) for at, path in enumerate(paths)}
    outline = Polygon("outline", tuple((at + 0.125, at + 0.375) for at in range(10_000)))
    notes["s0"] = Notes(None, (outline,) * 7)
    sprites = [Sprite(path, 2, 2, Region(0, 0, 0, 2, 2)) for path in paths]
    lines = [
        "local frames, vertices = sheet.animations.all.frames, sheet.sprites.s0.markers[7].vertices",
        "print(#sheet.order, sheet.sprites.s8999.markers[1].x, #frames, frames[4501].sprite, #vertices)",
    ]
    sheet = sheet_of(sprites, notes, [animation("all", *paths)])
    assert play(sheet, lines) == [["9000", "8999", "9000", "s4500", "10000"]]
