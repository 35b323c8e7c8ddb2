import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.export import plan_export, plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.core.model.annotations import Notes
from spritewright.core.playback.clip import clip_of
from spritewright.plugins.ichiloto.php_reading import Script
from spritewright.plugins.ichiloto.validation import read_value
from spritewright.plugins.ichiloto.walking import CharacterWalk, Walk
from tests.support.games import contents, feet, info, noise, walkers
from tests.support.previews import advance
from tests.support.projects import load_image

ICHILOTO = get_format("ichiloto")
PLAYER = "assets/Data/Entities/player.php"
HERO = """<?php
// 'sprites2d' => [ is only a comment, and so is /* this.
return array(
    'name' => strtoupper("k{$hero["a"]}]"), 'speed' => fn ($a, $b) => ['sprites2d' => 1],
    "sprites2d" => [
        'mode' => 'sheet', # the walk
        'frameWidth' => 8, 'frameHeight' => 0x8,
        'width' => 56, 'height' => 56,
        'directions' => [
            'south' => ['asset' => 'K/South.png', 'columns' => 5, 'rows' => 5, 'frames' => 22],
            'east' => ['asset' => 'K/East.png', 'columns' => 5, 'rows' => 5, 'frames' => 21],
            'north' => ['asset' => 'K/North.png', 'columns' => 5, 'rows' => 4, 'frames' => 17],
            'west' => array('asset' => "K/West.png", 'columns' => 5, 'rows' => 5, 'frames' => 21),
        ],
        'layer' => 100, // above the grass
    ],
);
"""
STILL = "<?php return ['sprites2d' => [{}]];".format(
    ", ".join(
        f"'{way}' => ['asset' => 'K/{way.title()}.png', 'width' => {width}, 'height' => 9]"
        for width, way in enumerate(("north", "east", "south", "west"), 1)
    )
)


@pytest.fixture
def player(tmp_path):
    def make(text=HERO):
        for seed, way in enumerate(("South", "East", "North", "West")):
            noise(tmp_path / f"game/assets/K/{way}.png", 40, 32 if way == "North" else 40, seed)
        path = tmp_path / "game" / PLAYER
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))
        return path

    return make


def with_settings(sheet, **settings):
    edited = replace(sheet.annotations, settings={**sheet.annotations.settings, **settings})
    return replace(sheet, annotations=ICHILOTO.apply_settings(sheet.annotations, edited))


def test_the_documented_hero(player, cli):
    path = player(HERO.replace("=> 8,", "=> 256,").replace("0x8", "256"))
    described = info(cli, path)
    frames = {way: direction["frames"] for way, direction in described["details"]["directions"].items()}
    assert [len(frames[way]) for way in ("south", "east", "north", "west")] == [22, 21, 17, 21]
    assert frames["south"][7] == [512, 256, 256, 256]
    assert [frames[way][-1][:2] for way in ("south", "east", "north")] == [[256, 1024], [0, 1024], [256, 768]]
    assert [sum(animation["durations_ms"]) for animation in described["animations"]] == [
        1360,
        1680,
        1760,
        1680,
    ]
    assert len(described["sprites"]) == 81
    defaults = {"frameDurationMs": 80, "stepDurationMs": 160, "idleFrame": 0}
    assert described["settings"] == {"width": 56, "height": 56, "layer": 100, **defaults}
    assert "need 1280×1280" in cli("check", path).out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("'layer' => 100", "'idleFrame' => 16", None),
        ("'layer' => 100", "'idleFrame' => 17", ":15:24: sprites2d.idleFrame: 17 is outside 0 to 16"),
        ("=> 17", "=> 20", None),
        ("=> 17", "=> 21", "sprites2d.directions.north.frames: 21 is outside 1 to 20"),
        ("K/East", "a..b", None),
        *(("K/East", bad, "east.asset") for bad in ("a/../b", "C:/a", "/a", "a\\\\b", "http://a", "\udcff")),
        *(("=> 100", f"=> {bad}", "expected an integer") for bad in ("'80'", "80.0", "true", "null", "[1]")),
        ("=> 100", "=> 10 * 10", "PHP is never run"),
        ('"K/West.png"', '"$dir/West.png"', "PHP is never run"),
        ("=> 100", "=> 2147483648", "is outside"),
        ("'layer' => 100", "'frameDurationMs' => 60001", "outside 1 to 60000"),
        ("'layer' => 100", "'anchor' => 'center'", "expected 'bottom_center'"),
        ("'layer'", "'Layer'", 'did you mean "layer"'),
        ("'rows' => 4", "'rows' => 4, 'start' => 1", "north.start: the engine knows no such key"),
        ("'width' => 56", "'width' => 4097", "outside 1 to 4096"),
        ("'width' => 56,", "", 'the key "width" is missing'),
        ("'west' =>", "'up' =>", 'the key "west" is missing'),
        ("'sheet'", "'Sheet'", "expected 'sheet'"),
        ("'rows' => 4", "'rows' => 536870912", "outside 1 to 536870911"),
        ("'rows' => 4, 'frames' => 17", "'rows' => 99999, 'frames' => 400000", "limit of 100,000"),
        ("=> 100", "=> " + "[" * 70 + "]" * 70, "limit of 64"),
        ("'height' => 56,", "'height' => 56,,", "expected a value"),
        (");\n", ";\n", "never closed"),
    ],
)
def test_validation(player, cli, old, new, message):
    outcome = cli("info", player(HERO.replace(old, new)))
    assert outcome.code == (1 if message else 0), outcome.err
    assert (message or "") in outcome.err


