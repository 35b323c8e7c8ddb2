"""Unsaved work outlives its editor. Saving what was recovered is in `test_saving.py`."""

import json
import os
import shutil
import sys
from base64 import b64encode

import pytest
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Circle
from spritewright.core.model.project import FolderSource
from spritewright.core.model.stage import Actor, Stage
from spritewright.core.session.document.recovery import Autosave, find_abandoned
from spritewright.core.session.document.session import Session
from tests.support.awkward_sheets import awkward_sheet
from tests.support.editing import PATHS, A, B, move_pivot, save, saved_with_pivot, undo, wait_for, write_sheet
from tests.support.poses import aseprite_export, draw, tags
from tests.support.project_editing import pivots, reload, session_on
from tests.support.projects import save_frames, save_project
from tests.support.specimens import FIXTURES, TEXTS


@pytest.fixture
def session(tmp_path):
    session = session_on(write_sheet(tmp_path / "hero.sprat"))
    move_pivot(session, A, (3, 4))
    return session


@pytest.fixture
def folder(private_home):
    return private_home / "data" / "recovery"


def abandon(session):
    Autosave(session.document).close(keep=True)


def restored():
    [work] = find_abandoned()
    try:
        return Session(work.restore())
    finally:
        work.release()


def test_work_is_kept_unasked_until_it_is_saved_and_is_not_offered_while_its_editor_lives(session, folder):
    autosave = Autosave(session.document)
    wait_for(lambda: any(folder.glob("[!.]*.json")))
    assert find_abandoned() == []
    save(session)
    autosave.keep_now()
    assert not any(folder.glob("*.json"))
    autosave.close(keep=True)
    assert not any(folder.iterdir())


def test_work_that_the_author_let_go_is_not_offered(session):
    autosave = Autosave(session.document)
    autosave.keep_now()
    autosave.close(keep=False)
    assert find_abandoned() == []


def test_work_is_offered_to_one_editor_at_a_time_until_it_is_discarded(session, folder):
    abandon(session)
    [work] = find_abandoned()
    assert work.path == session.document.path
    assert find_abandoned() == []
    work.release()
    [work] = find_abandoned()
    work.discard()
    assert not any(folder.iterdir())


def test_restoring_is_one_unsaved_step_and_brings_back_the_stage(session):
    stage = Stage((Actor("hero", "run"),))
    session.edit("Stage", replace(session.project, stage=stage))
    abandon(session)
    again = restored()
    assert again.document.committed == session.document.committed
    assert again.document.is_dirty
    undo(again)
    assert not again.document.is_dirty


@pytest.mark.parametrize("name", TEXTS)
def test_work_on_a_file_of_any_format_comes_back_whole(tmp_path, name):
    session = session_on(TEXTS[name](tmp_path).opened)
    first = next(iter(session.atlas.sprites))
    emptied = dict.fromkeys(session.annotations.sprites, Notes())
    edited = session.annotations.with_notes(emptied | {first: Notes((0.25, -1), (Circle('é "x"', 1, 2, 0),))})
    session.edit("Edit", replace(edited, animations=edited.animations[:0:-1]))
    abandon(session)
    again = restored()
    assert (again.annotations, again.document.version.conflicts) == (session.annotations, ())


def test_awkward_annotations_come_back_whole(session):
    session.edit("Paste", awkward_sheet().annotations)
    abandon(session)
    assert restored().annotations == awkward_sheet().annotations


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_work_in_a_folder_whose_name_is_not_utf_8_comes_back(tmp_path):
    session = session_on(save_frames(tmp_path / os.fsdecode(b"fr\xe9mes"), A))
    move_pivot(session, A, (3, 4))
    abandon(session)
    assert restored().annotations == session.annotations


def test_changes_made_to_the_file_meanwhile_are_merged(session):
    move_pivot(session, B, (5, 6))
    abandon(session)
    saved_with_pivot(session.document.path, B, (9, 9)).write()
    saved_with_pivot(session.document.path, PATHS[2], (7, 8)).write()
    again = restored()
    assert list(pivots(again).values()) == [(3, 4), (5, 6), (7, 8)]
    assert [conflict.sprite for conflict in again.document.version.conflicts] == [B]


