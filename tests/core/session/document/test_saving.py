"""Saving in place and elsewhere, when it fails, and when someone else has the file open too."""

import errno
import os
import random
from concurrent.futures import ThreadPoolExecutor, wait
from functools import reduce
from pathlib import Path

import pytest
from msgspec.structs import replace

from spritewright.core.editing.markers import edit_markers
from spritewright.core.editing.values import with_value
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.registry import get_format
from spritewright.core.model.markers import Circle
from spritewright.core.session.background.reloading import read_reload, take_reload
from spritewright.core.session.commands.conflicts import open_conflicts, restore_replaced, take_theirs
from spritewright.core.session.document import saving
from spritewright.core.session.document.recovery import Autosave, find_abandoned
from spritewright.core.session.document.saving import finish_save, write_save
from spritewright.core.session.document.session import Session
from spritewright.core.session.document.snapshot import file_has_changed
from spritewright.core.storage.write_files import write_files
from tests.support.editing import PATHS, A, B, C, move_pivot, planned, save, undo, write_sheet
from tests.support.project_editing import pivots, session_on
from tests.support.projects import files_in, save_frames, save_project


def project_of_sheet(folder):
    write_sheet(folder / "hero.sprat")
    return save_project(folder, sources=[{"type": "sheet", "path": "hero.sprat"}])


def project_of_frames(folder):
    save_frames(folder / "frames", *PATHS)
    return save_project(folder, sprites={path: {"pivot": [1, 1]} for path in PATHS})


KINDS = {
    "sprat": lambda folder: write_sheet(folder / "hero.sprat"),
    "json": lambda folder: write_sheet(folder / "hero.json", format_name="json"),
    "layout, whose markers are in another file": lambda f: write_sheet(
        f / "layout.txt", format_name="layout"
    ),
    "project of a sheet": project_of_sheet,
    "project of frames": project_of_frames,
}


@pytest.fixture(params=KINDS)
def file(request, tmp_path):
    return KINDS[request.param](tmp_path)


def reload(session):
    document = session.document
    if not (reloaded := read_reload(document.version)):
        return None
    take_reload(session, reloaded)
    return [
        it
        for dispute in document.version.disputes
        if dispute.step is document.version.step
        for it in dispute.conflicts
    ]


def test_unsaved_is_a_position_in_the_history(file):
    session = session_on(file)
    document = session.document
    assert not document.is_dirty
    move_pivot(session, A, (3, 4))
    assert document.is_dirty
    save(session)
    assert not document.is_dirty
    assert session_on(file).annotations == session.annotations
    assert reload(session) is None
    undo(session)
    assert document.is_dirty
    session.go_to(1)
    assert not document.is_dirty


def test_an_edit_made_while_saving_stays_unsaved(file):
    session = session_on(file)
    move_pivot(session, A, (3, 4))
    plan = planned(session)
    snapshot = write_save(plan)
    move_pivot(session, B, (5, 6))
    finish_save(session.document, plan, snapshot)
    assert session.document.is_dirty
    assert pivots(session)[B] == (5, 6) != pivots(session_on(file))[B]
    undo(session)
    assert not session.document.is_dirty


def test_two_editors_keep_each_other_s_edits(file):
    first, second = session_on(file), session_on(file)
    move_pivot(first, A, (3, 4))
    move_pivot(second, B, (5, 6))
    stale = planned(second)
    save(first)
    before = files_in(file.parent)
    assert file_has_changed(second.document.snapshot)
    with pytest.raises(SpritewrightError, match="another program"):
        write_save(stale)
    assert files_in(file.parent) == before

    assert reload(second) == []
    save(second)
    assert reload(first) == []
    for session in (first, second, session_on(file)):
        assert (pivots(session)[A], pivots(session)[B]) == ((3, 4), (5, 6))
        assert not session.document.is_dirty


def written_by_another(file, path, pivot):
    other = session_on(file)
    move_pivot(other, path, pivot)
    save(other)


def test_conflicts_can_be_settled_the_file_s_way_and_other_edits_stay(file):
    session = session_on(file)
    for path in (A, B, C):
        move_pivot(session, path, (5, 6))
    for path, pivot in ((A, (1, 2)), (B, (3, 4)), (A, (7, 8))):
        written_by_another(file, path, pivot)
        assert reload(session)
    take_theirs(session)
    assert [pivots(session)[path] for path in (A, B, C)] == [(7, 8), (3, 4), (5, 6)]
    assert open_conflicts(session.document) == ()
    undo(session)
    assert [pivots(session)[path] for path in (A, B, C)] == [(5, 6)] * 3


