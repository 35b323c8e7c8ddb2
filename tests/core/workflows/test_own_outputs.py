"""What Spritewright writes inside a folder of frames does not come back as frames."""

import pytest

from spritewright.core import export_sheet, open_sheet
from tests.support.projects import save_frames

FRAMES = ["run_1.png", "run_2.png"]


@pytest.mark.parametrize("has_project", [True, False])
@pytest.mark.parametrize(
    "command",
    [
        "render --animation run -o a.gif",
        "render --animation run -o a.png",
        "render --animation run -o sub/a.webp",
        "convert a.json",
        "convert o/a.sprat",
    ],
)
def test_renders_and_conversions_are_no_frames(cli, tmp_path, monkeypatch, command, has_project):
    save_frames(tmp_path, *FRAMES)
    monkeypatch.chdir(tmp_path)
    if has_project:
        cli("init", ".")
    name, *arguments = command.split()
    for _ in range(2):
        assert cli(name, ".", *arguments).code == 0
    assert list(open_sheet(tmp_path).atlas.sprites) == FRAMES


def test_a_script_is_treated_alike_and_other_folders_get_no_record(tmp_path):
    save_frames(tmp_path / "art", *FRAMES)
    for folder in ("art", "game"):
        export_sheet(open_sheet(tmp_path / "art"), tmp_path / folder / "a.json")
    assert list(open_sheet(tmp_path / "art").atlas.sprites) == FRAMES
    assert sorted(path.name for path in (tmp_path / "game").iterdir()) == ["a.json", "a.png"]
