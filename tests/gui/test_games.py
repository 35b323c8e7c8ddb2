import json

import numpy as np
from PIL import Image

from spritewright.samples.catalogue import copy_sample, samples
from tests.support.projects import load_image

CAPTION = "workspace.view.scene.caption"
FIGURE = "workspace.view.scene.items[-1]"


def sample(name):
    return next(each for each in samples() if each.name == name)


def pick(editor, combo, title):
    editor.until(f"box({combo!r})")
    editor.choose(combo, editor.ask(f"configuration({combo!r})['items']").index(title))
    editor.until(f"value({combo!r}) == {title!r}")


def answer(editor, dialog, button):
    editor.until(lambda: editor.dialog() == dialog)
    editor.until(f"box('Cancel') and configuration({button!r})['enabled']")
    editor.idle()
    editor.click(button)
    editor.until(lambda: editor.dialog() != dialog)
    editor.idle()


def mark_and_save_as_project(editor, x=8, y=8):
    """Draws a hitbox on the shown sprite, and returns the project that Save offers instead."""
    editor.key("r")
    editor.drag(editor.on_sprite(x, y), editor.on_sprite(x + 16, y + 20))
    editor.key("ctrl+s")
    answer(editor, "Some edits would be lost", "Save as project…")
    answer(editor, "Save as a project", "Save")
    editor.until("app.document.is_project and not app.document.is_dirty")
    with open(editor.ask("app.document.path"), encoding="utf-8") as project:  # noqa: PTH123
        return json.load(project)


def shown_figure(editor):
    """The screen's pixels at the middle of each of the figure's own, which must be standing still."""
    figure = editor.ask(FIGURE)
    width, height = editor.ask(f"(lambda s: (s.width, s.height))(session.atlas.sprites[{FIGURE}.sprite])")
    left, top = editor.in_world(figure["x"], figure["y"])
    right, bottom = editor.in_world(figure["x"] + figure["w"], figure["y"] + figure["h"])
    shown = editor.screenshot().resize((width, height), Image.Resampling.NEAREST, (left, top, right, bottom))
    return np.asarray(shown).astype(int)


def assert_shows(editor, cell):
    is_opaque = cell[:, :, 3] == 255
    assert is_opaque.sum() > 100
    assert np.array_equal(shown_figure(editor)[is_opaque], cell[is_opaque][:, :3])


def count_dominant(pixels, channel):
    others = np.delete(pixels, channel, axis=2).max(axis=2)
    return np.count_nonzero(pixels[:, :, channel] > others + 90)


def test_a_unit_is_turned_coloured_split_and_marked(launch, hero):
    editor = launch(hero)
    editor.menu("File", "Samples", f"Sample: {sample('glob2').title}")
    editor.click("Game")
    editor.fill("Speed", "0")
    editor.key("Left")
    editor.until(f"{CAPTION}.startswith('set 0, w,')")
    editor.until("value('Direction') == 'w'")
    assert 56 <= int(editor.ask(CAPTION).split()[-1]) < 64
    red = shown_figure(editor)
    assert count_dominant(red, 0) > 50
    assert count_dominant(red, 2) == 0

    left, top = editor.where("Team")
    editor.click("Team")
    editor.fill((left - 80, top + 362), "#2222ee")
    editor.click("Game")
    blue = shown_figure(editor)
    assert count_dominant(blue, 2) == count_dominant(red, 0)
    assert count_dominant(blue, 0) == 0

    editor.menu("Animation", "Split frames into directions × poses…")
    editor.fill("First", "64")
    editor.until(f"{CAPTION} == 'walk_nw' and not app.dialogs.is_open")
    project = mark_and_save_as_project(editor)
    east = next(animation for animation in project["animations"] if animation["name"] == "walk_e")
    assert east["frames"] == [f"unit{number}.png" for number in range(88, 96)]
    assert project["sprites"]["unit64.png"]["markers"][0]["h"] == 20


