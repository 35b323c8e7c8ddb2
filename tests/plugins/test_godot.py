import numpy as np
import pytest

from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.atlas import Region, Sprite
from spritewright.core.model.markers import Circle, Point, Polygon, Rectangle
from spritewright.core.playback.clip import clips_of
from spritewright.core.storage.image_codec import decode
from tests.support.awkward_sheets import (
    HERO,
    HOSTILE_NAMES,
    animation,
    awkward_sheet,
    export,
    hostile_sheet,
    pixels_of,
    row_of,
    sheet_of,
)
from tests.support.godot_files import GodotFile, Scene


@pytest.fixture
def path(tmp_path):
    return tmp_path / "hero.tres"


def animations_in(path):
    return {entry["name"]: entry for entry in GodotFile(path).sections[-1]["animations"]}


def texture_pixels(texture, folder):
    """As AtlasTexture draws: the region, inside a margin whose size is added to the region's."""
    image = folder / texture["atlas"]["path"]
    x, y, w, h = texture["region"]
    left, top, more_w, more_h = texture.get("margin", (0, 0, 0, 0))
    content = decode(image.read_bytes(), image)[y : y + h, x : x + w]
    return np.pad(content * (content[:, :, 3:] > 0), ((top, more_h - top), (left, more_w - left), (0, 0)))


def active_markers(scene):
    """The enabled nodes, turned back into markers on the sprite that is shown."""
    sprite = scene.nodes["Sprite"]

    def on_sprite(*point):
        return tuple(np.divide(point, sprite["scale"]) - sprite["offset"])

    for node in scene.nodes.values():
        values = tuple(node.get("metadata/values", {}).items())
        if node["type"] == "Marker2D" and node["visible"]:
            yield Point(node["name"], *on_sprite(*node["position"]), values)
        elif node["type"] == "CollisionPolygon2D" and not node["disabled"]:
            vertices = np.reshape(node["polygon"], (-1, 2))
            yield Polygon(node["parent"], tuple(on_sprite(*vertex) for vertex in vertices), values)
        elif node["type"] == "CollisionShape2D" and not node["disabled"]:
            (x, y), shape = on_sprite(*node["position"]), node["shape"]
            if shape["type"] == "CircleShape2D":
                yield Circle(node["parent"], x, y, shape["radius"], values)
            else:
                w, h = shape["size"]
                yield Rectangle(node["parent"], x - w / 2, y - h / 2, w, h, values)


@pytest.mark.parametrize("make_sheet", [lambda: read_sheet(HERO), awkward_sheet], ids=["sample", "awkward"])
def test_picture_pivot_flip_and_shapes_follow_every_frame(path, make_sheet):
    sheet = make_sheet()
    plan = export(sheet, path, "godot")
    assert any("no sprite is rotated" in change for change in plan.changes)
    scene, animations = Scene(path.with_suffix(".tscn")), animations_in(path)
    sprite = scene.nodes["Sprite"]
    assert (sprite["sprite_frames"]["path"], sprite["centered"]) == ("hero.tres", False)
    for clip in clips_of(sheet.annotations):
        entry, played = animations[clip.name], scene.animations[clip.name]
        assert (entry["loop"], played["loop_mode"]) == (clip.repeats, int(clip.repeats))
        assert played["length"] == pytest.approx(clip.seconds, abs=1e-5)
        for step, position in enumerate(clip.steps):
            scene.seek(clip.name, clip.step_start(step) + 0.001)
            ours, shown = clip.frames[position], animations[sprite["animation"]]["frames"][sprite["frame"]]
            notes = sheet.annotations.notes(ours.sprite)
            assert np.array_equal(
                texture_pixels(shown["texture"], path.parent), pixels_of(sheet, ours.sprite)
            )
            assert shown["duration"] / entry["speed"] * 1000 == pytest.approx(clip.durations_ms[position])
            assert sprite["offset"] == (-notes.pivot[0], -notes.pivot[1])
            assert sprite["scale"] == (-1 if "h" in clip.flip else 1, -1 if "v" in clip.flip else 1)
            assert sprite.get("metadata/values", {}) == dict(ours.values)
            assert set(active_markers(scene)) == set(notes.markers)


