"""What becomes of an animation when whole strips change, with the editor open or closed."""

import hashlib
import json
import re

import pytest
from msgspec.structs import replace

from spritewright.core.model.animation import Frame
from spritewright.core.project.questions import art_problems
from spritewright.core.session.commands import animations as commands
from spritewright.core.session.commands.project import set_prefix
from tests.support.poses import SIDE, draw, draw_grid, tag, tag_and_save, tagged_project, tags_along
from tests.support.project_editing import reload, saved_and_reopened, session_on, step
from tests.support.projects import save_project

GRID = {"type": "grid", "cell_width": SIDE, "cell_height": SIDE}


def draw_strips(folder, strips):
    for file in folder.glob("strips/*"):
        file.unlink()
    for name, letters in strips.items():
        draw_grid(folder / "strips" / f"{name}.png", letters)


@pytest.fixture
def session(tmp_path):
    """`Run` has its own speed and a held frame, and `back` lists two of its frames."""
    draw_strips(tmp_path, {"Run": "ABC", "Idle": "EFG"})
    animations = [
        {
            "name": "Run",
            "follows": "Run",
            "fps": 20,
            "on_frames": [{"sprite": "Run_1.png", "duration_ms": 300}],
        },
        {"name": "back", "frames": ["Run_2.png", "Run_0.png"]},
    ]
    source = {"type": "folder", "path": "strips", "strips": GRID}
    session = session_on(save_project(tmp_path, project_version=3, sources=[source], animations=animations))
    notes = dict(zip(session.atlas.sprites, map(tag, "EFGABC"), strict=True))
    session.edit("Tag", session.annotations.with_notes(notes))
    saved_and_reopened(session)
    return session


def played(session):
    """The tags along each animation, with a star after each that is at 20 fps."""
    annotations = session.annotations
    present = replace(
        annotations, sprites={p: it for p, it in annotations.sprites.items() if p in session.atlas.sprites}
    )
    return {it.name: tags_along(present, it.name) + "*" * (it.fps == 20) for it in annotations.animations}


CHANGES = {
    "frames rearranged": ({"Run": "CXAB", "Idle": "EFG"}, {"Run": "C.AB*", "Idle": "EFG", "back": "CA"}, []),
    "retouched, with a copy": (
        {"Run": "abc", "Run v1": "ABC", "Idle": "EFG"},
        {"Run": "ABC*", "Run v1": "...", "Idle": "EFG", "back": "CA"},
        [],
    ),
    "replaced, with a copy": (
        {"Run": "XYZ", "Run v1": "ABC", "Idle": "EFG"},
        {"Run": "...*", "Run v1": "...", "Idle": "EFG", "back": ".."},
        ["unsure"],
    ),
    "renamed": ({"Dash": "ABXC", "Idle": "EFG"}, {"Dash": "AB.C*", "Idle": "EFG", "back": "CA"}, []),
    "exchanged": ({"Run": "EFG", "Idle": "ABC"}, {"Run": "EFG*", "Idle": "ABC", "back": ".."}, ["unsure"]),
    "deleted, beside a new one": (
        {"Attack": "XYZ", "Idle": "EFG"},
        {"Run": "*", "Attack": "...", "Idle": "EFG", "back": ".."},
        ["orphan"],
    ),
}


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize("change", CHANGES)
def test_animations_belong_to_names_and_markers_to_pictures(session, tmp_path, cli, change, is_open):
    strips, expected, doubts = CHANGES[change]
    before = played(session)
    draw_strips(tmp_path, strips)
    reload(session)
    shown = session if is_open else session_on(session.document.path)
    for each in shown, saved_and_reopened(shown):
        assert played(each) == expected
        assert (
            sorted({it.code for it in art_problems(each.document.committed, each.document.reading).doubts})
            == doubts
        )
    assert cli("build", session.document.path).code == bool(doubts)

    draw_strips(tmp_path, {"Run": "ABC", "Idle": "EFG"})
    again = session_on(session.document.path)
    assert played(again) == before
    assert again.annotations.animation("Run").frames[1] == Frame("Run_1.png", 300)


def test_what_is_on_a_missing_frame_waits_through_saves_and_returns_with_it(session, tmp_path):
    draw_strips(tmp_path, {"Run": "AC", "Idle": "EFG"})
    reload(session)
    reopened = saved_and_reopened(session)
    assert [frame.duration_ms for frame in reopened.annotations.animation("Run").frames] == [None, None]
    draw_strips(tmp_path, {"Run": "BAC", "Idle": "EFG"})
    reload(reopened)
    assert [frame.duration_ms for frame in reopened.annotations.animation("Run").frames] == [300, None, None]


def test_an_animation_that_the_author_named_keeps_its_name_when_its_strip_is_renamed(session, tmp_path):
    session.select_animation("Run")
    commands.rename(session, "sprint")
    draw_strips(tmp_path, {"Dash": "ABC", "Idle": "EFG"})
    reload(session)
    assert played(saved_and_reopened(session)) == {"sprint": "ABC*", "Idle": "EFG", "back": "CA"}


