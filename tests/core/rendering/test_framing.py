from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.markers import Rectangle
from spritewright.core.rendering.art import Gallery
from spritewright.core.rendering.framing import animation_box, flipped_in_cell, measured
from tests.support.loose_art import framed, loose_sheet, noise, solid

IMAGES = {
    "low": framed(noise(4, 6), 20, 20, 20, 20),
    "high": framed(noise(4, 6), 30, 10, 10, 30),
    "blank": solid(44, 46, 0),
}
GALLERY = Gallery(loose_sheet(IMAGES).atlas)


def box(paths, with_notes=False, **notes):
    return animation_box(GALLERY, Annotations(notes), paths, paths[0], with_notes)


def test_an_animation_is_framed_by_the_art_of_all_its_frames():
    assert box(["low", "blank", "high", "lost"]) == (20, 10, 34, 26)
    assert box(["blank"]) == (0, 0, 44, 46)


def test_frames_are_lined_up_by_their_pivots():
    assert box(["low", "high"], low=Notes((22, 26)), high=Notes((32, 16))) == (20, 20, 24, 26)


def test_notes_are_taken_in_only_if_asked():
    notes = Notes((22, 30), (Rectangle("hit", 24, 15, 10, 2),))
    assert box(["low"], low=notes) == (20, 20, 24, 26)
    assert box(["low"], with_notes=True, low=notes) == (20, 15, 34, 30)
    assert box(["low"], with_notes=True, low=Notes(slice=NineSlice(1, 1, 1, 1))) == (0, 0, 44, 46)


def test_a_long_animation_is_measured_from_end_to_end():
    paths = measured(map(str, range(1000)))
    assert (len(paths), paths[0], paths[-1], measured([])) == (200, "0", "995", [])


def test_a_flip_leaves_the_cell_in_place():
    assert flipped_in_cell(GALLERY.atlas.sprites["low"], "h")((4, 5)) == (40, 5)
