"""The Edit and Animation menus, and what they leave selected."""

import random

import pytest
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.animation import BLANK, Animation, Frame
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.markers import Point, Polygon, Rectangle
from spritewright.core.model.rules import HasMarkerRule
from spritewright.core.model.stage import Actor, Stage
from spritewright.core.progress import no_progress
from spritewright.core.project.file import decode_project
from spritewright.core.project.file_writing import encode_project
from spritewright.core.project.work import Work, state_of, work_of
from spritewright.core.session.commands import animations, markers, slices
from spritewright.core.session.commands import frames as on_frames
from spritewright.core.session.commands import playback as playing
from spritewright.core.session.tools.surroundings import Surroundings
from tests.support.editing import BODY, PATHS, A, B, C, session_of, small_sheet, undo

HAND = Point("hand", 20, 15)


def mirror(session, vertically):
    session.edit_posed("Mirror", markers.mirroring(session, vertically)(session.stand_ins.sheet, no_progress))


@pytest.fixture
def session():
    return session_of(small_sheet())


def give(session, path, **fields):
    notes = replace(session.annotations.notes(path), **fields)
    session.edit("Give", session.annotations.with_notes({path: notes}))


def markers_on(session):
    return [session.annotations.notes(path).markers for path in PATHS]


def frames(session):
    return "".join("ABC"[PATHS.index(frame.sprite)] for frame in session.clip.frames)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (markers.delete, [()] * 3),
        (markers.duplicate, [(BODY, replace(BODY, name="body2"))] * 3),
        (lambda s: markers.rename(s, "hurt"), [(replace(BODY, name="hurt"),)] * 3),
        (lambda s: markers.rename_everywhere(s, "body", "hurt"), [(replace(BODY, name="hurt"),)] * 3),
        (lambda s: markers.delete_everywhere(s, "body"), [()] * 3),
        (lambda s: [markers.nudge(s, 1, -10) for _ in range(3)], [(replace(BODY, x=13, y=-20),)] * 3),
        (lambda s: mirror(s, False), [(replace(BODY, x=x),) for x in (10, 12, 14)]),
        (lambda s: mirror(s, True), [(replace(BODY, y=34),)] * 3),
        (markers.copy_to_selection, [(replace(BODY, x=x),) for x in (10, 11, 12)]),
        (markers.copy_through_animation, [(replace(BODY, x=x),) for x in (10, 11, 12)]),
        (lambda s: markers.set_on_frames(s, "body", [0, 2], False), [(), (BODY,), ()]),
    ],
)
def test_an_edit_of_many_sprites_is_one_step(session, command, expected):
    session.select_sprite(A, PATHS)
    session.select_markers([("body", 0)])
    command(session)
    assert markers_on(session) == expected
    undo(session)
    assert session.annotations == small_sheet().annotations


def test_copying_to_the_next_frame_goes_there_with_the_copy_selected(session):
    give(session, C, markers=(HAND, BODY))
    session.select_sprite(C)
    session.select_markers([("hand", 0)])
    markers.copy_to_next_frame(session)
    assert session.selection.sprite == A
    assert markers_on(session)[0] == (BODY, *session.selected_markers.values()) == (BODY, replace(HAND, x=18))


def test_a_lane_copies_from_the_nearest_frame_that_has_the_marker(session):
    give(session, C, markers=(HAND,))
    markers.set_on_frames(session, "hand", [1, 2], True)
    assert markers_on(session) == [(BODY,), (BODY, replace(HAND, x=19)), (HAND,)]


def test_locked_markers_cannot_be_selected_or_pasted_over(session):
    clipboard = markers.CopiedMarkers((Rectangle("body", 0, 0, 1, 1), HAND), None)
    session.select_markers([("body", 0)])
    session.toggle_locked("body")
    markers.delete(session)
    markers.paste(session, clipboard, [A])
    markers.set_on_frames(session, "body", [0], False)
    assert markers_on(session)[0] == (BODY, HAND)


def test_a_marker_renamed_to_a_name_in_use_stays_the_one_selected(session):
    give(session, A, markers=(BODY, HAND))
    for rename in (markers.rename, lambda s, name: markers.rename_everywhere(s, "hand", name)):
        session.go_to(1)
        session.select_markers([("hand", 0)])
        rename(session, "body")
        assert list(session.selected_markers.values()) == [replace(HAND, name="body")]


