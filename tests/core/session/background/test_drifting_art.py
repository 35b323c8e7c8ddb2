"""Pictures moved, scaled, mirrored or redrawn under their markers, with the editor open or closed."""

import weakref

import numpy as np
import pytest
from PIL import Image

from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Point
from spritewright.core.session.background.live_review import LiveReview
from tests.support.background import strict_jobs
from tests.support.hero import copy_hero
from tests.support.loose_art import framed, noise
from tests.support.poses import picture
from tests.support.project_editing import reload, saved_and_reopened, session_on, step
from tests.support.projects import load_image, save_image, save_project

A, B = "run_0.png", "run_1.png"
PLACED = Notes((10, 28), (Point("eye", 8, 9),))


def draw(folder, change=lambda pixels: pixels, paths=(A, B)):
    for path, letter in zip(paths, "AB", strict=False):
        save_image(folder / "frames" / path, change(picture(letter)))


def shifted(pixels):
    return np.roll(pixels, 3, axis=1)


def stretched(pixels):
    return np.asarray(Image.fromarray(pixels).resize((48, 48), Image.Resampling.NEAREST))


def with_a_longer_arm(pixels):
    pixels = pixels.copy()
    pixels[14:17, 28:] = 255
    return pixels


def at(pivot, eye):
    return Notes(pivot, (Point("eye", *eye),))


def asked(session):
    return list(LiveReview(session, strict_jobs()).questions.drifted)


@pytest.fixture
def session(tmp_path):
    """The markers are placed but not saved."""
    draw(tmp_path)
    session = session_on(save_project(tmp_path))
    session.edit("Place", session.annotations.with_notes(dict.fromkeys((A, B), PLACED)))
    return session


CHANGES = {
    "doubled": (lambda it: it.repeat(2, 0).repeat(2, 1), (A, B), at((20, 56), (16, 18)), [], 0),
    "mirrored": (lambda it: it[:, ::-1], (A, B), at((22, 28), (24, 9)), [], 0),
    "on a larger canvas": (lambda it: framed(it, 5, 2, 1, 0), (A, B), at((15, 30), (13, 11)), [], 0),
    "one moved": (shifted, (A,), at((10, 28), (11, 9)), [], 0),
    "all moved": (shifted, (A, B), at((10, 28), (11, 9)), [A, B], 1),
    "redrawn": (with_a_longer_arm, (A,), PLACED, [A], 0),
    "stretched": (stretched, (A, B), Notes(), [A, B], 1),
}


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize("name", CHANGES)
def test_each_kind_of_drift_moves_the_work_or_asks(session, tmp_path, cli, name, is_open):
    change, paths, expected, questions, exit_code = CHANGES[name]
    if not is_open:
        saved_and_reopened(session)
    draw(tmp_path, change, paths)
    reload(session)
    shown = session if is_open else session_on(session.document.path)
    assert (shown.annotations.notes(A), asked(shown)) == (expected, questions)
    reopened = saved_and_reopened(shown)
    assert (reopened.annotations.notes(A), asked(reopened)) == (expected, questions)
    assert cli("build", session.document.path).code == exit_code
    assert cli("check", session.document.path, "--strict").code == bool(questions)

    draw(tmp_path)
    reload(reopened)
    halved = Notes(), [A, B]
    assert (reopened.annotations.notes(A), asked(reopened)) == (halved if name == "doubled" else (PLACED, []))


@pytest.mark.parametrize(
    ("change", "moved", "kept"),
    [(shifted, at((13, 28), (11, 9)), at((10, 28), (11, 9))), (stretched, at((15, 42), (12, 13.5)), PLACED)],
)
def test_an_answer_is_one_step_and_is_saved(session, tmp_path, change, moved, kept):
    review = LiveReview(session, strict_jobs())
    draw(tmp_path, change)
    reload(session)
    review.move_along([A])
    assert (session.annotations.notes(A), asked(session)) == (moved, [B])
    step(session, -1)
    assert asked(session) == [A, B]
    review.keep([A])
    reopened = saved_and_reopened(session)
    assert (reopened.annotations.notes(A), asked(reopened)) == (kept, [B])


def test_what_was_placed_on_the_new_art_is_never_moved(session, tmp_path):
    draw(tmp_path, stretched)
    reload(session)
    session.edit("Place", session.annotations.with_notes({A: Notes(markers=(Point("eye", 1, 2),))}))
    LiveReview(session, strict_jobs()).move_along([A, B])
    assert session.annotations.notes(A) == at((15, 42), (1, 2))


def test_moves_add_up_and_every_step_shows_over_the_new_art(session, tmp_path):
    session.edit("Place", session.annotations.with_notes({A: at((1, 1), (2, 2))}))
    for by in 2, -3:
        draw(tmp_path, lambda pixels, by=by: np.roll(pixels, by, axis=1), (A,))
        reload(session)
    assert session.annotations.notes(A) == at((1, 1), (-1, 2))
    step(session, -1)
    assert session.annotations.notes(A) == at((10, 28), (5, 9))


def test_a_plain_sheet_is_watched_too_and_its_own_save_accepts_no_drift(tmp_path):
    sheet = copy_hero(tmp_path)
    session, path = session_on(sheet), "slime/hop_01.png"
    region, page = session.atlas.sprites[path].region, load_image(sheet.with_suffix(".png")).copy()
    stored = page[region.y : region.y + region.h, region.x : region.x + region.w]
    stored[:4], stored[:, :4] = 0, 0
    save_image(sheet.with_suffix(".png"), page)
    reload(session)
    assert (asked(session), session.document.is_dirty) == ([path], False)

    session.edit("Place", session.annotations.with_notes({"hero/idle_01.png": PLACED}))
    saved_and_reopened(session)
    assert asked(session) == [path]
    LiveReview(session, strict_jobs()).keep([path])
    assert asked(session) == []


def test_old_pages_are_freed_though_the_history_keeps_their_reading(session, tmp_path):
    held = session.atlas.pages[0].picture
    pixels = weakref.ref(held.pixels())
    draw(tmp_path, shifted, (A,))
    reload(session)
    assert session.annotations.notes(A).marker("eye").x == 11
    assert pixels() is None


def test_recolouring_is_no_drift_but_scrolling_a_filled_tile_is(session, tmp_path):
    tile = noise(32, 32, 2).copy()
    tile[..., 3] = 255
    disc = tile * (np.hypot(*np.mgrid[-16:16, -16:16]) < 12)[..., None]
    tile[..., :3] = tile[..., :1] // 128 * 255
    for path, pixels in (("disc.png", disc), ("tile.png", tile)):
        save_image(tmp_path / "frames" / path, pixels)
    reload(session)
    session.edit("Place", session.annotations.with_notes(dict.fromkeys(("disc.png", "tile.png"), PLACED)))
    save_image(tmp_path / "frames" / "disc.png", disc[..., [2, 0, 1, 3]])
    save_image(tmp_path / "frames" / "tile.png", shifted(tile))
    reload(session)
    assert (session.annotations.notes("disc.png"), asked(session)) == (PLACED, ["tile.png"])
