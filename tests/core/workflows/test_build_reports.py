"""What `build` and `check` say of a project's exports, and what a build removes."""

import json
import os

import numpy as np
import pytest
from PIL import Image

from spritewright.core.formats.read_sheet import read_sheet
from tests.support.awkward_sheets import pixels_of
from tests.support.loose_art import noise

PHASER = {"format": "phaser", "path": "out/a.json"}


def paint(folder, name, width=16, height=16, seed=0):
    (folder / "frames" / name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels := noise(width, height, seed) | 1).save(folder / "frames" / name)
    return pixels


def project(folder, *exports, source=None, **fields):
    sources = [{"type": "folder", "path": "frames", **(source or {})}]
    path = folder / "p.spritewright.json"
    path.write_text(json.dumps({"project_version": 1, "sources": sources, "exports": exports, **fields}))
    return path


def outputs(folder):
    return {path.name for path in (folder / "out").glob("[!.]*")}


def problems(cli, path, *codes):
    found = json.loads(cli("check", path, "--json").out)["problems"]
    return [problem["message"] for problem in found if problem["code"] in codes]


def box(name, x, w):
    return {"name": name, "type": "rectangle", "x": x, "y": 0, "w": w, "h": 8}


def duel(folder, export, distance, hit=None, pivot=(0, 0)):
    """A rule that the punch, which reaches to x = 43, hits a foe that stands so far away."""
    paint(folder, "punch.png", 48, 8)
    paint(folder, "foe.png", 8, 8)
    placed = {"pivot": pivot} if pivot else {}
    foe = {"animation": "foe", "marker": "hurt", "placement": {"x": distance}}
    return project(
        folder,
        export,
        sprites={
            "punch.png": {"markers": hit or [box("hit", 33, 10)], **placed},
            "foe.png": {"markers": [box("hurt", 0, 8)], **placed},
        },
        animations=[{"name": name, "frames": [f"{name}.png"]} for name in ("punch", "foe")],
        rules=[{"rule": "hits", "a": {"animation": "punch", "marker": "hit"}, "b": foe, "frames": [0]}],
    )


@pytest.mark.parametrize(
    ("export", "message"),
    [
        ({"format": "phasr"}, 'did you mean "phaser"'),
        ({"format": "spratframes"}, "read but not written"),
        ({"options": {"nope": 1}}, 'no option "nope"'),
        ({"packing": {"scale": 2, "max_size": 20}}, "cannot fit on a page"),
        ({"packing": {"image_format": "gif"}}, "image_format"),
        ({"include": ["ui/"]}, "leave no sprites"),
    ],
)
def test_check_fails_once_wherever_build_would(cli, tmp_path, export, message):
    paint(tmp_path, "a.png")
    path = project(tmp_path, PHASER | export)
    checked, built = cli("check", path), cli("build", path)
    assert (checked.code, built.code, (checked.out + checked.err).count(message)) == (1, 1, 1)
    assert message in built.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("export", "fields", "message"),
    [
        ({"format": "sparrow", "path": "out/a.xml"}, {}, 'leaves out "hit"'),
        ({"format": "unity", "path": "out/a.png", "options": {"physics": "hit"}}, {}, 'leaves out "hurt"'),
        (PHASER, {"pivot": None}, "Phaser centres a sprite that has no pivot"),
        (
            {"format": "sprat", "path": "out/a.sprat"},
            {"hit": [box("hit", 0, 4), box("hit", 33, 10)]},
            "only the first",
        ),
        ({"format": "sprat", "path": "out/a.sprat", "packing": {"scale": 0.1}}, {}, "move to whole pixels"),
    ],
)
def test_a_rule_that_the_game_would_break_is_a_warning(cli, tmp_path, export, fields, message):
    path = duel(tmp_path, export, 43, **fields)
    assert message in problems(cli, path, "dropped-marker", "exported-rule")[0]
    assert (cli("check", path).code, cli("check", path, "--strict").code) == (0, 1)
    assert message in cli("build", path).err


@pytest.mark.parametrize(
    "export",
    [
        PHASER | {"packing": {"scale": 0.25}},
        PHASER | {"packing": {"scale": 0.3}},
        {"format": "sparrow", "path": "out/a.xml", "include": ["foe.png"]},
    ],
)
def test_a_rule_that_survives_or_concerns_other_sprites_is_no_warning(cli, tmp_path, export):
    assert problems(cli, duel(tmp_path, export, 43), "rule", "dropped-marker", "exported-rule") == []


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize(
    ("name", "way", "message"),
    [("sprat", "offset", None), ("sprat", "move", "travel is left out"), ("json", "move", None)],
)
def test_a_rule_on_a_move_is_tested_as_the_game_plays_it(cli, tmp_path, name, way, message, scale):
    """A `.sprat` gets a sprite for the pose, repeats the long frame, and splits the loop in two."""
    path = duel(tmp_path, {"format": name, "path": f"out/a.{name}", "packing": {"scale": scale}}, 60)
    stated = json.loads(path.read_text())
    blow = {"sprite": "punch.png", "markers": [box("own", 33, 10)], way: [17, 0]}
    stated["animations"][0] |= {"frames": [{"sprite": "punch.png", "duration_ms": 300}, blow], "loop_from": 1}
    stated["rules"][0] |= {"a": {"animation": "punch", "marker": "own"}, "frames": [1]}
    path.write_text(json.dumps(stated | {"project_version": 3}))
    found = problems(cli, path, "unreadable", "rule", "dropped-marker", "exported-rule")
    assert len(found) == bool(message), found
    assert all(message in each for each in found)


