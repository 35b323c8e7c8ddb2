from spritewright.core.model.animation import BLANK, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Rectangle
from spritewright.core.playback.pose import pose_of
from spritewright.core.rendering.art import Gallery
from spritewright.core.rendering.framing import flipped_in_cell, measured, poses_box
from tests.support.loose_art import framed, loose_sheet, noise, solid

IMAGES = {
    "low": framed(noise(4, 6), 20, 20, 20, 20),
    "high": framed(noise(4, 6), 30, 10, 10, 30),
    "blank": solid(44, 46, 0),
}
GALLERY = Gallery(loose_sheet(IMAGES).atlas)


def box(*frames, flip="", **notes):
    return poses_box(GALLERY, (pose_of(Annotations(notes), frame) for frame in frames), flip)


def test_an_animation_is_framed_by_the_art_of_all_its_frames():
    assert box(*map(Frame, ["low", "blank", "high", "lost"])) == (20, 10, 34, 26)
    assert box(Frame("blank")) == (0, 0, 1, 1)


def test_frames_are_placed_by_their_pivots_offsets_and_flips():
    notes = {"low": Notes((22, 26)), "high": Notes((32, 16))}
    assert box(Frame("low"), Frame("high"), **notes) == (-2, -6, 2, 0)
    assert box(Frame("low", offset=(5, 0), flip="v"), flip="h", **notes) == (-7, 0, -3, 6)


def test_markers_are_taken_in_only_on_a_blank_frame():
    markers = (Rectangle("hit", 24, 15, 10, 2),)
    assert box(Frame("low", markers=markers)) == (20, 20, 24, 26)
    assert box(Frame(BLANK, markers=markers)) == (24, 15, 34, 17)


def test_a_long_animation_is_measured_from_end_to_end():
    paths = measured(map(str, range(1000)))
    assert (len(paths), paths[0], paths[-1], measured([])) == (200, "0", "995", [])


def test_a_flip_leaves_the_cell_in_place():
    assert flipped_in_cell(GALLERY.atlas.sprites["low"], "h")((4, 5)) == (40, 5)
