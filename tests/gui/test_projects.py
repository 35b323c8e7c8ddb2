import json
from unittest.mock import ANY

import numpy as np

from spritewright.samples.catalogue import samples
from tests.support.loose_art import solid
from tests.support.projects import load_image, save_frames, save_image

RED, BLUE, KEY = (255, 0, 0, 255), (0, 0, 255, 255), (255, 0, 255, 255)
SPRITES = "list(session.atlas.sprites)"


def saved(editor, path):
    editor.key("ctrl+s")
    editor.until(path.exists)
    editor.until("not app.document.is_dirty and not app.jobs.active")
    return json.loads(path.read_text())


def browse(editor, path):
    editor.fill("File name", str(path))
    editor.until("not app.dialogs.is_open")
    editor.idle()


def test_an_image_is_keyed_cut_corrected_by_hand_and_reopened(launch, tmp_path):
    pixels = solid(48, 24, KEY).copy()
    for left in (2, 18, 34):
        pixels[4:16, left : left + 10] = RED
    editor = launch(save_image(tmp_path / "rips.png", pixels))
    editor.click("Leave as it is")
    assert editor.ask("app.view.tab") == "Cut"
    editor.click("Pick the colour key")
    editor.click(editor.in_world(24, 21))
    editor.choose("Cut by", 3)
    editor.until(f"len({SPRITES}) == 3")
    assert editor.pixel(editor.in_world(24, 21)) != KEY[:3]

    editor.click(editor.in_world(39, 10))
    editor.key("Delete")
    editor.until(f"len({SPRITES}) == 2 and session.selection.sprite == 'rips_1.png'")
    editor.key("Right")
    editor.drag(editor.in_world(29, 16), editor.in_world(31, 19))
    editor.idle()
    editor.double_click(editor.in_world(24, 10))
    editor.type("coin")
    editor.key("Return")
    editor.until("session.selection.sprite == 'coin'")
    editor.key("r")
    editor.drag(editor.in_world(36, 2), editor.in_world(46, 8))
    editor.until(f"len({SPRITES}) == 3")

    project = tmp_path / "rips.spritewright.json"
    [source] = saved(editor, project)["sources"]
    assert source["colour_key"] == "#ff00ff"
    assert [tuple(frame.values()) for frame in source["frames"]] == [
        ("rips_0.png", 2, 4, 10, 12),
        ("coin", 19, 4, 12, 15),
        ("rips_2.png", 36, 2, 10, 6),
    ]
    editor.kill()
    assert sorted(launch(project).ask(SPRITES)) == ["coin", "rips_0.png", "rips_2.png"]


def test_a_watched_folder_keeps_annotations_as_frames_come_change_and_go(launch, tmp_path):
    folder = save_frames(tmp_path / "hero", "run_1.png", "run_2.png")
    editor = launch(folder)
    editor.key("p")
    editor.click(editor.on_sprite(3, 4))
    save_image(folder / "fx/puff.png", solid(5, 5, RED))
    editor.until(f"'fx/puff.png' in {SPRITES}")
    save_image(folder / "run_2.png", solid(20, 20, BLUE))
    editor.click(editor.sprite_row("run_2.png"))
    editor.until("session.shown.width == 20")
    editor.key("f")
    assert editor.pixel(editor.on_sprite(15.5, 15.5)) == BLUE[:3]
    editor.click(editor.sprite_row("run_1.png"))
    (folder / "run_1.png").rename(folder / "walk_1.png")
    editor.until("session.selection.sprite == 'walk_1.png'")
    (folder / "fx/puff.png").unlink()
    editor.until(f"{SPRITES} == ['run_2.png', 'walk_1.png']")
    project = saved(editor, folder / "hero.spritewright.json")
    assert project["sprites"] == {"walk_1.png": {"pivot": [3, 4]}}
    assert project["animations"] == [{"name": "run", "follows": "run_#"}]