def test_a_strict_build_writes_nothing_if_there_is_a_loss(cli, tmp_path):
    paint(tmp_path, "a.png")
    sprites = {"a.png": {"markers": [box("hit", 0, 4)]}}
    path = project(tmp_path, PHASER, {"format": "sparrow", "path": "out/a.xml"}, sprites=sprites)
    outcome = cli("build", path, "--strict")
    assert (outcome.code, outcome.out, outputs(tmp_path)) == (1, "", set())
    assert "rectangle markers are left out" in outcome.err
    outcome = cli("build", path, "--strict", "--json")
    report = json.loads(outcome.out)
    assert (outcome.code, outcome.err, report["ok"], report["written"]) == (1, "", False, [])
    assert [len(export["losses"]) for export in report["exports"]] == [0, 1]
    assert report["problems"][0]["message"] == "nothing was written, because of 1 loss"
    assert cli("build", project(tmp_path, PHASER, sprites=sprites), "--strict").code == 0


def test_a_build_is_reported_as_one_object(cli, tmp_path):
    def built(*flags):
        outcome = cli("build", tmp_path / "p.spritewright.json", "--json", *flags)
        report = json.loads(outcome.out)
        assert outcome.code == (not report["ok"])
        return report

    assert not built()["ok"]
    paint(tmp_path, "a.png")
    project(tmp_path, PHASER)
    files = [str(tmp_path / "out" / name) for name in ("a.png", "a.json")]
    assert built("--check")["stale"] == files
    export = {"path": files[1], "files": files, "losses": [], "changes": []}
    assert built() == {
        "ok": True,
        "written": files,
        "removed": [],
        "stale": [],
        "exports": [export],
        "problems": [],
    }
    assert built()["written"] == []


def test_a_phaser_atlas_that_outgrows_its_page_warns_and_the_old_page_goes(cli, tmp_path):
    paint(tmp_path, "a.png")
    path = project(tmp_path, PHASER, packing={"max_size": 16})
    assert cli("build", path, "--strict").code == 0
    paint(tmp_path, "b.png", seed=1)
    assert "load.atlas reads only in part" in problems(cli, path, "export")[0]
    assert cli("build", path, "--strict").code == 1
    assert str(tmp_path / "out" / "a.png") in cli("build", path, "--check").out
    assert outputs(tmp_path) == {"a.json", "a.png"}
    assert f"removed: {tmp_path / 'out' / 'a.png'}" in cli("build", path).err
    assert outputs(tmp_path) == {"a.json", "a-0.png", "a-1.png"}


def test_only_unchanged_pages_that_nothing_needs_are_removed(cli, tmp_path):
    for seed in range(4):
        paint(tmp_path, f"{seed}.png", seed=seed)
    pixi, lua = {"format": "pixi", "path": "out/a.json"}, {"format": "love", "path": "out/b.lua"}
    cli("build", project(tmp_path, pixi, lua, packing={"max_size": 16}))
    (tmp_path / "out" / "a-2.png").write_bytes(b"painted over")
    (tmp_path / "out" / "a-9.png").write_bytes(b"never ours")
    cli("build", project(tmp_path, pixi), "--depfile", tmp_path / "a.d")
    of_lua = {"b.lua", *(f"b-{page}.png" for page in range(4))}
    assert outputs(tmp_path) == {"a.json", "a.png", "a-2.png", "a-9.png"} | of_lua


def test_the_list_of_pages_reaches_nothing_outside_its_folder_and_may_be_missing(cli, tmp_path):
    paint(tmp_path, "a.png")
    path, record = project(tmp_path, PHASER), tmp_path / "out" / ".spritewright-pages"
    cli("build", path)
    os.link(tmp_path / "out" / "a.png", tmp_path / "copy.png")
    record.write_text(record.read_text().replace('"a.png"', '"../copy.png"'))
    assert (cli("build", path).code, (tmp_path / "copy.png").exists()) == (0, True)
    record.write_text("<<<<<<<")
    assert (cli("build", path, "--check").code, cli("build", path).code) == (0, 0)


