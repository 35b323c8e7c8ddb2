import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.editor.dialogs.folder_listing import list_folder, typed_path


def test_folders_come_first_and_images_last(tmp_path):
    (tmp_path / "walk").mkdir()
    for name in ("a10.png", "a2.PNG", "sheet.json", "notes.txt", ".hidden.json"):
        (tmp_path / name).touch()
    names = [entry.name for entry in list_folder(tmp_path, (".json", ".png"))]
    assert names == ["walk", "sheet.json", "a2.PNG", "a10.png"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(SpritewrightError, match="gone"):
        list_folder(tmp_path / "gone", None)


def test_a_pasted_path_may_be_in_quotes(tmp_path):
    assert typed_path(tmp_path / "art", ' "../my hero.png" ') == tmp_path / "my hero.png"
