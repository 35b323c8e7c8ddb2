"""An editor that watches real files while other programs change them."""

import shutil
import time

import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations
from tests.support.editing import (
    PATHS,
    A,
    B,
    C,
    LiveEditor,
    move_pivot,
    save,
    saved_with_pivot,
    small_sheet,
    undo,
    write_sheet,
)
from tests.support.loose_art import noise, solid
from tests.support.needs import deletes_a_watched_folder, make_link
from tests.support.pages import ROOT
from tests.support.project_editing import pivots, session_on
from tests.support.projects import save_frames, save_image, save_project

RED = (255, 0, 0, 255)


@pytest.fixture
def watch():
    editors = []

    def start(path):
        editors.append(LiveEditor(path))
        return editors[-1]

    yield start
    for editor in editors:
        editor.close()


@pytest.fixture
def file(tmp_path):
    return write_sheet(tmp_path / "game" / "art" / "hero.sprat")


@pytest.fixture
def project(tmp_path):
    save_frames(tmp_path / "frames", *PATHS)
    animations = [{"name": "run", "frames": list(PATHS)}]
    return save_project(tmp_path, sprites={B: {"pivot": [1, 2]}}, animations=animations)


def patiently(change, *paths):
    """Windows refuses to rename or delete a file in the moment that the editor reads it, and tools wait."""
    for _ in range(100):
        try:
            return change(*paths)
        except PermissionError:
            time.sleep(0.05)
    return change(*paths)


def in_place(editor, path, data):
    path.write_bytes(data)


def by_rename(editor, path, data):
    draft = path.with_name("draft.tmp")
    draft.write_bytes(data)
    patiently(draft.replace, path)


def after_deleting(editor, path, data):
    patiently(path.unlink)
    editor.until(lambda: editor.reloader.fault)
    path.write_bytes(data)


