"""Every tool, on the Frame view and on pages that store the sprite trimmed and turned."""

import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.assist.slice_insets import slice_of
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.markers import Circle, Point, Polygon, Rectangle
from spritewright.core.model.transform import Affine, onto_page
from spritewright.core.session.commands import markers as marker_commands
from spritewright.core.session.tools.camera import Camera
from spritewright.core.session.tools.catalogue import TOOLS
from spritewright.core.session.tools.gesture import Pointer
from spritewright.core.session.tools.toolbox import Toolbox
from tests.support.editing import BODY, LEFT, PATHS, TOP, A, B, C, content, session_of, small_sheet, undo

CAMERA = Camera(8, 37, -11)
SQUARE = ((4, 6), (14, 6), (14, 16), (4, 16))

TOOL = {tool.id: tool for tool in TOOLS}


class Hand:
    """Aims by eye: it finds three of the sprite's pixels in the picture shown, by their colours."""

    def __init__(self, path, on_page):
        self.session = session_of(small_sheet())
        self.session.select_sprite(path)
        self.toolbox = Toolbox(self.session)
        atlas, art = self.session.atlas, content(PATHS.index(path))
        sprite = atlas.sprites[path]
        shown = atlas.pages[0].picture.pixels() if on_page else sprite_pixels(atlas, sprite)
        self._first, right, below = (
            np.argwhere((shown == art[at]).all(axis=2))[0][::-1] + 0.5 for at in ((0, 0), (0, 1), (1, 0))
        )
        self._axes = np.array([right, below]) - self._first
        self._to_sprite = (onto_page(sprite.region) if on_page else Affine()).then(CAMERA.affine).inverse()

    def at(self, x, y, **keys):
        """A little off the mark, as a hand is."""
        seen = self._first + np.array([x - LEFT - 0.5, y - TOP - 0.5]) @ self._axes
        screen = seen * CAMERA.zoom + (CAMERA.x + 2, CAMERA.y - 1)
        return Pointer(self._to_sprite(screen.tolist()), **keys)

    def drag(self, start, end, **keys):
        self.toolbox.press(self.at(*start, **keys))
        self.toolbox.move(self.at(*np.add(start, end) / 2, **keys))
        self.toolbox.release(self.at(*end, **keys))

    def click(self, *spot, **keys):
        self.drag(spot, spot, **keys)

    def give(self, *markers):
        self.session.edit("Give", self.session.annotations.with_notes({self.path: Notes(markers=markers)}))
        self.session.select_markers([(markers[0].name, 0)])

    @property
    def path(self):
        return self.session.selection.sprite

    @property
    def notes(self):
        return self.session.annotations.notes(self.path)

    @property
    def steps(self):
        return self.session.document.history.labels[1:]


@pytest.fixture(params=[(B, False), (A, True), (B, True), (C, True)], ids=["frame", "0", "90", "270"])
def hand(request):
    return Hand(*request.param)


@pytest.mark.parametrize(
    ("tool", "keys", "marker"),
    [
        ("point", {}, Point("point", 1, 2)),
        ("rectangle", {}, Rectangle("hitbox", 1, 2, 6, 8)),
        ("rectangle", {"shift": True}, Rectangle("hitbox", -1, 2, 8, 8)),
        ("circle", {}, Circle("circle", 7, 10, 10)),
    ],
)
def test_a_drag_draws_a_marker_in_one_step(hand, tool, keys, marker):
    hand.toolbox.choose(TOOL[tool])
    hand.drag((7, 10), (1, 2), **keys)
    assert hand.notes.markers == (BODY, marker)
    assert hand.steps == [f"Add {tool}"]
    assert list(hand.session.selected_markers.values()) == [marker]


@pytest.mark.parametrize("tool", ["select", "rectangle", "circle", "polygon"])
def test_a_click_alone_draws_nothing(hand, tool):
    hand.toolbox.choose(TOOL[tool])
    hand.click(2, 2)
    hand.toolbox.choose(TOOL["select"])
    assert hand.steps == []


def test_the_pivot_is_placed_and_then_moved(hand):
    hand.toolbox.choose(TOOL["pivot"])
    hand.click(1, 31)
    assert hand.notes.pivot == (1, 31)
    hand.toolbox.choose(TOOL["select"])
    hand.drag((1, 31), (3.5, 28), grid=0.5)
    assert hand.notes.pivot == (3.5, 28)


@pytest.mark.parametrize(
    ("start", "end", "shift", "box"),
    [
        ((15, 15), (18, 14), False, (13, 9, 12, 16)),
        ((15, 15), (18, 14), True, (13, 10, 12, 16)),
        ((22, 26), (25, 27), False, (10, 10, 15, 17)),
        ((22, 26), (25, 27), True, (10, 10, 15, 20)),
        ((10, 10), (24, 8), False, (22, 8, 2, 18)),
        ((16, 10), (19, 7), False, (10, 7, 12, 19)),
        ((10, 18), (6, 20), False, (6, 10, 16, 16)),
    ],
)
def test_a_rectangle_is_moved_and_resized(hand, start, end, shift, box):
    hand.click(15, 15)
    hand.drag(start, end, shift=shift)
    assert hand.notes.markers == (Rectangle("body", *box),)
    assert len(hand.steps) == 1


def test_a_circle_is_resized_and_keeps_its_values(hand):
    circle = Circle("head", 12, 12, 4, (("weak", True),))
    hand.give(circle)
    hand.drag((12, 8), (12, 5))
    assert hand.notes.markers == (replace(circle, radius=7),)