@pytest.mark.parametrize("is_reverted", [True, False])
def test_saved_edits_that_another_program_writes_over_can_be_restored(file, is_reverted):
    session = session_on(file)
    generated = pivots(session)[A] if is_reverted else (9, 9)
    move_pivot(session, A, (3, 4))
    save(session)
    for pivot in ((5, 6), (6, 7)):
        written_by_another(file, B, pivot)
        reload(session)
        assert open_conflicts(session.document) == ()

    for path, pivot in ((A, generated), (B, (7, 8))):
        written_by_another(file, path, pivot)
        reload(session)
        assert [problem.code for problem in open_conflicts(session.document)] == ["replaced"]
    assert (pivots(session)[A], session.document.is_dirty) == (generated, False)
    move_pivot(session, C, (2, 3))
    restore_replaced(session)
    assert [pivots(session)[path] for path in (A, B, C)] == [(3, 4), (7, 8), (2, 3)]
    assert open_conflicts(session.document) == ()


def test_saved_edits_that_come_back_on_disk_need_no_restoring(file):
    session = session_on(file)
    move_pivot(session, A, (3, 4))
    save(session)
    for pivot, count in (((9, 9), 1), ((3, 4), 0)):
        written_by_another(file, A, pivot)
        reload(session)
        assert len(open_conflicts(session.document)) == count


def test_two_editors_that_change_one_thing_are_told(file):
    first, second = session_on(file), session_on(file)
    move_pivot(first, A, (3, 4))
    move_pivot(second, A, (5, 6))
    save(first)
    [conflict] = reload(second)
    assert (conflict.code, conflict.sprite) == ("conflict", A)
    assert second.document.version.conflicts == (conflict,)
    assert pivots(second)[A] == (5, 6)
    undo(second)
    assert pivots(second)[A] == (3, 4)
    assert not second.document.is_dirty
    second.go_to(1)
    save(second)
    assert second.document.version.conflicts == ()
    assert pivots(session_on(file))[A] == (5, 6)


def test_a_file_that_cannot_be_read_is_only_replaced_on_request(file):
    session = session_on(file)
    move_pivot(session, A, (3, 4))
    plan = planned(session)
    for path in plan.plan.files:
        path.write_bytes(b"{<<<<<<< HEAD")
    with pytest.raises(SpritewrightError, match="another program"):
        write_save(plan)
    finish_save(session.document, plan, write_save(plan, overwrite=True))
    assert not session.document.is_dirty
    assert session_on(file).annotations == session.annotations


def test_a_version_that_another_wrote_just_after_ours_is_not_taken_for_our_own(file, monkeypatch):
    first, second = session_on(file), session_on(file)
    move_pivot(first, A, (3, 4))
    move_pivot(second, B, (5, 6))
    theirs = planned(first).plan

    def write_and_be_overtaken(files):
        written = write_files(files)
        theirs.write()
        return written

    monkeypatch.setattr(saving, "write_files", write_and_be_overtaken)
    with pytest.raises(SpritewrightError, match="another program"):
        save(second)
    assert reload(second) == []
    assert (pivots(second)[A], pivots(second)[B]) == ((3, 4), (5, 6))
    assert second.document.is_dirty


def test_of_two_saves_at_the_same_moment_the_second_is_refused(tmp_path, monkeypatch):
    file = write_sheet(tmp_path / "hero.sprat")
    first, second = session_on(file), session_on(file)
    move_pivot(first, A, (3, 4))
    move_pivot(second, B, (5, 6))
    rivals = []

    def write_once_the_rival_has_had_its_chance(files):
        monkeypatch.setattr(saving, "write_files", write_files)
        rivals.append(pool.submit(save, second))
        wait(rivals, timeout=0.3)
        return write_files(files)

    monkeypatch.setattr(saving, "write_files", write_once_the_rival_has_had_its_chance)
    with ThreadPoolExecutor() as pool:
        save(first)
    assert "another program" in str(rivals[0].exception())
    assert second.document.is_dirty


def test_a_deleted_file_counts_as_unsaved_until_it_is_written_again(file):
    session = session_on(file)
    file.unlink()
    session.document.look_for_file()
    assert session.document.is_dirty
    save(session)
    assert not session.document.is_dirty
    assert session_on(file).annotations == session.annotations


