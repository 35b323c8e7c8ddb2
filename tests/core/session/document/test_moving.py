"""Saving after the document's folder was moved while it was open."""

import shutil

import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.core.session.document.moving import follow_to, has_lost_its_folder
from tests.support.editing import PATHS, A, save, write_sheet
from tests.support.project_editing import pivots, reload, saved_and_reopened, session_on, set_pivot
from tests.support.projects import save_frames, save_project


def project(folder):
    save_frames(folder / "frames", *PATHS)
    return save_project(folder)


def loose_frames(folder):
    save_frames(folder, *PATHS)
    return folder


def sheet(folder):
    return write_sheet(folder / "hero.sprat")


@pytest.mark.parametrize("make", [project, loose_frames, sheet])
@pytest.mark.parametrize(
    ("moved", "to", "found"),
    [
        ("game/art", "game/sprites", "game/sprites"),
        ("game", "game2", "game2/art"),
        ("game/art", "game/old/art", "game/old/art"),
        ("game/art", "art", "art"),
    ],
)
def test_a_save_follows_the_folder_and_never_makes_the_old_one_again(tmp_path, make, moved, to, found):
    session = session_on(make(tmp_path / "game/art"))
    set_pivot(session, A, (3, 1))
    (tmp_path / to).parent.mkdir(exist_ok=True)
    (tmp_path / moved).rename(tmp_path / to)
    with pytest.raises(SpritewrightError, match="moved or deleted"):
        save(session)
    assert has_lost_its_folder(session.document)
    follow_to(session.document, tmp_path / found)
    reload(session)
    reopened = saved_and_reopened(session)
    assert reopened.document.path.parent == tmp_path / found
    assert (pivots(reopened)[A], len(reopened.atlas.sprites)) == ((3, 1), len(PATHS))
    assert not (tmp_path / "game/art").exists()
    assert not session.document.is_dirty


def test_a_folder_without_the_file_is_refused(tmp_path):
    document = session_on(project(tmp_path / "art")).document
    shutil.rmtree(tmp_path / "art")
    with pytest.raises(SpritewrightError, match="there is no"):
        follow_to(document, tmp_path)