def test_sources_packing_and_exports_are_edited_undone_and_built(launch, tmp_path):
    save_image(tmp_path / "a/one.png", solid(8, 8, RED))
    save_image(tmp_path / "b/one.png", solid(8, 8, BLUE))
    editor = launch(tmp_path / "a")
    editor.click("Project page")
    editor.menu("Add a source…", "Add a folder of frames…")
    browse(editor, tmp_path / "b")
    editor.until(f"sorted({SPRITES}) == ['b/one.png', 'one.png']")
    editor.click("Remove source 1")
    editor.until(f"{SPRITES} == ['b/one.png']")
    editor.click("Atlas")
    editor.until("box('Page')")
    editor.click("Remove source 1")
    editor.until("box('Page') is None and workspace.view.camera.zoom == 1")
    editor.key("ctrl+z", "ctrl+z")
    editor.until(f"len({SPRITES}) == 2")

    editor.click("Packing")
    editor.fill("Padding", "40")
    editor.until("configuration('Page 1')['label'].startswith('Page 1: 56×28')")
    editor.until("workspace.view.camera.zoom * 56 < workspace.view.size[0]")
    editor.key("ctrl+z")
    editor.fill("Max size", "8")
    editor.click("Page 2")
    assert editor.ask("(app.view.tab, app.view.page)") == ["Atlas", 1]
    editor.key("ctrl+z")
    editor.until("len(app.context.packing.atlas.pages) == 1")

    editor.click("Exports")
    editor.click("Add export…")
    editor.until("box('Scale')")
    editor.key("Return")
    editor.until("not app.dialogs.is_open")
    editor.click("Add export…")
    editor.until("box('Scale')")
    editor.idle()
    editor.click("Scale")
    editor.type(".5")
    editor.key("Return")
    editor.until("not app.dialogs.is_open")
    editor.click("Export on save")
    project = saved(editor, tmp_path / "a/a.spritewright.json")
    assert not project.get("packing")
    assert project["exports"][1] == {"format": "json", "path": "export/a2.json", "packing": {"scale": 0.5}}
    whole, half = (load_image(tmp_path / f"a/export/{name}.png") for name in ("a", "a2"))
    assert np.count_nonzero(whole[:, :, 3]) == 128
    assert np.count_nonzero(half[:, :, 3]) == 32

    save_image(tmp_path / "b/one.png", solid(4, 4, BLUE))
    editor.until("session.atlas.sprites['b/one.png'].width == 4")
    editor.key("ctrl+e")
    editor.until(lambda: np.count_nonzero(load_image(tmp_path / "a/export/a.png")[:, :, 3]) == 80)

    editor.key("ctrl+shift+e")
    editor.click("Resolve")
    editor.until("value('Resolve') and configuration('Export')['enabled']")
    editor.key("Return")
    editor.until("not app.dialogs.is_open")
    first, second = saved(editor, tmp_path / "a/a.spritewright.json")["exports"]
    assert first == {"format": "json", "path": "export/a.json", "options": {"resolve": True}}
    assert second == project["exports"][1]


def test_new_projects_start_from_a_template_a_sheet_and_an_empty_folder(launch, hero, tmp_path):
    template = next(sample for sample in samples() if sample.is_template)
    editor = launch(hero)
    editor.key("ctrl+n")
    editor.click(template.title)
    browse(editor, tmp_path / "mine")
    assert editor.ask("app.document.path") == str(tmp_path / "mine" / template.main_file)

    editor.key("ctrl+n")
    editor.click("An existing sheet")
    browse(editor, hero)
    project = saved(editor, hero.with_name("hero.spritewright.json"))
    assert project["sources"] == [{"type": "sheet", "id": ANY, "path": hero.name}]

    editor.key("ctrl+n")
    editor.click("A folder of frames")
    browse(editor, tmp_path / "empty")
    save_frames(tmp_path / "empty", "first.png")
    editor.until("session.selection.sprite == 'first.png'")