def test_the_arrows_and_delete_act_on_what_was_touched_last(session):
    square = Polygon("blade", ((0, 0), (4, 0), (4, 4), (0, 4)))
    give(session, A, markers=(square,), slice=NineSlice(2, 2, 2, 2))
    session.select_part("pivot")
    markers.nudge(session, 0.5, 0)
    session.select_part("slice")
    markers.nudge(session, 10, -1)
    session.select_markers([("blade", 0)], vertex=1)
    markers.nudge(session, 1, 0)
    session.select_markers([("blade", 0)], vertex=3)
    markers.delete(session)
    triangle = Polygon("blade", ((0, 0), (5, 0), (4, 4)))
    assert session.annotations.notes(A) == Notes((16.5, 30), (triangle,), NineSlice(4, 1, 0, 3))


def test_undo_shows_the_sprite_that_it_changed(session):
    give(session, C, pivot=(1, 1))
    undo(session)
    assert (session.selection.sprite, session.selection.position) == (C, 2)


@pytest.mark.parametrize(
    ("command", "expected", "selected"),
    [
        (animations.duplicate_frames, "ABCAC", (3, 4)),
        (animations.remove_frames, "B", (0,)),
        (animations.reverse_frames, "CBA", (0, 2)),
        (lambda s: animations.move_frames(s, 1), "ACB", (0, 1)),
        (lambda s: animations.move_frames(s, 3), "BAC", (1, 2)),
        (lambda s: animations.insert_sprites(s, 1), "AACBC", (1, 2)),
    ],
)
@pytest.mark.parametrize("through_alias", [False, True])
def test_an_edit_of_many_frames_is_one_step(session, command, expected, selected, through_alias):
    if through_alias:
        animations.create_flipped_alias(session)
    session.select_frames(0, [0, 2])
    command(session)
    assert (frames(session), session.selection.positions) == (expected, selected)
    assert session.annotations.animation("run").frames == session.clip.frames
    undo(session)
    assert frames(session) == "ABC"


def test_aliases_actors_and_rules_follow_a_renamed_animation(session):
    def named(name):
        stage = Stage((Actor("hero", name), Actor("guest", "run", sheet="other.sprat")))
        return replace(session.project, stage=stage, rules=(HasMarkerRule("body", (name,)),))

    session.edit("Stage", named("run"))
    animations.create_flipped_alias(session)
    session.select_animation("run")
    for name, message in (("run-flipped", "already"), ("", "needs a name")):
        with pytest.raises(SpritewrightError, match=message):
            animations.rename(session, name)
    animations.rename(session, "dash")
    assert session.project == named("dash")
    assert session.clip.name == session.annotations.animation("run-flipped").alias_of == "dash"


def test_an_alias_cannot_close_a_circle_and_outlives_its_source(session):
    animations.create_flipped_alias(session)
    animations.set_timing(session, "Set fps", fps=7)
    session.select_animation("run")
    with pytest.raises(SpritewrightError, match="alias of itself"):
        animations.set_alias(session, "run-flipped")
    animations.delete(session)
    assert session.annotations.animations == (
        Animation("run-flipped", tuple(map(Frame, PATHS)), 7, flip="h"),
    )
    assert session.selection.animation == "run-flipped"


def test_animations_from_names_are_made_once(session):
    animations.delete(session)
    assert animations.create_from_names(session) == 1
    assert session.annotations == small_sheet().annotations
    with pytest.raises(SpritewrightError, match="no numbered series"):
        animations.create_from_names(session)


def test_pausing_lands_on_the_frame_played_and_an_edit_holds_the_canvas(session):
    playing.toggle_play(session)
    playing.tick(session, 0.15, on_stage=False)
    assert (session.shown.path, session.selection.sprite) == (B, A)
    session.hold()
    playing.tick(session, 0.1, on_stage=False)
    assert (session.shown.path, session.playhead) == (B, 2)
    playing.toggle_play(session)
    playing.toggle_play(session)
    playing.toggle_play(session)
    assert (session.selection.sprite, session.transport.playing) == (C, False)
    playing.step(session, 1, PATHS)
    ghosts = Surroundings(session, session.shown).neighbours()
    assert (session.selection.sprite, [ghost.picture for ghost in ghosts]) == (A, [C, B])


