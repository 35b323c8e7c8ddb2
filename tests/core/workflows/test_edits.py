"""The edits that scripts call, through the public API alone."""

import json

import numpy as np
import pytest

import spritewright.core as sw
from tests.support.fighter import BODY, boxes_of, character_sheet, fighter
from tests.support.hero import copy_hero
from tests.support.projects import files_in
from tests.support.specimens import TEXTS

IDLE, RUN = "hero/idle_01.png", "hero/run_01.png"
BOX = sw.Rectangle("box", 1, 2, 3, 4)


@pytest.fixture
def hero(tmp_path):
    return copy_hero(tmp_path)


@pytest.fixture
def sheet(hero):
    return sw.open_sheet(hero)


def named(sheet, name):
    found = {path: [m for m in n.markers if m.name == name] for path, n in sheet.annotations.sprites.items()}
    return {path: markers for path, markers in found.items() if markers}


def test_a_marker_goes_on_every_frame_in_two_lines(hero):
    sheet = sw.open_sheet(hero)
    sw.save_sheet(sw.add_marker(sheet, BOX))
    assert named(sw.open_sheet(hero), "box") == {path: [BOX] for path in sheet.atlas.sprites}
    assert not named(sheet, "box")


def test_adding_appends_setting_replaces_and_removing_undoes_both(sheet):
    twice = sw.add_marker(sw.add_marker(sheet, BOX, sprites=IDLE), BOX, sprites=[IDLE, IDLE])
    assert named(twice, "box") == {IDLE: [BOX, BOX]}
    dot = sw.Point("box", 5, 6)
    replaced = sw.set_marker(twice, dot, sprites=iter([IDLE, RUN]))
    assert named(replaced, "box") == {IDLE: [dot], RUN: [dot]}
    assert named(sw.remove_marker(replaced, "box", sprites=RUN), "box") == {IDLE: [dot]}
    assert sw.remove_marker(replaced, "box") == sheet == sw.add_marker(sheet, BOX, sprites=[])


def test_a_pivot_is_set_and_removed(sheet):
    edited = sw.set_pivot(sheet, [3, 4], sprites=IDLE)
    assert edited.annotations.pivot(IDLE) == (3, 4)
    assert edited.annotations.notes(RUN) == sheet.annotations.notes(RUN)
    assert {notes.pivot for notes in sw.set_pivot(sheet, None).annotations.sprites.values()} == {None}


@pytest.mark.parametrize("name", ["hero.sprat", "hero.json"])
def test_renamed_sprites_are_exported_with_their_pixels_and_notes(sheet, hero, name):
    path = hero.with_name(name)
    sw.export_sheet(sheet, path)
    renames = {
        "sprites": {IDLE: RUN, RUN: IDLE},
        "animations": {"idle": "rest"},
        "markers": {"blade": "edge"},
    }
    renamed = sw.rename(sw.open_sheet(path), **renames)
    with pytest.raises(sw.SpritewrightError, match="export_sheet"):
        sw.save_sheet(renamed)
    sw.export_sheet(renamed, path)
    saved = sw.open_sheet(path)
    assert saved.atlas.sprites[RUN].region == sheet.atlas.sprites[IDLE].region
    assert saved.annotations.notes(RUN) == sheet.annotations.notes(IDLE)
    assert sw.clip_of(saved.annotations, "rest").frames[0].sprite == RUN
    assert named(saved, "edge").keys() == named(sheet, "blade").keys() != set()


def rekeyed_by_hand(sheet, new_paths):
    renamed = sw.rename(sw.Sheet(sheet.atlas, sheet.annotations), sprites=new_paths)
    return sw.replace(sheet, atlas=renamed.atlas, annotations=renamed.annotations)


@pytest.mark.parametrize(
    "name", ["json", "phaser", "pixi", "aseprite", "libgdx", "sparrow", "tiled", "unity", "project"]
)
def test_sprites_rekeyed_by_hand_are_refused_where_a_save_changes_only_annotations(tmp_path, name):
    sheet = sw.open_sheet(TEXTS[name](tmp_path).opened)
    first, second, *_ = sheet.atlas.sprites
    before = files_in(tmp_path)
    for new_paths in ({first: "new.png"}, {first: second, second: first}):
        with pytest.raises(sw.SpritewrightError, match="not saved, because sprites were renamed"):
            sw.save_sheet(rekeyed_by_hand(sheet, new_paths))
    assert files_in(tmp_path) == before


def test_a_sprat_sheet_saves_sprites_rekeyed_by_hand(sheet, hero):
    sw.save_sheet(rekeyed_by_hand(sheet, {IDLE: "new.png"}))
    assert sw.open_sheet(hero).annotations.notes("new.png") == sheet.annotations.notes(IDLE)


