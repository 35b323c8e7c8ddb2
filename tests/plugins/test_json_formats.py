"""What the four JSON formats have in common."""

import copy
import difflib
import json
import random
import shutil
from contextlib import suppress

import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.contract import Probe
from spritewright.core.formats.export import plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.markers import Rectangle
from spritewright.core.model.sheet import Sheet
from tests.support.awkward_sheets import export
from tests.support.json_sheets import entry, parsed, save_edited, strip, written

FORMATS = ("json", "phaser", "pixi", "aseprite")
REAL_FILES = {
    "aseprite-json-pingpong/beetle.json": ("aseprite", 3),
    "aseprite-json-pingpong-reverse/kayahr.aseprite.json": ("aseprite", 1),
    "freetexpacker-hash/ui.json": ("phaser", 3),
    "phaser-multiatlas/volcano.json": ("phaser", 13),
    "pixi-multipack/multi-pack-0.json": ("pixi", 5),
    "pixi-multipack/multi-pack-1.json": ("pixi", 5),
    "tp-hash-rotated-anchor/building1.json": ("pixi", 5),
    "tp-hash-rotated-anchor/building1@2x.json": ("pixi", 5),
    "tp-same-sprites-three-formats/atlas-test.json": ("phaser", 7),
}
NOTES = Notes((5, 7), (Rectangle('hit "é"', 1, 2, 3, 4, (("damage", 3),)),), NineSlice(2, 4, 6, 2))


def claimants(path):
    return [name for name in FORMATS if get_format(name).recognises(Probe(path))]


def annotated():
    run = Animation("run", (Frame("a_1"), Frame("a_2", 250), Frame("a_10")), 12, "once")
    return strip(["a_1", "a_2", "a_10"], dict.fromkeys(["a_1", "a_2", "a_10"], NOTES), [run])


@pytest.fixture(params=REAL_FILES)
def real(request, corpus, tmp_path):
    source = corpus / "engines" / request.param
    shutil.copytree(source.parent, tmp_path / "set", copy_function=shutil.copyfile)
    (tmp_path / "set").chmod(0o755)
    return tmp_path / "set" / source.name, *REAL_FILES[request.param]


def test_real_files_open_and_save_unchanged(real):
    path, format_name, sprite_count = real
    sheet = read_sheet(path)
    assert claimants(path) == [format_name]
    assert (len(sheet.atlas.sprites), sheet.warnings) == (sprite_count, ())
    plan = plan_save(sheet)
    assert (plan.losses, plan.changes, plan.write()) == ((), (), [])


def test_edits_to_real_files_read_back_and_disturb_few_lines(real):
    path, format_name, _ = real
    sheet, old_lines = read_sheet(path), path.read_text().splitlines()
    first, last = next(iter(sheet.atlas.sprites)), next(reversed(sheet.atlas.sprites))
    added = Animation("new", (Frame(last, 40), Frame(first)), 5, "once")
    saved = save_edited(path, {last: NOTES}, [*sheet.annotations.animations, added])
    again = read_sheet(path)
    assert (again.format, again.atlas.sprites) == (format_name, sheet.atlas.sprites)
    assert again.annotations.sprites == saved.sprites
    assert set(again.annotations.animations) == set(saved.animations)
    new_lines = [line.removesuffix(",") for line in path.read_text().splitlines()]
    difference = difflib.ndiff([line.removesuffix(",") for line in old_lines], new_lines)
    assert sum(line.startswith("- ") for line in difference) <= 3


@pytest.mark.parametrize("format_name", FORMATS)
def test_real_files_keep_their_pixels_in_every_format(real, format_name, tmp_path):
    source = read_sheet(real[0])
    export(source, tmp_path / "out.json", format_name)
    atlas = read_sheet(tmp_path / "out.json").atlas
    assert (sorted(atlas.sprites), atlas.scale) == (sorted(source.atlas.sprites), source.atlas.scale)
    for path, sprite in source.atlas.sprites.items():
        ours, theirs = sprite_pixels(atlas, atlas.sprites[path]), sprite_pixels(source.atlas, sprite)
        assert np.array_equal(ours * (ours[..., 3:] > 0), theirs * (theirs[..., 3:] > 0))


