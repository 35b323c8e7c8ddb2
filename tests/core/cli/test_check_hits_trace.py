import json
import shutil
from importlib.resources import files

import pytest
from PIL import Image

from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.workflows.open import open_path
from tests.support.tracing import fit_of

TARGET = {"animation": "slime_idle", "marker": "hurtbox", "placement": {"x": 25, "flip": "h"}}
HITS = {"rule": "hits", "a": {"animation": "attack", "marker": "blade"}, "b": TARGET, "frames": [3, 4]}


@pytest.fixture
def hero(tmp_path):
    return shutil.copytree(files("spritewright.samples") / "data" / "hero", tmp_path / "hero") / "hero.sprat"


@pytest.fixture
def duel(tmp_path):
    """A fist from x 10 to 15 on the second of three frames, and a body from x 0 to 4."""
    (tmp_path / "frames").mkdir()
    for name in "abc":
        Image.new("RGBA", (16, 16), "red").save(tmp_path / "frames" / f"{name}.png")

    def box(name, x, w):
        return {"markers": [{"name": name, "type": "rectangle", "x": x, "y": 0, "w": w, "h": 5}]}

    return project(
        tmp_path,
        {"type": "folder", "path": "frames"},
        sprites={"b.png": box("fist", 10, 5), "c.png": box("body", 0, 4)},
        animations=[
            {"name": "punch", "frames": ["a.png", "b.png", "a.png"]},
            {"name": "stand", "frames": ["c.png"]},
        ],
    )


def project(folder, source, **fields):
    path = folder / "game.spritewright.json"
    path.write_text(json.dumps({"project_version": 1, "sources": [source], **fields}))
    return path


def ruled(hero, *rules, **fields):
    return project(hero.parent, {"type": "sheet", "path": hero.name}, rules=rules, **fields)


def problems(outcome):
    return json.loads(outcome.out)["problems"]


def test_the_sample_is_clean(cli, hero):
    outcome = cli("check", hero, "--strict")
    assert (outcome.code, outcome.out, outcome.err) == (0, f"{hero}: no problems\n", "")


@pytest.mark.parametrize(
    "name",
    ["glob2/frames", "sprat/packed/nine-patch/sheet.v2.sprat", "engines/aseprite-json-pingpong/beetle.json"],
)
def test_healthy_real_files_are_clean(cli, corpus, name):
    assert problems(cli("check", corpus / name, "--json")) == []


def test_a_real_pivot_jump_is_found_however_the_sheet_is_packed(cli, corpus):
    for packing in "untrimmed", "trim-rotate", "multipack":
        (problem,) = problems(cli("check", corpus / "sprat/packed" / packing / "sheet.v2.sprat", "--json"))
        assert problem["message"] == 'the pivot jumps 24 px from frame 0 to frame 1 of "run"'


@pytest.mark.parametrize("extra", [None, {}, {"packing": {}}])
def test_a_missing_image_is_one_error(cli, hero, extra):
    hero.with_suffix(".png").unlink()
    outcome = cli("check", hero if extra is None else ruled(hero, **extra), "--json")
    assert outcome.code == 1
    assert [(p["code"], p["path"]) for p in problems(outcome)] == [("image", str(hero.with_suffix(".png")))]


def test_an_unreadable_file_still_gives_json(cli, hero):
    hero.write_text("sprat-raw 2\nsheet 1 4x")
    outcome, plain = cli("check", hero, "--json"), cli("check", hero)
    (problem,) = problems(outcome)
    assert (outcome.code, problem["code"], problem["line"], problem["column"]) == (1, "unreadable", 2, 9)
    assert (plain.code, plain.out) == (1, "")
    assert ":2:9: " in plain.err


def test_warnings_fail_only_when_strict(cli, hero):
    path = ruled(hero, animations=[{"name": "empty"}])
    assert (cli("check", path).code, cli("check", path, "--strict").code) == (0, 1)
    assert json.loads(cli("check", path, "--strict", "--json").out)["ok"] is False


def test_a_hit_that_stops_landing_fails_the_check(cli, hero):
    assert cli("check", ruled(hero, HITS, {**HITS, "b": {**TARGET, "sheet": "hero.sprat"}})).code == 0
    outcome = cli("check", ruled(hero, HITS, sprites={"hero/attack_04.png": {"markers": []}}), "--json")
    first = problems(outcome)[0]
    assert outcome.code == 1
    assert (first["code"], first["animation"], first["frame"], first["marker"]) == (
        "rule",
        "attack",
        3,
        "blade",
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"sheet": "gone.sprat"}, "gone.sprat: cannot read"), ({"placement": {"scale_x": 1e308}}, "limit")],
)
def test_a_rule_that_cannot_be_tested_is_an_error(cli, hero, change, cause):
    outcome = cli("check", ruled(hero, {**HITS, "b": {**TARGET, **change}}))
    assert outcome.code == 1
    assert cause in outcome.out


