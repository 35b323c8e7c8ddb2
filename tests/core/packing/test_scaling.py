import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.animation import BLANK, Animation, Frame
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.markers import Capsule, Circle, Point, Polygon, Rectangle
from spritewright.core.model.packing import Packing
from spritewright.core.packing.packer import pack_sheet
from spritewright.core.packing.scaling import resized, scale_sheet, scaled_number
from spritewright.core.playback.clip import clip_of
from tests.support.loose_art import framed, loose_sheet, noise, solid


@pytest.mark.parametrize(
    ("value", "scale", "expected"),
    [(1, 0.5, 1), (3, 0.5, 2), (5, 0.5, 3), (-3, 0.5, -2), (5, 0.3, 1), (35, 0.3, 10), (2.5, 0.5, 1.25)],
)
def test_numbers_are_rounded_as_the_sprat_toolchain_rounds_them(value, scale, expected):
    assert scaled_number(value, scale) == expected


@pytest.mark.parametrize("fractions", [False, True])
def test_frames_scale_with_the_art_and_travel_does_not_drift(fractions):
    own = Frame(
        "s", markers=(Capsule("a", 2, 4, 6, 8, 2), Point("b", 2, 2, (), 30)), offset=(-3, 4), move=(1, 0)
    )
    walk = Animation("walk", (own, Frame(BLANK, move=(1, -3)), own), fps=1, loop="pingpong")
    sheet = loose_sheet({"s": noise(10, 6)})
    sheet = replace(sheet, annotations=replace(sheet.annotations, animations=(walk,)))
    clip = clip_of(scale_sheet(sheet, 0.5, fractions).annotations, "walk")
    assert clip.frames[0].markers == (Capsule("a", 1, 2, 3, 4, 1), Point("b", 1, 1, (), 30))
    assert clip.frames[0].offset == (-1.5 if fractions else -2, 2)
    assert clip.travel_at(399.5) == (200, -300)


def test_annotations_scale_with_the_art():
    markers = Rectangle("a", 1, 3, 5, 4, (("damage", 3),)), Circle("b", 2, 2, 3), Polygon("c", ((-3, 1),))
    sheet = loose_sheet({"s": noise(10, 6)}, {"s": Notes((5, 6), markers, NineSlice(5, 1, 5, 1, "repeat"))})

    half = pack_sheet(sheet, Packing(scale=0.5))

    halved = Rectangle("a", 1, 2, 3, 2, (("damage", 3),)), Circle("b", 1, 1, 2), Polygon("c", ((-2, 1),))
    assert half.annotations.notes("s") == Notes((3, 3), halved, NineSlice(3, 1, 2, 1, "repeat"))
    assert (half.atlas.scale, half.atlas.sprites["s"].width, half.atlas.sprites["s"].height) == (0.5, 5, 3)
    assert scale_sheet(half, 0.5).atlas.scale == 0.25


def test_whole_enlargements_are_crisp():
    art = framed(noise(3, 2), 1, 0, 0, 2)
    atlas = pack_sheet(loose_sheet({"s": art}), Packing(scale=3)).atlas
    assert np.array_equal(
        sprite_pixels(atlas, atlas.sprites["s"]), np.kron(art, np.ones((3, 3, 1), np.uint8))
    )


@pytest.mark.parametrize("side", [4, 5, 7, 17])
def test_filtering_leaves_no_dark_fringe(side):
    result = resized(framed(solid(6, 6, (250, 130, 10, 40)), 3, 3, 3, 3), side, side)
    assert (result[result[:, :, 3] > 0][:, :3] == (250, 130, 10)).all()


def test_halving_undoes_doubling():
    art = noise(5, 4)
    assert np.array_equal(resized(resized(art, 10, 8), 5, 4), art)


def test_a_side_never_shrinks_to_nothing_nor_grows_from_it():
    sprites = scale_sheet(loose_sheet({"a": noise(1, 30), "b": noise(0, 0)}), 0.1).atlas.sprites
    assert [(sprite.width, sprite.height) for sprite in sprites.values()] == [(1, 3), (0, 0)]


def test_a_sprite_scaled_past_the_limit_is_named():
    with pytest.raises(SpritewrightError, match='"a" is 19200×64, above the limit of 16,384'):
        scale_sheet(loose_sheet({"a": noise(300, 1)}), 64)
