"""Working on many frames at once, and on the timeline, in the real window."""

import numpy as np
import pytest
from PIL import Image

from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.workflows.open import open_path

FRAMES = 60


@pytest.fixture
def character(tmp_path):
    """Sixty frames of a block that sways, so that each has opaque bounds of its own."""
    folder = tmp_path / "knight"
    folder.mkdir()
    for number in range(FRAMES):
        pixels = np.zeros((48, 48, 4), np.uint8)
        pixels[8 + number % 3 : 44, 14 + number % 5 : 30 + number % 5] = (60, 4 * number, 200, 255)
        Image.fromarray(pixels).save(folder / f"{'walk' if number < 48 else 'punch'}_{number + 1}.png")
    return folder


def test_sixty_frames_get_a_pivot_a_hurtbox_and_attack_boxes_without_repetition(launch, character):
    editor = launch(character)
    editor.key("ctrl+a", "ctrl+a")
    editor.click("Pivot presets")
    editor.click("Pivot at the bottom of the opaque pixels")
    editor.idle()
    editor.click("Fit a rectangle to the opaque pixels")
    editor.idle()
    editor.fill("Marker name", "hurtbox")
    assert editor.ask("value('Marker x'), configuration('Marker x')['hint'], value('Width')") == [
        "",
        "mixed",
        "16",
    ]

    editor.click(editor.animation_row("punch"))
    editor.click(editor.on_timeline(3))
    editor.key("Escape", "r")
    editor.drag(editor.on_sprite(36, 16), editor.on_sprite(46, 24))
    editor.drag(editor.on_timeline(4, "hitbox"), editor.on_timeline(6, "hitbox"))
    editor.save()

    assert len(editor.ask("app.document.history.labels")) == 1 + 5
    annotations = open_path(character).sheet.annotations
    for number in range(FRAMES):
        notes = annotations.notes(f"{'walk' if number < 48 else 'punch'}_{number + 1}.png")
        assert notes.pivot == (22 + number % 5, 44)
        assert (notes.marker("hurtbox").x, notes.marker("hurtbox").y) == (14 + number % 5, 8 + number % 3)
        attack = notes.marker("hitbox")
        assert (attack and attack.x - notes.pivot[0]) == (13 if 51 <= number <= 54 else None)


def test_the_pivot_stays_still_while_stepping_and_the_onion_skin_lines_up(launch, character):
    editor = launch(character)
    editor.key("ctrl+a")
    editor.menu("Sprite", "Pivot on the opaque pixels", "Pivot at the bottom of the opaque pixels")
    editor.idle()
    editor.click(editor.animation_row("punch"))
    spots = set()
    for _ in range(3):
        editor.key("period")
        spots.add(editor.on_sprite(*editor.notes()["pivot"]))
    assert len(spots) == 1

    editor.key("period")
    x, _ = editor.notes()["pivot"]
    above, beside = editor.on_sprite(x, 8.5), editor.on_sprite(x - 8.5, 30)
    plain = editor.pixel(above), editor.pixel(beside)
    editor.click("Onion skin")
    assert editor.pixel(above) != plain[0], "the taller frame before shows above this one"
    assert editor.pixel(beside) == plain[1], "and, aligned by pivot, not beside it"


def test_a_band_on_the_atlas_selects_sprites_and_one_drag_moves_all_their_markers(launch, hero):
    before = read_sheet(hero).annotations
    editor = launch(hero)
    editor.click("Atlas")
    width, height = editor.ask("session.atlas.pages[0].width, session.atlas.pages[0].height")
    editor.drag(editor.in_world(width + 6, height + 6), editor.in_world(-6, -6))
    assert len(editor.ask("session.selection.sprites")) == editor.ask("len(session.atlas.sprites)")

    editor.click("Frame")
    editor.double_click(editor.animation_row("run"))
    with editor.holding("shift"):
        editor.drag(editor.on_sprite(28, 48), editor.on_sprite(33, 50))
    editor.key("ctrl+d", "m")
    editor.save()
    after = read_sheet(hero).annotations
    for frame in before.animation("run").frames:
        old, new = (side.notes(frame.sprite) for side in (before, after))
        box = old.marker("hurtbox")
        assert (new.marker("hurtbox").x, new.marker("hurtbox").y) == (box.x + 5, box.y)
        assert new.marker("hurtbox2").x == 2 * old.pivot[0] - (box.x + 5 + box.w)
    assert after.notes("hero/idle_01.png") == before.notes("hero/idle_01.png")


