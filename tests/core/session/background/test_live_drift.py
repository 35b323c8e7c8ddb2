"""Art that moves under its markers while the document is open, or while it is closed."""

import weakref

import numpy as np
import pytest

from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Point
from spritewright.core.session.background.live_drift import LiveDrift
from spritewright.samples.catalogue import copy_sample, samples
from tests.support.background import run_out, strict_jobs
from tests.support.loose_art import framed, noise
from tests.support.project_editing import reload, saved_and_reopened, session_on
from tests.support.projects import load_image, save_image, save_project

A, B = "a.png", "b.png"


def draw(folder, path, left, top):
    save_image(folder / "frames" / path, framed(noise(12, 12, 1), left, top, 20 - left, 20 - top))


def notes_at(dx, dy):
    return Notes((10 + dx, 16 + dy), (Point("eye", 8 + dx, 8 + dy),))


class Watched:
    def __init__(self, session):
        self.session, self._jobs = session, strict_jobs()
        self.watch = LiveDrift(session, self._jobs)

    def shifts(self):
        reload(self.session)
        run_out(self._jobs, self.watch.update)
        assert self.watch.is_current
        return {path: (found.drift.dx, found.drift.dy) for path, found in self.watch.findings.items()}


@pytest.fixture
def watched(tmp_path):
    """The markers are placed but not saved."""
    draw(tmp_path, A, 4, 4)
    draw(tmp_path, B, 4, 4)
    watched = Watched(session_on(save_project(tmp_path)))
    session = watched.session
    session.edit("Place", session.annotations.with_notes({A: notes_at(0, 0), B: notes_at(0, 0)}))
    assert not watched.shifts()
    return watched


def test_moves_add_up_against_the_old_art_and_moving_along_is_one_step(watched, tmp_path):
    session, old = watched.session, load_image(tmp_path / "frames" / A)
    draw(tmp_path, A, 7, 4)
    assert watched.shifts() == {A: (3, 0)}
    draw(tmp_path, A, 9, 1)
    assert watched.shifts() == {A: (5, -3)}
    assert np.array_equal(watched.watch.findings[A].old_art.pixels[..., 3], old[..., 3])
    assert [(problem.code, problem.sprite) for problem in watched.watch.problems] == [("drift", A)]

    watched.watch.move_along([A])
    assert not watched.shifts()
    assert dict(session.annotations.sprites) == {A: notes_at(5, -3), B: notes_at(0, 0)}
    session.go_to(1)
    assert session.annotations.notes(A) == notes_at(0, 0)
    assert watched.shifts() == {A: (5, -3)}, "undo brings the flag back"

    draw(tmp_path, A, 4, 4)
    assert not watched.shifts(), "the art is back where it was"


def test_a_flag_outlives_saving_until_the_author_has_answered_it(watched, tmp_path, cli):
    draw(tmp_path, A, 7, 4)
    draw(tmp_path, B, 4, 9)
    assert watched.shifts() == {A: (3, 0), B: (0, 5)}
    watched.watch.keep([A])
    reopened = Watched(saved_and_reopened(watched.session))
    assert watched.shifts() == reopened.shifts() == {B: (0, 5)}
    assert reopened.session.annotations.notes(A) == notes_at(0, 0)
    assert not reopened.session.document.is_dirty
    assert cli("check", reopened.session.document.path, "--strict").code == 1

    reopened.watch.move_along([B])
    saved_and_reopened(reopened.session)
    assert cli("check", reopened.session.document.path, "--strict").code == 0


def test_art_that_moved_while_the_editor_was_closed_is_found(watched, tmp_path):
    path = saved_and_reopened(watched.session).document.path
    draw(tmp_path, B, 0, 8)
    assert Watched(session_on(path)).shifts() == {B: (-4, 4)}


def test_a_plain_sheet_is_watched_too_and_its_own_save_accepts_no_drift(tmp_path):
    sheet = copy_sample(samples()[0], tmp_path)
    watched, page = Watched(session_on(sheet)), load_image(sheet.with_suffix(".png")).copy()
    session, path = watched.session, "slime/hop_01.png"
    region = session.atlas.sprites[path].region
    stored = page[region.y : region.y + region.h, region.x : region.x + region.w]
    stored[:4], stored[:, :4] = 0, 0
    save_image(sheet.with_suffix(".png"), page)
    assert list(watched.shifts()) == [path]
    assert not session.document.is_dirty

    session.edit("Place", session.annotations.with_notes({path: notes_at(0, 0)}))
    watched.shifts()
    saved_and_reopened(session)
    assert list(watched.shifts()) == [path]
    watched.watch.keep([path])
    assert not watched.shifts()


def test_old_pages_are_freed_though_someone_still_holds_their_atlas(watched, tmp_path):
    held = watched.session.atlas.pages[0].picture
    pixels = weakref.ref(held.pixels())
    draw(tmp_path, A, 7, 4)
    assert watched.shifts() == {A: (3, 0)}
    assert pixels() is None


def test_recolouring_is_no_drift_but_scrolling_a_filled_tile_is(watched, tmp_path):
    tile = noise(32, 32, 2).copy()
    tile[..., 3] = 255
    disc = tile * (np.hypot(*np.mgrid[-16:16, -16:16]) < 12)[..., None]
    tile[..., :3] = tile[..., :1] // 128 * 255
    session = watched.session
    for path, pixels in (("disc.png", disc), ("tile.png", tile)):
        save_image(tmp_path / "frames" / path, pixels)
    assert not watched.shifts()
    session.edit(
        "Place", session.annotations.with_notes(dict.fromkeys(("disc.png", "tile.png"), notes_at(0, 0)))
    )
    save_image(tmp_path / "frames" / "disc.png", disc[..., [2, 0, 1, 3]])
    save_image(tmp_path / "frames" / "tile.png", np.roll(tile, 3, axis=1))
    assert watched.shifts() == {"tile.png": (3, 0)}
