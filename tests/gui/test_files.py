"""Opening, saving, exporting, closing and recovering, in the real window."""

import json
import os
import signal
import time

from PIL import Image

from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.workflows.open import open_path
from tests.gui.driver import Editor
from tests.support.display import virtual_display
from tests.support.editing import move_pivot, save
from tests.support.project_editing import session_on

IDLE = "hero/idle_01.png"


def answer_browser(editor, name):
    editor.until("box('File name')")
    editor.fill("File name", str(name))


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_with_no_path_it_opens_a_copy_of_the_sample(launch, private_home):
    editor = launch()
    assert editor.ask("app.document.path").startswith(str(private_home))
    assert editor.ask("session.selection.sprite") == IDLE


def test_markers_on_a_sheet_index_are_saved_as_a_project_and_exported(launch, hero, tmp_path):
    folder = tmp_path / "game"
    folder.mkdir()
    Image.new("RGBA", (64, 32), "teal").save(folder / "tiles.png")
    index = folder / "unit.sheet"
    index.write_text("tiles.png image 0 2 32 32\n")
    editor = launch(hero)
    editor.key("ctrl+o")
    editor.until("box('Files')")
    editor.double_click(editor.within("Files", (80, 13)))
    editor.until("app.dialogs.top.folder.name == 'game'")
    editor.click(editor.within("Files", (80, 13)))
    editor.click("Open")
    editor.until("app.document.path.name == 'unit.sheet' and not app.dialogs.is_open")

    editor.key("r")
    editor.drag(editor.on_sprite(4, 6), editor.on_sprite(20, 16))
    editor.key("ctrl+s")
    editor.until(lambda: editor.dialog() == "Some edits would be lost")
    editor.until("'Rectangle markers are left out: \"hitbox\"' in texts()")
    editor.click("Save as project…")
    editor.until("box('File name')")
    editor.click("Save")
    editor.until("app.document.is_project and not app.dialogs.is_open")
    assert index.read_text() == "tiles.png image 0 2 32 32\n"
    project = json.loads((folder / "unit.spritewright.json").read_text())
    assert project["sprites"]["unit0.png"]["markers"][0]["w"] == 16
    assert editor.ask("app.document.history.can_undo")

    editor.key("ctrl+e")
    editor.until("box('Format')")
    editor.choose("Format", editor.ask("list(app.dialogs.top._titles).index('sprat')"))
    editor.until("'Nothing is lost.' in texts() and app.dialogs.top.export.format == 'sprat'")
    editor.click("Export")
    editor.until(lambda: (folder / "export" / "unit.sprat").exists())
    editor.until("app.notices.current.text.endswith('; 2 files changed')")
    assert "marker 2 4 6 0 16 10 0 6:hitbox\n" in (folder / "export" / "unit.sprat").read_text()


def test_save_as_takes_the_images_along_and_rendering_writes_a_gif(launch, hero, tmp_path):
    before = hero.read_bytes()
    editor = launch(hero)
    editor.fill("Pivot x", "11")
    editor.menu("File", "Save as…")
    answer_browser(editor, "elsewhere/copy")
    editor.until("app.document.path.name == 'copy.sprat' and not app.dialogs.is_open")
    assert hero.read_bytes() == before
    assert read_sheet(tmp_path / "elsewhere" / "copy.sprat").annotations.pivot(IDLE)[0] == 11
    assert (tmp_path / "elsewhere" / "hero.png").read_bytes() == hero.with_suffix(".png").read_bytes()

    editor.menu("File", "Render animation…")
    editor.click("Choose file…")
    editor.until("box('File name')")
    editor.click("Save")
    editor.until(lambda: (tmp_path / "elsewhere" / "idle.gif").exists())
    with Image.open(tmp_path / "elsewhere" / "idle.gif") as gif:
        assert gif.n_frames > 1


def test_the_first_window_fits_a_short_screen(hero):
    with virtual_display(1280, 720) as display, Editor(display, hero) as editor:
        _, top, _, height = editor.until("box('Status')")
        assert 718 < top + height <= 720


def test_closing_asks_about_unsaved_work_and_remembers_the_layout(launch, hero):
    editor = launch(hero)
    editor.drag("left_width", (300, 300))
    width = editor.ask("box('Filter')")[2]
    editor.click("Onion skin")
    editor.fill("Pivot x", "11")
    editor.close_window()
    editor.click("Cancel")
    editor.until("not app.dialogs.is_open")
    editor.close_window()
    editor.until(lambda: editor.dialog() == "Unsaved changes")
    editor.until("box('Cancel')")
    assert editor.click_and_exit("Save") == 0
    assert read_sheet(hero).annotations.pivot(IDLE)[0] == 11

    again = launch(hero)
    assert again.dialog() is None
    assert again.ask("box('Filter')")[2] == width > 250
    assert again.ask("app.preferences.onion")
    assert again.ask("app.preferences.recent") == [str(hero)]


def test_work_is_offered_back_after_a_kill_even_if_the_loop_had_stopped(launch, hero, private_home):
    editor = launch(hero)
    editor.fill("Pivot x", "11")
    # As when the window is minimised: the loop is stuck, and only other threads run.
    editor.process.stdin.write(json.dumps("threading.Event().wait()").encode() + b"\n")
    editor.process.stdin.flush()
    wait_for(lambda: any((private_home / "data" / "recovery").glob("[!.]*.json")))
    editor.process.send_signal(signal.SIGKILL)
    editor.kill()

    again = launch()
    again.click("Restore")
    again.until("app.document.is_dirty")
    assert again.ask("app.document.path") == str(hero)
    again.until("not app.dialogs.is_open")
    again.save()
    assert read_sheet(hero).annotations.pivot(IDLE)[0] == 11