def test_a_layer_that_loads_but_is_not_drawn_fails_the_check(player, cli):
    assert cli("check", player(), "--strict").code == 0
    path = player(HERO.replace("=> 100", "=> -1"))
    assert "only draws layers 0 to 999" in cli("check", path).out
    assert plan_save(read_sheet(path)).write() == []


@pytest.mark.parametrize(
    "text", [HERO, STILL, "\ufeff" + HERO.replace("\n", "\r\n").replace("walk", "caf\udce9")]
)
def test_saving_and_copying_change_no_byte(player, cli, tmp_path, text):
    plan = plan_save(read_sheet(player(text)))
    assert (plan.losses, plan.changes, plan.write()) == ((), (), [])
    assert cli("convert", tmp_path / "game", tmp_path / "copy", "--to", "ichiloto").err == ""
    assert contents(tmp_path / "copy") == contents(tmp_path / "game")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_saving_settings_changes_only_their_values(player, line_end):
    path = player(HERO.replace("\n", line_end))
    sheet = with_settings(read_sheet(path), width=64, frameDurationMs=70)
    assert set(clip_of(sheet.annotations, "north").durations_ms) == {70}
    plan = plan_save(sheet)
    assert (plan.losses, plan.write()) == ((), [path])
    expected = HERO.replace("'width' => 56", "'width' => 64").replace(
        "grass\n", "grass\n        'frameDurationMs' => 70,\n"
    )
    assert path.read_bytes().decode() == expected.replace("\n", line_end)


def test_a_setting_that_is_no_number_is_named(player):
    sheet = with_settings(read_sheet(player()), layer="top")
    for work in (plan_save, lambda sheet: list(ICHILOTO.check(sheet))):
        with pytest.raises(SpritewrightError, match=r'settings\.layer: expected a whole number, found "top"'):
            work(sheet)


def test_a_negative_idle_frame_is_reported_as_lost_in_the_still_form(player, tmp_path):
    sheet = with_settings(read_sheet(player()), idleFrame=-99)
    plan = plan_export(sheet, tmp_path / "other", ICHILOTO, {"form": "still"})
    assert any("idleFrame" in loss for loss in plan.losses)


def test_what_cannot_be_saved_is_refused_or_reported(player):
    sheet = read_sheet(player())
    with pytest.raises(SpritewrightError, match="idleFrame: 17 is outside"):
        plan_save(with_settings(sheet, idleFrame=17))
    notes = sheet.annotations.with_notes({"east/east_2.png": Notes(pivot=(0, 0))})
    north, *others = notes.animations
    edited = replace(notes, animations=(replace(north, fps=5), *others))
    plan = plan_save(replace(sheet, annotations=edited))
    assert [loss.rpartition(": ")[2] for loss in plan.losses] == ['"east/east_2.png"', '"north"']
    assert plan.write() == []


def test_the_still_form_keeps_each_directions_size_until_it_is_set(player):
    path = player(STILL)
    plan_save(with_settings(read_sheet(path), height=20)).write()
    assert path.read_text() == STILL.replace("=> 9", "=> 20")
    assert advance(ICHILOTO.preview(read_sheet(path)), 0, keys=("left",)).items[-1].w == 4


def test_the_character_form(player, cli, tmp_path):
    path = player("<?php return ['sprites2d' => ['sheet' => 'People.png', 'index' => 5]];")
    noise(path.parents[2] / "People.png", 576, 384)
    described = info(cli, path)
    assert described["details"]["directions"]["east"]["frames"][2] == [240, 288, 48, 48]
    assert described["animations"][1]["frames"] == [f"east/east_{column}.png" for column in (2, 1, 0, 1)]
    assert "lost" not in cli("convert", path, tmp_path / "a/player.php", "--set", "form=sheet").err
    cli("convert", tmp_path / "a/player.php", tmp_path / "b/player.php", "--set", "form=character")
    single = load_image(tmp_path / "b/Graphics/Characters/Player/$Player.png")
    assert np.array_equal(single, load_image(path.parents[2] / "People.png")[192:, 144:288])
    assert "outside 0 to 0" in cli("info", player(path.read_text().replace("People", "$People"))).err


