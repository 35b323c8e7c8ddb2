"""The real window on large projects, in CPU time: thousands of HD frames, and 10,000 annotated sprites.

The frames are the corpus's Spineboy, scaled and tinted. `SHARE=0.1` runs a tenth of the size.
"""

import os
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Rectangle
from spritewright.core.model.project import FolderSource, Project
from spritewright.core.project.asset import load_project
from spritewright.core.workflows.save import write_annotated
from tests.benchmarks.bench_editor import megabytes
from tests.benchmarks.measure import Figure, ms
from tests.benchmarks.real_frames import spineboy_poses, write_large_frames, write_tinted_pose
from tests.conftest import CORPUS
from tests.gui.driver import Editor
from tests.support.display import virtual_display

SHARE = float(os.environ.get("SHARE", 1))
PATIENCE = 1200
IS_AT_REST = (
    "not app.jobs.active and app.context.checks.is_current and not app.context.packing.layout.is_pending"
)


@contextmanager
def opened(display, path, home):
    with Editor(display, path, env={"SPRITEWRIGHT_HOME": str(home)}) as editor:
        wait_for_the_clock(editor)
        yield editor


def wait_for_the_clock(editor):
    """At the start, the clock stops when there are sprites to edit."""
    while editor.ask("timed_until"):
        time.sleep(1)


def cpu(editor):
    return editor.ask("time.process_time()")


def cpu_until(editor, act, condition):
    """The CPU seconds of all the editor's threads: in all, and the most between one frame and the next.

    The editor tests the condition itself, because each question from here costs it a frame.
    """
    start = editor.ask(f"time_until({condition!r})")
    editor.ask(act) if isinstance(act, str) else act()
    wait_for_the_clock(editor)
    clock = editor.ask("cpu_clock")
    return clock[-1] - start, float(np.diff([start, *clock]).max())


def perform(action):
    return f"app.run({action!r}), window.stir()"


def seconds(name, took, most, baseline=""):
    return Figure(name, f"{took:.2f} s", baseline, f"{most} s", took <= most)


def annotate_all(editor):
    """Gives every sprite a pivot, so that a save must record them all."""
    editor.ask("session.select_sprite(session.shown.path, tuple(session.atlas.sprites))")
    editor.ask(f"session.edit('Pivots', {WITH_PIVOTS})")


WITH_PIVOTS = (
    "session.annotations.with_notes("
    "{path: msgspec.structs.replace(session.annotations.notes(path), pivot=(9, 9)) "
    "for path in session.atlas.sprites})"
)
IS_SAVED = "not app.document.is_dirty and not app.jobs.is_busy('disk')"


def starting(editor, title):
    clock = editor.ask("cpu_clock")
    yield seconds(f"{title}: until the window shows", clock[0], 1.5)
    yield Figure(f"{title}: until it can be edited", f"{clock[-1]:.2f} s")


def opening_and_repainting(display, folder, count):
    title, home = f"{count:,} frames of 512²", folder.with_name("home of 512")
    with opened(display, folder, home) as editor:
        yield from starting(editor, f"{title}, a folder")
        editor.until(IS_AT_REST, seconds=PATIENCE)
        yield Figure(f"{title}: until all are read and packed", f"{cpu(editor):.1f} s")
        annotate_all(editor)
        cpu_until(editor, perform("save"), IS_SAVED)
        editor.until(IS_AT_REST, seconds=PATIENCE)
        times = []
        for round_ in range(5):
            time.sleep(1)
            seen = editor.ask("app.notices.reloads")
            repaint = partial(write_tinted_pose, folder / "pose0_0.png", 512, 0, 200 + round_)
            times.append(cpu_until(editor, repaint, f"app.notices.reloads > {seen}")[0])
            editor.until(IS_AT_REST, seconds=PATIENCE)
        yield seconds(f"{title}: a repaint, until it is drawn", float(np.median(times)), 0.3)
    with opened(display, folder, home) as editor:
        yield from starting(editor, f"{title}, saved")
    with opened(display, folder, folder.with_name("empty home")) as editor:
        yield from starting(editor, f"{title}, saved, with an empty cache")