def test_a_script_that_writes_over_a_save_loses_nothing(launch, hero, private_home):
    generated, recovery = hero.read_bytes(), private_home / "data" / "recovery"
    editor = launch(hero)
    editor.fill("Pivot x", "11")
    # With its thread stopped, only the save itself can remove the recovery file.
    editor.ask("app.context.autosave._stopping.set() or app.context.autosave.keep_now()")
    assert any(recovery.glob("[!.]*.json"))
    editor.save()
    assert not any(recovery.glob("[!.]*.json"))

    hero.write_bytes(generated)
    editor.until("app.notices.current and 'wrote over' in app.notices.current.text")
    editor.close_window()
    editor.until(lambda: editor.dialog() == "Saved edits were replaced")
    editor.click("Cancel")
    editor.until("not app.dialogs.is_open")
    editor.click("Problems")
    editor.click(editor.within("Problem list", (200, 12)))
    editor.click("Restore my edits")
    editor.until("not app.dialogs.is_open")
    assert editor.notes()["pivot"][0] == 11

    other = session_on(hero)
    move_pivot(other, IDLE, (5, 6))
    save(other)
    editor.key("ctrl+s")
    editor.click("Take theirs")
    editor.until("not app.dialogs.is_open and not app.jobs.active and not app.document.is_dirty")
    assert editor.notes()["pivot"] == [5, 6]
    assert read_sheet(hero).annotations.pivot(IDLE) == (5, 6)


def test_a_failed_save_keeps_the_file_and_the_edits(launch, hero):
    before = hero.read_bytes()
    editor = launch(hero)
    editor.fill("Pivot x", "11")
    # A limit on the size of files is a full disk that also binds root.
    editor.ask("__import__('resource').setrlimit(1, (200, -1))")
    editor.key("ctrl+s")
    editor.until(lambda: (editor.dialog() or "").startswith("Nothing was saved"))
    assert hero.read_bytes() == before
    assert sorted(path.name for path in hero.parent.iterdir()) == ["hero.png", "hero.sprat"]
    editor.ask("__import__('resource').setrlimit(1, (-1, -1))")
    editor.click("OK")
    editor.until("not app.dialogs.is_open")
    editor.save()
    assert read_sheet(hero).annotations.pivot(IDLE)[0] == 11


def test_awkward_names_do_not_crash_the_window(launch, tmp_path):
    folder = tmp_path / os.fsdecode(b"fr\xe9mes ##1")
    folder.mkdir()
    names = ["a##b_1", "a##b_2", "勇者 1", "勇者 2", 'it\'s "%s" é', "line\nbreak", os.fsdecode(b"bad\xff")]
    for name in names:
        Image.new("RGBA", (8, 8), "red").save(folder / f"{name}.PNG", "PNG")
    editor = launch(folder)
    for path in editor.ask("app.view.outline.order"):
        editor.click(editor.sprite_row(path))
        assert editor.ask("session.selection.sprite") == path
    for tab in ("Atlas", "Stage", "Problems", "Frame"):
        editor.click(tab)
    editor.click(editor.sprite_row("勇者 1.PNG"))
    editor.fill("Pivot x", "3")
    editor.save()
    assert open_path(folder).sheet.annotations.pivot("勇者 1.PNG") == (3, 0)
    editor.key("ctrl+o")
    editor.click("Parent folder")
    editor.key("Escape")
    editor.until("not app.dialogs.is_open")
    editor.menu("File", "Open recent")


def test_a_long_name_is_shortened_from_the_first_frame(launch, tmp_path):
    name = "a very long name, as packers of bought art give them " * 2 + "01.png"
    Image.new("RGBA", (8, 8), "red").save(tmp_path / name)
    [title] = [text for text in launch(tmp_path).ask("texts()") if text.endswith("01.png")]
    assert "…" in title


def test_the_interface_scales_and_a_bad_font_is_refused(launch, hero, tmp_path):
    (tmp_path / "broken.ttf").write_bytes(b"not a font" * 100)
    editor = launch(hero)
    editor.key("ctrl+k")
    editor.until("box('Search')")
    editor.type("prefer")
    editor.key("Return")
    editor.click("Choose font…")
    answer_browser(editor, tmp_path / "broken.ttf")
    editor.until("any('not a TrueType' in text for text in texts())")
    editor.click("Light")
    editor.choose("Interface scale", 4)
    editor.until("app.preferences.scale == 1.5")
    editor.until("(box('Undo') or [0] * 4)[3] == 36")
    editor.click("Close")
    editor.until("not app.dialogs.is_open")
    assert min(editor.pixel(editor.on_sprite(48, 50))) > 200


def test_a_file_that_is_given_at_the_start_opens_or_says_why_not(launch, hero, tmp_path):
    editor = launch(hero)
    assert editor.ask("app.document.path, app.notices.current") == [str(hero), None]
    broken = tmp_path / "broken.spritewright.json"
    broken.write_text("{")
    assert launch(broken).dialog() == "This cannot be opened"
