"""Exports that would replace someone's file or ship a broken rule, in the real window."""

import pytest

from tests.support.loose_art import noise
from tests.support.projects import files_in, save_frames, save_image, save_project


@pytest.mark.parametrize("through_dialog", [False, True])
def test_an_export_asks_before_it_replaces_an_artists_image(launch, tmp_path, through_dialog):
    save_frames(tmp_path / "frames", "a.png")
    save_image(tmp_path / "out/game.png", noise(40, 40))
    before = files_in(tmp_path / "out")
    editor = launch(save_project(tmp_path))
    for answer in "Cancel", "Replace":
        assert files_in(tmp_path / "out") == before
        editor.key("ctrl+shift+e" if through_dialog else "ctrl+e")
        if through_dialog:
            editor.until("app.dialogs.top and app.dialogs.top.answers()[0].enabled()")
            editor.key("Return")
        editor.until(lambda: editor.dialog() == "Files are in the way")
        assert "out/game.png" in editor.ask("app.dialogs.top.losses")[0]
        editor.until("box('Replace')")
        editor.idle()
        editor.click(answer)
        editor.until("not app.dialogs.is_open")
        editor.idle()
    editor.until((tmp_path / "out/game.json").exists)


def test_a_broken_rule_is_asked_about_and_export_on_save_is_a_draft(launch, tmp_path):
    save_frames(tmp_path / "frames", "a.png")
    rules = [{"rule": "has-marker", "marker": "hurtbox", "animations": ["run"]}]
    animations = [{"name": "run", "frames": ["a.png"]}]
    editor = launch(save_project(tmp_path, rules=rules, animations=animations, export_on_save=True))
    output = tmp_path / "out/game.json"
    editor.key("ctrl+e")
    editor.until(lambda: editor.dialog() == "Not ready to ship")
    assert not output.exists()
    editor.until("box('Export a draft')")
    editor.idle()
    editor.click("Export a draft")
    editor.until(output.exists)
    editor.idle()
    output.unlink()
    editor.key("ctrl+s")
    editor.until(output.exists)
    assert not editor.ask("app.dialogs.is_open")
