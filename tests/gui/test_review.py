"""The Review view and aligning, in the real window."""

from tests.gui.looking import await_dialog, reopened, says, steps
from tests.gui.test_assist import CORNERS, PATHS, draw, wandering_square


def test_a_correction_in_the_grid_is_a_key_and_moves_its_neighbour(launch, tmp_path):
    eye = {"markers": [{"name": "eye", "type": "point", "x": 12, "y": 14}]}
    project = wandering_square(tmp_path, sprites={PATHS[0]: eye})
    for position in (2, 3):
        draw(tmp_path, position, seed=1)
    editor = launch(project)
    editor.click("Review")
    editor.key("shift+f")
    says(editor, "Unsure of frames 2, 3.")
    editor.key("ctrl+Return")
    editor.click("Least sure first")
    order = "[cell.frame.position for cell, _ in workspace.view.cells_in_view()]"
    before = editor.ask(order)
    assert set(before[:2]) == {2, 3}
    says(editor, "Best next key: run")

    editor.key("ctrl+a")
    guess = editor.marker("eye", PATHS[2])
    editor.drag(editor.on_sprite(guess["x"], guess["y"], PATHS[2]), editor.on_sprite(14, 20, PATHS[2]))
    editor.idle()
    assert editor.ask(order) == before, "nothing moves from under the pointer"
    assert steps(editor) == ["Follow", "Move marker"]
    editor.save()
    editor = reopened(editor, launch)
    places = [(editor.marker("eye", path)["x"], editor.marker("eye", path)["y"]) for path in PATHS]
    assert places == [(12, 14), (15, 13), (14, 20), (15, 24), (17, 18)]


def test_align_is_found_in_the_palette_and_the_art_is_dragged_over_its_onion_skin(launch, tmp_path):
    editor = launch(wandering_square(tmp_path))
    editor.key("ctrl+k")
    await_dialog(editor, "Commands")
    editor.type("align")
    editor.key("Return")
    editor.idle()
    assert [editor.notes(path)["pivot"] for path in PATHS] == [[x + 8, y + 16] for x, y in CORNERS]

    editor.key("l", "f", "minus", "minus")
    pivot, art = editor.on_sprite(12, 22), editor.on_sprite(9.5, 10.5)
    under = editor.pixel(art)
    editor.click("On top")
    assert editor.pixel(art) != under
    editor.click("On top")
    moved = editor.on_sprite(12.5, 8.5)
    editor.drag(art, moved)
    editor.move(editor.where("On top"))
    assert editor.notes()["pivot"] == [9, 24]
    assert editor.on_sprite(9, 24) == pivot
    assert editor.pixel(moved) == under
    editor.key("Left")
    assert editor.notes()["pivot"] == [10, 24]
    assert steps(editor) == ["Align frames", "Move the art", "Move the art"]
