"""Retakes the manual's pictures by using the real window: `python3 dev.py screenshots`."""

import os
import tempfile
from pathlib import Path

from spritewright.core.cli.app import make_app, run
from spritewright.samples.catalogue import copy_sample, samples
from tests.gui.driver import Editor
from tests.gui.looking import await_dialog, hit_cell, says
from tests.support.display import virtual_display
from tests.support.pages import ROOT

IMAGES = ROOT / "docs" / "images"
NOWHERE = (1100, 10)


def picture(editor):
    editor.move(NOWHERE)
    editor.idle()
    editor.until("app.context.checks.is_current")
    editor.ask("setattr(app.notices, 'current', None), window.stir()")
    return editor.screenshot()


def follow_the_tutorial(editor, show):
    """The steps of docs/tutorial.md, on the folder `frames`. `show` gets the name of each picture."""
    editor.double_click(editor.animation_row("attack"))
    editor.key("p")
    editor.click(editor.on_sprite(26, 60))
    editor.key("r")
    editor.drag(editor.on_sprite(22, 22), editor.on_sprite(36, 59))
    editor.fill("Marker name", "hurtbox")
    editor.choose("Loop mode", 1)

    editor.click(editor.on_timeline(3))
    editor.key("r")
    editor.drag(editor.on_sprite(44, 24), editor.on_sprite(63, 55))
    editor.fill("Marker name", "hitbox")
    show("tutorial-boxes")
    editor.click(editor.on_timeline(4, "hitbox"))

    editor.double_click(editor.animation_row("hop"))
    editor.menu("Sprite", "Pivot on the image", "Pivot at the bottom of the image")
    editor.idle()
    editor.click("Fit a rectangle to the opaque pixels")
    editor.idle()
    editor.fill("Marker name", "hurtbox")

    editor.click(editor.animation_row("run"))
    editor.key("o")
    editor.click(editor.on_sprite(33, 27))
    editor.fill("Marker name", "eye")
    editor.key("shift+f")
    editor.idle()
    show("tutorial-follow")
    editor.key("ctrl+Return")

    editor.click(editor.animation_row("attack"))
    editor.click("Stage")
    editor.click("Hits")
    editor.click(hit_cell(editor, 3, 0))
    show("tutorial-hits")
    editor.click("Keep as rule")
    editor.until("session.project.rules")
    editor.save()

    editor.key("ctrl+e")
    await_dialog(editor, "Export")
    editor.choose("Format", editor.ask("list(app.dialogs.top._titles).index('phaser')"))
    says(editor, "anims.json")
    show("tutorial-export")
    editor.click("Export")
    editor.until("not app.dialogs.is_open and session.project.exports")
    editor.idle()
    editor.save()


def tour_the_sample(editor):
    editor.click(editor.animation_row("attack"))
    editor.click(editor.on_timeline(3))
    editor.click("Marker blade")
    keep(picture(editor), "editor")
    editor.key("Escape")
    editor.click("Stage")
    editor.click("Hits")
    editor.click(hit_cell(editor, 3, 1))
    keep(picture(editor), "stage")
    editor.click("Frame")
    editor.click("Timeline")
    editor.click(editor.sprite_row("ui/panel.png"))
    editor.key("n")
    keep(picture(editor), "nine-slice")


def keep(image, name):
    image.save(IMAGES / f"{name}.png", optimize=True)


def main():
    IMAGES.mkdir(exist_ok=True)
    with virtual_display() as display, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["SPRITEWRIGHT_HOME"] = str(folder / "home")
        hero = copy_sample(samples()[0], folder)
        run(make_app(), ["unpack", str(hero), str(folder / "frames")])
        with Editor(display, hero) as editor:
            tour_the_sample(editor)
        with Editor(display, folder / "frames") as editor:
            follow_the_tutorial(editor, lambda name: keep(picture(editor), name))


if __name__ == "__main__":
    main()
