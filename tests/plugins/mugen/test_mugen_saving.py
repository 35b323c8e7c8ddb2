"""Saving an `.air`: the game plays what was edited, and the rest of the text stays."""

import random
import shutil
from codecs import BOM_UTF8
from difflib import ndiff

import pytest

import spritewright.core as sw
from spritewright.core.formats.export import plan_save
from spritewright.core.session.document.saving import UnreadCopyError, plan_document_save, write_save
from tests.support import editing
from tests.support.awkward_sheets import awkward_sheet, save
from tests.support.mugen_files import AIR, DEF, write_character
from tests.support.mugen_reference import mismatches
from tests.support.project_editing import reload, session_on
from tests.support.projects import files_in, save_project

TICK = 1000 / 60
BODY = sw.Rectangle("hurtbox", 1, 3, 9, 9)
SLOPPY = f"""{AIR}
[begin action 0] ; again
0,1, 0,0, 1
[Begin Action 400]
Copy Action 200
0,0, 0,0, 9
[Begin Action 401]
clsn2default:3
clsn1[4]=1,2,3,4
0,0,0,0,2,,,,0.5
Clsn1Default: 1
\tClsn1[0] = 9, 9, 0, 0
\tClsn1[1] = 5, 5, 0, 0
0,1,0,0,-1
Clsn2: 0
LOOPSTART
Clsn2Default: 1
 Clsn2[0] = 0,0,7,7
Clsn2: 1
 Clsn2[0] = 0,0,8,8
0,1,0,0,3,hv;x
-1,-1,0,0,3
0,2,0,0,0
Loopstart
[Other]
0,0, 0,0, 1
[Begin Action 402]
0,0, 0,0, 4"""


@pytest.fixture
def sheet(tmp_path):
    return sw.open_sheet(write_character(tmp_path))


def text_of(sheet):
    return sheet.path.with_suffix(".air").read_bytes()


def changed_lines(sheet):
    lines = ndiff(AIR.splitlines(), text_of(sheet).decode().splitlines())
    return [line for line in lines if line[0] in "+-"]


def with_animation(sheet, name, /, **changes):
    return [sw.replace(it, **changes) if it.name == name else it for it in sheet.annotations.animations]


def with_frame(sheet, name, at, **changes):
    frames = list(sheet.annotations.animation(name).frames)
    frames[at] = sw.replace(frames[at], **changes)
    return with_animation(sheet, name, frames=tuple(frames))


@pytest.mark.parametrize(
    ("name", "at", "changes", "lines"),
    [
        ("0", 1, {"duration_ms": 50}, ["- 0,1, 0,0, 7 ; breathes", "+ 0,1, 0,0, 3 ; breathes"]),
        ("300", 0, {"offset": (4, 0), "flip": "h"}, ["- 0,2, 0,0, 1, , A", "+ 0,2, 4,0, 1, H, A"]),
        ("300", 0, {"values": ()}, ["- 0,2, 0,0, 1, , A", "+ 0,2, 0,0, 1"]),
        ("300", 2, {"values": (("angle", 9.5),)}, ["- -1,0, 0,0, 3", "+ -1,0, 0,0, 3, , , 1, 1, 9.5"]),
        ("300", 3, {"duration_ms": 50}, ["- 777,5, 0,0, 6", "+ 777,5, 0,0, 3"]),
        ("200", 0, {"markers": ()}, ["+ Clsn2: 0"]),
        ("200", 1, {"markers": (BODY,)}, ["- Clsn1: 1", "-  Clsn1[0] = 3,-8, 11,-5"]),
        (
            "200",
            1,
            {"markers": (BODY, sw.Rectangle("hitbox", 8, 4, 9, 3), sw.Rectangle("hitbox", 5, 12, 1, 1))},
            [
                *("- Clsn1: 1", "+ Clsn1: 2"),
                *("-  Clsn1[0] = 3,-8, 11,-5", "+  Clsn1[0] = 3,-8, 12,-5", "+  Clsn1[1] = 0, 0, 1, 1"),
            ],
        ),
    ],
)
def test_an_edit_of_a_frame_changes_only_its_own_text(sheet, name, at, changes, lines):
    plan, _ = save(sheet, animations=with_frame(sheet, name, at, **changes))
    assert (plan.losses, plan.changes, changed_lines(sheet)) == ((), (), lines)


