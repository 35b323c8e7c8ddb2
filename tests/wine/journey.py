"""The main job in the real window, with Windows Python under Wine. `dev.py windows` runs it."""

import shutil
import tempfile
from functools import cached_property
from pathlib import Path

import pytest

from tests.gui.driver import HOST, Editor
from tests.gui.test_journey import added_lines, repaint
from tests.support.display import virtual_display
from tests.support.hero import copy_hero
from tests.wine import prefix


class WineEditor(Editor):
    """Windows draws a frame around the window, so its contents do not begin at the screen's corner."""

    # Under Wine, Python cannot start with a file as a standard stream, so its errors go through a pipe.
    command = (
        "bash",
        "-c",
        'exec wine "$@" 2> >(cat >&2)',
        "wine",
        prefix.windows_path(prefix.PYTHON),
        "-P",
        prefix.windows_path(HOST),
    )

    @cached_property
    def origin(self):
        super().move((600, 400))
        x, y = self.until("any(position := dpg.get_mouse_pos(local=False)) and position")
        return 600 - x, 400 - y

    def move(self, point):
        left, top = self.origin
        super().move((left + point[0], top + point[1]))

    def pixel(self, point):
        left, top = self.origin
        return super().pixel((left + point[0], top + point[1]))


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory(dir=prefix.ENVIRONMENT.parent) as name:
        yield Path(name)


@pytest.fixture
def hero(folder):
    return copy_hero(folder / "héros")


@pytest.fixture
def editor(folder, hero, monkeypatch):
    """Its fonts are under the user's folder too, as they are when the editor is installed there."""
    monkeypatch.setattr("tests.gui.driver.PATIENCE", 240)
    for package in ("fontpkg_inter", "fonticon_mdi7"):
        shutil.copytree(prefix.BASE_PYTHON / "Lib/site-packages" / package, folder / "packages" / package)
    own = {"PYTHONPATH": folder / "packages", "SPRITEWRIGHT_HOME": folder / "home"}
    with virtual_display(1600, 1000) as display:
        variables = prefix.variables() | {name: prefix.windows_path(path) for name, path in own.items()}
        with WineEditor(display, prefix.windows_path(hero), env=variables | {"DISPLAY": display}) as editor:
            yield editor
            assert "Traceback" not in editor.stderr()


def test_draw_a_hitbox_see_new_art_save_and_undo(editor, hero):
    before = hero.read_text()
    assert editor.ask("sys.platform") == "win32"
    assert "José" in editor.ask("sys.modules['fontpkg_inter'].__file__")

    editor.click("Rectangle")
    editor.drag(editor.on_sprite(50, 40), editor.on_sprite(62, 56))
    assert editor.marker("hitbox") == {"x": 50, "y": 40, "w": 12, "h": 16}

    cape = editor.on_sprite(12.5, 36.5)
    for how, colour in (("in place", (9, 200, 9)), ("by rename", (9, 9, 200))):
        repaint(hero.with_suffix(".png"), colour, how)
        editor.until(lambda colour=colour: editor.pixel(cape) == colour)

    editor.save()
    assert added_lines(before, hero.read_text())[-1] == "marker 2 50 40 0 12 16 0 6:hitbox"
    editor.key("ctrl+z")
    editor.save()
    assert hero.read_text() == before
