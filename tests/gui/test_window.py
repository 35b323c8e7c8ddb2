"""The window as a whole: starting, framing, units, menus, and panels on screens of two sizes."""

import json

import numpy as np

from tests.support.loose_art import framed, noise
from tests.support.projects import save_image, save_project


def small_art_project(folder):
    """Art of 12 by 20 in cells of 200, with a flipped alias, a still, and a green panel."""
    for index in range(2):
        save_image(folder / "frames" / f"run_{index}.png", framed(noise(12, 20, index), 60, 150, 128, 30))
    panel = np.pad(
        np.full((14, 34, 4), (120, 235, 160, 255), np.uint8), ((3, 3), (3, 3), (0, 0)), constant_values=255
    )
    save_image(folder / "frames" / "window.png", panel)
    animations = [
        {"name": "run", "frames": ["run_0.png", "run_1.png"]},
        {"name": "left", "alias_of": "run", "flip": "h"},
        {"name": "still", "frames": ["run_0.png"]},
    ]
    return save_project(folder, animations=animations)


def test_small_art_fills_the_view_flips_with_its_alias_and_is_timed_in_ticks(launch, tmp_path):
    editor = launch(small_art_project(tmp_path))
    (left, top), (right, bottom) = editor.on_sprite(60, 150), editor.on_sprite(72, 170)
    assert bottom - top > 0.8 * editor.ask("workspace.view.size[1]")
    plain = np.asarray(editor.screenshot())[
        int(top) + 9, int(left) + 9 : int(right) : int(right - left) // 12
    ]

    editor.click(editor.animation_row("left"))
    assert editor.on_sprite(72, 150) == (left, top)
    flipped = np.asarray(editor.screenshot())[
        int(top) + 9, int(left) + 9 : int(right) : int(right - left) // 12
    ]
    assert np.array_equal(flipped, plain[::-1])
    editor.key("o")
    editor.click(editor.on_sprite(62, 155))
    editor.key("Left")
    assert [(marker["x"], marker["y"]) for marker in editor.notes()["markers"]] == [(63, 155)]

    editor.click("File")
    editor.key("Escape")
    assert editor.ask("box('Quit'), len(session.selected_markers)") == [None, 1]

    editor.click("Animation page")
    assert editor.until("box('Animation flip')")[1] < 300
    editor.click(editor.animation_row("run"))
    editor.click("Durations in ticks of 1/60 s")
    editor.fill("Duration", "3")
    assert editor.ask("session.clip.durations_ms") == [50, 100]

    editor.click(editor.animation_row("still"))
    editor.key("ctrl+a", "ctrl+a")
    assert editor.ask("len(session.selection.sprites)") == 3


def test_a_nine_slice_is_detected_padded_and_saved(launch, tmp_path):
    project = small_art_project(tmp_path)
    editor = launch(project)
    editor.click(editor.sprite_row("window.png"))
    editor.click("Add nine-slice")
    editor.idle()
    x, y = map(int, editor.on_sprite(20, 3))
    across_guide = np.asarray(editor.screenshot())[y : y + 3, x + 5]
    assert across_guide.sum(axis=1).min() < 300, "a guide shows on art of its own colour"
    editor.click("Add content padding")
    editor.fill("Padding top", "7")
    editor.save()
    stored = json.loads(project.read_text())["sprites"]["window.png"]["slice"]
    assert [stored[side] for side in ("left", "top", "right", "bottom")] == [3, 3, 3, 3]
    assert stored["padding"] == {"left": 3, "top": 7, "right": 3, "bottom": 3}


def test_a_later_start_without_a_path_offers_what_was_open(launch, tmp_path):
    project = small_art_project(tmp_path)
    first = launch(project)
    first.click("File")
    assert first.click_and_exit("Quit") == 0
    editor = launch()
    assert editor.until("app.dialogs.top and app.dialogs.top.title") == "Start"
    editor.click(f"Recent {project}")
    editor.until(f"str(app.document.path) == {str(project)!r} and not app.dialogs.is_open")