def in_two_halves(editor, path, data):
    atlas, annotations = editor.session.atlas, editor.session.annotations
    path.write_bytes(data[: len(data) // 2])
    editor.until(lambda: editor.reloader.fault)
    assert editor.reloader.fault.path == path
    assert (editor.session.atlas, editor.session.annotations) == (atlas, annotations)
    path.write_bytes(data)


def after_deleting_the_folders(editor, path, data):
    files = {other: other.read_bytes() for other in path.parent.iterdir()} | {path: data}
    patiently(shutil.rmtree, path.parents[1])
    editor.until(lambda: editor.reloader.fault)
    path.parent.mkdir(parents=True)
    for other, content in files.items():
        other.write_bytes(content)


def by_swapping_the_folder(editor, path, data):
    new = shutil.copytree(path.parent, path.parent.with_name("new"))
    (new / path.name).write_bytes(data)
    old = patiently(path.parent.rename, path.parent.with_name("old"))
    new.rename(path.parent)
    patiently(shutil.rmtree, old)


WAYS = [
    in_place,
    by_rename,
    after_deleting,
    in_two_halves,
    pytest.param(after_deleting_the_folders, marks=deletes_a_watched_folder),
    by_swapping_the_folder,
]


@pytest.mark.parametrize("write", WAYS)
def test_metadata_and_then_art_arrive_and_the_author_s_state_survives(watch, file, tmp_path, write):
    editor = watch(file)
    session = editor.session
    session.select_sprite(C)
    session.select_markers([("body", 0)])
    move_pivot(session, C, (1, 2))
    selection = session.selection

    write(editor, file, saved_with_pivot(file, A, (7, 8)).contents()[file])
    editor.until(lambda: pivots(session)[A] == (7, 8))
    red = save_image(tmp_path / "red.png", solid(96, 32, RED)).read_bytes()
    write(editor, file.with_suffix(".png"), red)
    editor.until(lambda: tuple(session.atlas.pages[0].picture.pixels()[0, 0]) == RED)

    assert (session.selection, editor.reloader.fault, editor.document.version.conflicts) == (
        selection,
        None,
        (),
    )
    assert pivots(session)[C] == (1, 2)
    undo(session)
    assert session.annotations == session_on(file).annotations
    assert not editor.document.is_dirty


@pytest.mark.parametrize("kind", ["file", "project"])
def test_our_own_save_causes_no_reload(watch, request, kind):
    editor = watch(request.getfixturevalue(kind))
    atlas = editor.session.atlas
    for x in range(3):
        move_pivot(editor.session, A, (x, 0))
        save(editor.session)
        editor.catch_up()
    assert editor.reloads == []
    assert editor.session.atlas is atlas


def test_an_image_of_the_wrong_size_waits_for_its_metadata(watch, file):
    editor, sheet = watch(file), small_sheet()
    save_image(file.with_suffix(".png"), noise(128, 64))
    editor.until(lambda: editor.reloader.fault)
    assert "128×64" in editor.reloader.fault.message
    assert editor.session.atlas.pages[0].picture.size() == sheet.atlas.pages[0].picture.size()
    file.write_bytes(file.read_bytes().replace(b"atlas 96 32", b"atlas 128 64"))
    editor.until(lambda: editor.session.atlas.pages[0].picture.size() == (128, 64))
    assert editor.reloader.fault is None


def test_an_image_that_the_file_newly_names_is_awaited(watch, file):
    editor, image = watch(file), file.parent / "a" / "b2.png"
    file.write_bytes(file.read_bytes().replace(b"8:hero.png", b"8:a/b2.png"))
    editor.until(lambda: editor.reloader.fault)
    assert editor.reloader.fault.path == image
    save_image(image, solid(96, 32, RED))
    editor.until(lambda: editor.session.atlas.pages[0].picture.path == image)


def test_an_image_that_was_missing_appears(watch, file):
    away = patiently(file.with_suffix(".png").rename, file.with_name("away"))
    editor = watch(file)
    saved_with_pivot(file, A, (7, 8)).write()
    editor.until(lambda: pivots(editor.session)[A] == (7, 8))
    away.rename(file.with_suffix(".png"))
    editor.until(lambda: editor.document.snapshot.sound)


def regenerate(file, new_paths, annotations):
    """As a packer would, knowing nothing of the editor. Sprites that `new_paths` lacks are left out."""
    sheet = small_sheet()
    sprites = {new: replace(sheet.atlas.sprites[old], path=new) for old, new in new_paths.items()}
    write_sheet(file, replace(sheet, atlas=replace(sheet.atlas, sprites=sprites), annotations=annotations))


@pytest.mark.parametrize("saves", [False, True])
def test_the_annotations_of_a_sprite_that_vanished_return_with_it(watch, file, saves):
    editor = watch(file)
    session, others = editor.session, Annotations({p: small_sheet().annotations.notes(p) for p in (A, C)})
    session.select_sprite(B)
    move_pivot(session, B, (1, 2))
    notes = session.annotations.notes(B)
    regenerate(file, {A: A, C: C}, others)
    editor.until(lambda: B not in session.atlas.sprites)
    assert session.selection.sprite == A
    if saves:
        save(session)
    regenerate(file, {A: A, B: B, C: C}, others)
    editor.until(lambda: B in session.atlas.sprites)
    assert session.annotations.notes(B) == notes
    assert (editor.document.is_dirty, editor.document.version.conflicts) == (True, ())
    save(session)
    assert session_on(file).annotations.notes(B) == notes


def test_a_sprite_renamed_in_a_sheet_keeps_its_annotations(watch, file):
    editor = watch(file)
    session, others = editor.session, Annotations({p: small_sheet().annotations.notes(p) for p in (A, C)})
    session.select_sprite(B)
    move_pivot(session, B, (1, 2))
    regenerate(file, {A: A, B: "leap.png", C: C}, others)
    editor.until(lambda: "leap.png" in session.atlas.sprites)
    assert session.selection.sprite == "leap.png"
    assert pivots(session) == {A: (16, 30), "leap.png": (1, 2), C: (18, 30)}
    undo(session)
    assert session.annotations.notes("leap.png") == small_sheet().annotations.notes(B)


def test_a_frame_renamed_out_of_its_series_keeps_its_annotations_and_its_place_in_lists(watch, project):
    editor, frame = watch(project), project.parent / "frames" / B
    session = editor.session
    back = Animation("back", tuple(map(Frame, (C, B, A))))
    session.edit("Add", replace(session.annotations, animations=(*session.annotations.animations, back)))
    patiently(frame.rename, project.parent / "frames" / "leap.png")
    editor.until(lambda: "leap.png" in session.atlas.sprites)
    assert editor.document.is_dirty
    save(session)
    for each in (session, session_on(project)):
        assert pivots(each) == {"leap.png": (1, 2)}
        played = [[frame.sprite for frame in animation.frames] for animation in each.annotations.animations]
        assert played == [[A, C], [C, "leap.png", A]]


@deletes_a_watched_folder
def test_a_folder_of_frames_that_is_deleted_and_exported_again_changes_nothing(watch, project):
    editor, frames = watch(project), project.parent / "frames"
    annotations = editor.session.annotations
    patiently(shutil.rmtree, frames)
    editor.until(lambda: editor.document.snapshot.asset.faults)
    save_frames(frames, *PATHS, "more/jump.png")
    editor.until(lambda: len(editor.session.atlas.sprites) == 4 and not editor.document.snapshot.asset.faults)
    assert editor.session.annotations == annotations
    assert not editor.document.is_dirty


def test_a_half_written_frame_keeps_its_last_pixels(watch, project):
    editor, frame = watch(project), project.parent / "frames" / A

    def pixels():
        return sprite_pixels(editor.session.atlas, editor.session.atlas.sprites[A])

    before, red = pixels(), save_image(project.with_name("red.png"), solid(40, 40, RED)).read_bytes()
    frame.write_bytes(red[:60])
    editor.until(lambda: editor.document.snapshot.asset.faults)
    assert np.array_equal(pixels(), before)
    frame.write_bytes(red)
    editor.until(lambda: pixels().shape == (40, 40, 4))
    assert not editor.document.snapshot.asset.faults


def test_a_pet_s_voice_folder_is_watched_from_before_it_exists(watch, tmp_path):
    pet = shutil.copytree(ROOT / "samples" / "data" / "pet", tmp_path / "pet")
    editor = watch(pet / "pet.json")

    def voices():
        return [voice.file for voice in editor.document.sheet.extras.voices]

    for count, group in enumerate(("general", "done"), 1):
        (pet / "voice" / group).mkdir(parents=True)
        (pet / "voice" / group / "hello.wav").write_bytes(b"RIFF")
        editor.until(lambda count=count: len(voices()) == count)
    assert sorted(voices()) == ["voice/done/hello.wav", "voice/general/hello.wav"]


@pytest.mark.parametrize("linked", ["frames", f"frames/{A}"])
def test_a_link_that_is_repointed_is_reloaded_and_its_new_target_watched(watch, tmp_path, linked):
    link, tail = tmp_path / "project" / linked, linked.removeprefix("frames").lstrip("/")
    link.parent.mkdir(parents=True)
    for version, side in (("v1", 4), ("v2", 6)):
        save_image(tmp_path / version / A, np.full((side, side, 4), 255, np.uint8))
    make_link(link, tmp_path / "v1" / tail)
    editor = watch(save_project(tmp_path / "project"))
    link.unlink()
    make_link(link, tmp_path / "v2" / tail)

    def is_wide(side):
        return lambda: A in editor.session.atlas.sprites and editor.session.atlas.sprites[A].width == side

    editor.until(is_wide(6))
    save_image(tmp_path / "v2" / A, np.full((8, 8, 4), 255, np.uint8))
    editor.until(is_wide(8))
