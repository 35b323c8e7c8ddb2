"""Undo and redo across edits of the sources."""

import pytest
from msgspec.structs import replace

from spritewright.core.model.project import Grid
from spritewright.core.session.commands import animations
from spritewright.core.session.commands.project import set_source
from tests.support.project_editing import reload, session_on, set_pivot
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
