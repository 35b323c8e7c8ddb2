"""What is on frames while the art changes. `run` follows a series, and `feint` lists the same pictures."""

import json

import numpy as np
import pytest
from PIL import Image

import spritewright.core as sw
from spritewright.core.model.markers import map_numbers, mirrored
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.background.live_review import LiveReview
from spritewright.core.session.commands import animations as commands
from spritewright.core.session.commands.project import set_prefix
from tests.support.poses import SIDE, draw, picture
from tests.support.project_editing import reload, saved_and_reopened, session_on
from tests.support.projects import load_image, save_image, save_project

MARKERS = (
    sw.Capsule("blade", 20, 12, 30, 9, 4),
    sw.Point("hand", 8, 5, (), 30, True),
    sw.Rectangle("box", 6, 8, 10, 4, (("damage", 2),), -15),
)
OWN = {"markers": MARKERS, "offset": (3, -1), "move": (4, 2), "hide": ("body",), "new_swing": True}


def edit(project, change, *arguments, **fields):
    sw.save_sheet(change(sw.open_sheet(project), *arguments, **fields))


@pytest.fixture
def project(tmp_path):
    """No sprite has notes, so its frames alone make B a marked picture."""
    draw(tmp_path, "ABCD")
    path = save_project(tmp_path, project_version=3, animations=[{"name": "run", "follows": "run_#"}])
    sheet = sw.set_frame(sw.set_animation(sw.open_sheet(path), "run", loop_from=1), "run", 1, **OWN)
    blank = sw.Frame(sw.BLANK, markers=MARKERS, move=(5, 0))
    frames = "run_1.png", sw.Frame("run_1.png", flip="h", **OWN), blank, "run_2.png"
    sw.save_sheet(sw.add_animation(sheet, "feint", frames, loop_from=2))
    return path


def animations(project):
    return {each.name: each for each in sw.open_sheet(project).annotations.animations}


def codes(project):
    return sorted(it.code for it in sw.check_path(project) if it.code in ("drift", "orphan", "unsure"))


def repaint(folder, change, pattern="frames/*.png"):
    for file in folder.glob(pattern):
        save_image(file, np.ascontiguousarray(change(load_image(file))))


def enlarged(scale):
    def change(pixels):
        size = round(pixels.shape[1] * scale), round(pixels.shape[0] * scale)
        return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST))

    return change


def on_the_actor(path, scale=1, flip=""):
    """Each frame's markers and travel as a game gets them, scaled and mirrored about the actor."""
    annotations, sign = sw.open_sheet(path).annotations, -1 if flip else 1
    return [
        (
            [
                map_numbers(mirrored(marker, flip), lambda number: number * scale)
                for marker in sw.pose_of(annotations, frame).markers_from_pivot()
            ],
            (frame.move[0] * scale * sign, frame.move[1] * scale),
        )
        for animation in annotations.animations
        for frame in animation.frames
    ]