@pytest.mark.parametrize(("owner", "name"), [(os, "fsync"), (Path, "replace")])
def test_a_failed_save_leaves_the_files_whole_and_can_be_tried_again(file, monkeypatch, owner, name):
    def fail(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    session, before = session_on(file), files_in(file.parent)
    move_pivot(session, A, (3, 4))
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, fail)
        with pytest.raises(SpritewrightError, match="no space left"):
            save(session)
    assert files_in(file.parent) == before
    assert session.document.is_dirty
    save(session)
    assert pivots(session_on(file))[A] == (3, 4)


def test_save_as_a_project_elsewhere_keeps_the_history_and_leaves_the_original(file):
    session, before = session_on(file), files_in(file.parent)
    original = session.annotations
    move_pivot(session, A, (3, 4))
    copy = file.parent / "elsewhere" / "copy.spritewright.json"
    save(session, copy)
    assert (session.document.path, session.document.is_dirty) == (copy, False)
    assert session_on(copy).annotations == session.annotations
    assert before.items() <= files_in(file.parent).items()
    undo(session)
    assert reload(session) is None
    save(session)
    assert session_on(copy).annotations == original


def test_what_a_lossy_save_left_out_stays_in_the_editor_through_reloads(tmp_path):
    file = write_sheet(tmp_path / "hero.sprat")
    session, other = session_on(file), session_on(file)
    notes = replace(session.annotations.notes(A), markers=(Circle("head", 4, 4, 2, (("damage", 3),)),))
    session.edit("Add", session.annotations.with_notes({A: notes}))
    assert planned(session).plan.losses
    save(session)
    reload(other)
    move_pivot(other, B, (5, 6))
    save(other)
    assert reload(session) == []
    assert session.annotations.notes(A) == notes
    assert pivots(session)[B] == (5, 6)
    assert not session.document.is_dirty


@pytest.mark.parametrize("name", ["json", "phaser", "pixi", "aseprite", "tiled", "project"])
def test_changing_a_value_from_1_to_true_is_an_edit_that_is_saved(tmp_path, name):
    def set_value(session, value):
        [path, *_] = session.atlas.sprites
        [marker] = session.annotations.notes(path).markers
        edited = replace(marker, values=with_value(marker.values, "solid", value))
        session.edit("Set", edit_markers(session.annotations, [path], [("body", 0)], lambda _: edited))
        assert session.document.is_dirty
        save(session)
        reopened = session_on(session.document.path)
        assert dict(reopened.annotations.notes(path).markers[0].values)["solid"] is value
        return reopened

    if name == "project":
        file = project_of_sheet(tmp_path)
    else:
        file = write_sheet(tmp_path / f"hero{get_format(name).suffixes[0]}", format_name=name)
    reduce(set_value, (1, True, 1, 0, False), session_on(file))


def test_loose_frames_are_saved_as_a_new_project(tmp_path):
    session = session_on(save_frames(tmp_path / "hero", *PATHS))
    assert not session.document.is_dirty
    move_pivot(session, C, (3, 4))
    save(session)
    assert not session.document.is_dirty
    assert reload(session) is None
    assert session_on(tmp_path / "hero").annotations == session.annotations


def killed_and_restored(session):
    Autosave(session.document).close(keep=True)
    found = find_abandoned()
    if not found:
        return session_on(session.document.path)
    [work] = found
    restored = Session(work.restore())
    work.discard()
    return restored


def test_any_run_of_edits_saves_reloads_and_crashes_follows_a_table_of_pivots(file):
    """The model of an editor is its pivots as last read, and those that it shows."""
    chance, disk = random.Random(7), pivots(session_on(file))
    sessions = [session_on(file), session_on(file)]
    models = [(disk, disk), (disk, disk)]
    for _ in range(60):
        who, action = chance.randrange(2), chance.choice(["edit"] * 3 + ["reload", "save", "crash"])
        base, shown = models[who]
        if action == "edit":
            path, pivot = chance.choice(PATHS), (chance.randrange(3), 1)
            move_pivot(sessions[who], path, pivot)
            shown = shown | {path: pivot}
        else:
            if action == "crash":
                sessions[who] = killed_and_restored(sessions[who])
                conflicts = sessions[who].document.version.conflicts
            else:
                conflicts = reload(sessions[who]) or []
            assert {c.sprite for c in conflicts} == {
                p for p in PATHS if len({base[p], shown[p], disk[p]}) == 3
            }
            base, shown = disk, {p: disk[p] if shown[p] == base[p] else shown[p] for p in PATHS}
        if action == "save":
            save(sessions[who])
            base = disk = shown
            assert pivots(session_on(file)) == disk
        models[who] = base, shown
        assert pivots(sessions[who]) == shown
        assert sessions[who].document.is_dirty == (shown != base)