def test_boxes_that_change_on_every_frame_change_in_the_default(sheet):
    frames = sheet.annotations.animation("0").frames
    wider = sw.replace(frames[0].markers[0], w=11), frames[0].markers[1]
    frames = tuple(sw.replace(frame, markers=wider) for frame in frames)
    save(sheet, animations=with_animation(sheet, "0", frames=frames))
    assert changed_lines(sheet) == ["-  Clsn2[0] = -4,  0, 5,-9 ; body", "+  Clsn2[0] = -4,  0, 7,-9 ; body"]


def test_the_default_stays_when_the_first_frame_goes_or_another_comes_before_it(sheet):
    frames = sheet.annotations.animation("0").frames
    save(sheet, animations=with_animation(sheet, "0", frames=frames[1:]))
    assert changed_lines(sheet) == ["- 0,0, 0,0, 10"]
    save(
        sheet,
        animations=with_animation(
            sheet, "0", frames=(sw.Frame("0_2.png", markers=frames[0].markers), *frames)
        ),
    )
    assert changed_lines(sheet) == ["+ 0,2, 0,0, 1"]


def test_effects_go_with_a_frame_that_is_moved_or_copied(sheet):
    first, scaled, *rest = sheet.annotations.animation("300").frames
    animations = with_animation(sheet, "300", frames=(*rest, scaled, first), loop_from=0)
    save(sheet, animations=[*animations, sw.Animation("310", (scaled,))])
    lines = b"Interpolate Scale\n200,1, 0,0, 2, V, AS128D64, 1.5, 2, 45\n"
    assert b"777,5, 0,0, 6\n" + lines + b"0,2, 0,0, 1, , A\n" in text_of(sheet)
    assert text_of(sheet).endswith(b"\n\n[Begin Action 310]\n" + lines)
    assert b"Loopstart" not in text_of(sheet)


def test_actions_are_renamed_removed_and_reordered_with_their_comments(sheet):
    _, punch, spark, *rest = sheet.annotations.animations
    save(sheet, animations=[spark, sw.replace(punch, name="210"), *rest])
    top, _, punch_text, spark_text, last = AIR.split("\n\n")
    assert text_of(sheet).decode() == "\n\n".join(
        [top, spark_text, punch_text.replace("n 200", "n 210"), last]
    )


def test_a_moved_pivot_becomes_offsets_and_the_sff_stays(sheet):
    before = files_in(sheet.path.parent)
    moved = {"200_0.png": sw.replace(sheet.annotations.notes("200_0.png"), pivot=(8, 13))}
    plan, _ = save(sheet, moved)
    assert (plan.losses, len(plan.changes)) == ((), 1)
    assert {"+ 200,0, -3,-1, 2", "+ 200,0, 5,-2, -1, H"} <= set(changed_lines(sheet))
    assert mismatches(sheet.annotations.with_notes(moved), text_of(sheet), sheet) == []
    assert [path.name for path, it in files_in(sheet.path.parent).items() if it != before[path]] == ["a.air"]


@pytest.mark.parametrize(
    ("changes", "loss"),
    [
        ({"markers": (sw.Rectangle("guard", 0, 0, 1, 1),)}, '"guard"'),
        ({"markers": (sw.Circle("hitbox", 0, 0, 1),)}, "circle"),
        ({"markers": (sw.Capsule("hitbox", 0, 0, 1, 1, 1),)}, "hitbox"),
        ({"markers": (sw.Rectangle("hitbox", 0, 0, 4, 1, angle=30),)}, "hitbox"),
        ({"markers": (sw.Rectangle("hitbox", 0.5, 0, 1, 1),)}, "rounded"),
        ({"markers": (sw.Rectangle("hitbox", 0, 0, 1, 1, (("damage", 3),)),)}, "damage"),
        ({"offset": (40_000, 0)}, "32,767"),
        ({"duration_ms": 40}, "ticks"),
        ({"move": (3, 0)}, "travel"),
        ({"new_swing": True}, "swing"),
        ({"values": (("sound", "kick"),)}, "sound"),
        ({"values": (("blend", "A\n[Begin Action 9]"),)}, "would not understand"),
    ],
)
def test_what_a_frame_cannot_hold_is_a_loss(sheet, changes, loss):
    plan, reopened = save(sheet, animations=with_frame(sheet, "0", 1, **changes))
    assert loss in "\n".join(plan.losses)
    assert len(reopened.annotations.animations) == len(sheet.annotations.animations)