CHANGES = {
    "doubled": (enlarged(2), 2, ""),
    "mirrored": (lambda pixels: pixels[:, ::-1], 1, "h"),
    "doubled and mirrored": (lambda pixels: enlarged(2)(pixels)[:, ::-1], 2, "h"),
    "on another canvas": (lambda pixels: np.pad(pixels, ((7, 1), (3, 9), (0, 0))), 1, ""),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_move_is_transformed_as_a_whole_with_its_art(project, tmp_path, cli, change):
    pixels, scale, flip = CHANGES[change]
    edit(project, sw.set_pivot, (12, 28))
    expected, session = on_the_actor(project, scale, flip), session_on(project)
    repaint(tmp_path, pixels)
    assert (on_the_actor(project), codes(project)) == (expected, [])
    reload(session)
    saved_and_reopened(session)
    assert on_the_actor(project) == expected
    assert json.loads(project.read_bytes())["animations"][0]["follows"] == "run_#"


def test_art_that_moves_within_its_canvas_takes_only_markers_along(project, tmp_path):
    before = animations(project)
    repaint(tmp_path, lambda pixels: np.roll(pixels, 3, axis=1), "frames/run_1.png")
    for name, animation in animations(project).items():
        frame = animation.frames[1]
        assert [marker.x for marker in frame.markers] == [23, 11, 9]
        assert (frame.offset, frame.move) == ((3, -1), (4, 2))
        assert animation.frames[2] == before[name].frames[2]


@pytest.mark.parametrize(
    ("steps", "starts"),
    [
        (["XABCD", "ACBD", "DCBA"], [2, 2, 2]),
        (["ACD", "XACD", "XABCD"], [1, 2, 2]),
        (["BCD", "ABCD"], [0, 1]),
        (["ACD", "ACDB"], [1, 3]),
    ],
)
def test_what_is_on_a_frame_and_the_loops_start_stay_with_the_picture(project, tmp_path, cli, steps, starts):
    """While B is missing, the loop starts on the frame that came after it."""
    for letters, start in zip(steps, starts, strict=True):
        draw(tmp_path, letters)
        for _ in "before a save", "after it":
            run = animations(project)["run"]
            assert run.loop_from == start
            assert list(run.frames) == [
                sw.Frame(f"run_{at}.png", **(OWN if letter == "B" else {}))
                for at, letter in enumerate(letters)
            ]
            cli("relink", project)
    feint = animations(project)["feint"]
    assert [frame.sprite for frame in feint.frames[1:3]] == [f"run_{steps[-1].index('B')}.png", sw.BLANK]
    assert (feint.loop_from, codes(project)) == (2, [])
    assert b"starts_loop" not in project.read_bytes()


def test_the_loops_start_returns_with_a_whole_series(project, tmp_path, cli):
    draw(tmp_path, "EFGH", "idle")
    cli("relink", project)
    draw(tmp_path, "XABCD")
    assert animations(project)["run"].loop_from == 2


def test_a_loop_that_is_set_while_its_frame_is_away_is_the_one_that_counts(project, tmp_path):
    draw(tmp_path, "ACD")
    edit(project, sw.set_animation, "run", loop_from=2)
    draw(tmp_path, "ABCD")
    assert animations(project)["run"].loop_from == 3


def test_a_frame_that_returns_enlarged_has_its_markers_enlarged(project, tmp_path, cli):
    expected = on_the_actor(project, 2)
    draw(tmp_path, "ACD")
    assert (cli("relink", project).code, set(codes(project))) == (0, {"orphan"})
    draw(tmp_path, "ABCD", "dash")
    repaint(tmp_path, enlarged(2))
    assert on_the_actor(project) == expected


def test_discarding_a_picture_keeps_the_loop_on_its_frame(project, tmp_path, cli):
    draw(tmp_path, "ACD")
    assert cli("relink", project, "--discard-orphans").code == 0
    feint = animations(project)["feint"]
    assert ([frame.sprite for frame in feint.frames], feint.loop_from) == ([sw.BLANK, "run_1.png"], 0)


@pytest.mark.parametrize(("answer", "scale"), [("--accept-drift", 1.5), ("--keep-markers", 1)])
def test_frames_of_resized_art_wait_and_stop_a_build(project, tmp_path, cli, answer, scale):
    expected = on_the_actor(project, scale)
    repaint(tmp_path, enlarged(1.5))
    assert (codes(project), cli("build", project).code) == (["drift"], 1)
    fresh = sw.Point("fresh", 40, 41)
    edit(project, sw.set_frame, "run", 1, markers=(*MARKERS, fresh))
    assert (cli("build", project).code, cli("relink", project, answer).code) == (1, 0)
    assert animations(project)["run"].frames[1].markers[-1] == fresh
    edit(project, sw.remove_marker, "fresh")
    assert (on_the_actor(project), cli("build", project).code) == (expected, 0)


def test_the_review_shows_the_markers_of_frames_before_and_after(project, tmp_path):
    session = session_on(project)
    repaint(tmp_path, enlarged(1.5))
    reload(session)
    review = LiveReview(session, Jobs(pytest.fail))
    moved = review.drawn_on_pictures(review.with_drift_answered(["run_1.png"], moves=True))
    assert review.made_on_old_picture("run_1.png").markers == MARKERS
    assert moved.notes("run_1.png").markers[0] == sw.Capsule("blade", 30, 18, 45, 13.5, 6)


def test_redoing_all_that_waits_on_the_new_art_answers_the_question(project, tmp_path):
    repaint(tmp_path, enlarged(1.5))
    edit(project, sw.remove_animation, "feint")
    assert codes(project) == ["drift"]
    edit(project, sw.set_frame, "run", 1, markers=[sw.Point("hand", 1, 1)], offset=(0, 0), move=(6, 3))
    assert codes(project) == []


@pytest.mark.parametrize("scale", [1, 2])
def test_a_resizing_that_is_saved_and_then_corrected_leaves_nothing_to_ask(project, tmp_path, cli, scale):
    expected = on_the_actor(project, scale)
    repaint(tmp_path, enlarged(1.5), "frames/run_1.png")
    cli("relink", project)
    draw(tmp_path, "ABCD")
    repaint(tmp_path, enlarged(scale))
    assert (on_the_actor(project), codes(project)) == (expected, [])
    assert animations(project)["run"].loop_from == 1


def test_what_waits_on_a_resized_picture_that_is_deleted_returns_only_with_the_old_one(
    project, tmp_path, cli
):
    expected, file = on_the_actor(project), tmp_path / "frames/run_1.png"
    resized = enlarged(1.5)(picture("B"))
    for pixels in resized, None, resized:
        file.unlink() if pixels is None else save_image(file, pixels)
        cli("relink", project)
        assert cli("build", project).code == 1
    save_image(file, picture("B"))
    assert on_the_actor(project) == expected


def test_a_picture_with_only_frame_markers_is_warned_of_when_redrawn(project, tmp_path):
    draw(tmp_path, "AXCD")
    assert codes(project) == ["drift"]
    edit(project, sw.set_frame, "run", 1, markers=[sw.Point("hand", 1, 1)])
    assert codes(project) == []


def test_an_unsure_match_brings_its_markers_beside_those_placed_since(project, tmp_path, cli):
    draw(tmp_path, "WXYZ")
    for at, letter in enumerate("ABCD"):
        save_image(tmp_path / f"frames/old_{at}.png", picture(letter))
    assert (set(codes(project)), cli("build", project).code) == ({"unsure"}, 1)
    hand = sw.Point("hand", 1, 1)
    edit(project, sw.set_frame, "run", 1, markers=[hand])
    refused = cli("relink", project, "--link", "run_1.png", "run_1.png")
    assert (refused.code, 'a frame in "run" with its own markers' in refused.err) == (1, True)
    assert cli("relink", project, "--keep-names").code == 0
    run = animations(project)["run"]
    assert ({it.name for it in run.frames[1].markers}, run.loop_from) == ({"blade", "hand", "box"}, 1)
    assert run.frames[1].move == (4, 2)


@pytest.fixture
def sheet(project, tmp_path):
    """A sheet that states all of this itself, with each picture in a cell of its own."""
    edit(project, sw.set_pivot, (12, 28))
    project.write_text(json.dumps(json.loads(project.read_bytes()) | {"packing": {"trim": False}}))
    sw.export_sheet(sw.open_sheet(project), path := tmp_path / "sheet/hero.json", format="json")
    return path


def mirror_cells(sheet):
    atlas, pixels = sw.open_sheet(sheet).atlas, load_image(sheet.with_suffix(".png")).copy()
    for it in (sprite.region for sprite in atlas.sprites.values()):
        assert (it.w, it.h) == (SIDE, SIDE)
        cell = pixels[it.y : it.y + it.h, it.x : it.x + it.w]
        cell[:] = cell[:, ::-1].copy()
    save_image(sheet.with_suffix(".png"), pixels)


def test_what_a_source_states_on_frames_is_corrected_until_the_source_restates_it(sheet, cli):
    sw.create_project(sheet)
    project = sheet.with_suffix(".spritewright.json")
    plain, flipped = on_the_actor(project), on_the_actor(project, flip="h")
    for expected in flipped, plain, flipped:
        mirror_cells(sheet)
        assert on_the_actor(project) == expected
        assert cli("relink", project).code == 0
        assert on_the_actor(project) == expected
        assert ("animations" in json.loads(project.read_bytes())) == (expected is flipped)
    edit(sheet, sw.set_frame, "run", 1, markers=MARKERS[:1])
    assert animations(project)["run"].frames[1] == animations(sheet)["run"].frames[1]


def test_a_frame_with_one_marker_changed_is_mirrored_as_a_whole(sheet):
    project = sw.create_project(sheet).path
    edit(project, sw.set_frame, "run", 1, markers=(sw.replace(MARKERS[0], radius=9), MARKERS[1]))
    flipped = on_the_actor(project, flip="h")
    mirror_cells(sheet)
    assert on_the_actor(project) == flipped


def test_an_open_sheet_keeps_its_frames_on_pictures_that_are_repainted(sheet):
    session, expected = session_on(sheet), on_the_actor(sheet, flip="h")
    mirror_cells(sheet)
    reload(session)
    assert session.document.is_dirty
    saved_and_reopened(session)
    assert on_the_actor(sheet) == expected


def test_a_source_with_blank_frames_takes_a_prefix_and_is_followed(sheet):
    edit(sheet, sw.add_frame, "feint", None, at=0)
    sw.create_project(sheet)
    project = sheet.with_suffix(".spritewright.json")
    edit(project, sw.set_frame, "feint", 3, ticks=6)
    session = session_on(project)
    set_prefix(session, 0, "a/")
    reload(session)
    feint = saved_and_reopened(session).annotations.animation("a/feint")
    assert [frame.sprite for frame in feint.frames] == ["", "a/run_1.png", "a/run_1.png", "", "a/run_2.png"]
    assert (feint.frames[3].duration_ms, codes(project)) == (100, [])

    edit(sheet, sw.remove_frame, "feint", 0)
    assert [frame.duration_ms for frame in animations(project)["a/feint"].frames] == [None, None, 100, None]


def test_a_hit_rule_tells_apart_the_frames_that_show_one_picture(project, tmp_path):
    party = {"animation": "feint", "marker": "blade"}
    rules = [{"rule": "hits", "a": party, "b": party, "frames": [1, 2]}]
    project.write_text(json.dumps(json.loads(project.read_bytes()) | {"rules": rules}))
    session = session_on(project)
    draw(tmp_path, "XABCD")
    reload(session)
    assert session.project.rules[0].frames == (1, 2)
    session.select_animation("feint")
    session.select_frames(0)
    commands.remove_frames(session)
    assert session.project.rules[0].frames == (0, 1)


@pytest.mark.parametrize("wind_up", [{"ticks": 9}, {"offset": (1, 0)}])
def test_work_on_a_sources_frame_stays_there_when_its_picture_is_shown_once_more(sheet, wind_up):
    edit(sheet, sw.add_animation, "jab", ["run_0.png", sw.Frame("run_1.png", 50), "run_2.png"])
    sw.create_project(sheet)
    project = sheet.with_suffix(".spritewright.json")
    edit(project, sw.set_frame, "jab", 1, move=(7, 0))
    edit(sheet, sw.add_frame, "jab", "run_1.png", at=1, **wind_up)
    assert [frame.move[0] for frame in animations(project)["jab"].frames] == [0, 0, 7, 0]

    edit(project, sw.set_frame, "jab", 0, move=(1, 0))
    edit(sheet, sw.remove_frame, "jab", 1)
    assert [frame.move[0] for frame in animations(project)["jab"].frames] == [1, 7, 0]


def test_work_waits_where_either_of_two_showings_may_be_its_frame(sheet, cli):
    edit(sheet, sw.add_animation, "jab", ["run_0.png", "run_1.png", "run_2.png"], ticks=2)
    project = sw.create_project(sheet).path
    edit(project, sw.set_frame, "jab", 1, move=(7, 0))
    edit(sheet, sw.add_frame, "jab", "run_1.png", at=1)
    edit(sheet, sw.set_animation, "jab", ticks=[3, 4, 5, 3])
    assert [frame.move[0] for frame in animations(project)["jab"].frames] == [0, 0, 0, 0]
    assert (codes(project), cli("build", project).code) == (["orphan"], 1)
    assert (cli("relink", project, "--discard-orphans").code, cli("build", project).code) == (0, 0)


def test_a_scripts_hit_rule_stays_on_its_frame_through_cutting_retiming_and_another_picture(project):
    edit(project, sw.add_animation, "jab", [sw.Frame("run_1.png", ms) for ms in (10, 20, 30, 40)])
    party = {"animation": "jab", "marker": "blade"}
    rules = [{"rule": "hits", "a": party, "b": party, "frames": [3]}]
    project.write_text(json.dumps(json.loads(project.read_bytes()) | {"rules": rules}))
    edit(project, sw.set_animation, "jab", frames=animations(project)["jab"].frames[2:], ticks=3)
    assert json.loads(project.read_bytes())["rules"][0]["frames"] == [1]
    edit(project, sw.set_frame, "jab", 1, sprite="run_2.png")
    assert json.loads(project.read_bytes())["rules"][0]["frames"] == [1]


def test_two_entries_for_one_frame_are_refused(project):
    document = json.loads(project.read_bytes())
    document["animations"][0]["on_frames"].append({"sprite": "run_1.png", "duration_ms": 5})
    project.write_text(json.dumps(document))
    with pytest.raises(sw.SpritewrightError, match='two entries for "run_1'):
        sw.open_sheet(project)


def test_joining_two_marker_names_keeps_the_markers_of_both_on_a_frame(project):
    sheet = sw.set_marker(sw.open_sheet(project), sw.Point("foot", 1, 2))
    for joined in {"box": "foot"}, {"foot": "box"}:
        annotations = sw.rename(sheet, markers=joined).annotations
        assert len(sw.pose_of(annotations, annotations.animation("run").frames[1]).markers) == 4


def test_guesses_for_a_frames_own_markers_stay_guesses_on_doubled_art(project, tmp_path, cli):
    edit(project, sw.set_frame, "run", 2, hide=("hand",))
    edit(project, sw.set_frame, "run", 3, markers=(sw.Point("hand", 1, 1),))
    assert cli("follow", project, project, "--animation", "run", "--marker", "hand", "--from", 1).code == 0
    assert animations(project)["run"].frames[3].markers[0].x != 1
    repaint(tmp_path, enlarged(2))
    assert cli("relink", project).code == 0
    assert "from 1 key" in cli("follow", project, project, "--animation", "run", "--marker", "hand").out


@pytest.mark.parametrize("flags", [(), ("--set", "name_suffix=true")])
def test_tracing_in_place_does_not_replace_boxes_with_what_the_format_drops(project, tmp_path, cli, flags):
    boxed = sw.set_marker(sw.open_sheet(project), sw.Rectangle("hitbox", 1, 1, 4, 4))
    sw.export_sheet(boxed, path := tmp_path / "out/hero.json", format="aseprite")
    before = path.read_bytes()
    assert (cli("trace", path, path, "--name", "hitbox", *flags).code, path.read_bytes()) == (1, before)