def test_any_run_of_commands_keeps_the_selection_valid_and_the_work_fit_to_save(tmp_path):
    chance, sheet = random.Random(3), small_sheet()
    odd = Animation("holed", (Frame("gone"), Frame(B), Frame(B))), Animation("lost", alias_of="nowhere")
    start = replace(sheet.annotations, animations=(*sheet.annotations.animations, *odd))
    session = session_of(replace(sheet, annotations=start))

    def some(items):
        return chance.sample(list(items), chance.randint(min(len(items), 1), min(len(items), 3)))

    def positions():
        return some(range(len(session.clip.frames))) if session.clip else []

    def names():
        return [animation.name for animation in session.annotations.animations]

    commands = [
        *(markers.delete, markers.duplicate, markers.copy_to_next_frame, markers.copy_through_animation),
        *(animations.create, animations.create_flipped_alias, animations.duplicate, animations.delete),
        *(animations.insert_sprites, animations.duplicate_frames, animations.remove_frames),
        *(animations.reverse_frames, animations.select_all_frames, playing.toggle_play),
        lambda s: s.go_to(chance.randrange(len(s.document.history.labels))),
        lambda s: s.click_sprite(chance.choice(PATHS), PATHS, chance.random() < 0.3, chance.random() < 0.3),
        lambda s: [s.select_animation(name) for name in some(names())],
        lambda s: (chosen := positions()) and s.select_frames(chosen[0], chosen),
        lambda s: s.select_markers([(chance.choice(["body", "body2"]), 0)]),
        lambda s: s.select_part(chance.choice(["pivot", "slice", "frames"])),
        *(animations.insert_blank_frame, on_frames.toggle_new_swing, markers.remove_pivots),
        lambda s: setattr(s, "for_frames", not s.for_frames),
        lambda s: on_frames.revert(s, on_frames.names_of_frames(s)),
        lambda s: on_frames.give_to_picture(s, on_frames.names_of_frames(s)),
        lambda s: on_frames.set_loop_start(s, s.selection.position or 0),
        lambda s: markers.nudge(s, 1, 0),
        lambda s: mirror(s, False),
        lambda s: markers.rename(s, "body"),
        lambda s: markers.set_on_frames(s, "body", positions(), chance.random() < 0.7),
        lambda s: animations.move_frames(s, 0),
        lambda s: animations.set_alias(s, chance.choice([None, *names()])),
        lambda s: playing.tick(s, chance.random(), on_stage=False),
        lambda s: playing.step(s, -1, PATHS),
    ]
    for turn in range(3000):
        before = session.document.committed
        try:
            chance.choice(commands)(session)
        except SpritewrightError:
            assert session.document.committed is before
        selection, played = session.selection, session.clip.frames if session.clip else ()
        assert selection.sprite is None or selection.sprite in selection.sprites
        assert set(selection.sprites) <= set(PATHS)
        assert all(0 <= position < len(played) for position in selection.positions)
        assert selection.position is None or played[selection.position].sprite in (
            selection.sprite or BLANK,
            "gone",
        )
        assert set(session.annotations.sprites) <= {*PATHS, "gone"}
        if turn % 50 == 0:
            reading = session.document.reading
            stored = decode_project(encode_project(work_of(session.document.committed, reading)), tmp_path)
            assert (
                state_of(Work(stored.project, stored.overrides, reading)).annotations == session.annotations
            )
    session.go_to(0)
    assert session.annotations == start


def test_select_all_takes_the_frames_first_and_then_every_listed_sprite(session):
    session.select_frames(2)
    animations.remove_frames(session)
    animations.select_frames_then_sprites(session, PATHS)
    assert session.selection.sprites == (A, B)
    animations.select_frames_then_sprites(session, PATHS)
    assert session.selection.sprites == PATHS


def test_padding_starts_as_the_insets_and_goes_without_touching_other_sprites(session):
    give(session, A, slice=NineSlice(1, 2, 3, 4))
    slices.add_padding(session)
    assert session.annotations.notes(A).slice.padding == (1, 2, 3, 4)
    session.select_sprite(A, PATHS)
    slices.remove_padding(session)
    assert [session.annotations.notes(path).slice for path in PATHS] == [NineSlice(1, 2, 3, 4), None, None]
