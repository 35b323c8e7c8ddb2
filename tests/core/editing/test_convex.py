from spritewright.core.editing.convex import split_all_polygons, split_polygons
from spritewright.core.formats.export import plan_export
from spritewright.core.formats.registry import get_format
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Point, Polygon
from spritewright.core.workflows.open import open_path
from tests.support.plane import area
from tests.support.scenes import animated, drawn

DART = ((0, 0), (4, 2), (8, 0), (4, 8))
BODY, BLADE = Polygon("body", DART, (("damage", 3),)), Polygon("blade", DART)


def test_pieces_keep_the_name_values_and_place():
    notes = Notes(markers=(Point("body", 1, 1), BODY, BLADE))
    split = split_polygons(Annotations({"a": notes, "b": notes}), ["a", "absent"], "body")
    point, *pieces, blade = split.notes("a").markers
    assert (point, blade, split.notes("b")) == (Point("body", 1, 1), BLADE, notes)
    assert [(piece.name, piece.values, area(piece.vertices)) for piece in pieces] == [
        ("body", BODY.values, 12)
    ] * 2


def test_what_needs_no_splitting_or_has_no_area_stays():
    annotations = animated("a", [[Polygon("p", ((0, 0), (0, 4), (4, 0))), Polygon("p", ((0, 0), (5, 5)))]])
    assert split_polygons(annotations, ["a0"]) is annotations


def test_global_polygons_are_split_too():
    assert len(split_all_polygons(Annotations(global_markers=(BODY,))).global_markers) == 2


def test_an_export_in_whole_pixels_rounds_the_crossing_of_a_bow_tie_and_says_so(tmp_path):
    sheet = drawn(animated("a", [[Polygon("bow", ((0, 0), (5, 5), (5, 0), (0, 5)))]]))
    plan = plan_export(sheet, tmp_path / "a.sprat", get_format("sprat"), {"convex": True})
    plan.write()
    pieces = open_path(plan.path).sheet.annotations.notes("a0").markers
    assert [(3, 3) in piece.vertices for piece in pieces] == [True, True]
    assert any("rounded" in loss for loss in plan.losses)