def test_any_four_animations_are_exported_standing_on_their_pivots(cli, tmp_path):
    sheet = walkers({"walk_down": 22, "WalkRight": 21, "climb": 17, "idle_down": 1}, fps=12.5)
    plan = plan_export(sheet, tmp_path, ICHILOTO, {"north": "climb", "layer": 100})
    plan.write()
    value = read_sheet(tmp_path / PLAYER).extras.value
    assert (value["frameDurationMs"], value["layer"]) == (80, 100)
    w, h = value["frameWidth"], value["frameHeight"]
    for way, grid in {
        "south": (5, 5, 22),
        "east": (5, 5, 21),
        "north": (5, 4, 17),
        "west": (5, 5, 21),
    }.items():
        asset, *stated = value["directions"][way].values()
        image = load_image(tmp_path / "assets" / asset)
        assert (tuple(stated), image.shape[:2]) == (grid, (grid[1] * h, grid[0] * w))
        assert [(x % w, y % h) for x, y in feet(image)] == [(w // 2 - (way == "west"), h - 1)] * grid[2]
    assert any('"idle_down"' in loss for loss in plan.losses)
    assert cli("check", tmp_path / PLAYER, "--strict").code == 0


def test_an_export_onto_a_script_replaces_one_value_and_spares_the_source_images(player, cli):
    path = player()
    before = contents(path.parents[2] / "K")
    outcome = cli("convert", path, path, "--set", "north=south", "--set", "folder=K")
    assert outcome.code == 0
    assert contents(path.parents[2] / "K").items() > before.items()
    text = path.read_text()
    assert text.startswith(HERO.partition('"sprites2d"')[0])
    assert text.endswith("    ],\n);\n")
    assert read_sheet(path).extras.value["directions"]["north"]["frames"] == 22
    assert cli("convert", path, path, "--set", "north=south", "--set", "folder=../..").code == 2


def test_sprat_keeps_the_timing_and_the_anchor(player, cli, tmp_path):
    cli("convert", player(), tmp_path / "hero.sprat")
    exported = info(cli, tmp_path / "hero.sprat")
    assert [sum(animation["durations_ms"]) for animation in exported["animations"]] == [
        1360,
        1680,
        1760,
        1680,
    ]
    assert exported["sprites"][0]["pivot"] == [4, 8]
    cli("convert", tmp_path / "hero.sprat", tmp_path / "back/player.php")
    back = read_sheet(tmp_path / "back/player.php").extras.value
    assert (back["frameDurationMs"], back["directions"]["north"]["frames"]) == (80, 17)


def shown(walk, events, facing="north", frames=17):
    """Plays steps (directions) and pauses (milliseconds), and gives the frame after each."""
    for event in events:
        walk.step(event, 48) if isinstance(event, str) else walk.pass_time(event)
        yield walk.frame(facing, frames)


def test_the_walk_state_machine():
    assert list(shown(Walk(80, 160, 9), ["north", 40, 40, 70, 20])) == [0, 0, 1, 1, 9]
    held = list(shown(Walk(80, 160, 9), ["north", 100] * 16))[1::2]
    assert held == [1, 2, 3, 5, 6, 7, 8, 10, 11, 12, 13, 15, 16, 0, 1, 3]
    assert list(shown(Walk(80, 160, 9), ["north", 160] * 2)) == [0, 9, 0, 9]
    assert list(shown(Walk(80, 160, 9), ["south", 100, "east"], facing="east")) == [9, 9, 0]
    assert list(shown(CharacterWalk(), ["north", 100, "north", 249, 1])) == [2, 2, 1, 1, 1]


def test_the_arrow_keys_walk_until_a_wall(player):
    preview = ICHILOTO.preview(with_settings(read_sheet(player()), idleFrame=9))
    start = advance(preview, 0).items[-1]
    assert (start.sprite, start.w, start.h) == ("south/south_9.png", 56, 56)
    assert ((start.x + 28) % 10, (start.y + 56) % 20) == (5, 0)
    assert advance(preview, 16, keys=("right",)).items[-1].x == start.x + 10
    walking = advance(preview, 400, keys=("right",)).items[-1]
    assert (walking.sprite, walking.x) == ("east/east_5.png", start.x + 50)
    assert advance(preview, 160).items[-1].sprite == "east/east_9.png"
    advance(preview, 0, keys=("right",))
    scene = advance(preview, 9000, keys=("right",))
    assert (scene.items[-1].sprite, scene.items[-1].x + 28) == ("east/east_9.png", scene.width - 15)


@given(
    st.integers(0, len(HERO)),
    st.integers(0, 9),
    st.sampled_from(["", "'", '"\\u{d800}"', "=>", ",", "09", "?>", "<<<A\n"]),
)
def test_a_damaged_script_is_refused_or_still_has_every_direction(at, length, insertion):
    try:
        value = read_value(Script((HERO[:at] + insertion + HERO[at + length :]).encode(), None))
    except SpritewrightError:
        return
    assert len(value["directions"]) == 4