def test_frames_are_reordered_timed_inserted_and_removed_on_the_timeline(launch, hero):
    def frames():
        return [path[-6:-4] for path in editor.ask("[frame.sprite for frame in session.clip.frames]")]

    editor = launch(hero)
    editor.click(editor.animation_row("idle"))
    start, end = editor.on_timeline(0), editor.on_timeline(2)
    editor.drag(start, (end[0] + 20, end[1]))
    assert frames() == ["02", "03", "01", "04", "05", "06"]
    with editor.holding("shift"):
        editor.click(editor.on_timeline(4))
    editor.click("Reverse frames")
    editor.key("Delete", "ctrl+z")
    assert frames() == ["02", "03", "05", "04", "01", "06"]
    editor.click(editor.on_timeline(5), button=3)
    editor.click("Remove frames")
    editor.drag(editor.sprite_row("hero/run_08.png"), (start[0] + 20, start[1]))
    assert frames() == ["02", "08", "03", "05", "04", "01"]

    editor.fill("Frames per second", "10")
    editor.click(editor.on_timeline(1))
    editor.fill("Duration", "300")
    widths = np.diff(editor.ask("workspace.bottom_panels['Timeline'].layout.track.edges"))
    assert widths[1] == pytest.approx(3 * widths[0], abs=2)
    edge = editor.on_timeline(0)[0] + widths[0] / 2
    editor.drag((edge, start[1]), (edge + widths[0], start[1]))
    assert editor.ask("session.clip.durations_ms") == [200, 300, 100, 100, 100, 100]
    editor.drag(editor.within("Frames", (160, 8)), (editor.on_timeline(3)[0], start[1] - 40))
    assert editor.ask("session.shown.path") == "hero/idle_05.png"

    editor.save()
    saved = read_sheet(hero).annotations.animation("idle")
    assert (saved.fps, len(saved.frames)) == (10, 9)


def test_locked_and_hidden_markers_are_left_alone_and_clicks_cycle_through_a_stack(launch, hero):
    editor = launch(hero)
    editor.key("r")
    editor.drag(editor.on_sprite(24, 42), editor.on_sprite(38, 54))
    editor.key("v", "Escape")
    picked = []
    for _ in range(3):
        editor.click(editor.on_sprite(29, 47))
        picked += [name for name, _ in editor.ask("session.selection.markers")]
    assert picked == ["hitbox", "hurtbox", "hitbox"]

    editor.click("Lock hitbox")
    editor.click("Hide hurtbox")
    steps = editor.ask("app.document.history.position")
    editor.drag(editor.on_sprite(29, 47), editor.on_sprite(35, 47))
    assert editor.ask("app.document.history.position") == steps

    editor.click(editor.on_timeline(2, "hand"), button=3)
    editor.click("Delete from every sprite")
    editor.save()
    assert "4:hand" not in hero.read_text()


def test_the_nine_slice_preview_follows_the_insets_the_fill_and_its_own_size(launch, hero):
    editor = launch(hero)
    editor.click("Filter")
    editor.type("PANEL")
    editor.click(editor.within("Sprites", (90, 45)))
    assert editor.ask("session.selection.sprite") == "ui/panel.png"
    left, top, width, height = editor.ask("box('Preview')")

    def preview():
        return editor.screenshot().crop((left, top, left + width, top + height)).tobytes()

    seen = [preview()]
    editor.click("Preview with stretch only")
    seen.append(preview())
    editor.drag("Preview", (left + 120, top + 100))
    seen.append(preview())
    editor.send("click", 4)
    seen.append(preview())
    editor.key("n")
    editor.press(editor.on_sprite(8, 24))
    editor.move(editor.on_sprite(47, 24))
    seen.append(preview())
    editor.release()
    assert len(set(seen)) == 5
    insets = editor.notes()["slice"]
    assert insets["left"] + insets["right"] == 48, "a guide stops at the opposite one"


def test_a_problem_jumps_to_its_fault(launch, hero):
    editor = launch(hero)
    editor.click(editor.sprite_row("slime/hop_03.png"))
    editor.click("Marker hurtbox")
    editor.fill("Marker x", "500")
    editor.click(editor.sprite_row("hero/run_01.png"))
    editor.until("app.context.problems()")
    editor.click(editor.within("Status", (1280 - 300, 14)))
    editor.click(editor.within("Problem list", (200, 12)))
    assert editor.ask("session.selection.sprite, session.selection.markers") == [
        "slime/hop_03.png",
        [["hurtbox", 0]],
    ]
