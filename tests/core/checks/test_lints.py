import pytest
from msgspec.structs import replace

from spritewright.core.assist.art_changes.reading import Pictures, Reading
from spritewright.core.checks.lints import Linter
from spritewright.core.model.animation import BLANK, Animation, Frame
from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.markers import Capsule, Circle, Point, Polygon, Rectangle
from spritewright.core.model.state import DocumentState
from spritewright.core.project.questions import art_problems
from tests.support.scenes import animated, drawn

BOX = Rectangle("hitbox", 8, 8, 16, 24)


def problems(sheet):
    return Linter().lint(sheet)


def found(annotations, art=None):
    return [(problem.code, problem.sprite) for problem in problems(drawn(annotations, art))]


@pytest.mark.parametrize(
    ("marker", "code"),
    [
        (BOX, None),
        (Polygon("m", ((9, 9), (20, 9), (20, 9), (12, 12), (9, 20))), None),
        (Polygon("m", ((9, 9), (20, 20), (20, 9), (9, 20))), "self-crossing"),
        (Polygon("m", ((9, 9), (10, 10), (12, 12))), "empty-shape"),
        (Polygon("m", ((9, 9),)), "empty-shape"),
        (Rectangle("m", 9, 9, 0, 4), "empty-shape"),
        (Circle("m", 9, 9, 0), "empty-shape"),
        (Rectangle("m", 25, 9, 40, 4), None),
        (Rectangle("m", 0, 0, 3, 3), "off-art"),
        (Point("m", 16, 0), None),
        (Point("m", 60, 16), "off-art"),
    ],
)
def test_shapes(marker, code):
    reported = problems(drawn(animated("a", [[marker]])))
    assert [(p.code, p.sprite, p.marker) for p in reported] == ([(code, "a0", marker.name)] if code else [])


def test_a_blank_frame_may_keep_its_markers():
    assert found(animated("a", [[BOX]]), {"a0": ((32, 32), (0, 0, 0, 0))}) == []


def test_insets_that_cross():
    slices = [Notes(slice=NineSlice(16, 0, 16, 32)), Notes(slice=NineSlice(16, 0, 17, 0))]
    assert found(animated("a", slices)) == [("insets", "a1")]


@pytest.mark.parametrize(
    ("pattern", "loop", "gaps"),
    [
        ("xx.xx", "loop", [2]),
        ("..xx.", "loop", []),
        ("x..xx", "loop", []),
        (".xxx", "loop", [0]),
        (".xxx", "once", []),
        (".xx", "loop", []),
    ],
)
def test_a_marker_missing_from_one_frame(pattern, loop, gaps):
    sheet = drawn(animated("a", [[BOX] * (cell == "x") for cell in pattern], loop=loop))
    expected = [("marker-gap", "a", gap, f"a{gap}", "hitbox") for gap in gaps]
    assert [(p.code, p.animation, p.frame, p.sprite, p.marker) for p in problems(sheet)] == expected


def test_a_held_frame_is_one_frame():
    held = Animation("a", tuple(map(Frame, ["a0", "a1", "a1", "a2"])))
    assert found(replace(animated("a", [[BOX], [], [BOX]]), animations=(held,))) == [("marker-gap", "a1")]


def pivots(*points):
    return animated("a", [Notes(point) for point in points])


def test_a_stray_or_forgotten_pivot_is_reported_once():
    assert found(pivots((16, 32), (26, 32), (16, 32), (17, 31))) == [("pivot-jump", "a1")]
    (problem,) = problems(drawn(pivots((16, 32), None, (16, 32))))
    assert problem.message == 'the pivot jumps 32 px from frame 0 to frame 1 of "a", since "a1" has none'


@pytest.mark.parametrize(
    ("pivot", "art", "jumps"),
    [
        ((16, 32), ((32, 32), (8, 0, 24, 12)), False),
        ((24, 32), ((32, 32), (16, 8, 32, 32)), False),
        ((48, 64), ((96, 64), (40, 40, 56, 64)), False),
        ((48, 64), ((96, 64), (40, 0, 56, 24)), False),
        ((8, 24), ((16, 24), (0, 0, 16, 24)), False),
        ((30, 24), ((16, 24), (0, 0, 16, 24)), True),
    ],
)
def test_moving_art_and_other_frame_sizes_are_no_jump(pivot, art, jumps):
    assert found(pivots((16, 32), pivot), {"a1": art}) == [("pivot-jump", "a1")] * jumps


