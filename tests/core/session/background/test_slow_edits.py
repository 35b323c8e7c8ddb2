from threading import Event

import pytest

from spritewright.core.editing.markers import set_pivot
from spritewright.core.errors import SpritewrightError
from spritewright.core.session.background.slow_edits import start_slow_edit
from tests.support.background import run_out, strict_jobs
from tests.support.poses import draw, tagged_project
from tests.support.project_editing import pivots, reload, session_on


def place_a_pivot_slowly(session, meanwhile):
    jobs, has_begun, may_end = strict_jobs(), Event(), Event()

    def edit(sheet, _progress):
        has_begun.set()
        may_end.wait()
        return set_pivot(sheet.annotations, ["run_1.png"], (1, 1))

    start_slow_edit(session, jobs, "Place pivot", edit)
    has_begun.wait()
    meanwhile()
    may_end.set()
    run_out(jobs)


def test_a_slow_edit_keeps_what_the_author_did_meanwhile(tmp_path):
    session = session_on(tagged_project(tmp_path, "AB"))
    place_a_pivot_slowly(
        session, lambda: session.edit("Other", set_pivot(session.annotations, ["run_0.png"], (2, 2)))
    )
    assert pivots(session) == {"run_0.png": (2, 2), "run_1.png": (1, 1)}
    assert session.document.history.labels == ["Open", "Other", "Place pivot"]


def test_a_slow_edit_does_not_land_on_a_frame_that_was_inserted_meanwhile(tmp_path):
    session = session_on(tagged_project(tmp_path, "AB"))
    draw(tmp_path, "XAB")
    with pytest.raises(SpritewrightError, match="the art changed"):
        place_a_pivot_slowly(session, lambda: reload(session))
    assert (1, 1) not in pivots(session).values()