def test_timing_keeps_an_animation_following_and_rearranging_makes_it_a_list(session, tmp_path):
    def stored():
        [idle] = (
            it
            for it in json.loads(saved_and_reopened(session).document.path.read_bytes())["animations"]
            if it["name"] == "Idle"
        )
        return idle

    session.select_animation("Idle")
    commands.set_timing(session, "Speed", fps=3)
    assert stored() == {"name": "Idle", "follows": "Idle", "fps": 3}
    commands.select_all_frames(session)
    commands.reverse_frames(session)
    assert stored()["frames"] == ["Idle_2.png", "Idle_1.png", "Idle_0.png"]
    step(session, -1)
    assert stored()["follows"] == "Idle"


def test_a_hit_rule_follows_its_frames_through_edits_of_the_timeline(tmp_path):
    party = {"animation": "run", "marker": "tag"}
    rule = {"rule": "hits", "a": party, "b": party, "frames": [1]}
    session = session_on(tagged_project(tmp_path, rules=[rule]))
    session.select_animation("run")
    commands.select_all_frames(session)
    commands.reverse_frames(session)
    assert session.project.rules[0].frames == (2,)
    session.select_frames(0)
    commands.remove_frames(session)
    assert saved_and_reopened(session).project.rules[0].frames == (1,)


def test_a_reload_notices_that_true_became_1(tmp_path):
    draw(tmp_path, "A")

    def write(value):
        marker = {"name": "box", "type": "point", "x": 1, "y": 1, "values": {"solid": value}}
        frame = {"sprite": "run_0.png", "values": {"solid": value}}
        return save_project(
            tmp_path,
            sprites={"run_0.png": {"markers": [marker]}},
            animations=[{"name": "run", "frames": [frame]}],
            settings={"solid": value},
        )

    session = session_on(write(True))
    write(1)
    reload(session)
    annotations = session.annotations
    holders = annotations.notes("run_0.png").markers[0], annotations.animation("run").frames[0]
    assert [repr(dict(it)["solid"]) for it in (*(each.values for each in holders), annotations.settings)] == [
        "1"
    ] * 3


def test_a_mistyped_series_stops_a_build_and_is_named(tmp_path, cli):
    draw(tmp_path, "AB")
    project = save_project(tmp_path, project_version=3, animations=[{"name": "run", "follows": "Run_#"}])
    outcome = cli("build", project)
    assert (outcome.code, 'does not have; did you mean "run_#"?' in outcome.err) == (1, True)


def test_a_new_prefix_and_a_renamed_strip_leave_one_animation(tmp_path):
    draw_strips(tmp_path, {"Run": "ABC"})
    session = session_on(
        save_project(tmp_path, sources=[{"type": "folder", "path": "strips", "strips": GRID}])
    )
    session.select_animation("Run")
    commands.set_timing(session, "Speed", fps=20)
    set_prefix(session, 0, "hero/")
    reload(session)
    draw_strips(tmp_path, {"Dash": "ABC"})
    reload(session)
    assert played(session) == {"hero/Dash": "...*"}


@pytest.fixture
def named_rows(tmp_path):
    """A project as version 2 stored it, whose rows the author has named."""
    draw_grid(tmp_path / "hero.png", "ABC", "EFG")
    source = {"type": "image", "path": "hero.png", "cut": GRID, "animations": "rows"}
    project = tag_and_save(save_project(tmp_path, sources=[source]), "ABCEFG")
    stored = json.loads(project.read_bytes())
    rows = stored.pop("series")
    for row, paths in rows.items():
        flag = hashlib.blake2b(row.encode(), digest_size=3).hexdigest()
        for at, path in enumerate(paths):
            stored["art"][path] = re.sub(r" \^\S+", f" &{flag}.{at}", stored["art"][path])
    animations = [
        {"name": name, "frames": paths} for name, paths in zip(("idle", "run"), rows.values(), strict=True)
    ]
    changes = {
        "project_version": 2,
        "sources": [source],
        "animations": animations,
        "removed_animations": [*rows],
    }
    project.write_text(json.dumps(stored | changes))
    return project


def test_named_rows_of_an_older_project_move_down_with_their_pictures(named_rows, tmp_path):
    draw_grid(tmp_path / "hero.png", "XYZ", "ABC", "EFG")
    assert played(session_on(named_rows)) == {"hero_row1": "...", "idle": "ABC", "run": "EFG"}


@pytest.mark.parametrize(
    ("answer", "idle", "run"), [("--accept-unsure", "ABC", "EFG"), ("--keep-names", "EFG", "ABC")]
)
def test_named_rows_that_change_places_are_asked_about(named_rows, tmp_path, cli, answer, idle, run):
    draw_grid(tmp_path / "hero.png", "EFG", "ABC")
    assert (cli("build", named_rows).code, cli("relink", named_rows, answer).code) == (1, 0)
    assert played(session_on(named_rows)) == {"idle": idle, "run": run}