def test_a_margins_size_is_all_that_was_trimmed_away(path):
    export(sheet_of([Sprite("a", 20, 16, Region(0, 0, 0, 10, 6, 0, 3, 2))]), path, "godot")
    assert "margin = Rect2(3, 2, 10, 10)\n" in path.read_text()
    assert path.read_text().startswith('[gd_resource type="SpriteFrames" load_steps=3 format=3]\n')


def test_an_empty_frame_does_not_show_the_whole_atlas(path):
    export(sheet_of([Sprite("clear", 20, 16, Region(0, 0, 0, 0, 0))]), path, "godot")
    texture = animations_in(path)["stills"]["frames"][0]["texture"]
    assert ("atlas" in texture, texture["region"]) == (False, (0, 0, 20, 16))


def test_a_nine_slice_becomes_a_whole_style_box(path):
    insets = NineSlice(5, 6, 7, 4, "repeat", "mirror")
    sheet = sheet_of(
        [Sprite("panel", 16, 16, Region(0, 0, 0, 8, 8, 0, 4, 4))], {"panel": Notes(slice=insets)}
    )
    plan = export(sheet, path, "godot")
    style = GodotFile(path).sections[-1]["metadata/nine_slices"]["panel"]
    assert [style[f"texture_margin_{side}"] for side in ("left", "top", "right", "bottom")] == [5, 6, 7, 4]
    assert (style["region_rect"][2:], style["axis_stretch_horizontal"]) == ((16, 16), 1)
    assert plan.losses == ('the fill modes mirror and fixed become stretch: "panel"',)


def test_markers_that_share_a_name_or_take_a_nodes_name_get_nodes_of_their_own(path):
    box = Rectangle("hit", 0, 0, 0, 0)
    markers = box, box, Point("hit", 1, 1), Point("Sprite", 2, 2), Polygon("line", ((0, 0), (1, 1)))
    plan = export(row_of(["a"], {"a": Notes(None, markers)}, [animation("empty")]), path, "godot")
    nodes = ["Sprite", "hit", "hit/Rectangle", "hit/Rectangle-2", "hit-2", "Sprite-2", "AnimationPlayer"]
    assert list(Scene(path.with_suffix(".tscn")).nodes) == nodes
    assert plan.losses == ('polygons of fewer than 3 vertices are left out: "line"',)


def test_any_name_stays_text_or_is_renamed(path):
    plan = export(hostile_sheet(), path, "godot")
    scene, animations = Scene(path.with_suffix(".tscn")), animations_in(path)
    assert list(scene.animations) == list(animations)
    for name, given in zip(animations, HOSTILE_NAMES, strict=True):
        assert not set(name) & set("/:,[")
        assert animations[name]["frames"][0]["texture"]["resource_name"] == given
        scene.seek(name, 0)
        assert [marker.values for marker in active_markers(scene)] == [((given, given),)]
    assert sum("renamed" in change for change in plan.changes) == 2


def test_without_the_scene_its_contents_are_reported_lost(cli, path):
    outcome = cli("convert", HERO, path, "--set", "scene=false")
    assert not path.with_suffix(".tscn").exists()
    assert all(f"{lost} are left out" in outcome.err for lost in ("pivots", "polygon markers", "flips"))


@pytest.mark.parametrize(("named", "other"), [(".tres", ".tscn"), (".tscn", ".tres")])
def test_a_file_of_the_authors_beside_the_destination_is_never_replaced(cli, path, named, other):
    for _ in range(2):
        assert cli("convert", HERO, path.with_suffix(named)).code == 0
    path.with_suffix(other).write_text("[gd_scene format=3]\n")
    outcome = cli("convert", HERO, path.with_suffix(named))
    assert (outcome.code, path.with_suffix(other).read_text()) == (1, "[gd_scene format=3]\n")
    assert "made or saved in Godot" in outcome.err
