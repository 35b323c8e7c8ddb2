import re
import shutil
from pathlib import Path

import jsonschema
import pytest
from msgspec.structs import replace

from spritewright.core.formats.export import plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.atlas import Layer, Region, Sprite
from spritewright.core.model.markers import Circle, Point, Polygon, Rectangle
from tests.support.awkward_sheets import export
from tests.support.json_sheets import parsed, save_edited, strip, written
from tests.support.schemas import sheet_schema

ROOT = Path(__file__).parents[3]
SCHEMA = ROOT / "docs/sheet.schema.json"
VERSION_1 = ROOT / "tests/fixtures/json-v1"

SPRITES = {
    "walk/é 1.png": Sprite("walk/é 1.png", 8, 10, Region(0, 0, 0, 6, 4, 270, 1, 2)),
    "panel": Sprite("panel", 8, 8, None, (Layer("team", "r", Region(1, 0, 0, 8, 8)),)),
}
MARKERS = (
    Point("hand", 0.5, -1),
    Rectangle("hit", 1, 2, 3, 4, (("damage", 3), ("kind", "fire"), ("heavy", True))),
    Circle("hit", 4, 4, 2.5),
    Polygon("body", ((0, 0), (8, 0), (4, 9.5))),
)
FRAMES = (Frame("walk/é 1.png", 40, (("sound", "step"),)), Frame("panel"), Frame("panel", 5))
ANNOTATIONS = Annotations(
    {
        "walk/é 1.png": Notes((4, 9.5), MARKERS),
        "panel": Notes(slice=NineSlice(1, 2, 3, 4, "repeat", "fixed")),
    },
    (Animation("walk", FRAMES, 12.5, "pingpong"), Animation("left", flip="h", alias_of="walk")),
    (Point("pivot", 4, 8),),
    {"greeting": "hello"},
)


@pytest.fixture
def path(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "v1") / "sheet.json"


def test_version_1_reads_for_ever(path):
    sheet = read_sheet(path)
    assert (sheet.atlas.sprites, sheet.atlas.scale, sheet.annotations) == (SPRITES, 2, ANNOTATIONS)
    assert [(its.kind, its.picture.size()) for its in sheet.atlas.pages[0].maps] == [("normal", (8, 8))]


def test_an_export_holds_everything(path, tmp_path):
    plan = export(read_sheet(path), tmp_path / "out/sheet.json", "json")
    assert (plan.losses, plan.changes) == ((), ())
    assert {file.name: file.read_bytes() for file in plan.files} == {
        file.name: file.read_bytes() for file in VERSION_1.iterdir()
    }


def test_resolve_leaves_nothing_to_work_out(path, tmp_path):
    export(read_sheet(path), tmp_path / "out.json", "json", resolve=True)
    document = parsed(tmp_path / "out.json")
    left = document["animations"][1]
    assert (left["alias_of"], left["loop"], left["flip"]) == (None, "loop", "h")
    assert [frame["duration_ms"] for frame in left["frames"]] == [40, 80, 5, 80]
    assert [sprite["pivot"] for sprite in document["sprites"]] == [[4, 9.5], [4, 8]]


def test_loose_ends_outlast_an_edit_but_not_an_export(tmp_path):
    path = export(strip(["a", "b"]), tmp_path / "loose.json", "json").path
    document = parsed(path)
    document["sprites"][0]["slice"] = {"left": 99, "top": 0, "right": 99, "bottom": 0}
    document["animations"] = [
        {"name": "x", "alias_of": "gone"},
        {"name": "y", "frames": [{"sprite": "gone"}]},
    ]
    save_edited(written(path, document), {"b": Notes((1, 2))})
    document["sprites"][1]["pivot"] = [1, 2]
    assert parsed(path) == document
    assert len(export(read_sheet(path), tmp_path / "copy.json", "json").losses) == 3


def test_the_schema_is_current():
    expected = sheet_schema()
    assert SCHEMA.read_text().splitlines() == expected.decode().splitlines(), (
        "run python -m tests.support.schemas"
    )


def test_the_schema_accepts_our_files_and_not_broken_ones(path):
    document, schema = parsed(path), parsed(SCHEMA)
    jsonschema.validate(document, schema)
    del document["sprites"][0]["markers"][0]["x"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, schema)


def test_the_example_in_the_docs_is_what_we_write(tmp_path):
    example = re.search(r"```json\n(.*?)```", (ROOT / "docs/formats/json.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "hero.json").write_text(example)
    export(read_sheet(tmp_path / "hero.json"), tmp_path / "again.json", "json")
    assert (tmp_path / "again.json").read_text() == example


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"version": 1',
            '"version": 2',
            "version 2 of the format, and this Spritewright reads up to version 1",
        ),
        ('"page": 1', '"page": 2', "sprites[1]: there is no page 2"),
        ('"path": "panel"', '"path": "walk/é 1.png"', "an earlier sprite also has the path"),
        ('"pingpong"', '"ping-pong"', 'animations[0].loop: "ping-pong" is not a choice; did you mean'),
        ("spritewright-sheet", "other", "not a sheet in any known format"),
    ],
)
def test_faults_are_named(path, cli, old, new, message):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    outcome = cli("info", path)
    assert outcome.code == 1
    assert message in outcome.err


def test_an_edit_keeps_the_games_own_keys(path):
    document = parsed(path) | {"own": 1}
    document["sprites"][1]["own"] = document["animations"][0]["own"] = 2
    del document["sprites"][1]["markers"]
    written(path, document)
    assert plan_save(read_sheet(path)).write() == []
    walk, left = ANNOTATIONS.animations
    saved = save_edited(path, {"panel": Notes((1, 1), MARKERS[:1])}, [left, replace(walk, fps=5)])
    assert read_sheet(path).annotations == saved
    document = parsed(path)
    assert (document["own"], document["sprites"][1]["own"], document["animations"][1]["own"]) == (1, 2, 2)