def test_art_that_moved_while_the_editor_was_closed(cli, duel):
    assert cli("trace", duel, duel, "--name", "outline").code == 0
    Image.new("RGBA", (21, 13), "red").save(duel.parent / "frames" / "a.png")
    assert [p["sprite"] for p in problems(cli("check", duel, "--json")) if p["code"] == "drift"] == ["a.png"]


@pytest.mark.parametrize(
    ("flags", "pairs", "reach"),
    [
        (["--offset", "15,0"], [[1, 0]], [[6, 15]]),
        (["--offset", "15.5, -5"], [], [[6, 15]]),
        (["--offset", "19,0", "--flip-b"], [[1, 0]], [[10, 19]]),
        (["--offset", "-5,6"], [], []),
    ],
)
def test_hits_as_json(cli, duel, flags, pairs, reach):
    outcome = cli("hits", duel, "punch", "fist", duel, "stand", "body", *flags, "--json")
    timing = {
        "startup_ms": 100,
        "active_ms": 100,
        "gap_ms": 0,
        "recovery_ms": 100,
        "windows_ms": [[100, 200]],
        "hits": 1,
        "travel": [0, 0],
    }
    first = {"first_hit_ms": 100 if pairs else None, "first_hit_back_ms": None}
    assert (outcome.code, json.loads(outcome.out)) == (
        0,
        {"pairs": pairs, "frame_data": timing, "reach": reach} | first,
    )


def test_hits_as_text(cli, duel):
    assert cli("hits", duel, "punch", "fist", duel, "stand", "body", "--offset", "8,0").out.splitlines() == [
        '"fist" of "punch" hits "body" of "stand" at offset 8,0 on frame 1',
        "  frame 1 hits frame 0",
        "start-up 100 ms, active 100 ms, recovery 100 ms",
        "connects at x offsets 6 to 15",
        "if both start together, the attacker hits first at 100 ms",
    ]


def test_hits_between_two_sheets(cli, duel, hero):
    outcome = cli("hits", duel, "punch", "fist", hero, "slime_idle", "hurtbox", "--offset", "12,8", "--json")
    assert json.loads(outcome.out)["pairs"] == [[1, position] for position in range(4)]


@pytest.mark.parametrize(
    ("animation", "marker", "offset", "code", "message"),
    [
        ("pnuch", "fist", "0,0", 1, 'did you mean "punch"?'),
        ("punch", "fits", "0,0", 1, 'did you mean "fist"?'),
        ("stand", "fist", "0,0", 0, 'no frame of "stand" has "fist"'),
        *[("punch", "fist", offset, 2, "--offset") for offset in ("5", "1,2,3", "a,b", "nan,0", "0,inf")],
    ],
)
def test_hits_names_what_is_wrong(cli, duel, animation, marker, offset, code, message):
    outcome = cli("hits", duel, animation, marker, duel, "stand", "body", "--offset", offset)
    assert outcome.code == code
    assert message in outcome.err


@pytest.mark.parametrize("flags", [[], ["--convex"]])
def test_trace_fits_trimmed_and_rotated_sprites(cli, corpus, tmp_path, flags):
    source, destination = corpus / "sprat/packed/trim-rotate/sheet.v2.sprat", tmp_path / "out.sprat"
    outcome = cli("trace", source, destination, "--name", "traced", "--max-vertices", "16", *flags)
    assert outcome.code == 0
    assert 'note: "fx/empty.png" was skipped' in outcome.err
    upright = open_path(corpus / "sprat/packed/untrimmed/sheet.v2.sprat").sheet.atlas
    annotations = open_path(destination).sheet.annotations
    for path in "hero/run_01.png", "items/sword.png", "items/plank.png":
        rings = [marker.vertices for marker in annotations.notes(path).markers if marker.name == "traced"]
        assert max(map(len, rings)) <= (8 if flags else 16)
        assert fit_of(rings, sprite_pixels(upright, upright.sprites[path])[:, :, 3] >= 128) > 0.9


@pytest.mark.parametrize(("flags", "code"), [(["--max-vertices", "2"], 2), (["--name", ""], 2), ([], 1)])
def test_trace_writes_nothing_when_it_fails(cli, hero, flags, code):
    hero.with_suffix(".png").unlink()
    before = hero.read_bytes()
    assert cli("trace", hero, hero, "--name", "body", *flags).code == code
    assert hero.read_bytes() == before


def test_info_says_what_frames_add_to_their_pictures(cli, hero):
    lines = cli("info", hero.with_name("swordsman.json")).out.splitlines()
    assert "65 markers, 1 of them on frames" in lines
    assert (
        "  lunge  6 frames, 567 ms, once, travels 24,0, 1 with own markers, 1 offset, 1 with a new swing"
        in lines
    )