def test_a_projects_rules_follow_a_rename_however_often_it_is_saved(cli, hero):
    cli("init", hero)
    path = hero.with_suffix(".spritewright.json")
    rule = {"rule": "has-marker", "marker": "hurtbox", "animations": ["idle"]}
    path.write_text(json.dumps(json.loads(path.read_text()) | {"rules": [rule]}))
    renamed = sw.rename(
        sw.open_sheet(path), animations={"idle": "run", "run": "idle"}, markers={"hurtbox": "soft"}
    )
    for _ in range(2):
        sw.save_sheet(renamed)
        assert json.loads(path.read_text())["rules"] == [rule | {"marker": "soft", "animations": ["run"]}]
    assert not [problem for problem in sw.check_path(path) if problem.severity == "error"]
    with pytest.raises(sw.SpritewrightError, match="named by their sources"):
        sw.rename(renamed, sprites={IDLE: "a.png"})


def test_a_fitted_box_is_that_of_the_opaque_pixels(sheet):
    rows, columns = np.nonzero(sw.sprite_pixels(sheet.atlas, sheet.atlas.sprites[RUN])[:, :, 3])
    box = sw.Rectangle("box", columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)
    assert named(sw.fit_marker(sheet, "box", sprites=RUN), "box") == {RUN: [box]}
    assert named(sw.fit_marker(sheet, "box", sprites=RUN, shape="circle"), "box")[RUN][0].type == "circle"


def test_tracing_takes_its_settings(sheet):
    def traced(**settings):
        return named(sw.trace_marker(sheet, "skin", sprites=RUN, **settings), "skin")[RUN]

    assert [len(polygon.vertices) for polygon in traced(max_vertices=5, hull=True)] == [5]
    assert len(traced()) == 1 < len(traced(convex=True))


def test_following_gives_what_the_command_does(cli, sheet, hero):
    frames = [frame.sprite for frame in sw.clip_of(sheet.annotations, "idle").frames]
    marked = sw.add_marker(sheet, sw.Point("eye", 26, 22))
    sw.save_sheet(marked)
    followed = sw.follow_marker(marked, "eye", animation="idle", keys=frames[1])
    said = cli("follow", hero, hero, "--animation", "idle", "--marker", "eye", "--from", "1")
    assert named(followed.sheet, "eye") == named(sw.open_sheet(hero), "eye") != named(marked, "eye")
    assert f" {len(followed.unsure)} unsure" in said.out


def test_the_hit_table_agrees_with_testing_each_pair(sheet):
    def placed(animation, name, placement):
        for position, frame in enumerate(sw.clip_of(sheet.annotations, animation).frames):
            for marker in named(sheet, name).get(frame.sprite, ()):
                yield position, (marker, sw.place(sheet.annotations.pivot(frame.sprite), placement))

    at = sw.Placement(25, 0, flip="h")
    attacks, targets = placed("attack", "blade", sw.Placement()), list(placed("slime_idle", "hurtbox", at))
    pairs = sorted({(i, j) for i, a in attacks for j, b in targets if sw.markers_overlap(*a, *b)})
    hits = sw.hit_table(sheet, "attack", "blade", sheet, "slime_idle", "hurtbox", placement=at)
    assert list(hits.pairs) == pairs != []


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: sw.add_marker(s, BOX, sprites="hero/idle_1.png"), "no sprite .* did you mean"),
        (lambda s: sw.rename(s, markers={"blad": "a"}), 'no marker "blad"; did you mean "blade"'),
        (lambda s: sw.rename(s, animations={"idle": "run"}), 'two animations would be named "run"'),
        (lambda s: sw.rename(s, sprites={IDLE: "a", RUN: "a"}), 'two sprites would be named "a"'),
        (lambda s: sw.rename(s, animations={"idle": ""}), "not empty"),
        (lambda s: sw.fit_marker(s, "box", shape="star"), 'cannot fit the shape "star"'),
        (lambda s: sw.trace_marker(s, "skin", max_vertices=2), "number of vertices"),
        (lambda s: sw.follow_marker(s, "nose", animation="idle", keys=RUN), "has no marker"),
    ],
)
def test_a_wrong_call_names_the_cause(sheet, edit, message):
    with pytest.raises(sw.SpritewrightError, match=message):
        edit(sheet)


def test_a_script_boxes_a_whole_character():
    sheet = character_sheet({"idle": [fighter()] * 3, "slash": [fighter(dx=2), fighter(smear=True)]})
    followed = sw.follow_marker(sw.fit_body(sheet, "body", sprites="idle/0"), "body")
    assert boxes_of(followed.sheet.annotations, "body")["slash/1"] == BODY
    assert len(followed.confidence) == 4
    swung = sw.fit_swing(followed.sheet, "hit", beyond="body")
    assert boxes_of(swung.annotations, "hit") == {"slash/1": (52, 10, 70, 46)}
    pivots = [sw.pivot_at_feet(sheet, align=align).annotations.pivot("slash/0") for align in (False, True)]
    assert pivots == [(36, 50), (38, 50)]