@pytest.mark.parametrize("format_name", FORMATS)
def test_an_export_reads_back_whole_and_in_order(format_name, tmp_path):
    path, sheet = tmp_path / "out.json", annotated()
    assert export(sheet, path, format_name).losses == ()
    again = read_sheet(path)
    assert claimants(path) == [format_name]
    assert again.annotations == sheet.annotations
    assert list(again.atlas.sprites.items()) == list(sheet.atlas.sprites.items())
    assert plan_save(again).write() == []


@pytest.mark.parametrize("format_name", FORMATS)
def test_saving_after_undo_restores_the_bytes(format_name, tmp_path):
    path = tmp_path / "out.json"
    export(annotated(), path, format_name)
    sheet = read_sheet(path)
    original = {file: file.read_bytes() for file in tmp_path.iterdir()}
    emptied = replace(sheet.annotations, sprites={}, animations=())
    plan_save(replace(sheet, annotations=emptied)).write()
    assert read_sheet(path).annotations == emptied
    plan_save(sheet).write()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == original


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_sheet_without_sprites_can_be_written_and_read(format_name, tmp_path):
    export(Sheet(Atlas()), tmp_path / "out.json", format_name)
    again = read_sheet(tmp_path / "out.json")
    assert (again.format, again.atlas.sprites) == (format_name, {})


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_name_that_is_not_unicode_is_refused(format_name, tmp_path):
    with pytest.raises(SpritewrightError, match="Unicode"):
        export(strip(["caf\udce9.png"]), tmp_path / "out.json", format_name)


@pytest.mark.parametrize(
    "document",
    [
        {
            "id": "cat",
            "displayName": "Cat",
            "spritesheetPath": "a.webp",
            "animations": {"idle": {"frames": [0]}},
        },
        {"version": 1, "sources": [{"folder": "frames"}], "sprites": {}, "animations": []},
        {"anims": []},
        {"frames": [1, 2], "meta": {}},
        {"asset": {"version": "2.0"}, "textures": [{"source": 0}]},
        [],
    ],
)
def test_other_json_is_not_claimed(document, tmp_path):
    assert claimants(written(tmp_path / "other.json", document)) == []


@pytest.mark.parametrize("meta", [{"image": "gone.png"}, {"image": "C:\\art\\hero.png"}, {"app": "x"}])
@pytest.mark.parametrize("more", [{}, {"duration": 100}])
def test_a_stale_or_missing_image_falls_back_to_the_stem(meta, more, tmp_path, cli):
    (tmp_path / "hero.png").write_bytes(strip(["a"]).atlas.pages[0].picture.encoded(".png"))
    path = written(tmp_path / "hero.json", {"frames": {"a": entry(**more)}, "meta": meta})
    outcome = cli("unpack", path, tmp_path / "out")
    assert outcome.code == 0
    assert '"hero.png" is used' in outcome.err
    assert plan_save(read_sheet(path)).write() == []


def test_bad_input_names_its_place(tmp_path, cli):
    path = written(tmp_path / "a.json", {"frames": {"a": entry(), "b": entry(-1)}})
    assert 'frames["b"].frame.x' in cli("info", path).err
    path.write_text('{"frames": {\n"a": }')
    assert "a.json:2:6: not valid JSON" in cli("info", path).err
    written(path, {"frames": {"a": entry()}, "meta": {"size": {"w": 20000, "h": 1}}})
    assert "16,384" in cli("info", path).err


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_damaged_file_is_refused_or_can_be_edited(format_name, tmp_path):
    path, chance = tmp_path / "out.json", random.Random(1)
    export(annotated(), path, format_name)
    original = parsed(path)
    junk = [None, -1, 0, 0.5, 2.0, 1e300, 10**18, "", "\0", "x" * 300, True, [], {}, [None], {"x": 1}, ...]
    opened = 0
    for _ in range(300):
        document = copy.deepcopy(original)
        container, key = chance.choice(list(places(document)))
        container[key] = chance.choice(junk)
        if container[key] is ...:
            del container[key]
        path.write_text(json.dumps(document))
        with suppress(SpritewrightError):
            sheet = read_sheet(path, get_format(format_name))
            list(get_format(format_name).check(sheet))
            notes = dict.fromkeys(sheet.atlas.sprites, Notes((1, 1), (Rectangle("m", 1, 1, 2, 2),)))
            animations = (*sheet.annotations.animations[1:], Animation("x", tuple(map(Frame, notes))[::-2]))
            edited = replace(sheet.annotations, sprites=notes, animations=animations)
            assert json.loads(plan_save(replace(sheet, annotations=edited)).files[path])
            opened += 1
    assert 20 < opened < 280
