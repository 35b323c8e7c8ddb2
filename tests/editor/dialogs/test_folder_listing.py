import ctypes
import stat
from pathlib import Path

import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.editor.dialogs.folder_listing import list_folder, typed_path
from tests.support.needs import windows_only


def test_folders_come_first_and_images_last(tmp_path):
    (tmp_path / "walk").mkdir()
    for name in ("a10.png", "a2.PNG", "sheet.json", "notes.txt", ".hidden.json"):
        (tmp_path / name).touch()
    names = [entry.name for entry in list_folder(tmp_path, (".json", ".png"))]
    assert names == ["walk", "sheet.json", "a2.PNG", "a10.png"]


@windows_only
def test_what_windows_hides_is_not_listed(tmp_path):
    for name in ("art", "$Recycle.Bin"):
        (tmp_path / name).mkdir()
    hidden = stat.FILE_ATTRIBUTE_HIDDEN | stat.FILE_ATTRIBUTE_SYSTEM
    assert ctypes.windll.kernel32.SetFileAttributesW(str(tmp_path / "$Recycle.Bin"), hidden)
    assert [entry.name for entry in list_folder(tmp_path, None)] == ["art"]


@windows_only
def test_the_top_of_a_drive_leads_to_the_other_drives(tmp_path):
    top = Path(tmp_path.anchor)
    listed = {top / entry.name for entry in list_folder(top, None) if entry.is_folder}
    drives = {Path(f"{letter}:/") for letter in "CDEZ" if Path(f"{letter}:/").is_dir()}
    assert drives - listed == {top}
    assert list_folder(tmp_path, None) == []


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(SpritewrightError, match="gone"):
        list_folder(tmp_path / "gone", None)


def test_a_pasted_path_may_be_in_quotes(tmp_path):
    assert typed_path(tmp_path / "art", ' "../my hero.png" ') == tmp_path / "my hero.png"