def test_a_polygon_is_drawn_by_clicks_and_closed_on_its_first_vertex(hand):
    hand.toolbox.choose(TOOL["polygon"])
    hand.click(4, 6)
    hand.click(14, 7, shift=True)
    hand.click(30, 30)
    hand.toolbox.take_back_vertex()
    for vertex in (*SQUARE[2:], SQUARE[0]):
        hand.click(*vertex)
    assert hand.notes.markers == (BODY, Polygon("polygon", SQUARE))
    assert (hand.steps, hand.toolbox.is_busy) == (["Add polygon"], False)


def test_vertices_are_moved_added_and_removed_down_to_a_triangle(hand):
    hand.give(Polygon("blade", SQUARE))
    hand.drag((14, 16), (20, 18))
    hand.drag((9, 6), (9, 2))
    assert hand.notes.markers[0].vertices == ((4, 6), (9, 2), (14, 6), (20, 18), (4, 16))
    hand.click(4, 8, double=True)
    assert hand.notes.markers[0].vertices[-1] == (4, 8)
    for vertex in ((4, 8), (4, 6), (14, 6), (9, 2)):
        hand.click(*vertex, ctrl=True)
    assert hand.notes.markers[0].vertices == ((9, 2), (20, 18), (4, 16))


def test_a_nine_slice_is_drawn_and_its_guides_never_cross(hand):
    hand.toolbox.choose(TOOL["slice"])
    hand.drag((25, 40), (4, 6))
    assert hand.notes.slice == NineSlice(4, 6, 7, 0)
    hand.drag((4, 15), (31, 15))
    assert hand.notes.slice == NineSlice(25, 6, 7, 0)
    hand.drag((12, 6), (12, 9), shift=True)
    assert hand.notes.slice == NineSlice(25, 9, 7, 9)
    hand.drag((12, 23), (12, -5))
    assert hand.notes.slice == NineSlice(25, 9, 7, 23)
    marker_commands.delete(hand.session)
    hand.click(12, 12)
    assert hand.notes.slice == slice_of(sprite_pixels(hand.session.atlas, hand.session.shown))


def test_content_padding_is_drawn_with_ctrl_and_its_edges_are_dragged(hand):
    hand.toolbox.choose(TOOL["slice"])
    hand.drag((4, 4), (28, 28))
    hand.drag((4, 10), (20, 40), ctrl=True)
    assert hand.notes.slice == NineSlice(4, 4, 4, 4, padding=(4, 10, 12, 0))
    hand.drag((4, 20), (30, 20))
    assert hand.notes.slice == NineSlice(4, 4, 4, 4, padding=(20, 10, 12, 0))
    hand.drag((4, 20), (6, 20))
    assert hand.notes.slice == NineSlice(6, 4, 4, 4, padding=(20, 10, 12, 0))


@pytest.mark.parametrize("tool", ["select", "pivot", "point", "rectangle", "circle", "slice"])
def test_a_drag_previews_on_all_selected_sprites_and_is_one_step_or_none(tool):
    hand = Hand(B, on_page=True)
    session, toolbox, before = hand.session, hand.toolbox, hand.session.annotations
    session.select_sprite(B, PATHS)
    toolbox.choose(TOOL[tool])
    toolbox.press(hand.at(15, 15))
    toolbox.move(hand.at(20, 22))
    previewed = session.annotations
    assert all(previewed.notes(path) != before.notes(path) for path in PATHS)
    assert not session.document.is_dirty
    toolbox.cancel()
    toolbox.release(hand.at(20, 22))
    assert (session.annotations, hand.steps) == (before, [])

    hand.drag((15, 15), (20, 22))
    assert session.annotations == previewed
    undo(session)
    assert session.annotations == before


def test_a_marker_drawn_on_many_sprites_keeps_its_distance_from_each_pivot():
    hand = Hand(B, on_page=False)
    hand.session.select_sprite(B, PATHS)
    hand.toolbox.choose(TOOL["point"])
    hand.click(5, 5)
    assert [hand.session.annotations.notes(path).marker("point").x for path in PATHS] == [4, 5, 6]


def test_a_drag_does_not_outlive_its_sprite():
    hand = Hand(B, on_page=False)
    hand.toolbox.press(hand.at(15, 15))
    hand.toolbox.move(hand.at(20, 22))
    hand.session.select_sprite(A)
    hand.toolbox.sync_with_selection()
    hand.toolbox.release(hand.at(20, 22))
    assert hand.session.annotations == small_sheet().annotations


def test_clicks_cycle_through_stacked_markers_from_the_smallest_and_skip_locked_ones():
    hand = Hand(B, on_page=False)
    hand.give(
        BODY, Rectangle("small", 13, 13, 5, 5), Circle("locked", 15, 15, 4), Circle("large", 15, 15, 14)
    )
    hand.session.toggle_locked("locked")
    hand.click(-9, -9)
    picked = []
    for _ in range(4):
        hand.click(15, 15)
        picked += hand.session.selection.markers
    assert [name for name, _ in picked] == ["small", "body", "large", "small"]
    hand.click(15, 3, shift=True)
    assert hand.session.selection.markers == (("small", 0), ("large", 0))


def test_the_name_last_used_is_offered_on_the_next_frame():
    hand = Hand(A, on_page=False)
    hand.toolbox.choose(TOOL["rectangle"])
    hand.drag((1, 1), (5, 5))
    marker_commands.rename(hand.session, "sword")
    hand.toolbox.sync_with_selection()
    assert hand.toolbox.name_for("rectangle") == "hitbox"
    hand.session.select_sprite(B)
    hand.drag((1, 1), (5, 5))
    assert hand.notes.markers[-1] == Rectangle("sword", 1, 1, 4, 4)
