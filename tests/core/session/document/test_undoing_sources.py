"""Undo and redo across edits of the sources."""

import pytest
from msgspec.structs import replace

from spritewright.core.model.project import FolderSource, Grid
from spritewright.core.session.commands import animations
from spritewright.core.session.commands.project import (
    NewSource,
    add_source,
    remove_source,
    set_prefix,
    set_source,
)
from tests.support.hero import copy_hero
from tests.support.project_editing import reload, saved_and_reopened, session_on, set_pivot
from tests.support.projects import save_project
from tests.support.strips import save_strip


@pytest.fixture
def session(tmp_path):
    """A strip that was cut, and whose animation was then renamed."""
    save_strip(tmp_path / "art" / "Run.png", 4)
    session = session_on(save_project(tmp_path, sources=[{"type": "folder", "path": "art"}]))
    set_source(session, "Cut", 0, replace(session.project.sources[0], strips=Grid(24, 32)))
    reload(session)
    session.select_animation("Run")
    animations.rename(session, "sprint")
    set_pivot(session, "Run_2.png", (3, 4))
    return session


def go_to(session, position):
    session.go_to(position)
    reload(session)


def test_redo_gives_back_exactly_what_undo_took(session):
    last = session.document.committed
    for _ in range(2):
        go_to(session, 0)
        assert (session.annotations.animations, session.document.is_dirty) == ((), False)
        go_to(session, 3)
        assert session.document.committed == last
    assert [animation.name for animation in last.annotations.animations] == ["sprint"]


def test_steps_are_carried_over_as_usual_if_the_art_changed_meanwhile(session, tmp_path):
    go_to(session, 0)
    session.go_to(1)
    save_strip(tmp_path / "art" / "Run.png", 6)
    reload(session)
    assert len(session.annotations.animation("Run").frames) == 6


@pytest.mark.parametrize("replaces_one", [False, True])
def test_one_jump_can_undo_a_prefix_together_with_other_sources(tmp_path, replaces_one):
    for number, folder in enumerate(("first", "art", "added")):
        save_strip(tmp_path / folder / f"{folder}.png", 3 + number)
    grid = {"type": "grid", "cell_width": 24, "cell_height": 32}
    sources = [{"type": "folder", "path": folder, "strips": grid} for folder in ("first", "art")]
    session = session_on(save_project(tmp_path, sources=sources))
    session.select_animation("art")
    animations.set_timing(session, "Set fps", fps=7)
    before = session.annotations.animations
    set_prefix(session, 1, "hero/")
    reload(session)
    if replaces_one:
        remove_source(session, 0)
        reload(session)
    add_source(session, NewSource(FolderSource("added", strips=Grid(24, 32)), ()))
    reload(session)
    saved_and_reopened(session)
    go_to(session, 1)
    assert session.annotations.animations == before


@pytest.mark.parametrize("meanwhile", ["save", "new art", "the file is written again"])
def test_undoing_the_removal_of_a_source_gives_back_every_earlier_step(tmp_path, meanwhile):
    save_strip(tmp_path / "art" / "Run.png", 4)
    hero = copy_hero(tmp_path / "hero")
    sources = [{"type": "folder", "path": "art"}, {"type": "sheet", "path": f"hero/{hero.name}"}]
    session = session_on(project := save_project(tmp_path, sources=sources))
    first = session.annotations
    session.select_animation("attack")
    animations.delete(session)
    set_pivot(session, "hero/idle_01.png", (3, 4))
    edited = saved_and_reopened(session).annotations
    assert (edited.animation("attack"), edited.notes("hero/idle_01.png").markers) == (None, ())
    remove_source(session, 1)
    reload(session)
    if meanwhile == "save":
        saved_and_reopened(session)
    elif meanwhile == "new art":
        save_strip(tmp_path / "art" / "Run.png", 5)
    else:
        project.write_bytes(project.read_bytes() + b"\n")
        reload(session)
    reload(session)
    assert "hero/idle_02.png" not in session.atlas.sprites
    for position, annotations in (2, edited), (0, first):
        go_to(session, position)
        assert session.annotations == annotations