def test_convert_packs_a_project_as_build_does(cli, tmp_path):
    for seed in range(3):
        paint(tmp_path, f"{seed}.png", 30, 20, seed)
    packing = {"max_size": 64, "power_of_two": True, "extrude": 1, "padding": 4}
    sprites = {"0.png": {"slice": {"left": 6, "top": 6, "right": 6, "bottom": 6}}}
    path = project(
        tmp_path,
        {"format": "libgdx", "path": "out/a.atlas"},
        packing=packing | {"rotate": True},
        sprites=sprites,
    )
    cli("build", path)
    cli("convert", path, tmp_path / "other" / "a.atlas")
    converted = {file.name: file.read_bytes() for file in (tmp_path / "other").iterdir()}
    assert converted == {name: (tmp_path / "out" / name).read_bytes() for name in outputs(tmp_path)}


def test_patterns_make_several_atlases_of_one_project(cli, tmp_path):
    for seed, name in enumerate(["hero/a.png", "hero/b.png", "UI/ok.png"]):
        paint(tmp_path, name, seed=seed)
    animations = [
        {"name": "run", "frames": ["hero/a.png", "hero/b.png"]},
        {"name": "left", "alias_of": "run", "flip": "h"},
    ]
    ui = {"format": "json", "path": "out/ui.json", "include": ["ui/"]}
    rest = {"format": "json", "path": "out/rest.json", "exclude": ["ui/"]}
    path = project(tmp_path, ui, rest, animations=animations, sprites={"hero/a.png": {"pivot": [1, 2]}})
    assert cli("build", path, "--strict").code == 0
    sheets = [read_sheet(tmp_path / export["path"]) for export in (ui, rest)]
    assert [list(sheet.atlas.sprites) for sheet in sheets] == [["UI/ok.png"], ["hero/a.png", "hero/b.png"]]
    assert [len(sheet.annotations.animations) for sheet in sheets] == [0, 2]
    assert sheets[0].atlas.pages[0].picture.size() == (16, 16)
    torn = cli("build", project(tmp_path, rest | {"exclude": ["b.png"]}, animations=animations))
    assert 'are left out: "hero/b.png"' in torn.err


def normals_of(path, sprite):
    sheet = read_sheet(path)
    at = sheet.atlas.sprites[sprite].region
    return sheet.atlas.pages[0].maps[0].picture.pixels()[at.y : at.y + at.h, at.x : at.x + at.w]


@pytest.mark.parametrize(
    "source",
    [
        {"strips": {"type": "grid", "cell_width": 8, "cell_height": 8}},
        {
            "type": "image",
            "path": "frames/run.png",
            "cut": {"type": "grid", "cell_width": 8, "cell_height": 8},
        },
    ],
)
def test_a_map_is_cut_as_its_image_is_and_a_repainted_one_is_built_again(cli, tmp_path, source):
    paint(tmp_path, "run.png", 24, 8)
    path = project(tmp_path, PHASER, source=source | {"normal_suffix": "_n"})
    for seed in (1, 2):
        normals = paint(tmp_path, "run_n.png", 24, 8, seed)
        assert cli("build", path, "--strict").code == 0
        assert np.array_equal(normals_of(tmp_path / "out" / "a.json", "run_1.png"), normals[:, 8:16])
    sheet = read_sheet(tmp_path / "out" / "a.json")
    assert list(sheet.atlas.sprites) == ["run_0.png", "run_1.png", "run_2.png"]
    assert "run_n" not in [animation.name for animation in sheet.annotations.animations]
    paint(tmp_path, "run_n.png", 20, 8)
    assert "this map is 20×8, but its image is 24×8" in cli("build", path).err


def test_pack_pairs_maps_and_does_not_read_its_own_webp_pages_back(cli, tmp_path):
    pixels, normals = paint(tmp_path, "a.png"), paint(tmp_path, "a_N.png", seed=1)
    paint(tmp_path, "walk_n.png", seed=2)
    target = tmp_path / "frames" / "all.json"
    for _ in range(2):
        flags = "--to", "json", "--normal-suffix", "_n", "--image-format", "webp"
        assert cli("pack", tmp_path / "frames", target, *flags).code == 0
        assert list(read_sheet(target).atlas.sprites) == ["a.png", "walk_n.png"]
    assert np.array_equal(pixels_of(read_sheet(target), "a.png"), pixels)
    assert np.array_equal(normals_of(target, "a.png"), normals)


def test_a_layout_says_which_sprat_cli_reads_it_and_check_knows_what_a_game_cannot_load(cli, tmp_path):
    paint(tmp_path, "a.png")
    assert "sprat-cli after 0.12" in cli("pack", tmp_path / "frames", tmp_path / "out" / "layout.txt").err
    (tmp_path / "a.atlas").write_text("a.webp\nsize:16,16\na\nbounds:0,0,16,16\n")
    Image.fromarray(noise(16, 16)).save(tmp_path / "a.webp")
    assert len(problems(cli, tmp_path / "a.atlas", "image-kind")) == 1
