"""Saves that would not last, in the real window."""

import json

from spritewright.core import export_sheet, open_sheet
from spritewright.core.workflows.open import open_path
from tests.gui.test_projects import browse


def draw_box(editor, x):
    editor.key("r")
    editor.drag(editor.on_sprite(x, 20), editor.on_sprite(x + 6, 26))
    editor.until("app.document.is_dirty")
    editor.key("ctrl+s")


def test_a_project_is_offered_once_for_a_generated_file_and_a_save_follows_its_folder(launch, hero, tmp_path):
    path = tmp_path / "game" / "hero.json"
    export_sheet(open_sheet(hero), path, format="aseprite")
    document = json.loads(path.read_bytes())
    document["meta"]["app"] = "https://www.aseprite.org/"
    path.write_text(json.dumps(document))
    editor = launch(path)
    markers = editor.ask("len(session.annotations.notes(session.shown.path).markers)")
    draw_box(editor, 8)
    editor.until(lambda: editor.dialog() == "This file is generated")
    editor.click("Save in this file")
    editor.until("not app.document.is_dirty")

    path.parent.rename(tmp_path / "renamed")
    draw_box(editor, 40)
    editor.until(lambda: editor.dialog() == "The folder has moved")
    editor.click("Find it…")
    browse(editor, tmp_path / "renamed")
    editor.until("not app.document.is_dirty and not app.dialogs.is_open")
    saved = open_path(tmp_path / "renamed" / "hero.json").sheet.annotations
    assert len(saved.notes(editor.ask("session.shown.path")).markers) == markers + 2
    assert not path.parent.exists()
