import pytest

from spritewright.core.model.project import FolderSource, ImageSource, SheetSource
from spritewright.core.session.commands.dropped import inspect_dropped, is_project
from spritewright.core.session.commands.project import start_project_from
from tests.support.hero import copy_hero
from tests.support.project_editing import session_on
from tests.support.projects import save_frames, save_project


@pytest.fixture
def asset(tmp_path):
    return session_on(save_frames(tmp_path / "hero", "run_1.png")).document.as_asset()


def test_one_dropped_thing_is_the_kind_of_source_that_it_looks_like(asset, tmp_path):
    folder = save_frames(tmp_path / "more", "a.png", "b.png")
    sheet = copy_hero(tmp_path / "sheet")
    found = [inspect_dropped(asset, [path])[0].source for path in (folder, folder / "a.png", sheet)]
    assert [type(source) for source in found] == [FolderSource, ImageSource, SheetSource]


def test_folders_and_images_from_several_places_all_join(tmp_path):
    walk, jump, fall = (
        save_frames(tmp_path / n, f"{n}_1.png", f"{n}_2.png") for n in ("walk", "jump", "fall")
    )
    sheet = start_project_from([walk, jump / "jump_1.png", fall / "fall_2.png"]).asset.sheet
    assert sorted(sheet.atlas.sprites) == ["fall_2.png", "jump_1.png", "walk_1.png", "walk_2.png"]


def test_a_folder_with_a_project_in_it_is_a_project(tmp_path):
    frames, project = save_frames(tmp_path / "frames", "a.png"), save_project(tmp_path)
    assert [is_project(path) for path in (tmp_path, project, frames, frames / "a.png")] == [
        True,
        True,
        False,
        False,
    ]
