"""Random clicks, drags, keys and file changes against the real window.

python3 dev.py monkey [STEPS] [SEED]
"""

import os
import random
import sys
import tempfile
from collections import Counter
from difflib import unified_diff
from pathlib import Path
from pprint import pformat

import numpy as np
from PIL import Image

from spritewright.core.workflows.open import open_path
from spritewright.samples.catalogue import copy_sample, samples
from tests.gui.driver import Editor
from tests.support.display import virtual_display

WIDTH, HEIGHT = 1280, 800
CHECK_EVERY = 100
KEYS = (
    *"vporcgnftmihuk12345",
    *(f"ctrl+{key}" for key in "zzycvxdasek"),
    *(f"shift+{key}" for key in "trcodhgfi"),
    *("Return", "ctrl+Return", "Escape", "Escape", "Delete", "comma", "period", "Home"),
    *("Left", "Up", "shift+Right", "shift+Down", "equal", "minus", "F2"),
)
TEXTS = ("0", "7", "-3", "2.5", "1e9", "nan", "abc", "a##b", "%s", "..", " ", "pivot", "999")


class Monkey:
    def __init__(self, editor, sheet, seed):
        self.editor, self.sheet, self.random = editor, sheet, random.Random(seed)
        self.done = Counter()
        editor.ask(f"confine({str(sheet.parents[1])!r})")

    def run(self, steps):
        deeds = {
            self.click_widget: 26,
            self.click: 16,
            self.drag: 22,
            self.key: 24,
            self.type: 6,
            self.wheel: 3,
            self.change_file: 3,
        }
        for step in range(1, steps + 1):
            [deed] = self.random.choices(list(deeds), list(deeds.values()))
            # Left to chance, it would spend most of its time stuck in dialogs.
            if self.random.random() < 0.25 and self.editor.dialog():
                self.editor.key("Escape")
            deed()
            self.done[deed.__name__] += 1
            assert "Traceback" not in self.editor.stderr(), f"at step {step}:\n{self.editor.stderr()}"
            if step % CHECK_EVERY == 0 or step == steps:
                print(f"step {step}: {dict(self.done)}", flush=True)
                self.check()

    def point(self):
        if self.random.random() < 0.55 and (canvas := self.editor.ask("box(app.view.tab + ' canvas')")):
            left, top, width, height = canvas
            return left + width * self.random.triangular(), top + height * self.random.triangular()
        return self.random.randrange(WIDTH), self.random.randrange(HEIGHT)

    def pointer(self, *words):
        modifier = self.random.choice([None] * 5 + ["shift", "ctrl", "space"])
        if modifier:
            self.editor.send("keydown", modifier, frames=1)
        for part in words:
            self.editor.send(*part, frames=1)
        if modifier:
            self.editor.send("keyup", modifier, frames=1)

    def to(self, point):
        return "mousemove", round(point[0]), round(point[1])

    def click_widget(self):
        left, top, width, height = self.random.choice(
            self.editor.ask("clickable()") or [(0, 0, WIDTH, HEIGHT)]
        )
        self.editor.send(*self.to((left + width / 2, top + height / 2)), frames=1)
        self.editor.send("click", 1)

    def click(self):
        count, button = self.random.choice((1, 1, 2)), self.random.choice((1, 1, 1, 3))
        self.pointer(self.to(self.point()), ("click", "--repeat", count, "--delay", 1, button))

    def drag(self):
        button = self.random.choice((1, 1, 1, 1, 2))
        interruption = [("key", self.random.choice(KEYS))] if self.random.random() < 0.2 else []
        start, end = self.to(self.point()), self.to(self.point())
        self.pointer(start, ("mousedown", button), end, *interruption, ("mouseup", button))

    def key(self):
        self.editor.send("key", self.random.choice(KEYS), frames=2)

    def type(self):
        if fields := self.editor.ask("clickable('InputText')"):
            left, top, width, height = self.random.choice(fields)
            self.editor.click((left + width / 2, top + height / 2))
            self.editor.type(self.random.choice(TEXTS))
            self.editor.key(self.random.choice(("Return", "Return", "Tab", "Escape")))

    def wheel(self):
        self.pointer(
            self.to(self.point()),
            ("click", "--repeat", self.random.randint(1, 4), "--delay", 1, self.random.choice((4, 5))),
        )

    def change_file(self):
        """A file is repainted, or is for a moment half written or gone."""
        self.editor.idle()
        image = self.sheet.with_suffix(".png")
        if self.random.random() < 0.4:
            pixels = np.array(Image.open(image).convert("RGBA"))
            Image.fromarray(pixels[:, :, [1, 2, 0, 3]]).save(image)
            return
        path = self.random.choice((image, self.sheet))
        whole = path.read_bytes()
        if self.random.random() < 0.5:
            path.unlink()
        else:
            path.write_bytes(whole[: len(whole) // 2])
        self.editor.frames(8)
        path.write_bytes(whole)

    def check(self):
        editor = self.editor
        editor.idle()
        for path in editor.ask("saved_paths"):
            open_path(Path(path))
            self.done["saved files read back"] += 1
        while editor.dialog():
            editor.key("Escape")
        editor.key("Escape", "Escape")
        editor.idle()
        position = editor.ask("app.document.history.position")
        self.done["steps undone"] += position
        editor.ask("session.go_to(0)")
        editor.idle()
        first, now = editor.ask("first_states[app.document], app.document.committed.annotations")
        assert now == first, "\n".join(unified_diff(*(pformat(each).splitlines() for each in (first, now))))
        editor.ask(f"session.go_to({position})")


def run_monkey(start_editor, folder, steps, seed):
    sheet = copy_sample(samples()[0], folder / "work")
    home = {"HOME": str(folder), "SPRITEWRIGHT_HOME": str(folder / ".home")}
    monkey = Monkey(start_editor(sheet, env=home), sheet, seed)
    monkey.run(steps)
    return monkey.done


def main(steps=5000, seed=1):
    editors = []

    def start(*arguments, **options):
        editors.append(Editor(display, *arguments, **options))
        return editors[0]

    with virtual_display(WIDTH, HEIGHT) as display, tempfile.TemporaryDirectory() as folder:
        try:
            run_monkey(start, Path(os.path.realpath(folder)), steps, seed)
        finally:
            editors[0].kill()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