def first_save(display, folder, count):
    for when, waits in (("once they are read", True), ("as soon as the window shows", False)):
        with opened(display, folder, folder.with_name(f"home {when}")) as editor:
            if waits:
                editor.until(IS_AT_REST, seconds=PATIENCE)
            annotate_all(editor)
            took, _ = cpu_until(editor, perform("save"), IS_SAVED)
            Path(editor.ask("app.document.path")).unlink()
        yield seconds(f"First save of {count} frames of 1024², {when}", took, 1)


def editing_memory(display, folder, count):
    with opened(display, folder, folder.with_name("home of 1024")) as editor:
        editor.until(IS_AT_REST, seconds=PATIENCE)
        for index in range(0, count, 5):
            editor.ask(f"session.select_sprite(list(session.atlas.sprites)[{index}]), window.stir()")
        annotate_all(editor)
        cpu_until(editor, perform("save"), IS_SAVED)
        editor.key("2")
        for page in range(min(editor.ask("len(app.context.packing.atlas.pages)"), 6)):
            editor.ask(f"setattr(app.view, 'page', {page}), window.stir()")
            editor.until(f"app.context.packing.page({page})", seconds=PATIENCE)
        peak = megabytes(editor, "VmHWM")
    pixels = f"{count * 4:,} MB of pixels"
    yield Figure(f"Editing {count:,} frames of 1024²", f"{peak:.0f} MB", pixels, "1,500 MB", peak <= 1500)


def write_crowded_project(folder, count):
    """In 30 sources, with 50 markers on every tenth sprite."""
    for number in range(count):
        tint, pose = divmod(number, len(spineboy_poses(48)))
        path = folder / f"s{number % 30}" / f"f{number // 300}_{number // 30 % 10}.png"
        write_tinted_pose(path, 48, pose, tint)
    sources = tuple(FolderSource(f"s{index}", prefix=f"s{index}/") for index in range(30))
    path = folder / "crowd.spritewright.json"
    asset = load_project(path, Project(sources))
    notes = Notes((24, 40), tuple(Rectangle(f"box{n}", 10 + n % 7, 12 + n % 5, 9, 11) for n in range(50)))
    write_annotated(asset, Annotations(dict.fromkeys(list(asset.sheet.atlas.sprites)[::10], notes)), path)
    return path


def crowded(display, path, count):
    def frame(name, took):
        return Figure(f"{count:,} sprites: longest frame of {name}", ms(took), "", "100 ms", took <= 0.1)

    with opened(display, path, path.parent.with_name("home of the crowd")) as editor:
        editor.until(IS_AT_REST, seconds=PATIENCE)
        editor.ask("session.select_sprite(session.shown.path, tuple(session.atlas.sprites))")
        editor.ask("session.select_markers([(f'box{n}', 0) for n in range(50)]), window.stir()")
        editor.frames(12)
        # An idle window waits between frames, and the workers' time in that wait would count.
        editor.ask("setattr(Window, 'is_lively', True)")
        yield frame("mirroring all", cpu_until(editor, perform("mirror-h"), "app.document.is_dirty")[1])
        editor.until(IS_AT_REST, seconds=PATIENCE)
        took, longest = cpu_until(editor, perform("save"), IS_SAVED)
        yield frame("a save", longest)
        yield seconds(f"{count:,} sprites: the save, with the window's drawing", took, 1.5)
        editor.until(IS_AT_REST, seconds=PATIENCE)
        seen, text = editor.ask("app.notices.reloads"), path.read_text().replace("box49", "other", 1)
        took, longest = cpu_until(editor, lambda: path.write_text(text), f"app.notices.reloads > {seen}")
        yield frame("reloading one value", longest)


def run():
    if not CORPUS.is_dir():
        return
    many, some, sprites = (round(count * SHARE) for count in (2000, 200, 10_000))
    with virtual_display() as display, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["SPRITEWRIGHT_HOME"] = str(folder / "home")
        yield from opening_and_repainting(display, write_large_frames(folder / "512", many, 512), many)
        yield from first_save(display, write_large_frames(folder / "some", some, 1024), some)
        yield from editing_memory(display, write_large_frames(folder / "1024", many, 1024), many)
        yield from crowded(display, write_crowded_project(folder / "crowd", sprites), sprites)