def test_edits_of_a_picture_that_no_frame_shows_are_losses(sheet):
    plan, _ = save(sheet, {"9000_1.png": sw.Notes((0, 0), (sw.Rectangle("hitbox", 0, 0, 1, 1),))})
    assert [loss.split()[:2] for loss in plan.losses] == [["the", "pivots"], ["markers", "that"]]
    assert changed_lines(sheet) == []


def test_a_name_that_is_no_number_gets_one(sheet):
    plan, _ = save(sheet, animations=with_animation(sheet, "200", name="punch"))
    assert plan.losses == ('an action\'s name is its number, so "punch" becomes 303',)
    assert changed_lines(sheet) == ["- [Begin Action 200]", "+ [Begin Action 303]"]


@pytest.mark.parametrize("start", [b"", BOM_UTF8])
def test_other_encodings_and_line_ends_survive_an_edit(tmp_path, start):
    data = start + AIR.replace("breathes", "呼吸 ソ").replace("\n", "\r\n").rstrip().encode("shift_jis")
    sheet = sw.open_sheet(write_character(tmp_path, data))
    save(sheet, animations=with_frame(sheet, "0", 1, duration_ms=50, markers=()))
    assert text_of(sheet) == data.replace(b"0,1, 0,0, 7", b"Clsn2: 0\r\n0,1, 0,0, 3")


def random_edit(annotations, chance):
    animations, paths = list(annotations.animations), list(annotations.sprites)
    at = chance.randrange(len(animations))
    animation, name = animations[at], str(chance.randrange(500, 10**6))
    frames, kind = list(animation.frames), chance.randrange(14)
    place = chance.randrange(len(frames)) if frames else 0

    def boxes():
        names = chance.choices(["hitbox", "hurtbox"], k=chance.randrange(4))
        return tuple(sw.Rectangle(it, *chance.choices(range(9), k=4)) for it in names)

    if kind == 0:
        path = chance.choice([frame.sprite for frame in frames if frame.sprite] or paths)
        return annotations.with_notes({path: sw.Notes((chance.randrange(9), 3), boxes())})
    if kind == 1:
        animations = [
            sw.replace(it, alias_of=name) if it.alias_of == animation.name else it for it in animations
        ]
        animations[at] = sw.replace(animation, name=name)
    elif kind == 2:
        animations.insert(chance.randrange(len(animations)), animations.pop(at))
    elif kind == 3 and all(it.alias_of != animation.name for it in animations) and len(animations) > 2:
        del animations[at]
    elif kind == 4:
        alias = sw.Animation(name, alias_of=animation.name, flip=chance.choice(["", "", "h", "v"]))
        animations.insert(
            chance.choice([at, at + 1]), chance.choice([alias, sw.replace(animation, name=name)])
        )
    elif kind == 5 and frames:
        loop = chance.choice(["loop", "once", "pingpong"])
        animations[at] = sw.replace(animation, loop=loop, loop_from=place)
    else:
        if kind == 6 or not frames:
            donor = chance.choice([frame for it in animations for frame in it.frames])
            frames.insert(chance.randint(0, len(frames)), donor)
        elif kind == 7 and len(frames) > 1:
            del frames[place]
        elif kind == 8:
            chance.shuffle(frames)
        else:
            changes = (
                {"markers": boxes()},
                {"hide": (chance.choice(["hitbox", "hurtbox"]),), "markers": ()},
                {"flip": chance.choice(["", "h", "v", "hv"]), "offset": (chance.randint(-3, 3), 1)},
                {"duration_ms": chance.randint(1, 9) * TICK},
                {"sprite": chance.choice([*paths, sw.BLANK]), "values": ()},
                {"values": (("blend", "S"), ("scale_y", -0.25), ("interpolate", "offset blend"))},
            )
            frames[place] = sw.replace(frames[place], **chance.choice(changes))
        loop_from = min(animation.loop_from, len(frames) - 1)
        animations[at] = sw.replace(animation, frames=tuple(frames), alias_of=None, loop_from=loop_from)
    return sw.replace(annotations, animations=tuple(animations))


