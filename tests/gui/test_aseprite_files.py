"""An artist works on an `.aseprite` file while the editor has it open."""

from tests.support.ase_files import write_fighter


def test_a_layer_becomes_a_box_by_mouse_follows_a_save_and_is_there_next_time(launch, tmp_path):
    file = write_fighter(tmp_path / "hero.aseprite")
    editor = launch(file)
    editor.click("Project page")
    editor.click("Choose Boxes 1")
    editor.click("hitbox")
    editor.until("session.annotations.notes('hero_2.png').markers")
    editor.key("ctrl+z")
    editor.until("not session.annotations.sprites")
    editor.key("ctrl+shift+z")
    editor.until("session.annotations.notes('hero_2.png').markers")

    saved = write_fighter(file, poses=(0, 3, 1, 2)).read_bytes()
    editor.until("list(session.annotations.sprites) == ['hero_3.png']")
    editor.save()
    editor.kill()
    assert file.read_bytes() == saved
    again = launch(file)
    assert again.ask("app.document.path.name") == "hero.spritewright.json"
    assert again.marker("hitbox", "hero_3.png") == {"x": 11, "y": 5, "w": 4, "h": 3}