def test_work_on_a_sheet_that_is_away_waits_for_it(session, tmp_path):
    abandon(session)
    away = session.document.path.rename(tmp_path / "away")
    with pytest.raises(SpritewrightError, match=r"hero\.sprat: cannot read"):
        restored()
    away.rename(session.document.path)
    assert pivots(restored())[A] == (3, 4)


def test_a_project_that_was_never_saved_comes_back_and_saves(tmp_path):
    session = session_on(save_frames(tmp_path / "hero", *PATHS))
    move_pivot(session, A, (3, 4))
    abandon(session)
    again = restored()
    assert again.document.is_dirty
    save(again)
    assert not again.document.is_dirty
    assert session_on(tmp_path / "hero").annotations == session.annotations


def test_unsaved_sources_come_back_with_what_was_drawn_on_them(tmp_path):
    save_frames(tmp_path / "frames", A)
    save_frames(tmp_path / "more", "coin.png")
    session = session_on(save_project(tmp_path))
    sources = (*session.project.sources, FolderSource("more"))
    session.edit("Add source", replace(session.project, sources=sources))
    reload(session)
    move_pivot(session, "coin.png", (3, 4))
    abandon(session)
    again = restored()
    reload(again)
    save(again)
    assert not again.document.is_dirty
    reopened = session_on(session.document.path)
    assert (list(reopened.atlas.sprites), pivots(reopened)) == ([A, "coin.png"], {"coin.png": (3, 4)})


def test_a_folder_that_cannot_be_written_is_a_fault_until_it_can(session, folder):
    folder.write_text("in the way")
    autosave = Autosave(session.document)
    autosave.keep_now()
    assert "cannot be kept" in autosave.fault
    folder.unlink()
    autosave.close(keep=True)
    assert autosave.fault is None
    assert pivots(restored())[A] == (3, 4)


@pytest.mark.parametrize("content", [b"", b'{"recovery_version": 3}', b"\xff[", b"[" * 100_000], ids=len)
def test_a_file_that_cannot_be_read_is_left_alone(folder, content):
    folder.mkdir(parents=True)
    (folder / "0.json").write_bytes(content)
    assert find_abandoned() == []
    assert (folder / "0.json").read_bytes() == content


@pytest.mark.parametrize("kind", ["sheet", "project"])
def test_the_files_of_the_first_release_are_restored(tmp_path, folder, kind):
    """Never regenerate the fixtures. Only the path in them is replaced, since it is absolute."""
    art = shutil.copytree(FIXTURES / "project-v1", tmp_path / "art")
    asset = art / {"sheet": "slime.json", "project": "game.spritewright.json"}[kind]
    sprite = {"sheet": "slime_0.png", "project": "hero/run_2.png"}[kind]
    stored = json.loads((FIXTURES / "recovery-v1" / f"{kind}.json").read_bytes())
    folder.mkdir(parents=True)
    (folder / "0.json").write_text(json.dumps(stored | {"path": b64encode(os.fsencode(asset)).decode()}))
    again, on_disk = restored(), session_on(asset)
    notes = Notes((3, 4.5), (Circle("head", 2, 2, 1, (("damage", 3),)),))
    assert again.annotations == on_disk.annotations.with_notes({sprite: notes})
    assert again.project == replace(on_disk.project, stage=Stage((Actor("one", sprite=sprite),)))
    assert again.document.version.conflicts == ()


@pytest.mark.parametrize(
    ("kind", "name", "found"),
    [
        ("project", "game.spritewright.json", {"run_3.png": "Y"}),
        ("sheet", "hero.json", {"hero 0.aseprite": "F"}),
    ],
)
def test_version_2_finds_its_picture_in_art_that_has_changed_since(folder, tmp_path, kind, name, found):
    art = shutil.copytree(FIXTURES / "project-v3", tmp_path / "art")
    stored = json.loads((FIXTURES / "recovery-v2" / f"{kind}.json").read_bytes())
    folder.mkdir(parents=True)
    (folder / "0.json").write_text(json.dumps(stored | {"path": b64encode(os.fsencode(art / name)).decode()}))
    draw(art, "AXCY")
    aseprite_export(art, "FE", {"idle": (0, 1)})
    assert tags(restored().annotations).items() >= found.items()