def assert_random_edits_are_saved(sheet, seed, most_edits):
    chance, annotations = random.Random(seed), sheet.annotations
    for _ in range(chance.randint(1, most_edits)):
        annotations = random_edit(annotations, chance)
    plan = plan_save(sw.replace(sheet, annotations=annotations))
    plan.write()
    assert all("no frame shows" in loss for loss in plan.losses)
    assert mismatches(annotations, text_of(sheet), sheet) == [], seed
    reopened = sw.open_sheet(sheet.path).annotations
    for ours, theirs in zip(sw.clips_of(annotations), sw.clips_of(reopened), strict=True):
        values = ([clip.frames[at].values for at in clip.steps] for clip in (ours, theirs))
        assert next(values) == next(values), seed


def test_after_random_edits_the_game_plays_what_the_sheet_does(tmp_path):
    sheet = sw.open_sheet(write_character(tmp_path, SLOPPY).with_suffix(".air"))
    for seed in range(150):
        assert_random_edits_are_saved(sheet, seed, 12)


@pytest.mark.parametrize("version", [1, 2])
def test_kung_fu_man_saves_unchanged_and_after_random_edits(corpus, tmp_path, version):
    folder = shutil.copytree(
        corpus / "mugen" / f"kfm-sff{version}", tmp_path / "kfm", copy_function=shutil.copyfile
    )
    for name in ("kfm.air", "kfm.def"):
        sheet = sw.open_sheet(folder / name)
        assert sw.save_sheet(sheet) == sw.Written(())
    for seed in range(2):
        assert_random_edits_are_saved(sheet, seed, 400)


def test_the_editor_saves_a_def_and_undo_brings_back_a_frame_with_its_effects(sheet):
    session = session_on(sheet.path)
    frames = session.annotations.animation("300").frames
    animations = tuple(with_animation(sheet, "300", frames=(frames[0], frames[2])))
    session.edit("Delete", sw.replace(session.annotations, animations=animations))
    editing.save(session)
    assert b"AS128D64" not in text_of(sheet)
    assert not session.document.is_dirty
    editing.undo(session)
    editing.save(session)
    assert sw.open_sheet(sheet.path).annotations == sheet.annotations
    sheet.path.with_suffix(".air").write_text(AIR.replace("0,0, 0,0, 10", "0,0, 0,0, 6"))
    reload(session)
    assert session.annotations.animation("0").frames[0].duration_ms == 100


def test_a_project_exports_its_edits_as_another_air(cli, sheet, tmp_path):
    exports = [{"format": "mugen", "path": "b.air"}]
    project = save_project(tmp_path, sources=[{"type": "sheet", "path": "a.def"}], exports=exports)
    work = sw.open_sheet(project)
    animations = tuple(with_frame(work, "200", 0, offset=(1, 0), markers=()))
    edited = sw.replace(work.annotations, animations=animations)
    sw.save_sheet(sw.replace(work, annotations=edited))
    assert cli("build", project).code == 0
    expected = AIR.replace("200,0, 0,0, 2", "Clsn2: 0\n200,0, 1,0, 2")
    assert ((tmp_path / "b.air").read_text(), changed_lines(sheet)) == (expected, [])
    assert mismatches(sw.open_sheet(tmp_path / "b.air").annotations, expected.encode(), sheet) == []


def test_what_would_need_an_sff_is_refused_and_writes_nothing(cli, sheet, tmp_path):
    source = {"type": "sheet", "path": "a.def"}
    exports = [{"format": "mugen", "path": "out/b.air"}]
    for fields in ({"sources": [source | {"prefix": "x/"}]}, {"sources": [source], "packing": {"scale": 2}}):
        assert (
            "their names and their scale"
            in cli("build", save_project(tmp_path, exports=exports, **fields)).err
        )
    with pytest.raises(sw.SpritewrightError, match=r"never writes an \.sff"):
        sw.export_sheet(awkward_sheet(), tmp_path / "out" / "b.air")
    with pytest.raises(sw.SpritewrightError, match=r"ends in \.air"):
        sw.export_sheet(sheet, shutil.copy(sheet.path, tmp_path / "b.def"))
    (tmp_path / "c.air").write_text("; Someone else's")
    with pytest.raises(sw.SpritewrightError, match=r"ends in \.air"):
        sw.export_sheet(sheet, tmp_path / "c.def")
    assert not (tmp_path / "out").exists()