@pytest.mark.parametrize(
    ("usual", "odd", "alike"),
    [
        *[("hitbox", odd, True) for odd in ("Hitbox", "hit_box", "hitbox ", "hitbx", "hitobx", "hitbax")],
        ("épée", "e\u0301pe\u0301e", True),
        ("hitbox", "hurtbox", False),
        ("hitbox1", "hitbox2", False),
        ("hand_l", "hand_r", False),
        ("handl", "handr", False),
        ("lhand", "rhand", False),
        ("p1_11", "p11_1", False),
    ],
)
def test_marker_names(usual, odd, alike):
    sprites = {
        str(index): Notes(markers=(Point(name, 9, 9),)) for index, name in enumerate([odd, *[usual] * 3])
    }
    assert found(Annotations(sprites)) == [("similar-names", "0")] * alike


def test_names_of_animations_and_sprites():
    frames = Frame("a.png"), Frame("A.png")
    names = "run_left", "RunLeft", "walk_n", "walk_ne", "walk_n"
    reported = problems(drawn(Annotations(animations=tuple(Animation(name, frames) for name in names))))
    assert [(p.animation, p.sprite) for p in reported] == [
        ("walk_n", None),
        ("RunLeft", None),
        (None, "A.png"),
    ]


def test_orphans_and_empty_animations():
    sheet = drawn(animated("a", [[BOX]]))
    orphaned = animated("a", [[BOX], [BOX]])
    others = Animation("empty"), Animation("lost", alias_of="nothing"), Animation("fine", alias_of="a")
    sheet = replace(sheet, annotations=replace(orphaned, animations=orphaned.animations + others))
    orphans = art_problems(DocumentState(sheet.annotations), Reading(Pictures(sheet.atlas), inherits=False))
    assert [(p.code, p.sprite, p.animation, p.frame) for p in (*orphans.warnings, *problems(sheet))] == [
        ("orphan", "a1", None, None),
        ("orphan", None, "a", 1),
        ("empty-animation", None, "lost", None),
        ("empty-animation", None, "empty", None),
    ]


def test_a_kept_linter_notices_edits_and_new_art():
    linter, sheet = Linter(), drawn(animated("a", [[BOX]]))
    edited = replace(sheet, annotations=animated("a", [[Rectangle("m", 0, 0, 3, 3)]]))
    repainted = drawn(edited.annotations, {"a0": ((32, 32), (0, 0, 8, 8))})
    assert [len(linter.lint(state)) for state in (sheet, edited, edited, repainted)] == [0, 1, 1, 0]


def move(*frames, **fields):
    sprites = {name: Notes(markers=(BOX,)) for name in "abc"} | {"bare": Notes((0, 0))}
    sheet = drawn(Annotations(sprites, (Animation("go", frames, **{"loop": "once", **fields}),)))
    return [(problem.code, problem.animation, problem.frame) for problem in problems(sheet)]


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        (Frame("b", markers=(Capsule("m", 9, 9, 20, 9, 2),), offset=(90, 0)), None),
        (Frame("b", markers=(Capsule("m", 9, 9, 20, 9, 0),)), "empty-shape"),
        (Frame("b", markers=(Polygon("m", ((9, 9), (20, 20), (20, 9), (9, 20))),)), "self-crossing"),
        (Frame("b", markers=(Rectangle("m", 0, 0, 3, 3),)), "off-art"),
        (Frame("b", markers=(replace(BOX, name="HitBox"),)), "similar-names"),
        (Frame(BLANK, markers=(Rectangle("m", 90, 0, 3, 3),)), None),
        (Frame("b", hide=("hitbox",)), None),
        (Frame("b", hide=("hurtbox",)), "unused-hide"),
        (Frame("bare"), "marker-gap"),
        (Frame("bare", markers=(BOX,)), None),
    ],
)
def test_what_a_frame_adds_to_its_sprite(frame, code):
    assert move(Frame("a"), frame, Frame("c")) == ([(code, "go", 1)] if code else [])


def test_a_gap_before_a_new_swing_or_in_a_lead_in_is_meant():
    assert move(Frame("a"), Frame("bare"), Frame("c", new_swing=True)) == []
    frames = [*map(Frame, ("bare", "a", "b", "c"))]
    assert move(*frames, loop="loop") == [("marker-gap", "go", 0)]
    assert move(*frames, loop="loop", loop_from=1) == []


def test_a_loop_that_starts_past_the_end():
    assert move(Frame("a"), Frame("b"), loop="loop", loop_from=1) == []
    assert move(Frame("a"), Frame("b"), loop="loop", loop_from=2) == [("loop-start", "go", None)]


def test_an_offset_may_make_up_for_a_pivot():
    sprites = {"a": Notes((16, 32)), "b": Notes((30, 32))}
    for offset, expected in (((0, 0), [("pivot-jump", "b")]), ((14, 0), [])):
        assert (
            found(Annotations(sprites, (Animation("go", (Frame("a"), Frame("b", offset=offset))),)))
            == expected
        )