def test_any_sheet_becomes_a_pet_that_looks_waves_and_is_marked(launch, hero, tmp_path):
    editor = launch(hero)
    editor.key("ctrl+e")
    pick(editor, "Format", "Codex pet")
    pick(editor, "Version", "2")
    pick(editor, "Waving", "attack")
    pick(editor, "Look", "slime_hop")
    editor.until("any('hurtbox' in text for text in texts())")
    folder = tmp_path / "export/hero"
    assert not folder.exists()
    answer(editor, "Export", "Export")
    editor.until((folder / "pet.json").exists)
    cells = load_image(folder / "spritesheet.webp").reshape(11, 208, 8, 192, 4).swapaxes(1, 2)
    assert not np.array_equal(cells[3, 2], cells[6, 2])
    assert np.array_equal(cells[5, 0], cells[6, 0])

    editor.key("ctrl+o")
    editor.fill("File name", str(folder / "pet.json"))
    editor.click("Game")
    editor.move(editor.in_world(-60, 128))
    editor.until(f"{CAPTION} == 'look 12'")
    assert_shows(editor, cells[10, 4])
    with editor.holding("Right"):
        editor.until(f"{CAPTION}.startswith('running-right')")
    editor.click(editor.animation_row("waving"))
    editor.until(f"{CAPTION} == 'waving 3' and value('State') == 'waving'")
    editor.fill("Display name", 'Sir "Ed"')
    editor.save()
    assert json.loads((folder / "pet.json").read_bytes())["displayName"] == 'Sir "Ed"'
    assert list(mark_and_save_as_project(editor, 80, 140)["sprites"]) == ["waving/waving_0.png"]


def test_a_player_walks_to_a_wall_and_its_script_takes_settings_and_other_art(launch, hero, tmp_path):
    script = copy_sample(sample("ichiloto"), tmp_path / "game")
    original = script.read_bytes()
    editor = launch(tmp_path / "game")
    editor.key("5")
    editor.fill("Idle frame", "2")
    editor.fill("Layer", "7")
    editor.key("ctrl+z")
    editor.fill("Frame duration ms", "60")
    editor.save()
    edited = script.read_bytes()
    assert edited.replace(b"        'idleFrame' => 2,\n", b"") == original.replace(b"Ms' => 80", b"Ms' => 60")

    editor.fill("Repeat", "30")
    with editor.holding("Left"):
        editor.until(f"{FIGURE}.x == 15 - 64 / 2 and {CAPTION} == 'idle west, frame 2'")
    images = tmp_path / "game/assets/Graphics/Characters"
    assert_shows(editor, load_image(images / "Wren/West.png")[:40, 64:96])
    left, top, right, bottom = editor.ask("workspace.view.arrow_box('right')")
    editor.press(editor.within("Game canvas", ((left + right) / 2, (top + bottom) / 2)))
    editor.until(f"{FIGURE}.x > 0 and {FIGURE}.sprite.startswith('east/')")
    editor.release()
    assert list(mark_and_save_as_project(editor)["sprites"]) == ["north/north_0.png"]
    assert script.read_bytes() == edited

    editor.key("ctrl+o")
    editor.fill("File name", str(hero))
    editor.until("not app.document.is_project and not app.dialogs.is_open")
    editor.key("ctrl+e")
    pick(editor, "Format", "Ichiloto player sprites")
    editor.click("Export file")
    editor.type("game")
    editor.key("Tab")
    pick(editor, "North", "slime_idle")
    editor.until("'Replaces game/assets/Data/Entities/player.php' in texts()")
    answer(editor, "Export", "Export")
    editor.until(lambda: b"Characters/Player/North.png" in script.read_bytes())
    assert script.read_bytes().startswith(original.partition(b"'sprites2d'")[0])
    north, east = (load_image(images / f"Player/{way}.png").astype(int) for way in ("North", "East"))
    assert count_dominant(north[:, :, :3], 0) == 0 < count_dominant(east[:, :, :3], 0)