def test_a_copy_in_another_folder_is_an_air_and_the_editor_says_why_it_stays_with_the_old_one(
    sheet, tmp_path
):
    copy = tmp_path / "far/away/b.def"
    planned = plan_document_save(session_on(sheet.path).document.version, copy)
    with pytest.raises(UnreadCopyError, match="its pictures are missing"):
        write_save(planned)
    assert copy.with_suffix(".air").read_text() == AIR


def test_a_def_saves_nothing_outside_its_folder(sheet, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "b.def").write_text(DEF.replace("= a.", "= ../a."))
    inner = sw.open_sheet(tmp_path / "inner" / "b.def")
    with pytest.raises(sw.SpritewrightError, match="outside this folder; open that file itself"):
        save(inner, animations=[])
    assert changed_lines(sheet) == []


def test_a_save_stops_where_an_ignored_line_would_come_to_life(tmp_path):
    typed = "Clsn2Default: 2 Clsn2[0]=0,0,5,5\n Clsn2[1]=1,1,9,9\n0,0,0,0,5\n Clsn2[1]=1,1,3,3\n0,1,0,0,5\n"
    path = write_character(tmp_path, air="[Begin Action 1]\n" + typed)
    before = files_in(tmp_path)
    with pytest.raises(sw.SpritewrightError, match="mistyped lines in action 1"):
        sw.save_sheet(sw.remove_frame(sw.open_sheet(path), "1", 0))
    assert files_in(tmp_path) == before


def test_an_edit_of_one_action_in_the_air_leaves_a_projects_other_actions_alone(sheet, tmp_path):
    project = save_project(tmp_path, sources=[{"type": "sheet", "path": "a.def"}])
    sw.save_sheet(sw.set_frame(sw.open_sheet(project), "200", 2, markers=(BODY, sw.Point("hand", 1, 1))))
    before = sw.open_sheet(project).annotations
    added = "\n[Begin Action 900]\nClsn1Default: 1\n Clsn1[0] = 0,0,9,9\n" + "200,1, 0,0, 1\n" * 5
    sheet.path.with_suffix(".air").write_text(AIR + added)
    after = sw.open_sheet(project).annotations
    assert (after.sprites, after.animation("200")) == (before.sprites, before.animation("200"))


def test_tracing_does_not_save_polygons_that_the_air_would_drop(cli, sheet):
    result = cli("trace", sheet.path, sheet.path, "--name", "hitbox")
    assert (result.code, changed_lines(sheet)) == (1, [])
    assert "not saved" in result.err


def test_a_box_that_is_added_to_one_action_reaches_no_other(cli, sheet):
    assert session_on(sheet.path).for_frames
    sheet.path.with_suffix(".air").write_text(AIR + "\n[Begin Action 900]\n200,0, 0,0, 1\n")
    assert cli("follow", sheet.path, sheet.path, "--marker", "hitbox", "--animation", "200").code == 0
    after = sw.open_sheet(sheet.path).annotations
    assert all("hitbox" in frame.own_names for frame in after.animation("200").frames)
    assert (after.animation("900").frames[0].markers, after.animation("300")) == (
        (),
        sheet.annotations.animation("300"),
    )


@pytest.mark.parametrize("hurtboxes", [(), (sw.replace(BODY, x=2),)])
def test_a_project_that_changes_a_frames_hurtbox_still_follows_its_hitbox(sheet, tmp_path, hurtboxes):
    project = save_project(tmp_path, sources=[{"type": "sheet", "path": "a.def"}])
    fist = sheet.annotations.animation("200").frames[1].markers[1]
    sw.save_sheet(sw.set_frame(sw.open_sheet(project), "200", 1, markers=(*hurtboxes, fist)))
    sheet.path.with_suffix(".air").write_text(AIR.replace("3,-8, 11,-5", "3,-8, 21,-5"))
    markers = sw.open_sheet(project).annotations.animation("200").frames[1].markers
    assert markers == (*hurtboxes, sw.replace(fist, w=18))
